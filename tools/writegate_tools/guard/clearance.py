"""Whether a call may go ahead, and what the agent is told."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from writegate_policies import Decision
from writegate_tools.decision.refusal import refusal_lines
from writegate_tools.results import Verification

OBSERVING = "Writegate is only observing: it records its decisions and stops nothing."
_HEADLINES = {
    Decision.BLOCK: "BLOCK {id}: these claims may not go to `{surface}` as they stand.",
    Decision.UNVERIFIED: "UNVERIFIED {id}: these claims for `{surface}` could not be confirmed, which is not a pass.",
}


@dataclass(frozen=True)
class Clearance:
    passes: bool
    arguments: Mapping[str, Any] = field(default_factory=dict)
    """What to send in place of the call's own, with the tags taken out."""
    message: str = ""
    verifications: Sequence[Verification] = ()
    asks: bool = False
    """Whether the policy wants a person to be asked before this is refused."""
    tool: str = ""
    task: str = ""
    open_call: int | None = None
    warning: str = ""
    """For the user, when text that could not be verified goes out all the same."""

    @property
    def refused(self) -> list[Verification]:
        return refused_among(self.verifications)


def refused_among(verifications: Sequence[Verification]) -> list[Verification]:
    return [result for result in verifications if result.decision is not Decision.ALLOW]


def refusal_text(tool: str, refused: Sequence[Verification], options: str) -> str:
    commands = " and ".join(f"`writegate approve {result.id}{options}`" for result in refused)
    return (
        f"Writegate refused `{tool}`, and nothing was written.\n{findings_text(refused)}\n"
        f"Fix the text and try again. If the user wants it sent as it is, they can run {commands} in their own "
        "terminal; then repeat the call with exactly this text."
    )


def findings_text(refused: Sequence[Verification]) -> str:
    lines = []
    for result in refused:
        lines += [_HEADLINES[result.decision].format(id=result.id, surface=result.surface), *refusal_lines(result)]
    return "\n".join(lines)


def passage_text(verifications: Sequence[Verification], approvers: Sequence[str]) -> str:
    if approvers:
        identifiers = ", ".join(result.id for result in refused_among(verifications))
        who = " and ".join(dict.fromkeys(approvers))
        return f"Writegate did not pass this text ({identifiers}). It goes through once, as an override by {who}."
    identifiers = ", ".join(result.id for result in verifications)
    return f"Writegate allowed this text ({identifiers})." if verifications else ""
