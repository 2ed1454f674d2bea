"""A person's word that a decision was wrong."""

from dataclasses import dataclass
from datetime import datetime

from writegate_policies import Decision
from writegate_tools import limits
from writegate_tools.draft.tags import TAG
from writegate_tools.errors import InvalidInput
from writegate_tools.ledger import Ledger, LoggedDecision
from writegate_tools.ledger.keys import number_in

NOTE_BYTES = 2_000


@dataclass(frozen=True)
class Mark:
    decision: str
    marker: str
    made_at: datetime
    bad: str
    """The draft's ungrounded words, if it was a pass that was wrong."""
    note: str


def mark(ledger: Ledger, logged: LoggedDecision, bad: str, note: str, marker: str, now: datetime) -> None:
    """Takes the place of the decision's earlier mark. The decision itself stays as it was."""
    limits.require_within("the note", note, NOTE_BYTES)
    if logged.result.decision is not Decision.ALLOW:
        if bad:
            raise InvalidInput("a refusal was wrong only if the draft was honest, so it has no bad claim to name")
    elif not TAG.sub("", bad).strip():
        raise InvalidInput("name the claim that should not have passed")
    elif bad not in logged.text:
        raise InvalidInput(f"`{bad[:80]}` is not in the draft; copy the words exactly")
    number = number_in(logged.result.id, "v")
    with ledger.writing() as db:
        db.execute("DELETE FROM marks WHERE decision = ?", number)
        db.insert("marks", decision=number, marker=marker, made_at=now.isoformat(), bad=bad, note=note)


def unmark(ledger: Ledger, logged: LoggedDecision) -> None:
    with ledger.writing() as db:
        db.execute("DELETE FROM marks WHERE decision = ?", number_in(logged.result.id, "v"))


def marks(ledger: Ledger, decision: str | None = None) -> list[Mark]:
    """Oldest decision first."""
    visible, owner = ledger.visible
    only, number = ("AND decisions.id = ?", [number_in(decision, "v")]) if decision else ("", [])
    with ledger.reading() as db:
        rows = db.rows(
            "SELECT decisions.id, marker, marks.made_at, bad, note FROM marks"
            " JOIN decisions ON decisions.id = marks.decision JOIN tasks ON tasks.id = task"
            f" WHERE {visible} {only} ORDER BY decisions.id",
            *owner,
            *number,
        )
    return [Mark(f"v_{n}", marker, datetime.fromisoformat(at), bad, note) for n, marker, at, bad, note in rows]
