"""Who may ask the console, and what a browser may do with its answers.

- `Host` must name loopback, so that a site which points its own name at this machine gets nothing.
- `Origin`, where a browser sends one, must be the console itself.
- Whatever comes from the ledger needs the token. It travels in a header and not in a cookie, since a cookie would be
  sent to every other port of this machine too.
"""

import re
import secrets

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

API = "/api"
# Any port, since a tunnel may bring the console to another.
_LOOPBACK = re.compile(r"(127\.0\.0\.1|localhost)(:\d{1,5})?")
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
        "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
        "require-trusted-types-for 'script'; trusted-types 'none'"
    ),
    "Cache-Control": "no-store",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


def problem(status: int, message: str) -> JSONResponse:
    return JSONResponse({"error": message}, status)


class Guarded:
    def __init__(self, app: ASGIApp, token: str) -> None:
        self._app, self._authorization = app, f"Bearer {token}".encode()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        await (self._refusal(scope["path"], Headers(scope=scope)) or self._app)(scope, receive, with_headers)

    def _refusal(self, path: str, headers: Headers) -> JSONResponse | None:
        host = headers.get("host", "")
        if not _LOOPBACK.fullmatch(host):
            return problem(421, "the console answers only at 127.0.0.1 and localhost")
        if headers.get("origin", f"http://{host}") != f"http://{host}":
            return problem(403, "the console answers only its own page")
        given = headers.get("authorization", "").encode()
        if path.startswith(f"{API}/") and not secrets.compare_digest(given, self._authorization):
            return problem(401, "the token is missing or wrong; open the address that `writegate console` printed")
        return None
