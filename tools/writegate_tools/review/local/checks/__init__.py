"""What code can settle for the local reviewer before its model is asked."""

from collections.abc import Callable

from writegate_policies import Outcome
from writegate_tools.english.claim_context import ClaimContext
from writegate_tools.english.report import Report
from writegate_tools.review.local.checks import (
    counts,
    names,
    newer_reading,
    order,
    partial_source,
    quoted_output,
    statuses,
    universals,
    values,
    verbatim,
    weak_class,
)


def _no_source(inquiry: ClaimContext) -> Report | None:
    if inquiry.cited:
        return None
    reach = inquiry.reach
    if reports := [key for key in inquiry.claim.tags or reach.held if key in reach.reports]:
        reason = f"the report {reports[-1]} cites no standing source, and a report's own words are not evidence"
        fix = "have the sub-agent register what it read and tag its report, or read it yourself"
        return Report(Outcome.UNSUPPORTED, reason, fix=fix)
    if any(key in reach.retracted for key in reach.held):
        return Report(Outcome.UNSUPPORTED, "this task has no standing source")
    return Report(Outcome.UNSUPPORTED, "no source is registered for this task")


# The first answer stands, so checks that compare sources come before those that can prove a claim from one alone.
_CHECKS: tuple[Callable[[ClaimContext], Report | None], ...] = (
    _no_source,
    names.check,
    quoted_output.check,
    newer_reading.check,
    partial_source.check,
    order.check,
    counts.check,
    universals.check,
    statuses.check,
    values.check,
    weak_class.check,
    verbatim.check,
)


def run_checks(inquiry: ClaimContext) -> Report | None:
    return next((report for check in _CHECKS if (report := check(inquiry))), None)
