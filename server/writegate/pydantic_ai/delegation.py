"""How an agent that runs inside another's tool call finds that call, with nothing to set up."""

from contextvars import ContextVar
from dataclasses import dataclass, field

from writegate_tools.results import Registration
from writegate_tools.runtime import Runtime


@dataclass
class Delegation:
    runtime: Runtime
    task: str
    call: str
    """The tool call's step in the graph."""
    reports: list[Registration] = field(default_factory=list)
    """What the agents that ran inside the call answered."""
    delegated: bool = False
    """Whether any agent ran inside it. The call's result is then an agent's words, and no evidence."""


DELEGATION: ContextVar[Delegation | None] = ContextVar("writegate_delegation", default=None)
