"""What the developer declares. Each run gets a `GuardedRun` of its own, so concurrent runs share no state."""

import copy
import glob
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any

from pydantic_ai import AgentRunResult, RunContext
from pydantic_ai.capabilities import AbstractCapability

from writegate.api.asynchronous import AsyncWritegate, Opened
from writegate.pydantic_ai.delegation import DELEGATION
from writegate.pydantic_ai.guarded_run import GuardedRun
from writegate_policies import Provenance, ToolRule
from writegate_tools.errors import InvalidInput
from writegate_tools.guard import Guard, ToolCall, treatment_of
from writegate_tools.lineage import Graph, graph_of_task
from writegate_tools.results import CLASSES
from writegate_tools.runtime import Runtime

Named = Iterable[str] | Mapping[str, str]
_default_gate = cache(AsyncWritegate)


@dataclass
class WritegateCapability(AbstractCapability[Any]):
    source_tools: Named = ()
    """The tools whose results are evidence, or a mapping from each to its class."""
    write_tools: Named = ()
    """The tools whose prose is checked before they run, or a mapping from each to its surface."""
    answer_surface: str = ""
    """If set, the final answer is checked as a write to this surface."""
    gate: Opened | None = None
    """By default, that of the delegating agent, or one with the default options."""
    task: str = ""
    """By default, that of the delegating agent, or the conversation's id."""
    agent_name: str = ""
    observe: bool = False

    def __post_init__(self) -> None:
        self._sources, self._writes = _mapping(self.source_tools), _mapping(self.write_tools)
        if unknown := set(self._sources.values()) - {"", *CLASSES}:
            raise InvalidInput(f"`{min(unknown)}` is not a class of source; the classes are {', '.join(CLASSES)}")

    @classmethod
    def get_serialization_name(cls) -> None:
        return None

    def graph(self, result: AgentRunResult[Any]) -> Graph:
        """The lineage of this result's task, with the agents that it delegated to."""
        return graph_of_task((self.gate or _default_gate())._runtime.ledger, self.task or result.conversation_id)

    async def for_run(self, ctx: RunContext[Any]) -> GuardedRun:
        parent = DELEGATION.get()
        if parent and self.gate and self.gate._runtime.settings.db != parent.runtime.settings.db:
            raise InvalidInput("a delegated agent must use the ledger of the agent that calls it; leave its `gate` out")
        runtime = parent.runtime if parent and not self.gate else (self.gate or _default_gate())._runtime
        for surface in filter(None, (*self._writes.values(), self.answer_surface)):
            runtime.require_surface(surface)
        return GuardedRun(
            guard=Guard(self._with_named_tools(runtime), self.observe),
            shared=runtime,
            task=self.task or (parent.task if parent else ctx.conversation_id or ""),
            agent=self.agent_name or (ctx.agent and ctx.agent.name) or "agent",
            parent=parent,
            named=(*self._sources, *self._writes),
            answer_surface=self.answer_surface,
        )

    def _with_named_tools(self, runtime: Runtime) -> Runtime:
        rules = [_write_rule(runtime, name, surface) for name, surface in self._writes.items()]
        rules += [_source_rule(runtime, name, provenance) for name, provenance in self._sources.items()]
        view = copy.copy(runtime)
        view.policy = runtime.policy.model_copy(update={"tools": (*rules, *runtime.policy.tools)})
        return view


def _write_rule(runtime: Runtime, name: str, surface: str) -> ToolRule:
    known = treatment_of(ToolCall(name), runtime.policy)
    rule = known.rule if known.is_write else ToolRule(names=(name,), treat="write")
    return rule.model_copy(update={"names": (glob.escape(name),), "when": {}, "surface": surface or rule.surface})


def _source_rule(runtime: Runtime, name: str, provenance: str) -> ToolRule:
    known = treatment_of(ToolCall(name, read_only=True), runtime.policy)
    if known.is_write:
        # Being named as a source does not take a write out of the guard. Its result is captured anyway.
        return known.rule
    chosen = {"provenance": Provenance(provenance)} if provenance else {}
    return known.rule.model_copy(update={"names": (glob.escape(name),), "treat": "read", **chosen})


def _mapping(named: Named) -> dict[str, str]:
    return (
        dict(named) if isinstance(named, Mapping) else dict.fromkeys([named] if isinstance(named, str) else named, "")
    )
