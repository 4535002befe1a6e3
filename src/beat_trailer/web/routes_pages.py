"""The pages. Each is drawn whole from what is stored, so a reload loses nothing."""

from fastapi import APIRouter, Response
from fastapi.responses import HTMLResponse, RedirectResponse

from beat_trailer import api
from beat_trailer.errors import BeatError
from beat_trailer.messages.render import DELIVERABLES
from beat_trailer.tools.delivery.cards.styles import STYLES
from beat_trailer.web.exports import download_stem
from beat_trailer.web.film_cache import StillOpening
from beat_trailer.web.pages import render
from beat_trailer.web.studio import Studio
from beat_trailer.web.trace_page import trace_page

OWN_POLICY = {"Content-Security-Policy": "frame-ancestors 'none'"}
"""The trace page carries a stricter policy of its own, which allows no script at all."""


def routes(studio: Studio) -> APIRouter:
    router, settings = APIRouter(default_response_class=HTMLResponse), studio.settings

    @router.get("/runs/{run}")
    def room(run: str, version: int | None = None) -> Response:
        summary = studio.summary(run)
        if summary.present is None:
            return RedirectResponse("/")
        trace = api.trace(run, summary.present if version is None else version, settings=settings)
        missing = None
        try:
            studio.film_cache.footage(run)
        except BeatError as error:
            missing = error
        page = render(
            "room.html",
            run=run,
            summary=summary,
            trace=trace,
            chat_size=studio.chats.size(run),
            turns=studio.turns(run),
            still=lambda frame: "" if missing else f"/runs/{run}/stills/{frame}",
            missing=studio.plainly(str(missing or "")),
            opening=isinstance(missing, StillOpening),
            output=api.present(run, settings=settings).video,
            download_stem=download_stem(run, trace.number, settings),
            backends=api.backends(settings=settings),
            card_styles=STYLES,
            deliverables=DELIVERABLES,
        )
        return HTMLResponse(page)

    @router.get("/runs/{run}/{version}/trace.html")
    def trace(run: str, version: int) -> Response:
        found = api.trace(run, version, settings=settings)
        return HTMLResponse(trace_page(found, settings), headers=OWN_POLICY)

    return router
