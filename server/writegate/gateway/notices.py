"""Telling the hosts what the upstreams announce.

Under 2026-07-28 a host opens a stream for what it wants to hear. Under the handshake revisions it hears of every list
that changes, and subscribes to resources one by one. That takes a session, which only the one host on stdio has.
"""

from collections.abc import Iterable
from contextlib import AsyncExitStack, suppress
from typing import get_args

import anyio
from anyio.streams.memory import MemoryObjectSendStream
from mcp import MCPError, types
from mcp.server.subscriptions import InMemorySubscriptionBus, ListenHandler
from mcp.shared.subscriptions import ResourceUpdated, ServerEvent, event_to_notification

from writegate.gateway.upstream import Upstream
from writegate.gateway.upstreams import LIST_SECONDS, Upstreams
from writegate.mcp_server.server import Context

_LEVELS = get_args(types.LoggingLevel)
_BACKLOG = 1_000


class Notices:
    def __init__(self, upstreams: Upstreams) -> None:
        self._upstreams = upstreams
        self._bus = InMemorySubscriptionBus()
        self._streams = ListenHandler(self._bus)
        self._outbox: MemoryObjectSendStream[types.ServerNotification] | None = None
        self._level = 0
        self._watched: dict[str, AsyncExitStack] = {}

    async def relay(self, upstream: Upstream, notice: ServerEvent | types.ServerNotification) -> None:
        if isinstance(notice, ResourceUpdated):
            notice = ResourceUpdated(self._upstreams.public_uri(upstream, notice.uri))
        if self._outbox and self._is_wanted(notice):
            # A host that has gone, or has stopped reading, must not hold up an upstream.
            with suppress(anyio.WouldBlock, anyio.ClosedResourceError):
                self._outbox.send_nowait(
                    event_to_notification(notice, {}) if isinstance(notice, ServerEvent) else notice
                )
        if isinstance(notice, ServerEvent):
            await self._bus.publish(notice)

    def _is_wanted(self, notice: ServerEvent | types.ServerNotification) -> bool:
        if isinstance(notice, ResourceUpdated):
            return any(notice.uri.startswith(uri) for uri in self._watched)
        if isinstance(notice, types.LoggingMessageNotification):
            return _LEVELS.index(notice.params.level) >= self._level
        return isinstance(notice, ServerEvent | types.ElicitCompleteNotification)

    async def attend(self, context: Context, _params: object) -> None:
        """Runs from the host's `notifications/initialized` until its connection closes."""
        if context.request is not None or self._outbox:
            return
        self._outbox, inbox = anyio.create_memory_object_stream[types.ServerNotification](_BACKLOG)
        with self._outbox, inbox:
            async for notice in inbox:
                await context.session.send_notification(notice)

    async def listen(
        self, context: Context, asked: types.SubscriptionsListenRequestParams
    ) -> types.SubscriptionsListenResult:
        async with await self._watch(asked.notifications.resource_subscriptions or ()):
            return await self._streams(context, asked)

    async def subscribe(self, context: Context, asked: types.SubscribeRequestParams) -> types.EmptyResult:
        if context.request is not None:
            raise MCPError(types.INVALID_REQUEST, "over HTTP, a resource's updates need the revision 2026-07-28")
        if asked.uri not in self._watched:
            self._watched[asked.uri] = await self._watch([asked.uri])
        return types.EmptyResult()

    async def unsubscribe(self, _context: Context, asked: types.UnsubscribeRequestParams) -> types.EmptyResult:
        if asked.uri in self._watched:
            await self._watched.pop(asked.uri).aclose()
        return types.EmptyResult()

    async def set_level(self, _context: Context, asked: types.SetLevelRequestParams) -> types.EmptyResult:
        self._level = _LEVELS.index(asked.level)
        return types.EmptyResult()

    async def _watch(self, uris: Iterable[str]) -> AsyncExitStack:
        async with AsyncExitStack() as watches:
            for uri in uris:
                for upstream, original in await self._upstreams.holders(uri):
                    watches.push_async_callback(_unwatch, upstream, original)
                    await upstream.watch(original)
            return watches.pop_all()


async def _unwatch(upstream: Upstream, uri: str) -> None:
    with anyio.move_on_after(LIST_SECONDS, shield=True):
        await upstream.unwatch(uri)
