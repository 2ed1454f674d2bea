""" "None", "all" and "only" need a complete source, unless the claim limits itself to the part that was read."""

import re

from writegate_policies import Kind, Outcome
from writegate_tools.inquiry import Inquiry
from writegate_tools.language.moments import Moment
from writegate_tools.language.words import phrases
from writegate_tools.report import Report

_SWEEPS = phrases("no, none, nothing, never, all, every, only, any, nobody, anywhere")
_LIMITS_ITSELF = phrases("""
    shown, listed, returned, sample, sampled, page, tail, last, latest, first, recent, newest, top, these, those, them,
    lines, excerpt, window, pulled, fetched, visible, saw, so far, i read, i checked, here, both, the two, the three, that
""")


def check(inquiry: Inquiry) -> Report | None:
    needs, hits = inquiry.needs, inquiry.match.needed
    if not hits or inquiry.claim.kind is Kind.RECOMMENDATION or not _SWEEPS.search(needs.wording):
        return None
    source = hits[0].source
    limited = _LIMITS_ITSELF.search(f"{needs.wording} {inquiry.claim.context}") or any(
        isinstance(n.value, Moment) for n in needs.values
    )
    counted = re.search(r"(?i)\b(?:all|only) (?:the )?\0", needs.wording)
    # The source may say the sweeping thing itself, as in "no space left on device".
    echoed = hits[0].record.is_text and _SWEEPS.search(str(hits[0].record))
    about_one_row = any(need.value and field in hits[0].record.identity for need, (_, field) in hits[0].met.items())
    if limited or counted or echoed or (about_one_row and not needs.exclusive):
        return None
    if not all(hit.source.document.partial_because for hit in hits):
        return None
    reason = f"{source.key} is only a part (`{source.document.partial_because}`), so it cannot show none, all or only"
    fix = 'read and register the whole of it, or limit the claim to what you saw ("in the last 200 lines")'
    return Report(Outcome.UNSUPPORTED, reason, (hits[0].evidence,), fix)
