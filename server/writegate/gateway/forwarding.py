"""A call to an upstream's tool: checked, sent once, and its result captured."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import anyio
from mcp import MCPError, types

from writegate.gateway.approval import put_to_person
from writegate.gateway.exchange import Exchange
from writegate.gateway.output import output_text, passed_on, source_meta
from writegate.gateway.transports import described
from writegate.gateway.upstream import NotSent, Upstream
from writegate.gateway.upstreams import Upstreams
from writegate.mcp_server.replies import registration_text
from writegate_tools.guard import OBSERVING, Capture, Clearance, Guard, ToolCall

# The SDK reports a garbled answer, and an HTTP status of 500 or 504, with the other codes.
_TURNED_AWAY = (
    types.INVALID_PARAMS,
    types.METHOD_NOT_FOUND,
    types.URL_ELICITATION_REQUIRED,
    types.MISSING_REQUIRED_CLIENT_CAPABILITY,
)


def guarded_call(upstream: Upstream, tool: types.Tool, arguments: Mapping[str, Any]) -> ToolCall:
    return ToolCall(tool.name, arguments, upstream.name, tool.annotations.read_only_hint if tool.annotations else None)


def failure(text: str) -> types.CallToolResult:
    return types.CallToolResult(content=[types.TextContent(text=text)], is_error=True)


@dataclass(frozen=True)
class Forwarding:
    upstreams: Upstreams
    guard: Guard
    asked: types.CallToolRequestParams
    task: str

    async def run(self, exchange: Exchange) -> types.CallToolResult:
        try:
            # Connected first, so that no wait comes after the check and no approval is spent on a dead server.
            await (await self.upstreams.find("tools", self.asked.name))[0].reach()
            # The list may have been the last run's until now.
            upstream, tool = await self.upstreams.find("tools", self.asked.name)
            call = guarded_call(upstream, tool, self.asked.arguments or {})
            clearance = await self.guard.check(call, self.task, exchange.stage())
            if clearance.asks:
                clearance = await put_to_person(self.guard, clearance, exchange)
            if not clearance.passes:
                return failure(clearance.message)
            return await self._send(upstream, call, clearance, exchange)
        except NotSent as error:
            return failure(f"`{self.asked.name}` was not carried out: {error}. It is safe to call again.")

    async def _send(
        self, upstream: Upstream, call: ToolCall, clearance: Clearance, exchange: Exchange
    ) -> types.CallToolResult:
        is_write = self.guard.treatment(call).is_write

        async def settle(output: str, failed: bool | None) -> None:
            if is_write:
                await self.guard.record(call, self.task, output, failed, clearance)

        async def send() -> types.CallToolResult:
            async with upstream.connected(exchange) as client:
                arguments = dict(clearance.arguments)
                return await client.call_tool(call.name, arguments, None, exchange.stage(), meta=exchange.meta)

        try:
            try:
                result = await send()
            except NotSent:
                # An idle HTTP session expires, which a read need not notice.
                if is_write:
                    raise
                result = await send()
        except NotSent as error:
            await settle(str(error), True)
            raise
        except anyio.get_cancelled_exc_class():
            await settle("", None)
            raise
        except Exception as error:
            if isinstance(error, MCPError) and error.code in _TURNED_AWAY:
                await settle(str(error), True)
                raise
            await settle("", None)
            return failure(_unknown(call, error) if is_write else f"`{call.label}` failed: {described(error)}")
        output = output_text(result.content, result.structured_content)
        capture = await self.guard.record(call, self.task, output, result.is_error, clearance)
        note = "\n".join(filter(None, (clearance.message, self._kept(call, capture))))
        content = [passed_on(self.upstreams, upstream, part) for part in result.content]
        content += [types.TextContent(text=note)] * bool(note)
        return result.model_copy(update={"content": content, "meta": source_meta(result.meta, capture)})

    def _kept(self, call: ToolCall, capture: Capture | None) -> str:
        if capture:
            return f"Writegate source {registration_text(capture)}\n{capture.notice}".strip()
        is_read = self.guard.treatment(call).kind == "read"
        return "Writegate did not keep this result as a source, so no claim can rest on it." * is_read


def _unknown(call: ToolCall, error: Exception) -> str:
    return (
        f"OUTCOME UNKNOWN: `{call.label}` was sent, and no result came back ({described(error)}). The write may have "
        "gone through. Writegate has not sent it again; read what is there now before you repeat it."
    )


def observed(result: types.CallToolResult) -> types.CallToolResult:
    """With the reminder that nothing is being stopped, unless its last part already gives it."""
    if any(isinstance(part, types.TextContent) and OBSERVING in part.text for part in result.content[-1:]):
        return result
    return result.model_copy(update={"content": [*result.content, types.TextContent(text=OBSERVING)]})
