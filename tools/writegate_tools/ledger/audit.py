"""Checking the records against the chain, and the chain against itself and against a head that was kept elsewhere."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from writegate_tools.errors import InvalidInput
from writegate_tools.ledger.chain import GENESIS, SUBJECTS, digest_of_text, digests, link
from writegate_tools.ledger.keys import source_key
from writegate_tools.ledger.ledger import Ledger
from writegate_tools.ledger.session import Session
from writegate_tools.ledger.tables import pages

_ENTRIES_AT_ONCE = 500
_SOURCES_AT_ONCE = 50
_SHARED = "SELECT 1 FROM sources WHERE digest = ? AND content IS NOT NULL LIMIT 1"


@dataclass(frozen=True)
class Audit:
    entries: int
    head: str
    """The last entry's position and hash, which vouch for every entry before it."""
    problems: list[str]

    @property
    def intact(self) -> bool:
        return not self.problems


def audit(ledger: Ledger, kept_head: str | None = None) -> Audit:
    problems: list[str] = []
    entries, last, previous = 0, 0, GENESIS
    with ledger.snapshot() as db:
        against_head = [] if kept_head is None else list(_against_head(db, kept_head))
        for page in pages(db, "chain", ("position", "kind", "subject", "digest", "hash"), _ENTRIES_AT_ONCE):
            for position, kind, subject, digest, hashed in page:
                if position != last + 1:
                    gone = (
                        f"entry {last + 1} was"
                        if position == last + 2
                        else f"entries {last + 1} to {position - 1} were"
                    )
                    problems.append(f"{gone} removed")
                elif hashed != link(previous, position, kind, subject, digest):
                    problems.append(f"entry {position} does not follow from the one before: it was edited or reordered")
                last, previous = position, hashed
            entries += len(page)
            problems += _changed_records(db, page)
        problems += [*_unchained_records(db), *_changed_sources(db), *against_head]
    return Audit(entries, f"{last}:{previous}", problems)


def _against_head(db: Session, head: str) -> Iterator[str]:
    if not (parts := re.fullmatch(r"([0-9]{1,18}):([0-9a-f]{64})", head.strip("\ufeff \t\r\n").lower())):
        raise InvalidInput(f"`{head[:100]}` is not a head; give it as `writegate audit` printed it, POSITION:HASH")
    position = int(parts[1])
    there = db.rows("SELECT hash FROM chain WHERE position = ?", position) if position else [(GENESIS,)]
    if not there:
        yield f"the kept head, entry {position}, is not in the chain: its end was cut off, or this is another ledger"
    elif there != [(parts[2],)]:
        yield f"entry {position} is not the kept head: the chain was rewritten, or this is another ledger"


def _changed_records(db: Session, entries: Sequence[tuple[Any, ...]]) -> Iterator[str]:
    for kind, subject in SUBJECTS.items():
        chained = [(number, digest) for _, its, number, digest, _ in entries if its == kind and isinstance(number, int)]
        numbers = [number for number, _ in chained]
        together = numbers and max(numbers) - min(numbers) < 2 * _ENTRIES_AT_ONCE
        ranges = [(min(numbers), max(numbers))] if together else [(number, number) for number in numbers]
        now = {number: digest for span in ranges for number, digest in digests(db, kind, *span).items()}
        for number, digest in chained:
            if now.get(number) != (_after_erasures(db, number, digest) if kind == "decision" else digest):
                there = db.rows(f"SELECT id FROM ({subject.numbers}) records WHERE id = ?", number)
                yield f"{subject.name.format(number)} was {'edited' if there else 'removed'}"


def _after_erasures(db: Session, decision: int, digest: str) -> str:
    """Each erasure starts from the digest before it, so it cannot cover for an edit by hand."""
    select = "SELECT old_digest, new_digest FROM redactions JOIN erasures ON erasures.id = erasure WHERE decision = ?"
    for old, new in db.rows(f"{select} ORDER BY redactions.id", decision):
        digest = new if old == digest else "edited"
    return digest


def _unchained_records(db: Session) -> Iterator[str]:
    for kind, subject in SUBJECTS.items():
        unchained = f"{subject.numbers} EXCEPT SELECT subject FROM chain WHERE kind = ? ORDER BY 1"
        for (number,) in db.rows(unchained, kind):
            yield f"{subject.name.format(number)} has no entry: it was added by hand, or its entry was removed"


def _changed_sources(db: Session) -> Iterator[str]:
    prunings = {number: str(limit) for number, limit in db.rows("SELECT id, older_than FROM prunings")}
    columns = ("id", "is_report", "observed_at", "pruning", "digest", "content")
    for page in pages(db, "sources", columns, _SOURCES_AT_ONCE):
        for number, is_report, observed_at, pruning, digest, content in page:
            if content is None and pruning is None and db.rows(_SHARED, digest):
                continue
            if content is None and not str(observed_at) < prunings.get(pruning, ""):
                yield f"the text of {source_key(number, is_report)} was removed, and not by `writegate prune`"
            elif content is not None and (not isinstance(content, str) or digest_of_text(content) != digest):
                yield f"the text of {source_key(number, is_report)} was edited"
