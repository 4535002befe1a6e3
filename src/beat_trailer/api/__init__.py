"""The one entry point. The command line and the web page are thin shells over it.

Every verb takes `settings`, and those that run agents take `llm`: one LangChain chat model, or
one each for "parser", "writer" and "critic".
"""

from beat_trailer.api.browsing import backends, footage, poster, stored_jobs, stored_video, summary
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

__all__ = [
    "Result",
    "backends",
    "bars",
    "batch",
    "cache_sizes",
    "check_batch",
    "clear_cache",
    "crops",
    "details",
    "doctor",
    "export",
    "find_runs",
    "find_uploads",
    "footage",
    "make",
    "make_variants",
    "poster",
    "present",
    "removal",
    "remove",
    "remove_upload",
    "rename",
    "rename_upload",
    "render",
    "restore",
    "resume",
    "revise",
    "runs",
    "shots",
    "stored_jobs",
    "stored_video",
    "story",
    "summary",
    "trace",
    "train",
    "undo",
    "versions",
    "warm_up",
    "why_not",
]
