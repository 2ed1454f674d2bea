"""Footnotes that show a text's readers its sources.

A text with footnotes is verified again on its way through a guard. A footnote is passed over there only if Writegate
wrote it, word for word, for the words that its mark follows. Any other is prose, and is checked like the rest.
"""

import hashlib
import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import count

from writegate_policies import Verdict
from writegate_tools.draft.parts import Footnotes
from writegate_tools.draft.tags import TAG, Tag, find_tags, without_tags
from writegate_tools.evidence import Source
from writegate_tools.ledger import Ledger
from writegate_tools.ledger.retractions import retractions
from writegate_tools.results import ClaimResult, Quote
from writegate_tools.submission import Submission
from writegate_tools.text.shortening import shortened

_MARK = re.compile(r"\[\^(\d{1,9})\]")
_NOTE = re.compile(r"(?m)^\[\^(\d{1,9})\]: ([^\r\n]*)")
_CLOSING = re.compile(rf"(?:[ \t]*{TAG.pattern})*[.,;:!?。]*", re.IGNORECASE)
_FENCE = re.compile(r"(?m)^[ \t>]*(?:```|~~~)")
_CLOSING_FENCE = re.compile(r"\n([ \t>]*)(?:```+|~~~+)")
_QUOTES_IN_NOTE = 2


@dataclass(frozen=True)
class _Mark:
    label: str
    start: int
    end: int
    digest: str
    """Of the note, and of the words before the mark on its line."""


def with_footnotes(ledger: Ledger, submission: Submission, claims: Sequence[ClaimResult]) -> str:
    """The clean text, with a mark after each supported claim that has none."""
    text, sources, task = submission.draft.text, submission.visible.sources, submission.freshness.task
    taken = set(_MARK.findall(text))
    unused = (str(number) for number in count(1) if str(number) not in taken)
    labels: dict[str, str] = {}
    pieces, placed, done = [], [], 0
    for result in sorted(claims, key=lambda claim: claim.end):
        place, lead = _place(text, result)
        if result.verdict is not Verdict.SUPPORTED or _MARK.search(result.text) or _MARK.match(text, place + len(lead)):
            continue
        tags = submission.tags_at(result.start, result.end)
        pieces.append(text[done:place] + lead)
        done = max(done, place)
        for key in result.sources:
            quotes = [piece for piece in result.grounds if piece.key == key]
            note = _note(sources[key], quotes)
            labels[note] = labels.get(note) or next(unused)
            pieces.append(f"[^{labels[note]}]")
            placed.append({"tags": json.dumps(tags), "route": json.dumps(quotes[0].route)})
    marked = "".join(pieces) + text[done:]
    clean = without_tags(marked, find_tags(marked)).removeprefix("\ufeff")
    if not labels:
        return clean
    clean = clean.rstrip() + "\n\n" + "\n".join(f"[^{label}]: {note}" for note, label in labels.items())
    new = [mark for mark in _marks(clean) if mark.label not in taken]
    with ledger.writing() as db:
        for mark, row in zip(new, placed, strict=False):
            db.insert("footnotes", task=task, digest=mark.digest, **row)
    return clean


def known_footnotes(ledger: Ledger, task: int, text: str) -> Footnotes:
    marks = {mark: _tags_behind(ledger, task, mark) for mark in _marks(text)}
    ours = {mark.label for mark in marks} - {mark.label for mark, tags in marks.items() if tags is None}
    return Footnotes(
        [Tag(mark.start, mark.end, tags or ()) for mark, tags in marks.items() if mark.label in ours],
        [note.span() for label, note in _notes(text).items() if label in ours],
    )


def _place(text: str, claim: ClaimResult) -> tuple[int, str]:
    """Where the claim's mark goes, and what must stand before it."""
    end = claim.start + len(claim.text.rstrip())
    if len(_FENCE.findall(text, 0, claim.start)) % 2 and (fence := _CLOSING_FENCE.search(text, end)):
        return fence.end(), f"\n{fence[1]}"
    if claim.text.rstrip().endswith("|"):
        return claim.start + len(claim.text.rstrip().removesuffix("|").rstrip()), ""
    closing = _CLOSING.match(text, end)
    # A bare address would take the mark in as part of itself.
    return closing.end() if closing else end, " " * ("://" in "".join(claim.text.split()[-1:]))


def _note(source: Source, quotes: Sequence[Quote]) -> str:
    first = quotes[0]
    facts = [source.key, first.provenance, first.acquired, f"read {source.observed_at:%Y-%m-%d %H:%M} UTC"]
    facts += [f"via {' then '.join(first.via)}"] * bool(first.via)
    shown = "; ".join(_code(piece.quote, 200) or "no output" for piece in quotes[:_QUOTES_IN_NOTE])
    more = f"; and {len(quotes) - _QUOTES_IN_NOTE} more" * (len(quotes) > _QUOTES_IN_NOTE)
    return f"{_code(source.origin, 160) or 'A source'} ({', '.join(facts)}): {shown}{more}"


def _code(text: str, limit: int) -> str:
    """In a code span a source's words cannot link, mention or format. Nor may they hold a tag."""
    line = re.sub(r"(?i)\[(?=REF)", "(", "".join(filter(str.isprintable, shortened(text, limit)))).strip()
    ticks = "`" * (1 + max(map(len, re.findall("`+", line)), default=0))
    padding = " " * (len(ticks) > 1)
    return line and f"{ticks}{padding}{line}{padding}{ticks}"


def _notes(text: str) -> dict[str, re.Match[str]]:
    return {note[1]: note for note in _NOTE.finditer(text)}


def _marks(text: str) -> Iterator[_Mark]:
    notes = _notes(text)
    for line in (line for line in re.finditer(r"[^\r\n]+", text) if not _NOTE.match(line[0])):
        words, done = hashlib.sha256(), line.start()
        for mark in _MARK.finditer(text, *line.span()):
            words.update(" ".join(text[done : mark.start()].lstrip("\ufeff").split()).encode() + b"\n")
            done = mark.end()
            if note := notes.get(mark[1]):
                digest = hashlib.sha256(words.digest() + note[2].strip().encode()).hexdigest()
                yield _Mark(mark[1], *mark.span(), digest)


def _tags_behind(ledger: Ledger, task: int, mark: _Mark) -> tuple[str, ...] | None:
    """None if Writegate did not write this footnote here."""
    visible, owner = ledger.visible
    with ledger.reading() as db:
        rows = db.rows(
            "SELECT task, tags, route FROM footnotes JOIN tasks ON tasks.id = task"
            f" WHERE digest = ? AND {visible} ORDER BY footnotes.id DESC LIMIT 1",
            mark.digest,
            *owner,
        )
    for made_in, stored, route in rows:
        tags = json.loads(stored)
        # A hook's task is not the one that the agent named, and a tag would make the same evidence `memory` there.
        holds = made_in == task or all(key.startswith("a_") for key in tags)
        retracted = retractions(ledger)
        return (*(tags if holds else ()), *(key for key in json.loads(route) if key in retracted))
    return None
