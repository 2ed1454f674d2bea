"""The MCP server that the host talks to."""

import os
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.metadata import version
from pathlib import Path
from typing import Any

from anyio.abc import TaskGroup
from mcp import MCPError, types
from mcp.server import NotificationOptions, Server
from mcp.server.context import CallNext, HandlerResult
from mcp.server.models import InitializationOptions
from platformdirs import user_state_path

from writegate.gateway.config import NESTED, Entry, read_entries
from writegate.gateway.conversation import task_of
from writegate.gateway.exchange import ANY_HOST, Exchanges
from writegate.gateway.forwarding import Forwarding, failure, observed
from writegate.gateway.instructions import instructions
from writegate.gateway.library import Library
from writegate.gateway.lifetime import background
from writegate.gateway.notices import Notices
from writegate.gateway.upstream import Upstream
from writegate.gateway.upstreams import OWN_TOOLS, Upstreams
from writegate.mcp_server import server as own
from writegate.mcp_server.caller import for_caller
from writegate.mcp_server.server import Context, Page
from writegate_tools.errors import InvalidInput, WritegateError
from writegate_tools.guard import Guard
from writegate_tools.runtime import Runtime


@asynccontextmanager
async def open_gateway(runtime: Runtime, file: Path, observe: bool = False) -> AsyncIterator[Server[Any]]:
    """The upstreams start at the host's first message, and are stopped on the way out."""
    if os.environ.get(NESTED):
        raise InvalidInput("a gateway cannot be the upstream of another; take Writegate out of the upstreams file")
    entries = read_entries(file)
    async with background() as tasks:
        yield _Gateway(runtime, entries, observe, tasks)


class _Gateway(Server[Any]):
    def __init__(self, runtime: Runtime, entries: list[Entry], observe: bool, tasks: TaskGroup) -> None:
        self._runtime, self._observe = runtime, observe
        memory = user_state_path("writegate") / "upstreams"
        members = [Upstream(entry, memory, lambda *heard: self._notices.relay(*heard)) for entry in entries]
        self._upstreams, self._exchanges = Upstreams(members, tasks), Exchanges(tasks)
        self._notices: Notices = Notices(self._upstreams)
        library = Library(runtime, self._upstreams, self._exchanges)
        super().__init__(
            "writegate",
            version=version("writegate"),
            instructions=instructions(members, observe),
            get_tool_input_schema=self._input_schema,
            on_list_tools=self._list_tools,
            on_call_tool=self._call_tool,
            on_list_resources=library.list_resources,
            on_list_resource_templates=library.list_templates,
            on_read_resource=library.read_resource,
            on_list_prompts=library.list_prompts,
            on_get_prompt=library.get_prompt,
            on_completion=library.complete,
            on_subscribe_resource=self._notices.subscribe,
            on_unsubscribe_resource=self._notices.unsubscribe,
            on_subscriptions_listen=self._notices.listen,
        )
        self.add_request_handler("logging/setLevel", types.SetLevelRequestParams, self._notices.set_level)
        self.add_notification_handler("notifications/initialized", types.NotificationParams, self._notices.attend)
        self.middleware.append(self._around)

    def create_initialization_options(self, *_arguments: Any, **_options: Any) -> InitializationOptions:
        return super().create_initialization_options(NotificationOptions(True, True, True))

    async def _around(self, ctx: Context, call_next: CallNext) -> HandlerResult:
        # A server offers some tools only to a host that can answer questions. Over HTTP any kind of host may come.
        if host := (ANY_HOST if ctx.request is not None else ctx.session.client_capabilities):
            self._upstreams.start(host)
        try:
            return await call_next(ctx)
        except WritegateError as error:
            raise MCPError(types.INTERNAL_ERROR, str(error)) from error

    def _input_schema(self, name: str) -> dict[str, Any] | None:
        """Without this the SDK would list the tools anew for each call over HTTP."""
        offer = self._upstreams.named("tools").get(name)
        return offer[1].input_schema if offer else None

    async def _list_tools(self, context: Context, page: Page) -> types.ListToolsResult:
        await self._upstreams.refresh("tools")
        ours = (await own.list_tools(self._runtime, context, page)).tools
        return types.ListToolsResult(tools=[*ours, *self._upstreams.offered("tools")])

    async def _call_tool(
        self, context: Context, asked: types.CallToolRequestParams
    ) -> types.CallToolResult | types.InputRequiredResult:
        guard = Guard(for_caller(self._runtime, context), self._observe)
        task = await task_of(guard.runtime, context, asked.arguments)
        result: types.CallToolResult | types.InputRequiredResult
        if asked.name in OWN_TOOLS:
            result = await self._call_own(guard, task, context, asked)
        else:
            forwarding = Forwarding(self._upstreams, guard, asked, task)
            result = await self._exchanges.run(context, guard.runtime.ledger.owner, asked, forwarding.run)
        return observed(result) if self._observe and isinstance(result, types.CallToolResult) else result

    async def _call_own(
        self, guard: Guard, task: str, context: Context, asked: types.CallToolRequestParams
    ) -> types.CallToolResult:
        try:
            await guard.enter(task)
        except WritegateError as error:
            return failure(str(error))
        # Under a label of the agent's own, its proofs and its sources would be missing when the write is checked.
        arguments = {**(asked.arguments or {}), "task": task}
        return await own.call_tool(self._runtime, context, asked.model_copy(update={"arguments": arguments}))
