"""The service's routes, all behind one admission."""

from typing import Any

import anyio
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from mcp.server.transport_security import RequestBodyLimitMiddleware
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4
from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route
from starlette.types import ASGIApp, Receive, Scope, Send

from writegate.service import approvals
from writegate.service.admission import Admission, outage, refusal, require
from writegate.service.binding import Binding
from writegate.service.metrics import Metrics
from writegate.service.review_queue import queue_reviews
from writegate.service.tokens import Role
from writegate_tools import limits
from writegate_tools.errors import LedgerError
from writegate_tools.review import ReviewerError
from writegate_tools.runtime import Runtime

_READY_SECONDS = 0.5


class _Mcp:
    def __init__(self, manager: StreamableHTTPSessionManager, stopping: anyio.Event) -> None:
        self._manager, self._stopping = manager, stopping

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        require(scope, Role.AGENT)
        if (b"mcp-method", b"subscriptions/listen") not in scope["headers"]:
            await self._manager.handle_request(scope, receive, send)
            return

        # A stream of notices never ends by itself, so a shutdown would wait for it in vain.
        async def hang_up_on_shutdown() -> None:
            await self._stopping.wait()
            stream.cancel_scope.cancel()

        async with anyio.create_task_group() as stream:
            stream.start_soon(hang_up_on_shutdown)
            await self._manager.handle_request(scope, receive, send)
            stream.cancel_scope.cancel()


def build_app(
    runtime: Runtime, manager: StreamableHTTPSessionManager, binding: Binding, stopping: anyio.Event
) -> ASGIApp:
    reviewers = queue_reviews(runtime)
    metrics = Metrics(runtime.ledger, reviewers)
    manager.app.middleware.insert(0, metrics.timing)

    async def health(_request: Request) -> Response:
        return JSONResponse({"status": "alive"})

    async def ready(_request: Request) -> Response:
        """Admission has just read the ledger, which leaves the reviewers."""
        try:
            with anyio.fail_after(_READY_SECONDS):
                for reviewer in reviewers:
                    await reviewer.ready()
        except (TimeoutError, ReviewerError) as error:
            raise HTTPException(503, str(error) or "a reviewer is still loading") from error
        return JSONResponse({"status": "ready"})

    def scrape(request: Request) -> Response:
        require(request.scope, Role.MONITOR)
        return Response(metrics.text(), media_type=CONTENT_TYPE_PLAIN_0_0_4)

    routes = [
        Route("/mcp", _Mcp(manager, stopping)),
        Route("/health", health),
        Route("/ready", ready),
        Route("/metrics", scrape),
        *approvals.ROUTES,
    ]
    answers: dict[Any, Any] = {HTTPException: _refused, LedgerError: _out_of_order}
    app = Starlette(routes=routes, exception_handlers=answers)
    # A redirect would name this replica's own scheme, which behind a proxy is plain HTTP.
    app.router.redirect_slashes = False
    # Admission goes by the declared size. This counts the bytes of a body that declares none.
    return metrics.counting(Admission(RequestBodyLimitMiddleware(app, limits.REQUEST_BYTES), runtime, binding))


async def _refused(_request: Request, error: HTTPException) -> Response:
    return refusal(error)


async def _out_of_order(_request: Request, error: LedgerError) -> Response:
    return outage(error)
