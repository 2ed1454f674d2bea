"""A write between its check and its result. A host's hooks run apart, so what links the two is in the ledger."""

import hashlib
import json
from collections.abc import Callable
from dataclasses import dataclass, field, replace

from pydantic import TypeAdapter

from writegate_tools.guard.arguments import rewritten, untagged
from writegate_tools.guard.calls import ToolCall
from writegate_tools.guard.capture import storable
from writegate_tools.guard.own_words import Phrase
from writegate_tools.ledger import Ledger
from writegate_tools.work.diffs import by_file

_KEPT_IN_TASK = 50


@dataclass(frozen=True)
class OpenCall:
    tool: str
    phrases: list[Phrase]
    diff: str = ""
    writes: list[int] = field(default_factory=list)
    held: list[str] = field(default_factory=list)
    """The decisions on the text, for as long as the call waits for a person's answer."""
    asked: bool = False
    """Whether the policy had it put to a person, so that a result shows that they let it through."""


_STATE = TypeAdapter(OpenCall)


def fingerprint(call: ToolCall) -> str:
    """The same before and after the tags are taken out, since a host may report either."""
    arguments = rewritten(call.arguments, lambda leaf: untagged(leaf.text))
    return hashlib.sha256(json.dumps([call.label, arguments], sort_keys=True, default=str).encode()).hexdigest()


def keep(ledger: Ledger, task: int, name: str, state: OpenCall) -> int:
    diff = storable(state.diff)
    masks = ledger.masks(diff, task=task, origin=" ".join(f"cat {hunk.path};" for hunk in by_file(diff)))
    state = replace(state, diff=masks(diff))
    with ledger.writing() as db:
        # A call that was refused or cancelled never gets a result, and a later one must not be taken for it.
        db.execute("DELETE FROM open_calls WHERE task = ? AND name = ? AND held = 1", task, name)
        newest = "SELECT id FROM open_calls WHERE task = ? ORDER BY id DESC LIMIT ?"
        db.execute(f"DELETE FROM open_calls WHERE task = ? AND id NOT IN ({newest})", task, task, _KEPT_IN_TASK)
        row = {"name": name, "held": int(bool(state.held)), "state": _STATE.dump_json(state).decode()}
        return db.insert("open_calls", task=task, **row)


def take(ledger: Ledger, task: int, wanted: Callable[[int, str], bool]) -> dict[str, OpenCall]:
    """The newest of each name, of those whose number and name are wanted."""
    with ledger.writing() as db:
        rows = db.rows("SELECT id, name, state FROM open_calls WHERE task = ? ORDER BY id", task)
        newest = {name: (number, state) for number, name, state in rows if wanted(number, name)}
        for number, _ in newest.values():
            db.execute("DELETE FROM open_calls WHERE id = ?", number)
    return {name: _STATE.validate_json(state) for name, (_, state) in newest.items()}
