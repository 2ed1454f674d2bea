"""One claim's evidence as the page shows it."""

import re
from dataclasses import dataclass
from datetime import datetime

from writegate.console.claim_marks import claim_of
from writegate.console.excerpts import Piece, Row, Span, pieces_around, rows_around, rows_within
from writegate_policies import Provenance
from writegate_tools.errors import InvalidInput
from writegate_tools.ledger import Ledger, LoggedDecision
from writegate_tools.lineage import Retraction, retractions
from writegate_tools.results import Acquired, ClaimResult, Quote
from writegate_tools.text.shortening import shortened

_ORIGIN_CHARACTERS = 300
_RECORD = re.compile(r"\A\s*[{|]|\S(?: {2,}|\t)\S|(?:,[^\s,]+){2}")
_VALUE = re.compile(r"\w(?:[\w./:-]*\w)?")


@dataclass(frozen=True)
class Relay:
    key: str
    origin: str
    retraction: Retraction | None


@dataclass(frozen=True)
class Exhibit:
    key: str
    origin: str
    marked_origin: list[Piece]
    provenance: Provenance
    """The class that the source had for this claim."""
    acquired: Acquired
    via: list[Relay]
    retraction: Retraction | None
    observed_at: datetime | None
    """None once the source's text is pruned. The decision's own quotes are then all that is left."""
    registered_as: Provenance | None
    absence: bool
    """Whether the claim rests on what the source lacks."""
    rows: list[Row]


def exhibits(ledger: Ledger, logged: LoggedDecision, number: int) -> list[Exhibit]:
    claim = claim_of(logged, number)
    # A language model chooses the words that it quotes. The gate and the local reviewer give a whole record.
    by_record = claim.decided_by == "gate" or any(tier.detail.startswith("local") for tier in logged.result.tiers)
    quotes: dict[str, list[Quote]] = {}
    for piece in claim.evidence:
        quotes.setdefault(piece.key, []).append(piece)
    keys = {key for pieces in quotes.values() for key in pieces[0].route}
    whole = {key: origin for key, (origin, _) in ledger.origins(keys).items()}
    origins = {key: shortened(origin, _ORIGIN_CHARACTERS) for key, origin in whole.items()}
    sources, retracted = ledger.sources(quotes), retractions(ledger)

    def exhibit(key: str, pieces: list[Quote]) -> Exhibit:
        source, first = sources.get(key), pieces[0]
        in_text = [piece for piece in pieces if piece.end > piece.start]
        in_origin = [piece.quote for piece in pieces if piece.quote and not piece.end]
        kept = "\n".join(piece.quote for piece in in_text)
        text, spans = (source.content, [(p.start, p.end) for p in in_text]) if source else (kept, [(0, len(kept))])
        spans = [part for span in spans for part in _deciding_values(text, span, claim)] if by_record else spans
        return Exhibit(
            key=key,
            origin=origins.get(key, ""),
            marked_origin=pieces_around(whole.get(key, ""), in_origin, _ORIGIN_CHARACTERS),
            provenance=first.provenance,
            acquired=first.acquired,
            via=[Relay(report, origins.get(report, ""), retracted.get(report)) for report in first.via],
            retraction=retracted.get(key),
            observed_at=source.observed_at if source else None,
            registered_as=source.provenance if source else None,
            absence=any(not piece.quote for piece in pieces),
            rows=rows_around(text, spans),
        )

    return [exhibit(key, pieces) for key, pieces in quotes.items()]


def _deciding_values(text: str, span: Span, claim: ClaimResult) -> list[Span]:
    """The values of a row or an object that the claim or its reason names. Other text is marked whole."""
    quote = text[slice(*span)]
    # A reason may quote the whole record, which singles nothing out.
    named = [words for words in re.findall(r"`([^`]+)`", claim.reason) if words != shortened(quote)]
    wanted = set(_VALUE.findall(" ".join([claim.text, *named]).casefold()))
    values = [value.span() for value in _VALUE.finditer(text, *span) if value[0].casefold() in wanted]
    return values if values and _RECORD.search(quote) else [span]


def more_of(ledger: Ledger, key: str, left_out: Span) -> list[Row]:
    if not (source := ledger.sources([key]).get(key)):
        raise InvalidInput(f"no source `{key[:80]}` in this ledger still has its text")
    if not left_out[0] < left_out[1] <= len(source.content):
        raise InvalidInput(f"{key} has no text from {left_out[0]} to {left_out[1]}")
    return rows_within(source.content, left_out)
