"""Impact: what was written on the strength of one source or report."""

from dataclasses import dataclass
from datetime import datetime

from writegate_policies import Decision, Verdict
from writegate_tools.ledger import Ledger, LoggedDecision
from writegate_tools.ledger.keys import number_in
from writegate_tools.ledger.outlines import require_source
from writegate_tools.ledger.retractions import Retraction, retractions
from writegate_tools.ledger.writes import Write, override_of, writes_after

_ALL = 2**62


@dataclass(frozen=True)
class Reliance:
    decision: str
    made_at: datetime
    task: str
    surface: str
    claims: list[str]
    """The claims that rested on the source."""
    via: list[str]
    """The reports that it reached them through."""
    writes: list[Write]
    """Empty where the text was cleared and Writegate did not see what the agent did with it."""


@dataclass(frozen=True)
class Impact:
    key: str
    origin: str
    retraction: Retraction | None
    written: list[Reliance]
    """Texts that were allowed, approved or let through under observation, oldest first."""
    refused: list[str]
    """Decisions that rested on the source, but whose text was never cleared."""


def impact(ledger: Ledger, key: str) -> Impact:
    source = require_source(ledger, key)
    relied = "decisions.id IN (SELECT decision FROM reliances WHERE source = ?)"
    written, refused = [], []
    for logged in reversed(ledger.decisions_where(relied, [number_in(key, "da")], _ALL)):
        reliance = _reliance(ledger, logged, key)
        if not reliance.claims:
            continue
        if reliance.writes or logged.result.decision is Decision.ALLOW or override_of(ledger, reliance.decision):
            written.append(reliance)
        else:
            refused.append(reliance.decision)
    return Impact(key, source.origin, retractions(ledger).get(key), written, refused)


def _reliance(ledger: Ledger, logged: LoggedDecision, key: str) -> Reliance:
    result = logged.result
    routes = [
        (claim.text, piece.route)
        for claim in result.claims
        if claim.verdict is not Verdict.CONTRADICTED
        for piece in claim.grounds
        if key in piece.route
    ]
    claims = list(dict.fromkeys(text for text, _ in routes))
    via = list(dict.fromkeys(report for _, route in routes for report in route[route.index(key) + 1 :]))
    writes = [write for write in writes_after(ledger, result.id) if write.passage != "refused"]
    return Reliance(result.id, logged.made_at, logged.task, result.surface, claims, via, writes)
