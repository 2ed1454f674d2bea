"""Prometheus metrics. No label holds a caller's name or words, and each has a fixed set of values."""

import threading
from collections.abc import Sequence

from mcp.server.context import CallNext, HandlerResult
from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector, generate_latest
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from writegate.mcp_server.server import Context
from writegate.service.review_queue import QueuedReviewer
from writegate_policies import Decision
from writegate_tools.ledger import Ledger

_ROUTES = ("mcp", "decisions", "health", "ready", "metrics")
_TOOLS = ("register_source", "cite", "verify_write")
_SECONDS = (0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 25, 60)


class Metrics:
    def __init__(self, ledger: Ledger, reviewers: Sequence[QueuedReviewer]) -> None:
        self._ledger, self._counted_to, self._counting = ledger, 0, threading.Lock()
        self._registry = registry = CollectorRegistry()
        self._requests = Counter("writegate_requests", "HTTP answers.", ["route", "status"], registry=registry)
        self._calls = Histogram(
            "writegate_tool_seconds", "Time to answer a tool call.", ["tool"], registry=registry, buckets=_SECONDS
        )
        self._decisions = Counter("writegate_decisions", "Decisions in the ledger.", ["decision"], registry=registry)
        for decision in Decision:
            self._decisions.labels(decision.value)
        waiting = Gauge("writegate_reviews_waiting", "Drafts that wait for a reviewer.", registry=registry)
        waiting.set_function(lambda: sum(reviewer.waiting for reviewer in reviewers))
        ProcessCollector(registry=registry)

    def text(self) -> bytes:
        # From the ledger, so that the gateway's decisions count too. Writers take turns, so ids appear in order.
        new = "SELECT decision, count(*), max(id) FROM decisions WHERE id > ? GROUP BY decision"
        with self._counting, self._ledger.reading() as db:
            for decision, count, last in db.rows(new, self._counted_to):
                self._decisions.labels(decision).inc(count)
                self._counted_to = max(self._counted_to, last)
        return generate_latest(self._registry)

    def counting(self, app: ASGIApp) -> ASGIApp:
        async def counted(scope: Scope, receive: Receive, send: Send) -> None:
            route = scope["path"].removeprefix("/").partition("/")[0]

            async def noting(message: Message) -> None:
                if message["type"] == "http.response.start":
                    self._requests.labels(route if route in _ROUTES else "other", message["status"]).inc()
                await send(message)

            await app(scope, receive, noting)

        return counted

    async def timing(self, ctx: Context, call_next: CallNext) -> HandlerResult:
        if ctx.method != "tools/call":
            return await call_next(ctx)
        tool = (ctx.params or {}).get("name")
        with self._calls.labels(tool if tool in _TOOLS else "other").time():
            return await call_next(ctx)
