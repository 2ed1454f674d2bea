"""Counting a period's entries."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from datetime import UTC, date, datetime, timedelta
from statistics import median
from typing import Literal

from writegate.report.causes import CAUSES, rank
from writegate.report.entries import Entry, entries
from writegate.report.model import OUTCOMES, Catch, Cause, Counts, Day, Marks, Overrides, Report, Retries, Reviewer
from writegate.report.period import Period
from writegate_tools.ledger import Ledger
from writegate_tools.ledger.unchecked import unchecked_writes

_EMPTY_DAYS_UP_TO = timedelta(days=100)
"""In a longer period, the days run from the first write to the last."""


def summarise(ledger: Ledger | None, period: Period, now: datetime) -> Report:
    """Without a ledger, nothing has happened."""
    condition, bounds = period.condition("made_at")
    decided = list(entries(ledger, period))[::-1] if ledger else []
    unchecked = unchecked_writes(ledger, condition, *bounds) if ledger else []
    dated = [(entry.made_at, entry.decision.value) for entry in decided]
    dated += [(write.made_at, "unverified") for write in unchecked]
    ends: Counter[tuple[str | None, str]] = Counter((entry.cause, entry.outcome) for entry in decided)
    ends.update(("unchecked", "stopped" if write.passage == "refused" else write.passage) for write in unchecked)
    return Report(
        since=period.since,
        until=period.until or now,
        total=len(dated),
        decisions=Counts(**Counter(decision for _, decision in dated)),
        outcomes={outcome: sum(n for (_, end), n in ends.items() if end == outcome) for outcome in OUTCOMES},
        causes=[
            Cause(
                cause=cause,
                description=description,
                count=count,
                stopped=ends[cause, "stopped"],
                observed=ends[cause, "observed"],
            )
            for cause, description in CAUSES.items()
            if (count := sum(n for (why, _), n in ends.items() if why == cause))
        ],
        retries=_retries(decided),
        overrides=Overrides(approved=sum(e.approved for e in decided), used=sum(e.approval_used for e in decided)),
        reviewer=_reviewer(decided),
        marks=_marks(decided),
        days=_days(dated, period.since, period.until or now),
        catches=_catches(decided),
        unchecked=unchecked,
    )


def _retries(decided: Sequence[Entry]) -> Retries:
    retries, last = Retries(), dict[object, str]()
    for entry in (entry for entry in decided if entry.tool):
        place = (entry.task_number, entry.tool, entry.surface)
        if last.get(place) == "stopped":
            retries.total += 1
            retries.allowed += entry.outcome == "allowed"
        last[place] = entry.outcome
    return retries


def _reviewer(decided: Sequence[Entry]) -> Reviewer:
    reviews = [entry.review for entry in decided if entry.review]
    seconds = [review.seconds for review in reviews if review.seconds is not None]
    metered = [review for review in reviews if review.input_tokens is not None]
    return Reviewer(
        reviews=len(reviews),
        seconds=round(sum(seconds), 3) if seconds else None,
        median_seconds=round(median(seconds), 3) if seconds else None,
        input_tokens=sum(review.input_tokens or 0 for review in metered) if metered else None,
        output_tokens=sum(review.output_tokens or 0 for review in metered) if metered else None,
        reviews_with_tokens=len(metered),
    )


def _marks(decided: Sequence[Entry]) -> Marks:
    marks = Marks()
    for entry in decided:
        opinions, passed = Counter(claim.mark for claim in entry.refused), entry.decision == "allow"
        marks.confirmed += opinions["confirmed"]
        # A mark on the whole decision adds nothing where its claims carry the same one.
        marks.wrongly_refused += opinions["wrong"] or (entry.marked_wrong and not passed)
        marks.wrongly_allowed += entry.missed_claims or (entry.marked_wrong and passed)
    return marks


def _days(dated: Sequence[tuple[datetime, str]], since: datetime | None, until: datetime) -> list[Day]:
    counts: dict[date, Counter[str]] = defaultdict(Counter)
    for made_at, decision in dated:
        counts[made_at.astimezone(UTC).date()][decision] += 1
    ends = list(counts)
    if since and timedelta() < until - since <= _EMPTY_DAYS_UP_TO:
        ends += [since.date(), (until - timedelta.resolution).date()]
    days = map(date.fromordinal, range(min(ends).toordinal(), max(ends).toordinal() + 1) if ends else ())
    return [Day(day=day, **counts[day]) for day in days]


def _catches(decided: Sequence[Entry]) -> list[Catch]:
    """Worst first, then newest first. Those that were marked wrong come last."""
    tries: dict[tuple[int, str], list[Entry]] = defaultdict(list)
    for entry in decided:
        if entry.decision == "block":
            tries[entry.task_number, entry.digest].append(entry)
    catches = sorted(map(_catch, tries.values()), key=lambda catch: int(catch.id[2:]), reverse=True)
    return sorted(catches, key=lambda catch: (catch.mark == "wrong", rank(catch.cause)))


def _catch(tries: Sequence[Entry]) -> Catch:
    # The try that a person has marked is the one that they will look for.
    shown = next((entry for entry in reversed(tries) if _mark_of(entry)), tries[-1])
    return Catch(
        id=shown.id,
        made_at=shown.made_at,
        task=shown.task,
        surface=shown.surface,
        tool=tries[-1].tool,
        outcome=tries[-1].outcome,
        cause=shown.cause or "score",
        tries=len(tries),
        mark=_mark_of(shown),
        claims=shown.refused,
    )


def _mark_of(entry: Entry) -> Literal["confirmed", "wrong"] | None:
    opinions = {claim.mark for claim in entry.refused}
    if entry.marked_wrong or opinions == {"wrong"}:
        return "wrong"
    return "confirmed" if "confirmed" in opinions else None
