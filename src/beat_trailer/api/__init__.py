"""The one entry point. The command line and the web page are thin shells over it.

Every verb takes `settings`, and those that run agents take `llm`: one LangChain chat model, or
one each for "parser", "writer" and "critic".
"""

# ruff: noqa: F401
from importlib import import_module
from typing import TYPE_CHECKING

_VERBS = {
    "browsing": "backends footage poster stored_job stored_requests stored_video summary",
    "cache": "cache_sizes clear_cache",
    "catalogue.batch": "batch check_batch",
    "conversation": "present restore resume revise undo warm_up",
    "facts": "bars doctor shots story",
    "files": "crops export render",
    "finding": "details find_runs",
    "making": "make make_variants",
    "managing": "removal remove rename",
    "reasons": "why_not",
    "records": "runs trace versions",
    "result": "Result",
    "training": "train",
    "uploads": "find_uploads remove_upload rename_upload",
}
"""By module. Each is imported when it is first used, so that a verb waits for no other's."""

if TYPE_CHECKING:
    from beat_trailer.api.browsing import (
        backends,
        footage,
        poster,
        stored_job,
        stored_requests,
        stored_video,
        summary,
    )
    from beat_trailer.api.cache import cache_sizes, clear_cache
    from beat_trailer.api.catalogue.batch import batch, check_batch
    from beat_trailer.api.conversation import present, restore, resume, revise, undo, warm_up
    from beat_trailer.api.facts import bars, doctor, shots, story
    from beat_trailer.api.files import crops, export, render
    from beat_trailer.api.finding import details, find_runs
    from beat_trailer.api.making import make, make_variants
    from beat_trailer.api.managing import removal, remove, rename
    from beat_trailer.api.reasons import why_not
    from beat_trailer.api.records import runs, trace, versions
    from beat_trailer.api.result import Result
    from beat_trailer.api.training import train
    from beat_trailer.api.uploads import find_uploads, remove_upload, rename_upload
else:
    _MODULES = {name: module for module, names in _VERBS.items() for name in names.split()}
    __all__ = sorted(_MODULES)

    def __getattr__(name: str) -> object:
        if name not in _MODULES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)

    def __dir__() -> list[str]:
        return [*globals(), *__all__]
