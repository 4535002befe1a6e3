"""Why a shot of the film is in a version, or is not."""

from collections.abc import Callable, Iterable
from pathlib import Path

from beat_trailer.api.working import working
from beat_trailer.errors import InputError
from beat_trailer.messages.shot_reason import ShotReason
from beat_trailer.settings import Settings
from beat_trailer.store.cache import Cache
from beat_trailer.store.inputs import check_unchanged
from beat_trailer.store.names import Names


class _OnlyStored(Cache):
    """It analyses nothing that it lacks."""

    def entry(self, kind: str, key: object, build: Callable[[Path], object]) -> Path:
        def refuse(_: Path) -> None:
            raise InputError("The film's analysis is no longer in the cache.")

        return super().entry(kind, key, build if kind == "digest" else refuse)


def why_not(
    run: str | None = None,
    version: int | None = None,
    *,
    shots: Iterable[int] = (),
    at_s: Iterable[float] = (),
    analyse: bool = True,
    settings: Settings | None = None,
) -> list[ShotReason]:
    """A reason for these shots and for those at these film times, or with neither for every shot.

    Raises `InputError` if the film or track has gone, or if the film would have to be analysed
    again and `analyse` is false.
    """
    from beat_trailer.tools.editing.planning import why_not as reasons
    from beat_trailer.tools.editing.services import open_material

    with working(settings) as home:
        made = home.runs.open(run).version(version)
        check_unchanged(made.brief, made.analysis, home.cache)
        names = Names(home.settings.names_dir).of(made.analysis.film_digest)
        cache = home.cache if analyse else _OnlyStored(home.cache.root)
        material = open_material(made.brief, made.analysis, cache, names)
        asked = [*shots, *(reasons.shot_number(material, each) for each in at_s)]
        return reasons.why_not(material, made.cut, dict.fromkeys(asked) or None)
