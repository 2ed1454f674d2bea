"""A claim with "none", "all" or "only" needs a complete source, unless it limits itself to the part that was read."""

import re

from writegate_policies import Kind, Outcome
from writegate_tools.english.claim_context import ClaimContext
from writegate_tools.english.matching import Hit, Need, Needs
from writegate_tools.english.matching.hits import asked_of
from writegate_tools.english.report import Report
from writegate_tools.evidence import Source
from writegate_tools.text.moments import Moment
from writegate_tools.text.words import phrases, stem

_SWEEPS = phrases("no, none, nothing, never, all, every, only, any, nobody, anywhere, a single, not one")
_LIMITS_ITSELF = phrases("""
    shown, listed, logged, that were returned, sample, sampled, page, tail, last, latest, first, recent, newest, top,
    these, those, them, lines, excerpt, window, pulled, fetched, visible, saw, so far, i read, i checked, here, both,
    the two, the three, rows returned, results returned, only one
""")
_COUNTED = re.compile(r"(?i)\b(?:all|only) (?:the )?\0|\0 .*, all\b")
_ZERO_OF = re.compile(r"(?<![\d.])0 ([A-Za-z]+)")


def check(inquiry: ClaimContext) -> Report | None:
    needs, hits = inquiry.needs, inquiry.match.needed
    if not hits or not hits[0].met or inquiry.claim.kind is Kind.RECOMMENDATION or not _SWEEPS.search(needs.wording):
        return None
    if _limits_itself(needs) or _says_so_itself(hits[0], needs) or _is_about_one_row(hits[0], needs):
        return None
    source = hits[0].source
    if not source.is_reading or not all(hit.source.document.partial_because for hit in hits):
        return None
    # `git log -1` leaves out other commits, but nothing of this one.
    if "git log" in source.origin and stem("commit") not in needs.terms:
        return None
    # An absence leaves no record to find, so the source that shows it may not be the one that matches best.
    complete = (other for other in inquiry.scope if other.is_reading and not other.document.partial_because)
    if any(_fits_as_well(_touched(inquiry, other), _touched(inquiry, source)) for other in complete):
        return None
    reason = f"{source.key} is only a part (`{source.document.partial_because}`), so it cannot show none, all or only"
    fix = 'read and register the whole of it, or limit the claim to what you saw ("in the last 200 lines")'
    return Report(Outcome.UNSUPPORTED, reason, (hits[0].evidence,), fix)


def _limits_itself(needs: Needs) -> bool:
    dated = any(isinstance(need.value, Moment) for need in needs.values)
    return dated or bool(
        _COUNTED.search(needs.wording) or _LIMITS_ITSELF.search(f"{needs.wording} {needs.claim.context}")
    )


def _says_so_itself(hit: Hit, needs: Needs) -> bool:
    """The source has the sweeping thing in its own words, as in "no space left on device" or "0 failed"."""
    text = str(hit.record)
    zero = any(stem(noun) in needs.terms for noun in _ZERO_OF.findall(text))
    return zero or (hit.record.is_text and bool(_SWEEPS.search(text)))


def _is_about_one_row(hit: Hit, needs: Needs) -> bool:
    named = (need.is_label or (need.value and field in hit.record.identity) for need, (_, field) in hit.met.items())
    return any(named) and not needs.exclusive


def _fits_as_well(touched: set[Need], rival: set[Need]) -> bool:
    return len(touched) >= len(rival) or any(need.value and not need.is_small for need in touched)


def _touched(inquiry: ClaimContext, source: Source) -> set[Need]:
    met = (need for hit in inquiry.match.ranked if hit.source is source for need in hit.met)
    return {*met, *asked_of(source, inquiry.needs.all)}
