"""What code can settle for the local reviewer before its model is asked."""

from collections.abc import Callable

from anyio.from_thread import check_cancelled

from writegate_policies import Outcome
from writegate_tools.english.claim_context import ClaimContext, Report
from writegate_tools.review.local.checks import (
    counts,
    names,
    newer_reading,
    quoted_output,
    statuses,
    universals,
    values,
    verbatim,
)


def _no_source(context: ClaimContext) -> Report | None:
    if context.cited:
        return None
    visible = context.submission.visible
    if reports := [key for key in context.claim.tags or visible.held if key in visible.reports]:
        reason = f"the report {reports[-1]} cites no source that holds, and a report's own words are not evidence"
        fix = "have the sub-agent register what it read and tag its report, or read it yourself"
        return Report(Outcome.UNSUPPORTED, reason, fix=fix)
    if any(key in visible.retracted for key in visible.held):
        return Report(Outcome.UNSUPPORTED, "every source of this task was retracted")
    return Report(Outcome.UNSUPPORTED, "no source is registered for this task")


def _misplaced_guess(context: ClaimContext) -> Report | None:
    claim = context.claim
    is_misplaced = claim.guess and not context.submission.level.allows_guess(claim.headings)
    return Report(Outcome.UNSUPPORTED, "it is a guess") if is_misplaced else None


# The first answer stands, so checks that compare sources come before those that can prove a claim from one alone.
_CHECKS: tuple[Callable[[ClaimContext], Report | None], ...] = (
    _no_source,
    names.check,
    quoted_output.check,
    newer_reading.check,
    counts.check,
    universals.check,
    statuses.check,
    values.check,
    verbatim.check,
    _misplaced_guess,
)


def run_checks(context: ClaimContext) -> Report | None:
    for check in _CHECKS:
        check_cancelled()
        if report := check(context):
            return report
    return None
