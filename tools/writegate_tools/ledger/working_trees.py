"""The working tree that each run saw, and how it differed when it was last looked at."""

import json
from collections.abc import Sequence
from datetime import datetime
from pathlib import Path

from writegate_tools.ledger.keys import number_in
from writegate_tools.ledger.ledger import Ledger
from writegate_tools.work.repository import WorkingTree

_KEPT_IN_TASK = 40
_NAMES_KEPT = 20


def keep_tree(ledger: Ledger, task: int, key: str, tree: WorkingTree) -> None:
    """An older run falls back on the edits that were seen."""
    row = {"root": str(tree.root), "head": tree.head, "uncommitted": json.dumps(tree.uncommitted)}
    with ledger.writing() as db:
        db.insert("working_trees", task=task, source=number_in(key, "d"), **row)
        newest = "SELECT id FROM working_trees WHERE task = ? ORDER BY id DESC LIMIT ?"
        db.execute(f"DELETE FROM working_trees WHERE task = ? AND id NOT IN ({newest})", task, task, _KEPT_IN_TASK)


def trees_of(ledger: Ledger, task: int) -> dict[str, WorkingTree]:
    with ledger.reading() as db:
        rows = db.rows("SELECT source, root, head, uncommitted FROM working_trees WHERE task = ?", task)
    return {f"d_{source}": WorkingTree(Path(root), head, json.loads(files)) for source, root, head, files in rows}


def note_look(ledger: Ledger, task: int, key: str, changed: Sequence[str], now: datetime) -> None:
    """A look overrules the edits that were seen, since an edit may have been undone or made elsewhere."""
    run = task, number_in(key, "d")
    with ledger.writing() as db:
        names = json.dumps(changed[:_NAMES_KEPT])
        db.execute("UPDATE working_trees SET changed = ? WHERE task = ? AND source = ?", names, *run)
        if changed:
            outdate = "UPDATE watches SET edited_at = ? WHERE task = ? AND source = ? AND edited_at IS NULL"
            db.execute(outdate, now.isoformat(), *run)
        else:
            db.execute("UPDATE watches SET edited_at = NULL WHERE task = ? AND source = ?", *run)


def changed_since(ledger: Ledger, task: int) -> dict[str, list[str]]:
    """For each run whose tree was looked at again, the files that differed."""
    with ledger.reading() as db:
        rows = db.rows("SELECT source, changed FROM working_trees WHERE task = ? AND changed IS NOT NULL", task)
    return {f"d_{source}": json.loads(changed) for source, changed in rows}
