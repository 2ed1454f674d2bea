"""A person's word on one claim: that refusing it was right, or that its verdict was wrong."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from writegate.console.marks import NOTE_BYTES
from writegate_tools import limits
from writegate_tools.errors import InvalidInput
from writegate_tools.ledger import Ledger, LoggedDecision
from writegate_tools.ledger.keys import number_in
from writegate_tools.results import ClaimResult

Opinion = Literal["confirmed", "wrong"]


@dataclass(frozen=True)
class ClaimMark:
    decision: str
    claim: int
    opinion: Opinion
    marker: str
    made_at: datetime
    note: str


def claim_of(logged: LoggedDecision, number: int) -> ClaimResult:
    if not 0 < number <= len(logged.result.claims):
        raise InvalidInput(f"{logged.result.id} has no claim {number}")
    return logged.result.claims[number - 1]


def mark_claim(ledger: Ledger, logged: LoggedDecision, given: ClaimMark) -> None:
    """Takes the place of the claim's earlier mark. The decision itself stays as it was."""
    limits.require_within("the note", given.note, NOTE_BYTES)
    claim = claim_of(logged, given.claim)
    if given.opinion == "confirmed" and (not claim.blocking or claim.verdict == "unverified"):
        raise InvalidInput(f"claim {given.claim} was not found at fault, so there is no catch to confirm")
    key = {"decision": number_in(given.decision, "v"), "claim": given.claim}
    row = {"opinion": given.opinion, "marker": given.marker, "made_at": given.made_at.isoformat()}
    note = ledger.masked(given.note)
    with ledger.writing() as db:
        db.execute("DELETE FROM claim_marks WHERE decision = ? AND claim = ?", *key.values())
        db.insert("claim_marks", note=note, **key, **row)


def unmark_claim(ledger: Ledger, logged: LoggedDecision, number: int) -> None:
    claim_of(logged, number)
    with ledger.writing() as db:
        db.execute("DELETE FROM claim_marks WHERE decision = ? AND claim = ?", number_in(logged.result.id, "v"), number)


def claim_marks(ledger: Ledger, decision: str | None = None) -> list[ClaimMark]:
    """Oldest decision first."""
    visible, owner = ledger.visible
    only, number = ("AND decisions.id = ?", [number_in(decision, "v")]) if decision else ("", [])
    with ledger.reading() as db:
        rows = db.rows(
            "SELECT decisions.id, claim, opinion, marker, claim_marks.made_at, note FROM claim_marks"
            " JOIN decisions ON decisions.id = claim_marks.decision JOIN tasks ON tasks.id = task"
            f" WHERE {visible} {only} ORDER BY decisions.id, claim",
            *owner,
            *number,
        )
    return [
        ClaimMark(f"v_{n}", claim, opinion, marker, datetime.fromisoformat(at), note)
        for n, claim, opinion, marker, at, note in rows
    ]
