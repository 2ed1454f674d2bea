"""A wrong order in time."""

import re
from dataclasses import replace

from writegate_policies import Outcome
from writegate_tools.english.claim_context import ClaimContext
from writegate_tools.english.claims import Form
from writegate_tools.english.matching import Hit, Needs, match_claim
from writegate_tools.english.matching.arithmetic import seconds_between
from writegate_tools.english.report import Report
from writegate_tools.review.local.checks.unmatched_words import left_over
from writegate_tools.text.moments import Moment
from writegate_tools.text.shortening import shortened
from writegate_tools.text.words import any_of

_CAME = any_of("came, happened, occurred, took place, went out")
_HOW_LONG = any_of("just, shortly, right, well, only")
_HAPPENED = f"(?: {_CAME})?(?: {_HOW_LONG})?"
_BEFORE = any_of("before, prior to, ahead of, earlier than, preceded, was followed by, and then")
_AFTER = any_of("after, following, later than, followed")
_SEQUENCES = (
    re.compile(r"(?i)after (?P<early>[^,]+), (?P<late>.+)"),
    re.compile(r"(?i)before (?P<late>[^,]+), (?P<early>.+)"),
    re.compile(rf"(?P<early>.+?){_HAPPENED} {_BEFORE} (?P<late>.+)"),
    re.compile(rf"(?P<late>.+?){_HAPPENED} {_AFTER} (?P<early>.+)"),
)
_HALF_A_DAY = 12 * 3600


def check(inquiry: ClaimContext) -> Report | None:
    claim = inquiry.claim
    if inquiry.needs.negated or claim.form is not Form.ASSERTION:
        return None
    said = next(filter(None, (sequence.fullmatch(claim.statement[:600]) for sequence in _SEQUENCES)), None)
    if not said or not (early := _event(inquiry, said["early"])) or not (late := _event(inquiry, said["late"])):
        return None
    (early_hit, early_time), (late_hit, late_time) = early, late
    gap = seconds_between(early_time, late_time)
    # Times of day alone may lie on either side of midnight.
    if gap is None or gap >= 0 or (-gap > _HALF_A_DAY and not early_time.days):
        return None
    reason = f"`{shortened(str(late_hit.record), 100)}` came before `{shortened(str(early_hit.record), 100)}`"
    return Report(Outcome.CONTRADICTED, reason, (late_hit.evidence, early_hit.evidence))


def _event(inquiry: ClaimContext, words: str) -> tuple[Hit, Moment] | None:
    """The one record that has all of these words, and its one time."""
    needs = Needs(replace(inquiry.claim, statement=words, context=""))
    hits = match_claim(needs, inquiry.scope).ranked
    whole = [hit for hit in hits if hit.met and not left_over(needs, [*hit.met, *hit.asked])]
    moments = [moment for hit in whole for field in hit.record.fields for moment in field.moments]
    return (whole[0], moments[0]) if len(whole) == len(moments) == 1 else None
