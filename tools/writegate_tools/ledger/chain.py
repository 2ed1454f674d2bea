"""The audit trail: each entry holds the digest of a record, and the hash of the entry before it."""

import hashlib
import json
from dataclasses import dataclass

from writegate_tools.ledger.session import Session

GENESIS = "0" * 64


@dataclass(frozen=True)
class Subject:
    """A kind of record that is chained."""

    name: str
    """How a message names one, with `{}` for its number."""
    numbers: str
    """Selects the number of every such record, as `id`."""
    selects: tuple[str, ...]
    """The rows that make up the records between two numbers, each beginning with its record's number."""


# A released subject is never edited: its digests are in people's ledgers.
SUBJECTS = {
    "decision": Subject(
        "the decision v_{}",
        "SELECT id FROM decisions",
        (
            "SELECT d.id, d.task, t.owner, t.label, d.made_at, d.surface, d.decision, d.score, d.text, d.digest,"
            " d.policy, d.reviewer, d.findings, d.result FROM decisions d LEFT JOIN tasks t ON t.id = d.task"
            " WHERE d.id BETWEEN ? AND ?",
            # Without the source's task, since a full task sets its oldest sources aside in another.
            "SELECT r.decision, r.source, s.provenance, s.origin, s.observed_at, s.declared, s.is_report,"
            " s.digest FROM reliances r LEFT JOIN sources s ON s.id = r.source"
            " WHERE r.decision BETWEEN ? AND ? ORDER BY r.decision, r.id",
        ),
    ),
    "override": Subject(
        "the override of v_{}",
        "SELECT decision AS id FROM overrides",
        ("SELECT decision, digest, approver, made_at FROM overrides WHERE decision BETWEEN ? AND ? ORDER BY id",),
    ),
    "use": Subject(
        "the use of the override of v_{}",
        "SELECT decision AS id FROM overrides WHERE used_at IS NOT NULL",
        ("SELECT decision, used_at FROM overrides WHERE decision BETWEEN ? AND ? ORDER BY id",),
    ),
    "pruning": Subject(
        "pruning {}",
        "SELECT id FROM prunings",
        ("SELECT id, made_at, older_than, sources FROM prunings WHERE id BETWEEN ? AND ?",),
    ),
    "erasure": Subject(
        "erasure {}",
        "SELECT id FROM erasures",
        (
            "SELECT id, source, made_at FROM erasures WHERE id BETWEEN ? AND ?",
            "SELECT erasure, decision, old_digest, new_digest FROM redactions"
            " WHERE erasure BETWEEN ? AND ? ORDER BY id",
        ),
    ),
}


def digest_of_text(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


def _digest(value: object) -> str:
    # `default`, since an edit may leave bytes where text was.
    return digest_of_text(json.dumps(value, separators=(",", ":"), default=repr))


def digests(db: Session, kind: str, first: int, last: int) -> dict[int, str]:
    records: dict[int, list[tuple[object, ...]]] = {}
    for select in SUBJECTS[kind].selects:
        for row in db.rows(select, first, last):
            records.setdefault(row[0], []).append(row)
    return {number: _digest(rows) for number, rows in records.items()}


def link(previous: str, position: int, kind: str, subject: int, digest: str) -> str:
    return _digest([previous, position, kind, subject, digest])


def append(db: Session, kind: str, subject: int) -> None:
    """Called in the transaction that wrote the record, so that neither exists without the other."""
    [(last, previous)] = db.rows("SELECT position, hash FROM chain ORDER BY position DESC LIMIT 1") or [(0, GENESIS)]
    entry = (last + 1, kind, subject, digests(db, kind, subject, subject)[subject])
    db.execute("INSERT INTO chain VALUES (?, ?, ?, ?, ?)", *entry, link(previous, *entry))
