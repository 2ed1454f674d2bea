"""Withdrawing a source that proved wrong."""

from dataclasses import dataclass
from datetime import datetime

from writegate_tools import limits
from writegate_tools.errors import InvalidInput
from writegate_tools.ledger import Ledger
from writegate_tools.ledger.keys import number_in, source_key
from writegate_tools.ledger.outlines import require_source


@dataclass(frozen=True)
class Retraction:
    made_at: datetime
    reason: str


def retract(ledger: Ledger, key: str, reason: str, now: datetime) -> Retraction:
    """From now on the source supports nothing, in any task. If it was already retracted, that retraction stands."""
    limits.require_within("the reason", reason, limits.REASON_BYTES)
    if require_source(ledger, key).task is None and ledger.owner is not None:
        raise InvalidInput(f"{key} is pinned for everyone, so only the operator can retract it")
    number, reason = number_in(key, "da"), ledger.masked(reason)
    with ledger.writing() as db:
        if not db.rows("SELECT id FROM retractions WHERE source = ?", number):
            db.insert("retractions", source=number, made_at=now.isoformat(), reason=reason)
    return retractions(ledger)[key]


def retractions(ledger: Ledger) -> dict[str, Retraction]:
    visible, owner = ledger.visible
    with ledger.reading() as db:
        rows = db.rows(
            "SELECT source, is_report, made_at, reason FROM retractions JOIN sources ON sources.id = source"
            f" LEFT JOIN tasks ON tasks.id = sources.task WHERE sources.task IS NULL OR {visible}",
            *owner,
        )
    return {
        source_key(number, is_report): Retraction(datetime.fromisoformat(made_at), reason)
        for number, is_report, made_at, reason in rows
    }
