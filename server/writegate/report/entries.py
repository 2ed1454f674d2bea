"""A period's decisions, each with what followed it, cut down to what the report counts."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime

from writegate.report.causes import cause_of, refused_claims
from writegate.report.model import CaughtClaim, Outcome
from writegate.report.period import Period
from writegate_policies import Decision
from writegate_tools.ledger import Ledger, LoggedDecision
from writegate_tools.results import Tier
from writegate_tools.text.shortening import shortened

_AT_ONCE = 200
_WENT_OUT: tuple[Outcome, ...] = ("overridden", "warned", "observed")


@dataclass(frozen=True)
class Entry:
    id: str
    made_at: datetime
    task: str
    task_number: int
    surface: str
    digest: str
    decision: Decision
    tool: str | None
    outcome: Outcome
    cause: str | None
    refused: list[CaughtClaim]
    review: Tier | None
    approved: bool
    approval_used: bool
    marked_wrong: bool
    """As a whole."""
    missed_claims: int
    """Claims that passed, and that a person marked wrong."""


def entries(ledger: Ledger, period: Period) -> Iterator[Entry]:
    """Newest first."""
    condition, bounds = period.condition("decisions.made_at")
    before = 2**62
    while page := ledger.decisions_where(f"{condition} AND decisions.id < ?", [*bounds, before], _AT_ONCE):
        before = _number(page[-1])
        yield from _with_what_followed(ledger, page)


def _number(logged: LoggedDecision) -> int:
    return int(logged.result.id[2:])


def _with_what_followed(ledger: Ledger, page: list[LoggedDecision]) -> Iterator[Entry]:
    span, among = (_number(page[-1]), _number(page[0])), "WHERE decision BETWEEN ? AND ?"
    writes: dict[int, dict[str, str]] = defaultdict(dict)
    opinions: dict[int, dict[int, str]] = defaultdict(dict)
    with ledger.reading() as db:
        tasks = dict(db.rows("SELECT id, task FROM decisions WHERE id BETWEEN ? AND ?", *span))
        approvals = dict(db.rows(f"SELECT decision, used_at FROM overrides {among}", *span))
        wrong = {number for (number,) in db.rows(f"SELECT decision FROM marks {among}", *span)}
        for number, passage, tool in db.rows(f"SELECT decision, passage, tool FROM writes {among}", *span):
            writes[number][passage] = tool
        for number, claim, opinion in db.rows(f"SELECT decision, claim, opinion FROM claim_marks {among}", *span):
            opinions[number][claim] = opinion
    for logged in page:
        number, result = _number(logged), logged.result
        marks, passed = opinions[number], result.decision is Decision.ALLOW
        refused = [
            CaughtClaim(number=n, text=shortened(c.text, 400), verdict=c.verdict, reason=c.reason, mark=marks.get(n))
            for n, c in refused_claims(result)
        ]
        yield Entry(
            id=result.id,
            made_at=logged.made_at,
            task=logged.task,
            task_number=tasks[number],
            surface=result.surface,
            digest=logged.digest,
            decision=result.decision,
            tool=next(iter(writes[number].values()), None),
            outcome="allowed" if passed else _outcome(set(writes[number])),
            cause=None if passed else cause_of(result),
            refused=refused,
            review=next((t for t in result.tiers if t.name == "reviewer" and t.status != "not_needed"), None),
            approved=number in approvals,
            approval_used=bool(approvals.get(number)),
            marked_wrong=number in wrong,
            missed_claims=len(marks.keys() - {claim.number for claim in refused}),
        )


def _outcome(passages: set[str]) -> Outcome:
    return next((way for way in _WENT_OUT if way in passages), "stopped" if passages else "check_only")
