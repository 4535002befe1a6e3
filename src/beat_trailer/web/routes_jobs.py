"""Asking for work, and following it."""

from typing import Annotated, Literal

from fastapi import APIRouter, Body, Query
from fastapi.responses import HTMLResponse

from beat_trailer.api.browsing import Search
from beat_trailer.web.asks import Ask
from beat_trailer.web.job import AGENTS
from beat_trailer.web.pages import render
from beat_trailer.web.studio import Studio

PROGRESS_EVERY_S = 0.3


def routes(studio: Studio) -> APIRouter:
    router, orders, jobs = APIRouter(), studio.orders, studio.jobs

    @router.post("/jobs", status_code=202)
    def submit(ask: Annotated[Ask, Body()]) -> dict[str, str]:
        return {"id": orders.submit(ask).id}

    @router.post("/jobs/{job_id}/{action}", status_code=204)
    def steer(job_id: str, action: Literal["cancel", "continue", "dismiss"]) -> None:
        act = {"cancel": jobs.cancel, "continue": jobs.carry_on, "dismiss": orders.dismiss}
        act[action](jobs.get(job_id))

    @router.get("/jobs", response_class=HTMLResponse)
    def follow(run: str | None = None, after: int | None = None) -> str:
        """A run's jobs, or with no run those that start one. Given the count of the news that
        the page last saw, the answer waits a moment for more."""
        if after is not None:
            jobs.await_news(after, PROGRESS_EVERY_S)
        news = jobs.news
        orders.settle()
        # Copies, made before the run is read, so that a job is never done ahead of its version.
        everything = [job.model_copy() for job in jobs.all()]
        kinds = ("make", "resume")
        summary = studio.summary(run) if run else None
        return render(
            "jobs.html",
            jobs=[j for j in everything if (j.run == run if run else j.ask.kind in kinds)],
            queue=[job.id for job in everything if job.active],
            news=news,
            ready=jobs.ready.is_set(),
            summary=summary,
            chat_size=studio.chats.size(summary.run) if summary else 0,
            opening=bool(run and studio.film_cache.is_opening(run)),
            agents=AGENTS,
            plainly=studio.plainly,
        )

    @router.get("/runs/{run}/{version}/shots")
    def shots(run: str, version: int, text: Annotated[str, Query(max_length=200)] = "") -> Search:
        return studio.search(run, version, text)

    return router
