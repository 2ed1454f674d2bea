"""A scan's own ledger. Each scan has a new one, which starts with the answers that the reviewer has given so far.

That is all there is to resuming: a failure is never kept as an answer, so it is tried again.
"""

import json
import os
from datetime import UTC, datetime
from pathlib import Path

from filelock import FileLock
from platformdirs import user_cache_path

from writegate_tools.errors import InvalidInput
from writegate_tools.ledger import Ledger

SCANS_KEPT = 5
_KEYS_IN_CONVERSATION = 1_000
_CARRIED_OVER = ("reviews", "masking_keys")


def scans_folder() -> Path:
    folder = user_cache_path("writegate") / "scans"
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise InvalidInput(f"cannot make `{folder}` for the scan's ledger: {error.strerror}") from error
    return folder


def new_ledger(folder: Path) -> Path:
    path = folder / f"{datetime.now(UTC):%Y%m%d-%H%M%S-%f}-{os.getpid()}.db"
    with FileLock(folder / "lock"):
        earlier = sorted(folder.glob("*.db"))
        ledger = Ledger(path)
        for other in reversed(earlier):
            _carry_over(other, ledger)
        ledger.close()
        for old in earlier[: 1 - SCANS_KEPT]:
            for file in folder.glob(f"{old.name}*"):
                file.unlink()
    return path


def _carry_over(path: Path, ledger: Ledger) -> None:
    earlier = Ledger(path)
    with earlier.reading() as old, ledger.writing() as new:
        for table in _CARRIED_OVER:
            if rows := old.rows(f"SELECT * FROM {table}"):
                new.execute_many(f"INSERT OR IGNORE INTO {table} VALUES ({', '.join('?' * len(rows[0]))})", rows)
    earlier.close()


def first_keys(folder: Path, tasks: list[str]) -> dict[str, int]:
    """Where each conversation's keys start, in rising order.

    A conversation keeps its keys from scan to scan, whatever is scanned with it. They are in the reviewer's prompts,
    and a prompt that changed would have to be answered and paid for again.
    """
    file = folder / "conversations.json"
    with FileLock(folder / "lock"):
        known = list(dict.fromkeys([*(json.loads(file.read_bytes()) if file.exists() else []), *tasks]))
        (draft := file.with_suffix(".new")).write_text(json.dumps(known), encoding="utf-8")
        draft.replace(file)
    return {task: place * _KEYS_IN_CONVERSATION for place, task in enumerate(known) if task in tasks}


def continue_from(ledger: Ledger, key: int) -> None:
    with ledger.writing() as db:
        db.set_last_id("sources", max(key, db.last_id("sources")))
