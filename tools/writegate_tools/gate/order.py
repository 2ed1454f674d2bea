"""A wrong order in time."""

import re
from dataclasses import replace

from writegate_policies import Outcome
from writegate_tools.gate.wording import left_over
from writegate_tools.inquiry import Inquiry
from writegate_tools.language.moments import Moment
from writegate_tools.matching import Hit, Needs, match_claim
from writegate_tools.matching.arithmetic import seconds_between
from writegate_tools.report import Report, shortened

_SEQUENCE = re.compile(r"(.+?)(?: (?:came|happened|occurred))? (before|after) (.+)")


def check(inquiry: Inquiry) -> Report | None:
    said = _SEQUENCE.fullmatch(inquiry.claim.statement)
    if not said or inquiry.needs.negated or inquiry.claim.present or inquiry.claim.form != "assertion":
        return None
    first, second = _event(inquiry, said[1]), _event(inquiry, said[3])
    if not first or not second or not (gap := seconds_between(first[1], second[1])):
        return None
    # Times of day alone may lie on either side of midnight.
    if (gap > 0) == (said[2] == "before") or (abs(gap) > 12 * 3600 and not first[1].days):
        return None
    early, late = (first[0], second[0]) if gap > 0 else (second[0], first[0])
    reason = f"`{shortened(str(early.record), 100)}` came before `{shortened(str(late.record), 100)}`"
    return Report(Outcome.CONTRADICTED, reason, (early.evidence, late.evidence))


def _event(inquiry: Inquiry, words: str) -> tuple[Hit, Moment] | None:
    """The one record that has all of these words, and its one time."""
    needs = Needs(replace(inquiry.claim, statement=words, context=""))
    whole = [hit for hit in match_claim(needs, inquiry.scope).ranked if hit.met and not left_over(needs, hit.met)]
    moments = [moment for hit in whole for field in hit.record.fields for moment in field.moments]
    return (whole[0], moments[0]) if len(whole) == len(moments) == 1 else None
