"""A tool call, and the policy's entry for it."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from writegate_policies import Policy, Provenance, ToolRule
from writegate_policies.calls import Treat
from writegate_tools.guard import unlisted


@dataclass(frozen=True)
class ToolCall:
    name: str
    arguments: Mapping[str, Any] = field(default_factory=dict)
    server: str = ""
    """Empty for a host's own tool."""
    read_only: bool | None = None

    @property
    def label(self) -> str:
        return f"{self.server}__{self.name}" if self.server else self.name


@dataclass(frozen=True)
class Prose:
    text: str
    surface: str
    path: str = ""
    """The file that it is a change to, if it is one."""


@dataclass(frozen=True)
class Treatment:
    rule: ToolRule
    listed: bool
    """Whether the policy has an entry for the tool. If not, its read-only hint or its name decided."""

    @property
    def kind(self) -> Treat:
        return self.rule.treat

    @property
    def is_write(self) -> bool:
        return self.kind in ("write", "edit")

    @property
    def provenance(self) -> Provenance:
        return self.rule.provenance

    @property
    def surface(self) -> str | None:
        return self.rule.surface if self.kind == "write" else None

    @property
    def prose(self) -> tuple[str, ...]:
        return self.rule.prose


def treatment_of(call: ToolCall, policy: Policy) -> Treatment:
    for server, name in _readings(call):
        for rule in policy.tools:
            if rule.fits(name, server, call.arguments):
                return Treatment(rule, listed=True)
    if call.read_only or not (call.server and isinstance(call.arguments, Mapping)):
        return Treatment(unlisted.READ if call.read_only else unlisted.WRITE, listed=False)
    rule = unlisted.rule_for(call.name, call.server, call.arguments, policy.files)
    # A server that says that its tool is not read-only knows better than the tool's name.
    return Treatment(unlisted.WRITE if call.read_only is False and rule.treat == "read" else rule, listed=False)


def _readings(call: ToolCall) -> list[tuple[str, str]]:
    """The server and the tool that a name may stand for, as some hosts join the two with no mark between them."""
    joined = re.fullmatch(r"mcp_+(.{1,200})", call.name)
    if not joined:
        dashes = re.finditer("-", call.name[:200]) if call.server == "mcp" else ()
        return [(call.server, call.name), *((call.name[: at.start()], call.name[at.end() :]) for at in dashes)]
    both = joined[1]
    marks = re.finditer("__" if "__" in both else "_", both)
    return [(call.server or "mcp", call.name), *((both[: mark.start()], both[mark.end() :]) for mark in marks)]
