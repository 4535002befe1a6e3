"""Only the browser that was given the token may use the studio, and only from its own page."""

from secrets import compare_digest

from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from beat_trailer.web.pages import failure_page

LOOPBACK = "127.0.0.1"
HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; media-src 'self' blob:; style-src-attr 'unsafe-inline'; "
        "base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
    "Cache-Control": "no-cache, private",
}
NO_TOKEN = "Open the address that beat serve printed when it started; it holds a new token."


def failure(request: Request, status: int, sentence: str) -> Response:
    """A page for a person, and JSON for a script."""
    if "text/html" in request.headers.get("accept", ""):
        policy = "default-src 'none'; img-src data:; style-src 'unsafe-inline'"
        headers = {"Content-Security-Policy": policy}
        return Response(failure_page(sentence, status != 403), status, headers, "text/html")
    return JSONResponse({"detail": sentence}, status)


class Guard:
    def __init__(self, app: ASGIApp, token: str, port: int) -> None:
        self.app, self.token = app, token
        self.hosts = {f"{LOOPBACK}:{port}", f"localhost:{port}"}
        # Browsers share cookies between ports, so two studios need two names.
        self.cookie = f"beat_{port}"

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            await self.app(scope, receive, send)
            return
        request = Request(scope)
        invited = self._is_token(request.query_params.get("token", ""))
        refusal = self._refusal(request, invited)

        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in HEADERS.items():
                    headers.setdefault(name, value)
                if invited and not refusal:
                    cookie = f"{self.cookie}={self.token}; HttpOnly; SameSite=Strict; Path=/"
                    headers.append("Set-Cookie", cookie)
            await send(message)

        answer = failure(request, 403, refusal) if refusal else self.app
        await answer(scope, receive, send_guarded)

    def _refusal(self, request: Request, invited: bool) -> str | None:
        host = request.headers.get("host")
        if host not in self.hosts:
            return "The studio answers only at the address that beat serve printed; open that."
        # A page on another port of this machine is sent the cookie, and a GET carries no Origin.
        beside = request.headers.get("sec-fetch-site", "none") not in ("none", "same-origin")
        if request.headers.get("origin") not in (None, f"http://{host}") or (
            beside and not invited
        ):
            return "Another page may not use the studio; open the address that beat serve printed."
        if not invited and not self._is_token(request.cookies.get(self.cookie, "")):
            return NO_TOKEN
        return None

    def _is_token(self, given: str) -> bool:
        return compare_digest(given.encode(), self.token.encode())
