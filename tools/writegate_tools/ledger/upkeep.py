"""Dropping old source text, and moving a ledger to another database."""

from datetime import UTC, datetime

from writegate_tools.errors import InvalidInput, LedgerError
from writegate_tools.ledger.ledger import Ledger
from writegate_tools.ledger.session import insertion
from writegate_tools.ledger.tables import pages, tables
from writegate_tools.ledger.texts import drop_texts

# Few enough that the largest sources fit in memory, and that other writers get their turn during a pruning.
_ROWS_AT_ONCE = 100
# A pinned reference is in use for as long as a policy names it, however old it is.
_OLD = "FROM sources WHERE pruning IS NULL AND task IS NOT NULL AND observed_at < ?"
_COPIES_OF_OLD_TEXT = (
    "DELETE FROM reviews WHERE made_at < ?",
    "UPDATE steps SET text = '' WHERE made_at < ? AND text != ''",
    "DELETE FROM working_trees WHERE task IN (SELECT id FROM tasks WHERE last_used < ?)",
    "DELETE FROM open_calls WHERE task IN (SELECT id FROM tasks WHERE last_used < ?)",
)


def prunable(ledger: Ledger, older_than: datetime) -> int:
    with ledger.reading() as db:
        return int(db.rows(f"SELECT count(*) {_OLD}", older_than.astimezone(UTC).isoformat())[0][0])


def prune(ledger: Ledger, older_than: datetime, now: datetime) -> int:
    """Drop the text of the sources observed before a time, and return how many there were."""
    limit, pruned = older_than.astimezone(UTC).isoformat(), 0
    while True:
        with ledger.writing() as db:
            # Oldest first, so that no stale reading is ever left without the newer one that overruled it.
            old = db.rows(f"SELECT id {_OLD} ORDER BY observed_at, id LIMIT ?", limit, _ROWS_AT_ONCE)
            if not old:
                for statement in _COPIES_OF_OLD_TEXT:
                    db.execute(statement, limit)
                break
            drop_texts(db, [number for (number,) in old], limit, now)
        pruned += len(old)
    ledger.erase_deleted()
    return pruned


def copy(source: Ledger, target: Ledger) -> dict[str, int]:
    """Copy all of one moment, or nothing. Returns the number of rows in each table."""
    if source.location == target.location:
        raise InvalidInput(f"`{target.location}` is the ledger that is being copied")
    every_table = tables()
    counts = {table.name: 0 for table in every_table}
    with source.snapshot() as old, target.writing() as new:
        if used := [name for name in counts if new.rows(f"SELECT 1 FROM {name} LIMIT 1")]:
            raise InvalidInput(f"`{target.location}` is not empty (it has {used[0]}); copy into a new ledger")
        for table in every_table:
            for page in pages(old, table.name, table.columns, _ROWS_AT_ONCE):
                new.execute_many(insertion(table.name, table.columns), page)
                counts[table.name] += len(page)
            if old.rows(f"SELECT count(*) FROM {table.name}") != [(counts[table.name],)]:
                raise LedgerError(f"not every row of `{table.name}` could be read, so nothing was copied")
            if table.numbered and (last := old.last_id(table.name)):
                new.set_last_id(table.name, last)
    return counts
