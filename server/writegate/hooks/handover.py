"""Which conversation a call to the gateway belongs to. Only the hook is told, so it leaves word in the ledger."""

import hashlib
import json
from collections.abc import Mapping
from datetime import datetime
from typing import Any

from writegate_tools.errors import LedgerError
from writegate_tools.guard import open_calls
from writegate_tools.guard.open_calls import OpenCall
from writegate_tools.runtime import Runtime

_LASTS_SECONDS = 900
"""The host may ask the user between the hook and the call."""


def announce(runtime: Runtime, task: str, arguments: Mapping[str, Any]) -> None:
    now = runtime.clock()
    try:
        open_calls.keep(runtime.ledger, runtime.task(task), _name(arguments), OpenCall(now.isoformat(), []))
    except LedgerError:
        # A read goes ahead, but the gateway will not know that its result is this task's.
        runtime.ledger.gaps.note(runtime.ledger.owner or "", task, now)


def announced_task(runtime: Runtime, arguments: Mapping[str, Any] | None) -> str:
    """The task of the newest call that a hook saw with these arguments, or an empty string."""
    with runtime.ledger.reading() as db:
        rows = db.rows(
            "SELECT label, state FROM open_calls JOIN tasks ON tasks.id = open_calls.task "
            "WHERE name = ? AND owner = ? ORDER BY open_calls.id DESC LIMIT 1",
            _name(arguments or {}),
            runtime.ledger.owner or "",
        )
    ages = {label: runtime.clock() - datetime.fromisoformat(json.loads(state)["tool"]) for label, state in rows}
    return next((label for label, age in ages.items() if age.total_seconds() < _LASTS_SECONDS), "")


def _name(arguments: Mapping[str, Any]) -> str:
    """Not the tool's name, which hosts shorten and prefix."""
    return "announced-" + hashlib.sha256(json.dumps(arguments, sort_keys=True).encode()).hexdigest()
