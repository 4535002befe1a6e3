"""Files in and out. No address names a path: each file is found from a run or a job."""

from typing import Annotated

from fastapi import APIRouter, Header, Path, Request, Response
from fastapi.responses import FileResponse
from starlette.requests import ClientDisconnect

from beat_trailer import api
from beat_trailer.api.browsing import first_render
from beat_trailer.errors import InputError
from beat_trailer.web.pages import FONT
from beat_trailer.web.studio import Studio
from beat_trailer.web.uploading import Kind, receive

UNCHANGING = {"Cache-Control": "private, max-age=86400, immutable"}


def routes(studio: Studio) -> APIRouter:
    router, settings = APIRouter(), studio.settings

    @router.put("/uploads", status_code=201)
    async def upload(
        request: Request,
        name: str,
        kind: Kind | None = None,
        content_length: Annotated[int, Header()] = 0,
    ) -> dict[str, str]:
        try:
            path = await receive(
                studio.library.uploads, name, content_length, request.stream(), kind
            )
        except ClientDisconnect as error:
            raise InputError(f"The upload of {name} was broken off; try again.") from error
        return {"path": str(path)}

    @router.get("/runs/{run}/stills/{frame}")
    def still(run: str, frame: Annotated[int, Path(ge=0, lt=2**31)]) -> Response:
        return Response(
            studio.film_cache.footage(run).thumbnail(frame), 200, UNCHANGING, "image/jpeg"
        )

    @router.get("/runs/{run}/{version}/poster.jpg")
    def poster(run: str, version: int) -> Response:
        return Response(api.poster(run, version, settings=settings), 200, UNCHANGING, "image/jpeg")

    @router.get("/runs/{run}/{version}/trailer.mp4")
    def video(run: str, version: int) -> Response:
        return FileResponse(api.stored_video(run, version, settings=settings), headers=UNCHANGING)

    @router.get("/runs/{run}/{version}/cut.json")
    def cut(run: str, version: int) -> Response:
        text = studio.version(run, version).cut.model_dump_json(indent=2)
        return Response(text, media_type="application/json")

    @router.get("/jobs/{job_id}/render.mp4")
    def render(job_id: str) -> Response:
        """Whole, since the file is about to become a version's. Nothing once it has."""
        job, video = studio.jobs.get(job_id), None
        if job.is_playable and job.run and job.number:
            video = first_render(job.run, job.number, settings=settings)
        return Response(video, 200 if video else 204, {"Cache-Control": "no-store"}, "video/mp4")

    @router.get("/jobs/{job_id}/file")
    def export(job_id: str) -> Response:
        file = studio.jobs.get(job_id).file
        if file is None or not file.is_file():
            raise InputError("That export is not there; ask for it again.")
        return FileResponse(file, filename=file.name)

    @router.get("/inter.ttf")
    def font() -> Response:
        return FileResponse(FONT, headers=UNCHANGING)

    return router
