"""What a ledger keeps so that a secret always gets the same mask: a key, and each task's traces."""

import secrets
from collections.abc import Iterable, Mapping
from functools import partial

from writegate_tools.ledger.session import Session, Store
from writegate_tools.secrets import Masks, Trace

_KEY = "SELECT secret FROM masking_keys"


def masks_for(store: Store, texts: Iterable[str], task: int | None, origins: Mapping[str, str] | None = None) -> Masks:
    with store.reading() as db:
        earlier = db.rows("SELECT mask, length, landmark FROM traces WHERE task = ? OR task IS NULL", task)
    return Masks(partial(_key, store), texts, [Trace(*row) for row in earlier], origins)


def keep_traces(db: Session, task: int | None, masks: Masks) -> None:
    rows = [(task, *trace) for trace in sorted(masks.new_traces)]
    if rows:
        db.execute_many("INSERT INTO traces (task, mask, length, landmark) VALUES (?, ?, ?, ?)", rows)


def _key(store: Store) -> bytes:
    """Made at the first secret, so that a ledger which was only opened is still empty, and can be copied into."""
    with store.reading() as db:
        rows = db.rows(_KEY)
    if not rows:
        with store.writing() as db:
            if not db.rows(_KEY):
                db.insert("masking_keys", secret=secrets.token_hex())
            rows = db.rows(_KEY)
    return bytes.fromhex(rows[0][0])
