"""The cutting room, and what its panes and its drags ask for."""

from typing import Annotated, Any

from fastapi import APIRouter, Body, Query, Response
from fastapi.responses import FileResponse, HTMLResponse, RedirectResponse

from beat_trailer import api
from beat_trailer.api.trying import Trials
from beat_trailer.errors import BeatError, InputError
from beat_trailer.messages.cut import Clip, Cut
from beat_trailer.messages.render import ASPECTS, DELIVERABLES
from beat_trailer.messages.run import RunSummary, Version
from beat_trailer.tools.delivery.cards.styles import STYLES
from beat_trailer.tools.editing.changes import describe_changes
from beat_trailer.tools.editing.difference import difference
from beat_trailer.tools.editing.items import find_as
from beat_trailer.tools.editing.parts import HEADINGS, placed_parts, with_lines_noted
from beat_trailer.web.ahead import foreseen, stamp_of, steps_ahead
from beat_trailer.web.exports import ZIPPED, download_stem
from beat_trailer.web.film_cache import StillOpening
from beat_trailer.web.pages import render
from beat_trailer.web.studio import Studio
from beat_trailer.web.trace_page import trace_page

OWN_POLICY = {"Content-Security-Policy": "frame-ancestors 'none'"}
"""The trace page carries a stricter policy of its own, which allows no script at all."""
Frame = Annotated[int, Query(ge=0, lt=2**31)]
SLIP_REACH_S = 6.0
"""Each way in one drag, so that its frames are soon ready."""
WHOLE_SHARE = 0.95
"""A crop that holds this much of the picture has nowhere to go."""


def routes(studio: Studio) -> APIRouter:
    router, settings = APIRouter(prefix="/runs/{run}"), studio.settings

    def trials(run: str, version: Version) -> Trials:
        return studio.film_cache.footage(run).trials(version)

    def drawn(summary: RunSummary, version: Version) -> dict[str, Any]:
        """What every part of the room is drawn from. `cut` is ahead of the version if it can be."""
        run, missing = summary.run, None
        steps = steps_ahead(studio.jobs.all(), summary, version.number)
        cut, refusals = version.cut, list[str]()
        try:
            studio.film_cache.footage(run)
            cut, refusals = foreseen(cut, steps, lambda *edit: trials(run, version).tried(*edit))
        except BeatError as error:
            missing = error
        return {
            "run": run,
            "version": version,
            "cut": cut,
            "ahead": stamp_of(steps, cut.waits),
            "refusals": [studio.plainly(each) for each in refusals],
            "stored": {item.id for item in version.cut.items()},
            "still": lambda frame: "" if missing else f"/runs/{run}/stills/{frame}",
            "missing": studio.plainly(str(missing or "")),
            "opening": isinstance(missing, StillOpening),
            "card_styles": STYLES,
        }

    def clip_ahead(run: str, number: int, id_: str) -> tuple[Version, Cut, Clip]:
        version = studio.version(run, number)
        cut = drawn(studio.summary(run), version)["cut"]
        return version, cut, find_as(cut, id_, Clip)

    @router.get("")
    def room(run: str, version: int | None = None) -> Response:
        summary = studio.summary(run)
        if summary.present is None:
            return RedirectResponse("/")
        trace = api.trace(run, summary.present if version is None else version, settings=settings)
        assert trace.version
        page = render(
            "room.html",
            **drawn(summary, trace.version),
            summary=summary,
            trace=trace,
            chat_size=studio.chats.size(run),
            turns=studio.turns(run),
            download_stem=download_stem(run, trace.number, settings),
            output=api.present(run, settings=settings).video,
            backends=api.backends(settings=settings),
            deliverables=DELIVERABLES,
            zipped=ZIPPED,
        )
        return HTMLResponse(page)

    @router.get("/{number}/trace.html")
    def full_trace(run: str, number: int) -> Response:
        found = api.trace(run, number, settings=settings)
        return HTMLResponse(trace_page(found, settings), headers=OWN_POLICY)

    @router.get("/{number}/ahead", response_class=HTMLResponse)
    def ahead(run: str, number: int, present: int, known: str = "") -> str:
        """The parts that a queued edit changes. Nothing, while their stamp is the `known` one, or
        once another version than `present` is the present one, as the page is then drawn whole."""
        summary = studio.summary(run)
        steps = steps_ahead(studio.jobs.all(), summary, number)
        if known in (stamp_of(steps, True), stamp_of(steps, False)) or summary.present != present:
            return ""
        return render("ahead.html", **drawn(summary, studio.version(run, number)))

    @router.get("/{number}/lines", response_class=HTMLResponse)
    def lines(run: str, number: int) -> str:
        version = studio.version(run, number)
        studio.jobs.ready.wait()
        return render(
            "lines.html", cut=version.cut, script=trials(run, version).script(version.cut)
        )

    @router.get("/{number}/story", response_class=HTMLResponse)
    def story(run: str, number: int) -> str:
        version = studio.version(run, number)
        return render(
            "story.html",
            run=run,
            cut=version.cut,
            story=trials(run, version).story(version.cut),
            parts=placed_parts(with_lines_noted(version.cut)),
            headings=HEADINGS,
        )

    @router.put("/{number}/names", status_code=204)
    def give_names(run: str, number: int, names: Annotated[dict[int, str], Body()]) -> None:
        version = studio.version(run, number)
        trials(run, version).story(version.cut, names)

    @router.get("/{number}/against/{other}", response_class=HTMLResponse)
    def against(run: str, number: int, other: int) -> str:
        this, that = studio.version(run, number), studio.version(run, other)
        earlier, later = sorted((this, that), key=lambda each: each.number)
        changes = difference(earlier.cut, later.cut)
        return render(
            "against.html",
            run=run,
            pair=(this, that),
            versions=studio.summary(run).versions,
            changes=describe_changes(earlier.cut, later.cut),
            differing={
                item.id
                for each in changes
                if each.resized or each.reordered or each.slipped or not (each.old and each.new)
                for item in filter(None, (each.old, each.new))
            },
        )

    @router.get("/{number}/film.mp4")
    def film(run: str, number: int, first: Frame, end: Frame, voice: bool = False) -> Response:
        version = studio.version(run, number)
        return FileResponse(trials(run, version).preview(version.cut, range(first, end), voice))

    @router.get("/{number}/clips/{id_}/slip")
    def slip(run: str, number: int, id_: str) -> dict[str, int]:
        """The film frames that the clip can be slipped over, and those that it shows."""
        version, cut, clip = clip_ahead(run, number, id_)
        room, reach = trials(run, version).slip_room(cut, clip), cut.rate.frame(SLIP_REACH_S)
        first, end = max(room.start, clip.source_frame - reach), clip.source_end + reach
        frames = clip.source_end - clip.source_frame
        if len(room) <= frames:
            raise InputError("This clip shows all of its shot that can be used, so it cannot slip.")
        return {
            "first": first,
            "end": min(room.stop, end),
            "at": clip.source_frame,
            "frames": frames,
        }

    @router.get("/{number}/clips/{id_}/crop")
    def crop(run: str, number: int, id_: str) -> dict[str, Any]:
        """The clip's film frames, and where the narrower of its crops lies: `down` or across."""
        _, _, clip = clip_ahead(run, number, id_)
        studio.jobs.ready.wait()
        for shape in ASPECTS:
            (found,) = api.crops(run, shape, version=number, clips=[id_], settings=settings)
            if (box := found.at(0.5)).width * box.height < WHOLE_SHARE:
                break
        down = box.height < box.width
        start, share = (box.top, box.height) if down else (box.left, box.width)
        centre = start + share / 2 if clip.focus is None else clip.focus
        frames = {"first": clip.source_frame, "end": clip.source_end}
        return frames | {"centre": centre, "share": share, "down": down}

    return router
