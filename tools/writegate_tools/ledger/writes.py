"""What followed a decision: a person's override, and the write itself."""

from __future__ import annotations

from dataclasses import dataclass
from datetime import datetime
from typing import TYPE_CHECKING, Literal

from writegate_tools.errors import InvalidInput
from writegate_tools.ledger import chain
from writegate_tools.ledger.keys import number_in
from writegate_tools.ledger.ledger import Ledger

if TYPE_CHECKING:
    from writegate_tools.results import Verification

Passage = Literal["allowed", "overridden", "observed", "warned", "refused"]
"""Why the write was let through, if it was."""
Outcome = Literal["held", "unknown", "done", "failed"]


@dataclass(frozen=True)
class Override:
    decision: str
    approver: str
    made_at: datetime
    used_at: datetime | None


@dataclass(frozen=True)
class Write:
    id: int
    decision: str
    made_at: datetime
    tool: str
    passage: Passage
    outcome: Outcome
    result: str | None
    """The key of the source that holds the tool's answer."""


def approve(ledger: Ledger, decision: str, approver: str, now: datetime) -> None:
    """Let this decision's exact text through to its surface, once."""
    if not (number := number_in(decision, "v")) or not (logged := ledger.decision(decision)):
        raise InvalidInput(f"no decision `{decision[:80]}`; `writegate log` lists their ids")
    if logged.result.decision == "allow":
        raise InvalidInput(f"{decision} was allowed, so there is nothing to approve")
    with ledger.writing() as db:
        if db.rows("SELECT id FROM overrides WHERE decision = ?", number):
            raise InvalidInput(f"{decision} was already approved, and an approval counts once")
        db.insert("overrides", decision=number, digest=logged.digest, approver=approver, made_at=now.isoformat())
        chain.append(db, "override", number)


def use_override(ledger: Ledger, task: int, result: Verification, now: datetime) -> Override | None:
    """Spend this task's approval of the same text for the same surface, if there is one."""
    with ledger.writing() as db:
        unused = db.rows(
            "SELECT o.id, o.decision, approver, o.made_at FROM overrides o JOIN decisions d ON d.id = o.decision"
            " WHERE o.digest = ? AND task = ? AND used_at IS NULL ORDER BY o.id LIMIT 1",
            result.digest,
            task,
        )
        for number, decision, approver, made_at in unused:
            db.execute("UPDATE overrides SET used_at = ? WHERE id = ?", now.isoformat(), number)
            chain.append(db, "use", decision)
            return Override(f"v_{decision}", approver, datetime.fromisoformat(made_at), now)
    return None


def override_of(ledger: Ledger, decision: str) -> Override | None:
    with ledger.reading() as db:
        select = "SELECT approver, made_at, used_at FROM overrides WHERE decision = ?"
        for approver, made_at, used_at in db.rows(select, number_in(decision, "v")):
            used = datetime.fromisoformat(used_at) if used_at else None
            return Override(decision, approver, datetime.fromisoformat(made_at), used)
    return None


def add_write(ledger: Ledger, decision: str, tool: str, passage: Passage, now: datetime) -> int:
    """Noted before the call is made, so that a crash leaves a write of unknown outcome and not none."""
    row = {"made_at": now.isoformat(), "tool": tool, "passage": passage}
    with ledger.writing() as db:
        outcome = "held" if passage == "refused" else "unknown"
        return db.insert("writes", decision=number_in(decision, "v"), outcome=outcome, **row)


def finish_write(ledger: Ledger, write: int, outcome: Outcome, result: str | None) -> None:
    with ledger.writing() as db:
        db.execute(
            "UPDATE writes SET outcome = ?, result = ? WHERE id = ?", outcome, number_in(result or "", "d"), write
        )


def writes_after(ledger: Ledger, decision: str) -> list[Write]:
    with ledger.reading() as db:
        select = "SELECT id, made_at, tool, passage, outcome, result FROM writes WHERE decision = ? ORDER BY id"
        return [
            Write(number, decision, datetime.fromisoformat(made_at), tool, passage, outcome, result and f"d_{result}")
            for number, made_at, tool, passage, outcome, result in db.rows(select, number_in(decision, "v"))
        ]
