"""Telling the hosts what the upstreams announce.

Under 2026-07-28 a host opens a stream for what it wants to hear. Under the handshake revisions it hears of every list
that changes, and subscribes to resources one by one.
"""

from collections.abc import Iterable
from contextlib import AsyncExitStack
from dataclasses import dataclass, field
from typing import get_args

import anyio
from anyio.streams.memory import MemoryObjectSendStream
from mcp import types
from mcp.server.subscriptions import InMemorySubscriptionBus, ListenHandler
from mcp.shared.subscriptions import ResourceUpdated, ServerEvent, event_to_notification

from writegate.gateway.upstream import Upstream
from writegate.gateway.upstreams import LIST_SECONDS, Upstreams
from writegate.mcp_server.server import Context

_LEVELS = get_args(types.LoggingLevel)
_BACKLOG = 1_000


@dataclass
class _Session:
    outbox: MemoryObjectSendStream[types.ServerNotification]
    is_sole_host: bool
    level: int = 0
    watched: dict[str, AsyncExitStack] = field(default_factory=dict)


class Notices:
    def __init__(self, upstreams: Upstreams) -> None:
        self._upstreams = upstreams
        self._bus = InMemorySubscriptionBus()
        self._streams = ListenHandler(self._bus)
        self._sessions: dict[int, _Session] = {}

    async def relay(self, upstream: Upstream, notice: ServerEvent | types.ServerNotification) -> None:
        if isinstance(notice, ResourceUpdated):
            notice = ResourceUpdated(self._upstreams.public_uri(upstream, notice.uri))
        for session in list(self._sessions.values()):
            if (told := _for_session(session, notice)) and session.outbox.statistics().current_buffer_used < _BACKLOG:
                session.outbox.send_nowait(told)
        if isinstance(notice, ServerEvent):
            await self._bus.publish(notice)

    async def attend(self, context: Context, _params: object) -> None:
        """Runs from a host's `notifications/initialized` until its connection closes."""
        key = id(context.session.client_params)
        if context.session.client_params is None or key in self._sessions:
            return
        outbox, inbox = anyio.create_memory_object_stream[types.ServerNotification](_BACKLOG)
        session = self._sessions[key] = _Session(outbox, is_sole_host=context.request is None)
        try:
            with outbox, inbox:
                async for notice in inbox:
                    await context.session.send_notification(notice)
        finally:
            del self._sessions[key]
            for watch in session.watched.values():
                await watch.aclose()

    def _session(self, context: Context) -> _Session | None:
        return self._sessions.get(id(context.session.client_params))

    async def listen(
        self, context: Context, asked: types.SubscriptionsListenRequestParams
    ) -> types.SubscriptionsListenResult:
        async with await self._watch(asked.notifications.resource_subscriptions or ()):
            return await self._streams(context, asked)

    async def subscribe(self, context: Context, asked: types.SubscribeRequestParams) -> types.EmptyResult:
        if (session := self._session(context)) and asked.uri not in session.watched:
            session.watched[asked.uri] = await self._watch([asked.uri])
        return types.EmptyResult()

    async def unsubscribe(self, context: Context, asked: types.UnsubscribeRequestParams) -> types.EmptyResult:
        if (session := self._session(context)) and asked.uri in session.watched:
            await session.watched.pop(asked.uri).aclose()
        return types.EmptyResult()

    async def set_level(self, context: Context, asked: types.SetLevelRequestParams) -> types.EmptyResult:
        if session := self._session(context):
            session.level = _LEVELS.index(asked.level)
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


def _for_session(session: _Session, notice: ServerEvent | types.ServerNotification) -> types.ServerNotification | None:
    if isinstance(notice, ResourceUpdated) and not any(notice.uri.startswith(uri) for uri in session.watched):
        return None
    if isinstance(notice, ServerEvent):
        return event_to_notification(notice, {})
    # Over HTTP the callers share an upstream, whose log may speak of any of their calls.
    if isinstance(notice, types.LoggingMessageNotification):
        return notice if session.is_sole_host and _LEVELS.index(notice.params.level) >= session.level else None
    return notice if session.is_sole_host and isinstance(notice, types.ElicitCompleteNotification) else None
