"""Writes that could not be checked at all, and so have no decision."""

import logging
import threading
from dataclasses import dataclass
from datetime import UTC, datetime

from writegate_tools.ledger.ledger import Ledger
from writegate_tools.text.shortening import shortened

_WAIT_SECONDS = 1.0
_TOOL_CHARACTERS, _REASON_CHARACTERS = 200, 1_000
logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class UncheckedWrite:
    made_at: datetime
    tool: str
    reason: str
    passage: str


def add_unchecked(ledger: Ledger, tool: str, reason: str, passage: str, now: datetime) -> None:
    """Never fails and hardly waits: the ledger may be why the check failed, and a host may ignore a late refusal."""

    def stored(text: str, characters: int) -> str:
        return shortened(ledger.masked(text.encode(errors="replace").decode()), characters)

    def add() -> None:
        try:
            row = {"tool": stored(tool, _TOOL_CHARACTERS), "reason": stored(reason, _REASON_CHARACTERS)}
            made_at = now.astimezone(UTC).isoformat()
            with ledger.writing() as db:
                db.insert("unchecked_writes", owner=ledger.owner or "", made_at=made_at, passage=passage, **row)
        except Exception as error:
            logger.warning("a write that could not be checked was not put on record: %s", error)

    writer = threading.Thread(target=add, daemon=True)
    writer.start()
    writer.join(_WAIT_SECONDS)


def unchecked_writes(ledger: Ledger, condition: str, *arguments: object) -> list[UncheckedWrite]:
    """Those that this view may see and that meet a condition, newest first."""
    visible, owner = ledger.visible
    with ledger.reading() as db:
        # The table stands in for `tasks`, whose `owner` is what the view's condition reads.
        select = "SELECT made_at, tool, reason, passage FROM unchecked_writes AS tasks"
        rows = db.rows(f"{select} WHERE {visible} AND ({condition}) ORDER BY id DESC", *owner, *arguments)
    return [UncheckedWrite(datetime.fromisoformat(made_at), *rest) for made_at, *rest in rows]
