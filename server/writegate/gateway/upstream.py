"""One upstream server over time: started, found dead, and connected again."""

import math
from collections import Counter
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Any

import anyio
from mcp import Client, MCPError, types
from mcp.client.oauth import AuthorizationFailedError, OAuthError
from mcp.shared.subscriptions import ResourceUpdated, ServerEvent, event_from_wire

from writegate.gateway.catalog import KINDS_CHANGED, Catalog, Kind, fetch, recall, remember
from writegate.gateway.config import Entry, Launch
from writegate.gateway.exchange import Exchange
from writegate.gateway.link import Link
from writegate.gateway.transports import described, first_cause, never_taken
from writegate_tools.errors import InvalidInput, WritegateError
from writegate_tools.secrets.logs import masking_logger

CALL_WAIT_SECONDS = 20
_CONNECT_SECONDS = 360  # Long enough to sign in with a browser.
_LONGEST_PAUSE_SECONDS = 60

logger = masking_logger(__name__)


class NotSent(WritegateError):
    """The upstream is down, and certainly did not carry out the request."""


class Upstream:
    def __init__(
        self,
        entry: Entry,
        memory: Path | None,
        on_notice: Callable[["Upstream", ServerEvent | types.ServerNotification], Awaitable[None]],
    ) -> None:
        self.name, self._entry, self._on_notice = entry.name, entry, on_notice
        self._memory = memory and memory / f"{entry.fingerprint}.json"
        recalled = recall(self._memory) if self._memory else None
        self.catalog, self.is_known = recalled or Catalog(), recalled is not None
        self.trouble = "it is still starting"
        self.link: Link | None = None
        self.tried = anyio.Event()
        self._outcome, self._wanted = anyio.Event(), anyio.Event()
        self._watched = Counter[str]()
        self._refreshing = {kind: anyio.Lock() for kind in Catalog.model_fields}
        self._stopped = False

    @property
    def report(self) -> str:
        return f"the upstream server `{self.name}` is " + ("up" if self.link else f"not available: {self.trouble}")

    async def run(self, host: types.ClientCapabilities) -> None:
        pause = 1.0
        while not self._stopped:
            began = anyio.current_time()
            error = await self._attempt(host)
            if error:
                self._stopped = isinstance(error, InvalidInput)
                self._settle()
            pause = 1 if anyio.current_time() - began > _LONGEST_PAUSE_SECONDS else pause
            # Someone who closed the sign-in page is not shown it again until a call needs this server.
            with anyio.move_on_after(math.inf if isinstance(error, AuthorizationFailedError) else pause):
                await self._wanted.wait()
            pause = min(2 * pause, _LONGEST_PAUSE_SECONDS)

    def _settle(self) -> None:
        self.tried.set()
        self._outcome.set()
        self._outcome, self._wanted = anyio.Event(), anyio.Event()

    def _report(self, trouble: str) -> None:
        before, self.trouble = self.trouble, trouble
        if trouble != before:
            logger.warning("writegate: %s", self.report)

    async def _attempt(self, host: types.ClientCapabilities) -> BaseException | None:
        """Returns when the connection has ended, with the error if it could not be made."""
        try:
            self._launch = launch = self._entry.launch()
        except InvalidInput as error:
            self._report(str(error))
            return error
        # Some older servers exit when they are asked for 2026-07-28, so they get a second start without that.
        failure, status = await self._connect(launch, "legacy" if launch.is_sse else "auto", host)
        if launch.command and isinstance(failure, MCPError):
            failure, status = await self._connect(launch, "legacy", host)
        if failure:
            self._report(described(failure) + (f" (HTTP {status})" if status >= 400 else ""))
        return failure

    async def _connect(
        self, launch: Launch, mode: str, host: types.ClientCapabilities
    ) -> tuple[BaseException | None, int]:
        was_up, tasks = False, anyio.create_task_group()
        link = Link(launch, mode, host, self._heard, tasks)
        try:
            with anyio.fail_after(_CONNECT_SECONDS) as connecting:
                async with tasks, link.client as client:
                    if client.server_info and client.server_info.name == "writegate":
                        raise InvalidInput("it is Writegate itself")
                    self.catalog.instructions = client.instructions or ""
                    await link.watch_lists()
                    changed = await self._load(client, "tools")
                    connecting.deadline, was_up = math.inf, True
                    await self._stay(link, changed)
                    tasks.cancel_scope.cancel()
        except Exception as error:
            if not was_up:
                return first_cause(error), link.status
        finally:
            self.link = None
        return None, link.status

    async def _stay(self, link: Link, tools_changed: bool) -> None:
        self.link, self.trouble = link, ""
        self._settle()
        async with anyio.create_task_group() as tasks:
            for event, kinds in KINDS_CHANGED.items():
                tasks.start_soon(self._announce, event, tools_changed and "tools" in kinds)
            for uri in self._watched:
                tasks.start_soon(link.watch, uri)
            await link.ended.wait()
            self.link = None
            tasks.cancel_scope.cancel()
        self._report("the connection was lost")

    @asynccontextmanager
    async def connected(self, exchange: Exchange) -> AsyncIterator[Client]:
        link = await self.reach()
        try:
            with link.serving(exchange):
                yield link.client
        except (MCPError, OAuthError) as error:
            # A server that has asked a question is already at work on the call.
            if exchange.questioned or not never_taken(error):
                raise
            self.link = None if self.link is link else self.link
            link.ended.set()
            raise NotSent(f"the upstream server `{self.name}` did not take the call: {described(error)}") from error

    async def reach(self) -> Link:
        if not self.link and not self._stopped:
            self._wanted.set()
            with anyio.move_on_after(CALL_WAIT_SECONDS):
                await self._outcome.wait()
        if not self.link:
            raise NotSent(self.report)
        return self.link

    async def refresh(self, kind: Kind) -> bool:
        """Whether the list changed. If it cannot be had, the last one stands."""
        try:
            return bool(self.link and await self._load(self.link.client, kind))
        except Exception as error:
            logger.warning("writegate: `%s` did not list its %s: %s", self.name, kind, described(error))
            return False

    async def _load(self, client: Client, kind: Kind) -> bool:
        async with self._refreshing[kind]:
            items = await fetch(client, kind, self.name)
            if kind == "tools":
                items = [tool for tool in items if self._launch.offers(tool.name)]
            changed: bool = items != getattr(self.catalog, kind)
            if changed:
                self.catalog = self.catalog.model_copy(update={kind: items})
            if self._memory and kind in ("tools", "prompts") and (changed or not self.link):
                remember(self._memory, self.catalog)
            return changed

    async def _announce(self, event: ServerEvent, regardless: bool) -> None:
        if any([await self.refresh(kind) for kind in KINDS_CHANGED[event]]) or regardless:
            await self._on_notice(self, event)

    async def _heard(self, message: Any) -> None:
        if isinstance(message, Exception):
            return
        event = event_from_wire(message.method, message.params and message.params.model_dump())
        if event is None or isinstance(event, ResourceUpdated):
            await self._on_notice(self, event or message)
        else:
            await self._announce(event, regardless=True)

    async def watch(self, uri: str) -> None:
        """Lasts across connections."""
        self._watched[uri] += 1
        if self.link:
            await self.link.watch(uri)

    async def unwatch(self, uri: str) -> None:
        self._watched -= Counter([uri])
        if self.link and uri not in self._watched:
            await self.link.unwatch(uri)
