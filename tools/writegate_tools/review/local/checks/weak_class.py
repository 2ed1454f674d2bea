"""A claim that cannot meet its bar, because only sources of too weak a class have what it needs."""

from writegate_policies import Kind, Outcome
from writegate_tools.english.claim_context import ClaimContext
from writegate_tools.english.matching import Hit, Need
from writegate_tools.english.report import Report

_MOSTLY_THERE = 0.6
_NEARLY_ALL_THERE = 0.8
_HARDLY_THERE = 0.45


def check(inquiry: ClaimContext) -> Report | None:
    if len(inquiry.usable) == len(inquiry.scope) or inquiry.claim.guess or inquiry.claim.hedged:
        return None
    match = inquiry.match
    if not inquiry.strong:
        if match.coverage >= _MOSTLY_THERE and match.evidence:
            return Report(Outcome.TOO_WEAK, "", match.evidence)
        reason = "no source of a class that this kind of claim needs here is registered or cited"
        return Report(Outcome.UNSUPPORTED, reason)
    if _has_a_strong_number(inquiry):
        return None
    if _says_it_alone(inquiry):
        return Report(Outcome.TOO_WEAK, "", match.evidence)
    # A step or a definition rests on its reference, wherever the names in it come from.
    if inquiry.claim.kind in (Kind.RECOMMENDATION, Kind.DEFINITION):
        return None
    lacking = [need for need in inquiry.strong_match.unmet if _is_a_value_lacking(inquiry, need)]
    holder = next((hit for hit in match.needed if _is_weak(inquiry, hit) and _holds(hit, lacking)), None)
    return Report(Outcome.TOO_WEAK, "", (holder.evidence,)) if holder else None


def _has_a_strong_number(inquiry: ClaimContext) -> bool:
    """What is weak may then be only a limit or a rate, and each part of a claim meets its own bar."""
    return any(need not in inquiry.strong_match.unmet for need, _ in inquiry.needs.quantities() if not need.is_small)


def _is_weak(inquiry: ClaimContext, hit: Hit) -> bool:
    return hit.source not in inquiry.usable


def _says_it_alone(inquiry: ClaimContext) -> bool:
    """Weak sources have nearly the whole claim, and the strong ones little of it."""
    match = inquiry.match
    if not match.needed or not _is_weak(inquiry, match.needed[0]):
        return False
    its_words = [need for need in inquiry.strong_match.unmet if not need.value and need in match.needed[0].met]
    return len(its_words) > 1 and match.coverage >= _NEARLY_ALL_THERE and inquiry.strong_match.coverage < _HARDLY_THERE


def _is_a_value_lacking(inquiry: ClaimContext, need: Need) -> bool:
    return bool(need.value) and not need.is_small and not any(map(need.written_in, inquiry.usable))


def _holds(hit: Hit, values: list[Need]) -> bool:
    """The record has one of the values, and more of the claim besides, so not by chance."""
    return any(value in hit.met for value in values) and len(hit.met) + len(hit.asked) > 1
