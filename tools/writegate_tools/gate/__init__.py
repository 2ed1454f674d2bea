"""Tier 1: what code alone can prove. Each check answers only when it has a proof, and otherwise passes the claim on."""

from collections.abc import Callable

from writegate_tools.gate import (
    coding_work,
    counts,
    failed_command,
    names,
    newer_reading,
    order,
    partial_source,
    quoted_output,
    statuses,
    structure,
    tags,
    universals,
    values,
    verbatim,
    weak_class,
)
from writegate_tools.inquiry import Inquiry
from writegate_tools.report import Report

# The first answer stands, so checks that compare sources come before those that can prove a claim from one alone.
_CHECKS: tuple[Callable[[Inquiry], Report | None], ...] = (
    tags.check,
    names.check,
    quoted_output.check,
    newer_reading.check,
    failed_command.check,
    coding_work.check,
    structure.check,
    partial_source.check,
    order.check,
    counts.check,
    universals.check,
    statuses.check,
    values.check,
    weak_class.check,
    verbatim.check,
)


def run_gate(inquiry: Inquiry) -> Report | None:
    return next((report for check in _CHECKS if (report := check(inquiry))), None)
