"""Accounting for every character of a draft: in a claim, found to be no claim, or read by nobody."""

import re
from collections.abc import Iterable, Sequence

from writegate_tools.draft.parts import Draft, Span
from writegate_tools.finding import ClaimFinding, Findings
from writegate_tools.results import NotAClaim

_FREE = re.compile(rb"\x00+")


def unread(draft: Draft, found: Findings) -> list[Span]:
    """The words of the parts that neither the gate nor the reviewer has answered for."""
    taken = _taken(draft, [*found.claims, *found.not_claims])
    gaps = (gap.span() for part in draft.parts for gap in _FREE.finditer(taken, part.start, part.end))
    pieces = ((start, end, draft.untagged[start:end]) for start, end in gaps)
    return [
        (end - len(words.lstrip()), start + len(words.rstrip()))
        for start, end, words in pieces
        if any(map(str.isalnum, words))
    ]


def outside_the_claims(draft: Draft, claims: Sequence[ClaimFinding], given: Sequence[NotAClaim]) -> list[NotAClaim]:
    """All the text that is in no claim, each stretch once and with the first reason that was given for it."""
    spans = [(*span, "a fixed form") for span in draft.fixed_forms]
    spans += [(*span, "a footnote that Writegate wrote") for span in draft.footnotes.notes]
    spans += [(span.start, span.end, span.reason) for span in given]
    taken, found = _taken(draft, claims), []
    for start, end, reason in (*spans, (0, len(draft.text), "markup or connective")):
        gaps = (gap.span() for gap in _FREE.finditer(taken, start, end))
        found += [NotAClaim(start=a, end=b, reason=reason) for a, b in gaps if draft.text[a:b].strip()]
        taken[start:end] = b"\x01" * (end - start)
    return sorted(found, key=lambda span: span.start)


def _taken(draft: Draft, spans: Iterable[ClaimFinding | NotAClaim]) -> bytearray:
    taken = bytearray(len(draft.text))
    for span in spans:
        taken[span.start : span.end] = b"\x01" * (span.end - span.start)
    return taken
