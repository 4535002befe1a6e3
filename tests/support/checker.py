"""The outside checker that lies beside the real films, run in this process."""

import sys
from functools import cache
from pathlib import Path
from types import ModuleType
from unittest.mock import patch


def check(media, result, *options):
    """Fails unless the checker passes the trailer. Its report is in the captured output."""
    brief = result.version.brief
    arguments = ["check_trailer", result.video, brief.film, brief.music, *options]
    with patch.object(sys, "argv", list(map(str, arguments))):
        assert not _checker(media).main()


@cache
def _checker(media):
    """It decodes the whole film for each trailer, so the frames of the real films are kept."""
    path = media.parent / "tools/check_trailer.py"
    checker = sys.modules["check_trailer"] = ModuleType("check_trailer")
    exec(compile(path.read_text(encoding="utf-8"), path, "exec"), vars(checker))
    if decode := getattr(checker, "thumbnails", None):
        kept = cache(decode)
        checker.thumbnails = lambda video: (kept if media in Path(video).parents else decode)(video)
    return checker
