"""The start page, and managing the runs and uploads that it lists."""

from typing import Annotated

from fastapi import APIRouter, Body, Query
from fastapi.responses import HTMLResponse

from beat_trailer import api
from beat_trailer.api.library import SUFFIXES
from beat_trailer.errors import BeatError
from beat_trailer.messages.managing import LONGEST_NAME
from beat_trailer.tools.editing.length import LONGEST_S, SHORTEST_S
from beat_trailer.web.pages import render
from beat_trailer.web.studio import Studio

Name = Annotated[str, Body(embed=True)]


def routes(studio: Studio) -> APIRouter:
    router, settings = APIRouter(), studio.settings

    @router.get("/", response_class=HTMLResponse)
    def start(find: Annotated[str, Query(max_length=200)] = "") -> str:
        media, cut_short = studio.library.listing()
        runs, uploads, trouble = [], [], ""
        try:
            runs = api.find_runs(find, settings=settings)
            uploads = api.find_uploads(find, settings=settings)
        except BeatError as error:
            trouble = f"The stored runs cannot be listed. {studio.plainly(str(error))}"
        in_hand = {job.run for job in studio.jobs.all() if job.active or job.can_continue}
        return render(
            "start.html",
            media=media,
            cut_short=cut_short,
            folders=studio.library.folders,
            suffixes=SUFFIXES,
            lengths=(SHORTEST_S, LONGEST_S),
            longest_name=LONGEST_NAME,
            find=find,
            runs=[run for run in runs if run.present or run.run not in in_hand],
            uploads=uploads,
            trouble=trouble,
            backends=api.backends(settings=settings),
        )

    @router.put("/runs/{run}/name", status_code=204)
    def rename(run: str, name: Name) -> None:
        api.rename(run, name, settings=settings)

    @router.get("/runs/{run}/removal", response_class=HTMLResponse)
    def removal(run: str) -> str:
        return render("removal.html", removal=studio.orders.removal(run))

    @router.delete("/runs/{run}", status_code=204)
    def remove(run: str) -> None:
        studio.orders.remove(run)

    @router.put("/uploads/{key}/name", status_code=204)
    def rename_upload(key: str, name: Name) -> None:
        api.rename_upload(key, name, settings=settings)

    @router.delete("/uploads/{key}", status_code=204)
    def remove_upload(key: str, even_if_needed: bool = False) -> None:
        studio.orders.remove_upload(key, even_if_needed)

    return router
