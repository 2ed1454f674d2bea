"""The checks that every request passes before any route sees it: Host, Origin, token, rate and size."""

import logging
import math
from dataclasses import dataclass

import anyio
from anyio.to_thread import run_sync
from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from writegate.mcp_server.caller import RUNTIME_IN_SCOPE
from writegate.service import tokens
from writegate.service.binding import Binding
from writegate.service.rate_limit import RateLimit
from writegate.service.tokens import Role
from writegate_tools import limits
from writegate_tools.errors import LedgerError
from writegate_tools.runtime import Runtime

_CALLER_IN_SCOPE = "writegate.caller"
logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Caller:
    name: str
    owner: str
    roles: tuple[Role, ...]


_LOCAL = Caller("local", "", (Role.AGENT, Role.MONITOR))
"""Whoever calls a private service before any token exists. It has the tasks of stdio, and cannot approve."""


def require(scope: Scope, role: Role) -> Caller:
    caller: Caller = scope[_CALLER_IN_SCOPE]
    if role not in caller.roles:
        raise HTTPException(403, f"this needs a token with the role `{role}`; `writegate token issue` makes one")
    return caller


def refusal(error: HTTPException) -> JSONResponse:
    return JSONResponse({"error": error.detail}, error.status_code, error.headers)


def outage(error: Exception) -> JSONResponse:
    # The cause names the database, and the caller may be a stranger.
    logger.error("%s", error)
    return refusal(HTTPException(503, "the ledger cannot be used; the service's log has the cause"))


class Admission:
    def __init__(self, app: ASGIApp, runtime: Runtime, binding: Binding) -> None:
        self._app, self._runtime, self._binding = app, runtime, binding
        self._rate = RateLimit(binding.rate_limit)
        # Apart from the tools' threads, so that neither busy tools nor a flood of wrong tokens holds up the other.
        self._threads = anyio.CapacityLimiter(4)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        answer = self._app
        try:
            caller = await self._admit(Headers(scope=scope))
            scope.update({_CALLER_IN_SCOPE: caller, RUNTIME_IN_SCOPE: self._runtime.for_caller(caller.owner)})
        except HTTPException as error:
            answer = refusal(error)
        except LedgerError as error:
            # A restart does not mend a database, and this tells a stranger no more than the refusal would.
            answer = JSONResponse({"status": "alive"}) if scope["path"] == "/health" else outage(error)
        await answer(scope, receive, send)

    async def _admit(self, headers: Headers) -> Caller:
        if not self._binding.allows_host(", ".join(headers.getlist("host"))):
            raise HTTPException(421, "the Host header is not a name of this service; see --allow-host")
        if not all(map(self._binding.allows_origin, headers.getlist("origin"))):
            raise HTTPException(403, "the Origin header is not one that this service accepts; see --allow-origin")
        caller = await run_sync(self._identify, headers.get("authorization"), limiter=self._threads)
        if wait := math.ceil(self._rate.take(f"{caller.owner} {caller.name} {caller.roles}")):
            limit = f"over the limit of {self._binding.rate_limit:,} requests a minute; try again in {wait} s"
            raise HTTPException(429, limit, {"Retry-After": str(wait)})
        if int(headers.get("content-length", 0)) > limits.REQUEST_BYTES:
            raise HTTPException(413, f"the request is over the limit of {limits.described(limits.REQUEST_BYTES)}")
        return caller

    def _identify(self, authorization: str | None) -> Caller:
        """Asks the ledger each time, so that a revocation holds at once on every replica."""
        if authorization is None:
            if self._binding.is_private and not tokens.any_issued(self._runtime.ledger):
                return _LOCAL
            raise HTTPException(401, "send a token, as `Authorization: Bearer TOKEN`", {"WWW-Authenticate": "Bearer"})
        scheme, _, secret = authorization.partition(" ")
        token = tokens.find(self._runtime.ledger, secret.strip()) if scheme.lower() == "bearer" else None
        state = token.state(self._runtime.clock()) if token else "unknown"
        if not token or state != "active":
            raise HTTPException(401, f"the token is {state}", {"WWW-Authenticate": 'Bearer error="invalid_token"'})
        return Caller(token.name, token.owner, (token.role,))
