"""What the agents work with that is not a message: settings, the cache, models and files."""

from dataclasses import dataclass, field
from typing import Any

from beat_trailer.agents.model.client import Models
from beat_trailer.messages.brief import Analysis, Brief
from beat_trailer.messages.models import ModelCall
from beat_trailer.messages.run import TraceEvent
from beat_trailer.settings import Settings
from beat_trailer.store.cache import Cache
from beat_trailer.store.names import Names
from beat_trailer.store.runs import VersionFolder
from beat_trailer.tools.editing.material import Material
from beat_trailer.tools.editing.services import open_material


@dataclass(frozen=True)
class RunContext:
    cache: Cache
    models: Models
    folder: VersionFolder
    names: Names
    _opened: dict[tuple[Brief, Analysis], Material] = field(default_factory=dict)

    def material(self, brief: Brief, analysis: Analysis) -> Material:
        if (brief, analysis) not in self._opened:
            names = self.names.of(analysis.film_digest)
            self._opened[brief, analysis] = open_material(brief, analysis, self.cache, names)
        return self._opened[brief, analysis]


def open_context(settings: Settings, folder: VersionFolder, llm: Any = None) -> RunContext:
    def record(call: ModelCall) -> None:
        folder.record(
            TraceEvent(
                kind="call", node=call.agent, text=call.backend, seconds=call.seconds, call=call
            )
        )

    cache = Cache(settings.cache_dir)
    return RunContext(
        cache, Models(settings, cache, llm, record), folder, Names(settings.names_dir)
    )
