"""One run of one agent: its steps go into the graph, its reads into the ledger, and its writes through the guard."""

import json
import warnings
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from anyio.to_thread import run_sync
from pydantic_ai import AgentRunResult, FunctionToolset, ModelRetry, RunContext, ToolDefinition
from pydantic_ai.capabilities import AbstractCapability
from pydantic_ai.exceptions import ToolFailed, ToolFailedError, ToolRetryError
from pydantic_ai.messages import ModelResponse, ToolCallPart
from pydantic_ai.models import ModelRequestContext
from pydantic_ai.output import OutputContext
from pydantic_core import to_jsonable_python

from writegate.mcp_server import instructions
from writegate.mcp_server.replies import citations_text, registration_text
from writegate.pydantic_ai.delegation import DELEGATION, Delegation
from writegate.pydantic_ai.results import text_of, with_note
from writegate_policies import Decision, Provenance
from writegate_tools.cite import Request, cite
from writegate_tools.errors import InvalidInput
from writegate_tools.guard import Clearance, Guard, ToolCall, treatment_of
from writegate_tools.guard.capture import fitted
from writegate_tools.guard.clearance import findings_text
from writegate_tools.guard.prose import paragraphs, prose_leaves
from writegate_tools.lineage import Run
from writegate_tools.register_source import store_report
from writegate_tools.runtime import Runtime
from writegate_tools.verify_write import verify_write

_INSTRUCTIONS = """\
Writegate checks that what you write comes from what you saw.

- A tool's result may end with its key, such as d_1, or a_2 for another agent's report. Put that key in a tag after \
each claim that rests on it, like this: "3 jobs failed [REF|d_1]." Several sources: [REF|d_1|a_2]. Never invent a key.
- Keep to what the sources show, one fact to a sentence, and label a guess ("Hypothesis: ...").
- How a system is now needs a reading from the last few minutes; otherwise say when ("as of 14:02 UTC").
- If a write or your answer is refused, follow each claim's fix (read again, say when, give a proof with cite, label \
the guess or drop the claim) and try again."""
Arguments = dict[str, Any]


@dataclass
class GuardedRun(AbstractCapability[Any]):
    guard: Guard
    shared: Runtime
    """Without this agent's own tools in its policy, for the agents that it delegates to."""
    task: str
    agent: str
    parent: Delegation | None
    named: tuple[str, ...]
    answer_surface: str
    _steps: Run = field(init=False)
    _offered: set[str] = field(init=False, default_factory=set)
    _answer_decision: str = field(init=False, default="")

    def get_instructions(self) -> str:
        return _INSTRUCTIONS

    def get_toolset(self) -> FunctionToolset[Any]:
        async def prove(claim: str, sources: tuple[str, ...] = (), quote: str = "", query: str = "") -> str:
            try:
                request = Request(claim, sources, quote, query)
                return citations_text(await cite(self.guard.runtime, [request], self.answer_surface, self.task))
            except InvalidInput as error:
                raise ToolFailed(str(error)) from error

        tools = FunctionToolset[Any]()
        tools.add_function(prove, name="cite", description=instructions.CITE.rpartition("\n\n")[0])
        return tools

    async def wrap_run(
        self, ctx: RunContext[Any], *, handler: Callable[[], Awaitable[AgentRunResult[Any]]]
    ) -> AgentRunResult[Any]:
        await self._begin(ctx)
        try:
            result = await handler()
        except Exception as error:
            await run_sync(partial(self._steps.output, repr(error), failed=True))
            raise
        await run_sync(self._finish, text_of(result.output))
        if missing := [name for name in self.named if name not in self._offered]:
            warnings.warn(f"Writegate was told of tools that `{self.agent}` does not have: {missing}", stacklevel=2)
        return result

    async def before_model_request(
        self, ctx: RunContext[Any], request_context: ModelRequestContext
    ) -> ModelRequestContext:
        self._offered.update(ctx.tools)
        await run_sync(self._steps.model_request)
        return request_context

    async def after_model_request(
        self, ctx: RunContext[Any], *, request_context: ModelRequestContext, response: ModelResponse
    ) -> ModelResponse:
        tokens = {"input_tokens": response.usage.input_tokens, "output_tokens": response.usage.output_tokens}
        model = response.model_name or ""
        await run_sync(partial(self._steps.model_response, response.text or "", model=model, **tokens))
        return response

    async def wrap_tool_execute(
        self,
        ctx: RunContext[Any],
        *,
        call: ToolCallPart,
        tool_def: ToolDefinition,
        args: Arguments,
        handler: Callable[[Arguments], Awaitable[Any]],
    ) -> Any:
        asked = ToolCall(call.tool_name, call.args_as_dict(), read_only=_read_only(tool_def))
        step = await run_sync(self._steps.tool_call, asked.name, asked.arguments)
        # Any other tool may be one that delegates, whose instructions are no claims and whose result is no evidence.
        is_guarded = asked.name in self.named or self.guard.treatment(asked).is_write
        clearance = await self.guard.check(asked, self.task) if is_guarded else Clearance(True, asked.arguments)
        decisions = [result.id for result in clearance.verifications]
        ended = partial(self._steps.tool_result, step, asked.name, decisions=decisions)
        if not clearance.passes:
            await run_sync(partial(ended, clearance.message, failed=True))
            # A `ModelRetry` would end the whole run at the second refusal, by default.
            raise ToolFailed(clearance.message)
        if clearance.arguments != asked.arguments:
            assert ctx.tool_manager and ctx.tool_manager.tools
            validator = ctx.tool_manager.tools[asked.name].args_validator
            args = validator.validate_json(json.dumps(clearance.arguments), context=ctx.validation_context)

        delegation = Delegation(self.shared, self.task, step)
        token = DELEGATION.set(delegation)
        try:
            result = await handler(args)
        except BaseException as error:
            is_reported = isinstance(error, ModelRetry | ToolFailed | ToolRetryError | ToolFailedError)
            if is_guarded and not delegation.delegated and (is_reported or clearance.open_call):
                # After any other error, a write may have gone through or not.
                await self.guard.record(asked, self.task, str(error) * is_reported, is_reported or None, clearance)
            await run_sync(partial(ended, str(error), failed=True))
            raise
        finally:
            DELEGATION.reset(token)

        text, notes = text_of(result), [clearance.message]
        kept = list(delegation.reports)
        if is_guarded and (clearance.open_call or not delegation.delegated):
            output = "" if delegation.delegated else text
            if capture := await self.guard.record(asked, self.task, output, False, clearance):
                kept.append(capture)
                notes.append(capture.notice)
        for key in [source.key for source in kept] or [""]:
            await run_sync(partial(ended, text, source=key))
        notes += [f"Writegate source {registration_text(source)}" for source in kept]
        return with_note(result, "\n".join(filter(None, notes)))

    async def before_output_process(self, ctx: RunContext[Any], *, output_context: OutputContext, output: Any) -> Any:
        """Before, since an output function may itself publish the answer."""
        text = self._prose_in(output) if self.answer_surface and not ctx.partial_output else ""
        if not text.strip():
            return output
        try:
            result = await verify_write(self.guard.runtime, text, self.answer_surface, self.task)
        except InvalidInput as error:
            if self.guard.observe:
                return output
            raise ModelRetry(f"Writegate could not check your answer: {error}") from error
        self._answer_decision = result.id
        if result.decision is not Decision.ALLOW and not self.guard.observe:
            raise ModelRetry(f"Writegate refused your answer.\n{findings_text([result])}")
        return output

    def _prose_in(self, output: Any) -> str:
        if isinstance(output, str):
            return output
        answer = ToolCall("final_answer", {"answer": to_jsonable_python(output, serialize_unknown=True)})
        return "\n\n".join(paragraphs(prose_leaves(answer, treatment_of(answer, self.shared.policy))))

    async def _begin(self, ctx: RunContext[Any]) -> None:
        runtime, parts = self.guard.runtime, [ctx.prompt] if isinstance(ctx.prompt, str) else ctx.prompt or []
        prompt = "\n".join(part for part in parts if isinstance(part, str))
        runtime.reviewer_for(self.answer_surface or "ticket").start()
        await self.guard.enter(self.task)
        if self.parent:
            # The prompt is another agent's words, not a user's.
            self.parent.delegated, said = True, None
        else:
            said = await self.guard.capture(prompt, Provenance.RECORDED, "the user's message", self.task)

        def record() -> None:
            called_by = self.parent.call if self.parent else ""
            self._steps = Run(
                runtime.ledger, runtime.task(self.task), self.agent, runtime.clock,
                run_id=ctx.run_id or "", called_by=called_by,
            )  # fmt: skip
            if prompt and not self.parent:
                self._steps.user_input(prompt, source=said.key if said else "")

        await run_sync(record)

    def _finish(self, answer: str) -> None:
        key, runtime = "", self.guard.runtime
        if self.parent and answer.strip():
            task = runtime.task(self.parent.task)
            report = store_report(runtime, task, fitted(answer), self.agent, runtime.clock(), declared=False)
            self.parent.reports.append(report)
            key = report.key
        self._steps.output(answer, report=key, decision=self._answer_decision)


def _read_only(tool: ToolDefinition) -> bool:
    """Unless it says otherwise. Unlike a gateway's operator, the developer knows the tools and names the writes."""
    return not (tool.annotations and tool.annotations.read_only is False)
