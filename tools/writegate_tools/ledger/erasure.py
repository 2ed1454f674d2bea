"""Erasing a source's text and origin for good, with all that repeats them."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import Any

from writegate_tools.ledger import chain
from writegate_tools.ledger.keys import number_in, source_key
from writegate_tools.ledger.ledger import Ledger
from writegate_tools.ledger.outlines import require_source
from writegate_tools.ledger.session import Session
from writegate_tools.ledger.texts import TEXT, drop_texts
from writegate_tools.secrets.blanking import BLANK, Blanking

ERASED = "(erased)"
_OF_TASK, _OF_ITS_DECISIONS = "task = ?", "decision IN (SELECT id FROM decisions WHERE task = ?)"
_FREE_TEXT = (
    ("proofs", ("claim", "quote", "query"), _OF_TASK),
    ("steps", ("label", "text"), _OF_TASK),
    ("marks", ("bad", "note"), _OF_ITS_DECISIONS),
    ("claim_marks", ("note",), _OF_ITS_DECISIONS),
    ("retractions", ("reason",), "source IN (SELECT id FROM sources WHERE task = ? OR task IS NULL)"),
    # These have no task, and their reasons quote file names and the messages of errors.
    ("unchecked_writes", ("tool", "reason"), "owner IN (SELECT owner FROM tasks WHERE id = ?)"),
)
# The other strings of a stored result are keys, times and fixed words, which must still parse.
_PROSE = ("text", "clean_text", "quote", "query", "reason", "fix", "detail", "statement", "headings", "diff")


@dataclass(frozen=True)
class Erasure:
    sources: list[str]
    """The source, and every other that had the same text."""
    decisions: list[str]
    """Those that repeated some of it."""
    also_in: list[str]
    """Other sources of the same tasks that repeat a line of it. They are evidence of their own, and are left."""


class _DryRun(Exception):
    pass


def erase(ledger: Ledger, key: str, now: datetime, dry_run: bool = False) -> Erasure:
    require_source(ledger, key)
    try:
        with ledger.writing() as db:
            erasure = _erase(db, number_in(key, "da") or 0, now)
            if dry_run:
                raise _DryRun
    except _DryRun:
        return erasure
    ledger.rewrite()
    return erasure


def _erase(db: Session, number: int, now: datetime) -> Erasure:
    [(text, origin, digest)] = db.rows(f"SELECT {TEXT}, origin, digest FROM sources WHERE id = ?", number)
    # A source that was pruned may have a copy that was not.
    text = text or max(kept or "" for (kept,) in db.rows("SELECT content FROM sources WHERE digest = ?", digest))
    # Every empty result has the same text, and nothing to do with this one.
    same, arguments = ("digest = ?", [digest]) if text.strip() else ("digest = ? AND origin = ?", [digest, origin])
    copies = db.rows(f"SELECT id, is_report, task FROM sources WHERE {same} ORDER BY id", *arguments)
    keys = [source_key(copy, is_report) for copy, is_report, _ in copies]
    tasks, blank = _tasks_that_saw(db, copies), Blanking([text, origin.replace(ERASED, "")])
    decisions = [row for task in tasks for row in db.rows("SELECT id FROM decisions WHERE task = ? ORDER BY id", task)]
    before = {decision: chain.digests(db, "decision", decision, decision)[decision] for (decision,) in decisions}

    later = (now + timedelta(days=1)).astimezone(UTC).isoformat()
    drop_texts(db, [copy for copy, _, _ in copies], later, now)
    for copy, _, _ in copies:
        # A short text could be guessed from its digest.
        db.execute("UPDATE sources SET digest = ? WHERE id = ?", f"erased {copy}", copy)
        db.execute("UPDATE sources SET origin = ? WHERE id = ? AND origin = ?", ERASED, copy, origin)
        for table in ("watches", "working_trees"):
            db.execute(f"DELETE FROM {table} WHERE source = ?", copy)
    for task in tasks:
        _blank_task(db, task, keys, blank)
    db.execute("DELETE FROM reviews")

    erasure, changed = db.insert("erasures", source=number, made_at=now.isoformat()), []
    for decision, old in before.items():
        _blank_decision(db, decision, keys, blank)
        if (new := chain.digests(db, "decision", decision, decision)[decision]) != old:
            db.insert("redactions", erasure=erasure, decision=decision, old_digest=old, new_digest=new)
            changed.append(f"v_{decision}")
    chain.append(db, "erasure", erasure)
    return Erasure(keys, changed, _repeating(db, tasks, f"{text}\n{origin}"))


def _tasks_that_saw(db: Session, copies: Sequence[tuple[Any, ...]]) -> list[int]:
    if any(task is None for _, _, task in copies):
        return [task for (task,) in db.rows("SELECT id FROM tasks")]
    tasks = {task for _, _, task in copies}
    for number, is_report, task in copies:
        # A tag may lead into another task, and a full task sets its oldest sources aside in another.
        named = f'%"{source_key(number, is_report)}"%'
        rows = db.rows("SELECT task FROM decisions WHERE result LIKE ?", named)
        rows += db.rows("SELECT task FROM proofs WHERE sources LIKE ?", named)
        aside = "tasks aside ON aside.owner = tasks.owner AND aside.label = trim(tasks.label || ' (earlier)')"
        rows += db.rows(f"SELECT tasks.id FROM tasks JOIN {aside} WHERE aside.id = ?", task)
        tasks.update(other for (other,) in rows)
    return sorted(tasks)


def _blank_task(db: Session, task: int, keys: Sequence[str], blank: Blanking) -> None:
    for key in keys:
        db.execute("UPDATE proofs SET quote = '', query = '' WHERE task = ? AND sources LIKE ?", task, f'%"{key}"%')
    for table, columns, condition in _FREE_TEXT:
        for column in columns:
            for number, text in db.rows(f"SELECT id, {column} FROM {table} WHERE {condition}", task):
                if (blanked := blank(text)) != text:
                    db.execute(f"UPDATE {table} SET {column} = ? WHERE id = ?", blanked, number)
    for number, state in db.rows("SELECT id, state FROM open_calls WHERE task = ?", task):
        db.execute("UPDATE open_calls SET state = ? WHERE id = ?", _blanked_json(state, keys, blank), number)


def _blank_decision(db: Session, number: int, keys: Sequence[str], blank: Blanking) -> None:
    [(text, findings, result)] = db.rows("SELECT text, findings, result FROM decisions WHERE id = ?", number)
    row = (blank(text), _blanked_json(findings, keys, blank), _blanked_json(result, keys, blank))
    if row != (text, findings, result):
        db.execute("UPDATE decisions SET text = ?, findings = ?, result = ? WHERE id = ?", *row, number)


def _blanked_json(stored: str, keys: Sequence[str], blank: Blanking) -> str:
    def blanked(value: Any, name: str = "", is_from_it: bool = False) -> Any:
        if isinstance(value, dict):
            is_from_it = value.get("key") in keys or any(key in value.get("sources", ()) for key in keys)
            return {member: blanked(inner, member, is_from_it) for member, inner in value.items()}
        if isinstance(value, list):
            return [blanked(inner, name) for inner in value]
        if not isinstance(value, str) or name not in _PROSE:
            return value
        return BLANK * len(value) if is_from_it and name in ("quote", "query") else blank(value)

    old = json.loads(stored)
    return stored if (new := blanked(old)) == old else json.dumps(new, ensure_ascii=False, separators=(",", ":"))


def _repeating(db: Session, tasks: Sequence[int], text: str) -> list[str]:
    lines = {line for line in map(str.strip, text.splitlines()) if len(line) >= 12}
    select = f"SELECT id, is_report, {TEXT}, origin FROM sources WHERE task = ? ORDER BY id"
    return [
        source_key(number, is_report)
        for task in tasks
        for number, is_report, content, origin in db.rows(select, task)
        if not lines.isdisjoint(map(str.strip, f"{content or ''}\n{origin}".splitlines()))
    ]
