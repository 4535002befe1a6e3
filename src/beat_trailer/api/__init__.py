"""The one entry point. The command line and the web page are thin shells over it.

Every verb takes `settings`, and those that run agents take `llm`: one LangChain chat model, or
one each for "parser", "writer" and "critic". A verb is imported when it is first named, so
that a quick command does not pay for the others.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from beat_trailer.api.browsing import (
        backends,
        footage,
        poster,
        stored_orders,
        stored_video,
        summary,
    )
    from beat_trailer.api.cache import cache_sizes, clear_cache
    from beat_trailer.api.catalogue.batch import batch, check_batch
    from beat_trailer.api.conversation import (
        go_back,
        present,
        restore,
        resume,
        revise,
        undo,
        warm_up,
    )
    from beat_trailer.api.facts import bars, doctor, shots
    from beat_trailer.api.files import export, render
    from beat_trailer.api.making import make, make_variants
    from beat_trailer.api.records import runs, trace, versions
    from beat_trailer.api.result import Result
    from beat_trailer.api.training import train

__all__ = [
    "Result",
    "backends",
    "bars",
    "batch",
    "cache_sizes",
    "check_batch",
    "clear_cache",
    "doctor",
    "export",
    "footage",
    "go_back",
    "make",
    "make_variants",
    "poster",
    "present",
    "render",
    "restore",
    "resume",
    "revise",
    "runs",
    "shots",
    "stored_orders",
    "stored_video",
    "summary",
    "trace",
    "train",
    "undo",
    "versions",
    "warm_up",
]

_MODULES = {
    "browsing": "backends footage poster stored_orders stored_video summary",
    "cache": "cache_sizes clear_cache",
    "catalogue.batch": "batch check_batch",
    "conversation": "go_back present restore resume revise undo warm_up",
    "facts": "bars doctor shots",
    "files": "export render",
    "making": "make make_variants",
    "records": "runs trace versions",
    "result": "Result",
    "training": "train",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        for module, names in _MODULES.items():
            if name in names.split():
                return getattr(import_module(f"{__name__}.{module}"), name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__() -> list[str]:
        return __all__
