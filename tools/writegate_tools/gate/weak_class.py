"""A claim that cannot meet its bar, because only sources of too weak a class have what it needs."""

from writegate_policies import Kind, Outcome
from writegate_tools.inquiry import Inquiry
from writegate_tools.report import Report

_MOSTLY_THERE = 0.6


def check(inquiry: Inquiry) -> Report | None:
    if len(inquiry.usable) == len(inquiry.scope) or inquiry.claim.guess or inquiry.claim.hedged:
        return None
    match = inquiry.match
    all_values_there = not any(need.value for need in match.unmet)
    if not inquiry.strong:
        if match.coverage >= _MOSTLY_THERE and match.evidence:
            return Report(Outcome.TOO_WEAK, "", match.evidence)
        return Report(
            Outcome.UNSUPPORTED, "no source of a class that this kind of claim needs here is registered or cited"
        )
    # A step or a definition rests on its reference, wherever the names in it come from.
    if (
        inquiry.claim.kind in (Kind.RECOMMENDATION, Kind.DEFINITION)
        or not all_values_there
        or match.coverage < _MOSTLY_THERE
    ):
        return None
    only_weak = [need for need in inquiry.strong_match.unmet if need.value and not need.is_small]
    only_weak = [need for need in only_weak if not any(need.written_in(source) for source in inquiry.usable)]
    if (
        only_weak
        and match.needed
        and match.needed[0].source not in inquiry.usable
        and only_weak[0] in match.needed[0].met
    ):
        return Report(Outcome.TOO_WEAK, "", match.evidence)
    return None
