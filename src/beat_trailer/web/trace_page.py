"""A trace as one page that needs no server, no script and no other file."""

from base64 import b64encode
from functools import cache
from pathlib import Path

import uharfbuzz as hb

from beat_trailer import api
from beat_trailer.errors import BeatError, InputError
from beat_trailer.messages.run import Trace
from beat_trailer.progress import note
from beat_trailer.settings import Settings
from beat_trailer.store.files import write_text
from beat_trailer.web.pages import FONT, render, styles

STYLES = ("base", "timeline", "evidence", "trace")
SMALL_WIDTH = 240


def write_trace_page(trace: Trace, path: Path) -> None:
    page = trace_page(trace)
    try:
        write_text(path, page)
    except OSError as error:
        raise InputError(f"{path} cannot be written: {error.strerror}.") from error


def trace_page(trace: Trace, settings: Settings | None = None) -> str:
    footage, missing = None, ""
    try:
        footage = api.footage(trace.run, settings=settings) if trace.version else None
    except InputError as error:
        missing = f"There are no thumbnails. {error}"
        note(missing)

    reasons = []
    try:
        if footage:
            reasons = api.why_not(trace.run, trace.number, settings=settings)
    except BeatError as error:
        missing = f"Only excluded shots have a reason here. {error}"
        note(missing)

    @cache
    def still(frame: int) -> str:
        return _data("image/jpeg", footage.thumbnail(frame, SMALL_WIDTH)) if footage else ""

    body = render("trace_body.html", trace=trace, still=still, missing=missing, reasons=reasons)
    return render(
        "trace.html", trace=trace, body=body, styles=styles(*STYLES), font=_font_for(body)
    )


def _font_for(text: str) -> str:
    """Only the glyphs that the page uses, in either case: a tenth of the whole font."""
    letters = "".join(set(text))
    wanted = hb.SubsetInput()
    wanted.unicode_set.update(map(ord, letters + letters.upper()))
    wanted.layout_feature_tag_set.add(int.from_bytes(b"tnum"))
    return _data("font/ttf", hb.subset(hb.Face(FONT.read_bytes()), wanted).blob.data)


def _data(media_type: str, content: bytes) -> str:
    return f"data:{media_type};base64,{b64encode(content).decode()}"
