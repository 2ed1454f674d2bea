"""One decision as the page shows it: the draft, and what followed."""

from dataclasses import dataclass
from datetime import datetime

from writegate.console.claim_marks import ClaimMark, claim_marks
from writegate.console.layout import Block, draft_blocks
from writegate.console.marks import Mark, marks
from writegate_tools.ledger import Ledger, LoggedDecision
from writegate_tools.ledger.held import is_held, other_tries
from writegate_tools.ledger.writes import Override, Write, override_of, writes_after
from writegate_tools.lineage import Retraction, retractions
from writegate_tools.results import Verification


@dataclass(frozen=True)
class Aftermath:
    override: Override | None
    writes: list[Write]
    held: bool
    """Whether a write waits that an approval would let through."""
    sent_as: str | None
    approved_as: str | None
    mark: Mark | None
    claim_marks: list[ClaimMark]
    retractions: dict[str, Retraction]
    """Of the sources and reports that its claims quote."""


@dataclass(frozen=True)
class DecisionView:
    made_at: datetime
    task: str
    text: str
    blocks: list[Block]
    result: Verification
    aftermath: Aftermath


def aftermath_of(ledger: Ledger, logged: LoggedDecision) -> Aftermath:
    key = logged.result.id
    quoted = {step for claim in logged.result.claims for piece in claim.evidence for step in piece.route}
    return Aftermath(
        override_of(ledger, key),
        writes_after(ledger, key),
        is_held(ledger, key),
        *other_tries(ledger, key),
        mark=next(iter(marks(ledger, key)), None),
        claim_marks=claim_marks(ledger, key),
        retractions={source: retraction for source, retraction in retractions(ledger).items() if source in quoted},
    )


def decision_view(ledger: Ledger, logged: LoggedDecision) -> DecisionView:
    blocks = draft_blocks(logged.text, logged.result.claims)
    return DecisionView(logged.made_at, logged.task, logged.text, blocks, logged.result, aftermath_of(ledger, logged))
