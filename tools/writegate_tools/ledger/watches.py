"""Files and test runs that stay fresh until the task edits the files."""

from datetime import datetime

from writegate_tools.ledger.ledger import Ledger


def watched(ledger: Ledger, task: int) -> dict[str, datetime | None]:
    """For the key of each source whose files are watched, when they were next edited, if they were."""
    with ledger.reading() as db:
        rows = db.rows("SELECT source, min(edited_at) FROM watches WHERE task = ? GROUP BY source", task)
    return {f"d_{source}": datetime.fromisoformat(edited_at) if edited_at else None for source, edited_at in rows}
