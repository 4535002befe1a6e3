"""The studio's web application, and the server that runs it."""

import gc
import mimetypes
import secrets
import socket
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import partial

import uvicorn
from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException

from beat_trailer import api
from beat_trailer.errors import BeatError, InputError
from beat_trailer.web import routes_files, routes_jobs, routes_room, routes_start
from beat_trailer.web.guard import LOOPBACK, Guard, failure
from beat_trailer.web.jobs import OWN_FAULT
from beat_trailer.web.pages import STATIC
from beat_trailer.web.studio import Studio


def create_app(studio: Studio, token: str, port: int) -> FastAPI:
    def prepare() -> None:
        api.warm_up(settings=studio.settings)
        # What is loaded stays, and each search of it for garbage would hold up an edit.
        gc.freeze()

    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
        studio.jobs.start(prepare)
        yield
        studio.jobs.close()

    app = FastAPI(lifespan=lifespan, openapi_url=None, telemetry={"auto_configure": False})
    app.add_middleware(Guard, token=token, port=port)
    for kind in (BeatError, RequestValidationError, HTTPException, Exception):
        app.add_exception_handler(kind, partial(_explain, studio))
    for module in (routes_start, routes_room, routes_jobs, routes_files):
        app.include_router(module.routes(studio))
    # Windows may call a script plain text, which a browser then refuses as a module.
    mimetypes.add_type("text/javascript", ".js")
    app.mount("/static", StaticFiles(directory=STATIC))
    return app


class Server:
    """Listens on loopback from the moment it is made, so that its address can be opened at once."""

    def __init__(self, studio: Studio, port: int) -> None:
        try:
            self._socket = socket.create_server((LOOPBACK, port))
        except OSError as error:
            raise InputError(
                f"Port {port} cannot be used, perhaps as another studio has it; give another "
                "with --port."
            ) from error
        port, token = self._socket.getsockname()[1], secrets.token_urlsafe(24)
        self.address = f"http://{LOOPBACK}:{port}/?token={token}"
        self._uvicorn = uvicorn.Server(
            uvicorn.Config(
                create_app(studio, token, port),
                log_level="warning",
                ws="none",
                proxy_headers=False,
                timeout_graceful_shutdown=2,
            )
        )

    def run(self) -> None:
        with self._socket:
            self._uvicorn.run([self._socket])

    def stop(self) -> None:
        self._uvicorn.should_exit = True


def _explain(studio: Studio, request: Request, error: Exception) -> Response:
    if isinstance(error, RequestValidationError):
        first = error.errors()[0]
        sentence = f"The request's {first['loc'][-1]} cannot be used: {first['msg'].lower()}."
        return failure(request, 422, sentence)
    if isinstance(error, HTTPException):
        return failure(request, error.status_code, "There is nothing at this address.")
    if isinstance(error, BeatError):
        status = 400 if isinstance(error, InputError) else 500
        return failure(request, status, studio.plainly(str(error)))
    return failure(request, 500, OWN_FAULT)
