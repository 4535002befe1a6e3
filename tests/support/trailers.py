"""Looking at finished trailers."""

import subprocess
import sys


def clips(result):
    return [(clip.at_frame, clip.frames, clip.source_frame) for clip in result.cut.clips]


def sources(result):
    return [clip.source(result.cut.rate) for clip in result.cut.clips]


def beat(*arguments, **options):
    """Run the command line in a process of its own."""
    command = [sys.executable, "-m", "beat_trailer", *map(str, arguments)]
    options.setdefault("input", "")
    return subprocess.run(command, capture_output=True, text=True, check=False, **options)
