"""One connection to an upstream, with the questions and notices that come back over it."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from importlib.metadata import version
from typing import Any

import anyio
from anyio.abc import TaskGroup
from mcp import Client, MCPError, types
from mcp.client.oauth import OAuthError
from mcp.client.session import MessageHandlerFnT
from mcp.client.subscriptions import SubscriptionLost
from mcp.types.version import MODERN_PROTOCOL_VERSIONS

from writegate.gateway.config import Launch
from writegate.gateway.exchange import Exchange, Question
from writegate.gateway.transports import open_streams
from writegate_tools.secrets.logs import masking_logger

_LISTEN_SECONDS = 5
_serving: ContextVar[Exchange | None] = ContextVar("serving", default=None)

logger = masking_logger(__name__)


class Link:
    def __init__(
        self,
        launch: Launch,
        mode: str,
        host: types.ClientCapabilities,
        on_notice: MessageHandlerFnT,
        tasks: TaskGroup,
    ) -> None:
        self.ended = anyio.Event()
        self.status = 200
        """Of the latest HTTP response, which the SDK's errors leave out."""
        self._tasks = tasks
        self._calls: list[Exchange] = []
        self._watches: dict[str, anyio.CancelScope] = {}
        # No roots: they would replace the folders that a filesystem server's command line confines it to.
        self.client = Client(
            open_streams(launch, self.ended.set, lambda status: setattr(self, "status", status)),
            mode=mode,
            client_info=types.Implementation(name="writegate", version=version("writegate")),
            elicitation_callback=self._elicit if host.elicitation else None,
            elicitation_capabilities=host.elicitation,
            sampling_callback=self._sample if host.sampling else None,
            sampling_capabilities=host.sampling,
            message_handler=on_notice,
            log_level="debug",
            # A cached reading is not live, and a write's odd result must not turn its success into an error.
            cache=None,
            validate_tool_results=False,
        )

    @property
    def _is_modern(self) -> bool:
        return self.client.protocol_version in MODERN_PROTOCOL_VERSIONS

    @contextmanager
    def serving(self, exchange: Exchange) -> Iterator[None]:
        token = _serving.set(exchange)
        self._calls.append(exchange)
        try:
            yield
        finally:
            self._calls.remove(exchange)
            _serving.reset(token)

    async def _elicit(self, context: object, params: types.ElicitRequestParams) -> Any:
        return await self._ask(types.ElicitRequest(params=params))

    async def _sample(self, context: object, params: types.CreateMessageRequestParams) -> Any:
        return await self._ask(types.CreateMessageRequest(params=params))

    async def _ask(self, question: Question) -> types.InputResponse | types.ErrorData:
        # Over stdio under the handshake revisions, nothing says which call a question belongs to.
        candidates = [exchange] if (exchange := _serving.get()) in self._calls and exchange else self._calls
        if len({candidate.owner for candidate in candidates}) != 1:
            return types.ErrorData(code=types.INVALID_REQUEST, message="Writegate cannot tell which caller to ask")
        candidates[-1].questioned = True
        try:
            return await candidates[-1].ask(question)
        except MCPError as error:
            return error.error

    async def watch_lists(self) -> None:
        able = self.client.server_capabilities
        if self._is_modern and any(kind and kind.list_changed for kind in (able.tools, able.prompts, able.resources)):
            lists = {"tools_list_changed": True, "prompts_list_changed": True, "resources_list_changed": True}
            await self._listen(lists, anyio.CancelScope())

    async def watch(self, uri: str) -> None:
        if uri in self._watches or not getattr(self.client.server_capabilities.resources, "subscribe", False):
            return
        self._watches[uri] = anyio.CancelScope()
        if self._is_modern:
            await self._listen({"resource_subscriptions": [uri]}, self._watches[uri])
        else:
            await self._send(types.SubscribeRequest(params=types.SubscribeRequestParams(uri=uri)))

    async def unwatch(self, uri: str) -> None:
        if scope := self._watches.pop(uri, None):
            scope.cancel()
            if not self._is_modern:
                await self._send(types.UnsubscribeRequest(params=types.UnsubscribeRequestParams(uri=uri)))

    async def _send(self, request: types.SubscribeRequest | types.UnsubscribeRequest) -> None:
        try:
            await self.client.session.send_request(request, types.EmptyResult)
        except MCPError as error:
            logger.warning("`%s` of `%s` failed: %s", request.method, request.params.uri, error)

    async def _listen(self, wanted: dict[str, Any], scope: anyio.CancelScope) -> None:
        """Keeps a stream open. Its notices reach `on_notice`, as those of the handshake revisions do."""
        opened = anyio.Event()

        async def keep_open() -> None:
            with scope:
                while True:
                    with suppress(MCPError, SubscriptionLost, OAuthError):
                        async with self.client.listen(**wanted) as events:
                            opened.set()
                            async for _ in events:
                                pass
                    opened.set()
                    await anyio.sleep(_LISTEN_SECONDS)

        self._tasks.start_soon(keep_open)
        with anyio.move_on_after(_LISTEN_SECONDS):
            await opened.wait()
