"""Dropping captured text that no decision rested on, once its time is up."""

from datetime import UTC, datetime, timedelta

from writegate_tools.ledger.ledger import Ledger
from writegate_tools.ledger.texts import drop_texts

# Many more than one capture adds, and few enough that it hardly waits.
_AT_ONCE = 200
_DUE = "SELECT source FROM expiries WHERE expires_at <= ? ORDER BY expires_at, source LIMIT ?"
# A reading that is kept must never be left without a later one of the same thing, which may overrule it.
_IS_NEEDED = (
    "SELECT 1 FROM sources due JOIN sources used ON used.task = due.task AND used.id <= due.id"
    " JOIN reliances ON reliances.source = used.id WHERE due.id = ? AND used.origin = due.origin LIMIT 1"
)


def expire(ledger: Ledger, now: datetime) -> int:
    """Drops the oldest of the texts that are due, and returns how many."""
    moment = now.astimezone(UTC)
    with ledger.reading() as db:
        if not db.rows(_DUE, moment.isoformat(), 1):
            return 0
    with ledger.writing() as db:
        due = db.rows(_DUE, moment.isoformat(), _AT_ONCE)
        db.execute_many("DELETE FROM expiries WHERE source = ?", due)
        if unused := [number for (number,) in due if not db.rows(_IS_NEEDED, number)]:
            drop_texts(db, unused, moment.isoformat(), now)
        # A call that never got its result may still hold the diff of an edit.
        idle = "SELECT tasks.id FROM sources JOIN tasks ON tasks.id = task WHERE sources.id = ? AND last_used < ?"
        yesterday = (moment - timedelta(days=1)).isoformat()
        db.execute_many(f"DELETE FROM open_calls WHERE task IN ({idle})", [(number, yesterday) for number in unused])
    return len(unused)
