"""Sources' text, which is stored once however many sources have it."""

from collections.abc import Sequence
from datetime import datetime

from writegate_tools.ledger import chain
from writegate_tools.ledger.session import Session

_HOLDER = "FROM sources holder WHERE holder.digest = {} AND holder.content IS NOT NULL LIMIT 1"
TEXT = (
    "coalesce(sources.content, CASE WHEN sources.pruning IS NULL"
    f" THEN (SELECT holder.content {_HOLDER.format('sources.digest')}) END)"
)
"""Selects the text of a row of `sources`, or NULL if it was dropped."""


def add_source_row(db: Session, row: dict[str, object], **columns: object) -> int:
    # The text is compared too, so that a row which was edited by hand never stands in for a new reading.
    is_stored = db.rows(f"SELECT holder.content {_HOLDER.format('?')}", row["digest"]) == [(row["content"],)]
    return db.insert("sources", **(row | {"content": None} if is_stored else row), **columns)


def drop_texts(db: Session, numbers: Sequence[int], older_than: str, now: datetime) -> None:
    """On record in the chain, with a time that each of them was observed before."""
    pruning = db.insert("prunings", made_at=now.isoformat(), older_than=older_than, sources=len(numbers))
    db.execute_many("UPDATE sources SET pruning = ? WHERE id = ?", [(pruning, number) for number in numbers])
    for number in numbers:
        for digest, content in db.rows("SELECT digest, content FROM sources WHERE id = ?", number):
            if content is not None and _is_last_holder(db, number, digest):
                sharing = "SELECT max(id) FROM sources WHERE digest = ? AND content IS NULL AND pruning IS NULL"
                db.execute(f"UPDATE sources SET content = ? WHERE id = ({sharing})", content, digest)
        db.execute("UPDATE sources SET content = NULL WHERE id = ?", number)
        db.execute("DELETE FROM expiries WHERE source = ?", number)
    chain.append(db, "pruning", pruning)


def _is_last_holder(db: Session, number: int, digest: str) -> bool:
    """Format 1 stored each copy."""
    return not db.rows(
        "SELECT 1 FROM sources WHERE digest = ? AND content IS NOT NULL AND id != ? LIMIT 1", digest, number
    )
