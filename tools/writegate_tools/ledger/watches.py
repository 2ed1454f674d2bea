"""Files and test runs that stay fresh until the task edits the files."""

import posixpath
from collections.abc import Iterable
from datetime import datetime

from writegate_tools.ledger.keys import number_in
from writegate_tools.ledger.ledger import Ledger

ANY_FILE = "*"


def watch(ledger: Ledger, task: int, key: str, paths: Iterable[str], edits_seen: bool) -> None:
    """Where some edits may go unseen, the clock ages the source as well."""
    with ledger.writing() as db:
        for path in paths:
            db.insert("watches", task=task, source=number_in(key, "d"), path=_plain(path), edits_seen=int(edits_seen))


def outdate(ledger: Ledger, task: int, path: str, runs_too: bool, now: datetime) -> None:
    with ledger.writing() as db:
        for number, shown in db.rows("SELECT id, path FROM watches WHERE task = ? AND edited_at IS NULL", task):
            if runs_too if shown == ANY_FILE else path == ANY_FILE or _same_file(shown, _plain(path)):
                db.execute("UPDATE watches SET edited_at = ? WHERE id = ?", now.isoformat(), number)


def watched(ledger: Ledger, task: int) -> dict[str, datetime | None]:
    """For each source that edits age in place of the clock, when its files were next edited, if they were."""
    select = "SELECT source, min(edited_at) FROM watches WHERE task = ? AND (edits_seen = 1 OR edited_at IS NOT NULL)"
    with ledger.reading() as db:
        rows = db.rows(f"{select} GROUP BY source", task)
    return {f"d_{source}": datetime.fromisoformat(edited_at) if edited_at else None for source, edited_at in rows}


def _plain(path: str) -> str:
    return posixpath.normpath(path.replace("\\", "/"))


def _same_file(one: str, other: str) -> bool:
    """One tool names a file from the root, and another from a working folder that is not known here."""
    return one == other or one.endswith(f"/{other}") or other.endswith(f"/{one}")
