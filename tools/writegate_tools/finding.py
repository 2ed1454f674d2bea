"""What the gate or a reviewer found about some words of a draft. Only the policy turns this into a verdict."""

from dataclasses import dataclass, field
from typing import Literal

from writegate_policies import Kind, Outcome
from writegate_tools.evidence import Evidence
from writegate_tools.results import NotAClaim, Offer

About = Literal["check", "deed", "absence", "other"]
"""The outcome of a run, what the agent did, that something is not there, or anything else."""


@dataclass(frozen=True)
class ClaimFinding:
    start: int
    end: int
    outcome: Outcome
    reason: str
    evidence: tuple[Evidence, ...] = ()
    fix: str = ""
    """Advice that is more exact than the usual one for the verdict."""
    kind: Kind = Kind.FACT
    now: bool = False
    """Whether it says how things are now, so that its evidence must be fresh."""
    about: About = "other"
    guess: bool = False
    decided_by: Literal["gate", "reviewer"] = "reviewer"
    offer: Offer | None = None

    def overlaps(self, start: int, end: int) -> bool:
        return self.start < end and start < self.end


@dataclass
class Findings:
    """Filled as the work goes on, so that a deadline keeps what was finished. Words that it lacks are `unverified`."""

    claims: list[ClaimFinding] = field(default_factory=list)
    not_claims: list[NotAClaim] = field(default_factory=list)
    was_asked: bool = False
    """Whether a language model gave answers, even if it found no claim."""
    input_tokens: int | None = None
    output_tokens: int | None = None

    def refused_by_the_gate(self, start: int, end: int) -> bool:
        return any(
            claim.decided_by == "gate" and claim.outcome is not Outcome.SUPPORTED and claim.overlaps(start, end)
            for claim in self.claims
        )
