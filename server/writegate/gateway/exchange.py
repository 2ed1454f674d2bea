"""One request of the host's, during which it may be asked questions.

Under the handshake revisions a server sends its question to the host. Under 2026-07-28 it answers `input_required`,
and the host repeats the request with the answer. The work must not start again then, since it may be a write, so it
waits in the background under a random `requestState` that is good once, for the same caller and the same request.
"""

import math
import secrets
from collections.abc import Awaitable, Callable, Coroutine
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, TypeVar

import anyio
from anyio.abc import TaskGroup
from mcp import MCPError, types
from mcp.shared.message import ServerMessageMetadata
from mcp.types.version import MODERN_PROTOCOL_VERSIONS

from writegate.gateway.conversation import TASK_IN_META
from writegate.mcp_server.server import Context

ANSWER_SECONDS = 600
R = TypeVar("R", bound=types.Result)
Question = types.ElicitRequest | types.CreateMessageRequest
Resumable = types.CallToolRequestParams | types.GetPromptRequestParams | types.ReadResourceRequestParams
ANY_HOST = types.ClientCapabilities.model_validate({"elicitation": {"form": {}, "url": {}}, "sampling": {}})
_KEY = "answer"
_PROTOCOL_META = ("progress_token", "progressToken", "io.modelcontextprotocol/", TASK_IN_META)


def is_modern(context: Context) -> bool:
    return context.protocol_version in MODERN_PROTOCOL_VERSIONS


class Exchange:
    def __init__(self, context: Context, owner: str | None) -> None:
        self.context, self.owner = context, owner
        self.meta: Any = {k: v for k, v in (context.meta or {}).items() if not k.startswith(_PROTOCOL_META)} or None
        """The request's `_meta`, without what belongs to the host's own connection."""
        self.questioned = False
        """Whether the upstream has asked anything during this request."""
        self._furthest = 0.0

    def can_answer(self, question: Question) -> bool:
        if isinstance(question, types.CreateMessageRequest):
            needed: dict[str, Any] = {"sampling": {}}
        else:
            needed = {"elicitation": {question.params.mode: {}}}
        session = self.context.session
        reachable = is_modern(self.context) or session.can_send_request
        return reachable and session.check_client_capability(types.ClientCapabilities.model_validate(needed))

    async def ask(self, question: Question) -> types.InputResponse:
        if not self.can_answer(question):
            raise MCPError(types.INVALID_REQUEST, f"the host does not support this `{question.method}`")
        return await self._put(question)

    async def _put(self, question: Question) -> types.InputResponse:
        expected: type[types.InputResponse] = types.ElicitResult
        if isinstance(question, types.CreateMessageRequest):
            expected = types.CreateMessageResultWithTools if question.params.tools else types.CreateMessageResult
        elif isinstance(question.params, types.ElicitRequestURLParams):
            # The handshake revisions require an id, and 2026-07-28 has none.
            question.params.elicitation_id = question.params.elicitation_id or secrets.token_hex(16)
        related = ServerMessageMetadata(related_request_id=self.context.request_id)
        return await self.context.session.send_request(question, expected, metadata=related)

    def stage(self) -> Callable[..., Coroutine[Any, Any, None]]:
        """Reports progress on from where the last stage ended, since a request's progress may only rise."""
        start = self._furthest

        async def report(progress: float, total: float | None = None, message: str | None = None) -> None:
            self._furthest = start + progress
            await self.context.session.report_progress(start + progress, total and start + total, message)

        return report


@dataclass
class _Pending:
    question: Question
    answered: anyio.Event = field(default_factory=anyio.Event)
    answer: types.InputResponse | None = None


class _InRounds(Exchange):
    def __init__(self, context: Context, owner: str | None) -> None:
        super().__init__(context, owner)
        self._scope, self._pending = anyio.CancelScope(), list[_Pending]()
        self._tell, self.steps = anyio.create_memory_object_stream[Any](math.inf)

    async def carry_out(self, work: Callable[[Exchange], Awaitable[Any]]) -> None:
        with self._scope, self._tell, suppress(anyio.BrokenResourceError):
            try:
                self._tell.send_nowait(await work(self))
            except Exception as error:
                self._tell.send_nowait(error)

    async def _put(self, question: Question) -> types.InputResponse:
        pending = _Pending(question)
        if not self._scope.cancel_called:
            self._pending.append(pending)
            self._tell.send_nowait(pending)
            await pending.answered.wait()
        if pending.answer is None:
            raise MCPError(types.INVALID_REQUEST, "the host gave no answer")
        return pending.answer

    def close(self) -> None:
        self._scope.cancel()
        self.steps.close()
        for pending in self._pending:
            pending.answered.set()


class Exchanges:
    def __init__(self, tasks: TaskGroup) -> None:
        self._tasks = tasks
        self._waiting: dict[str, tuple[object, _InRounds, _Pending]] = {}

    async def run(
        self, context: Context, owner: str | None, asked: Resumable, work: Callable[[Exchange], Awaitable[R]]
    ) -> R | types.InputRequiredResult:
        able = context.session.client_capabilities
        if not (is_modern(context) and able and (able.elicitation or able.sampling)):
            return await work(Exchange(context, owner))
        identity = (owner, context.method, asked.model_dump(include={"name", "arguments", "uri"}))
        if asked.request_state is None:
            exchange = _InRounds(context, owner)
            self._tasks.start_soon(exchange.carry_out, work)
        else:
            exchange = self._resume(asked.request_state, identity, (asked.input_responses or {}).get(_KEY))
            exchange.context = context
        step = None
        try:
            step = await exchange.steps.receive()
        finally:
            if not isinstance(step, _Pending):
                exchange.close()
        if isinstance(step, Exception):
            raise step
        if not isinstance(step, _Pending):
            result: R = step
            return result
        state = secrets.token_urlsafe(32)
        self._waiting[state] = (identity, exchange, step)
        self._tasks.start_soon(self._expire, state)
        return types.InputRequiredResult(input_requests={_KEY: step.question}, request_state=state)

    def _resume(self, state: str, identity: object, answer: types.InputResponse | None) -> _InRounds:
        if state not in self._waiting or self._waiting[state][0] != identity:
            raise MCPError(types.INVALID_PARAMS, "`requestState` is unknown, used, expired or of another request")
        _, exchange, pending = self._waiting.pop(state)
        pending.answer = answer
        pending.answered.set()
        return exchange

    async def _expire(self, state: str) -> None:
        await anyio.sleep(ANSWER_SECONDS)
        if state in self._waiting:
            self._waiting.pop(state)[1].close()
