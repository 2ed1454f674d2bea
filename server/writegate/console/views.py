"""One decision as the page shows it: the draft, each claim's evidence, and what followed."""

from dataclasses import dataclass
from datetime import datetime

from writegate.console.excerpts import DraftPiece, Row, VisibleSources, draft_pieces, rows_around
from writegate.console.marks import Mark, marks
from writegate_policies import Provenance
from writegate_tools.errors import InvalidInput
from writegate_tools.ledger import Ledger, LoggedDecision
from writegate_tools.ledger.writes import Override, Write, override_of, writes_after
from writegate_tools.lineage import Retraction, retractions
from writegate_tools.results import Acquired, Quote, Verification
from writegate_tools.text.shortening import shortened

_ORIGIN_CHARACTERS = 300


@dataclass(frozen=True)
class Aftermath:
    override: Override | None
    writes: list[Write]
    mark: Mark | None


@dataclass(frozen=True)
class DecisionView:
    made_at: datetime
    task: str
    draft: list[DraftPiece]
    result: Verification
    aftermath: Aftermath


@dataclass(frozen=True)
class Relay:
    key: str
    origin: str
    retraction: Retraction | None


@dataclass(frozen=True)
class Exhibit:
    key: str
    origin: str
    provenance: Provenance
    """The class that the source had for this claim."""
    acquired: Acquired
    via: list[Relay]
    retraction: Retraction | None
    observed_at: datetime | None
    """None once the source's text is pruned. The decision's own quotes are then all that is left."""
    registered_as: Provenance | None
    rows: list[Row]


def aftermath_of(ledger: Ledger, logged: LoggedDecision) -> Aftermath:
    key = logged.result.id
    return Aftermath(override_of(ledger, key), writes_after(ledger, key), next(iter(marks(ledger, key)), None))


def decision_view(ledger: Ledger, logged: LoggedDecision) -> DecisionView:
    draft = draft_pieces(logged.text, logged.result.claims)
    return DecisionView(logged.made_at, logged.task, draft, logged.result, aftermath_of(ledger, logged))


def exhibits(ledger: Ledger, logged: LoggedDecision, number: int, reach: VisibleSources) -> list[Exhibit]:
    if not 0 < number <= len(logged.result.claims):
        raise InvalidInput(f"{logged.result.id} has no claim {number}")
    quotes: dict[str, list[Quote]] = {}
    for piece in logged.result.claims[number - 1].evidence:
        quotes.setdefault(piece.key, []).append(piece)
    keys = {key for pieces in quotes.values() for key in pieces[0].route}
    origins = {key: shortened(origin, _ORIGIN_CHARACTERS) for key, (origin, _) in ledger.origins(keys).items()}
    sources, retracted = ledger.sources(quotes), retractions(ledger)

    def exhibit(key: str, pieces: list[Quote]) -> Exhibit:
        source, first = sources.get(key), pieces[0]
        kept = "\n".join(piece.quote for piece in pieces)
        text, spans = (source.content, [(p.start, p.end) for p in pieces]) if source else (kept, [(0, len(kept))])
        return Exhibit(
            key=key,
            origin=origins.get(key, ""),
            provenance=first.provenance,
            acquired=first.acquired,
            via=[Relay(report, origins.get(report, ""), retracted.get(report)) for report in first.via],
            retraction=retracted.get(key),
            observed_at=source.observed_at if source else None,
            registered_as=source.provenance if source else None,
            rows=rows_around(text, spans, reach),
        )

    return [exhibit(key, pieces) for key, pieces in quotes.items()]
