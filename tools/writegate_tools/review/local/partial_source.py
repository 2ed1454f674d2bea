"""A count, "none", "all" or "only" needs a complete source, unless it limits itself to the part that was read."""

import re

from writegate_policies import Kind, Outcome
from writegate_tools.english.claim_context import ClaimContext, Report
from writegate_tools.english.matching import Hit, Match, Needs
from writegate_tools.evidence import Source
from writegate_tools.text.words import phrases, stem, stems

_SWEEPS = phrases("no, none, nothing, never, all, every, only, any, nobody, anywhere, a single, not one")
_SEARCH = re.compile(r"(?:Grep|Glob) \{")
_ZERO_OF = re.compile(r"(?<![\d.])0 ([A-Za-z]+)")
_FIX = 'read the whole of it, or limit the claim to what you saw ("in the last 200 lines")'


def only_a_part(context: ClaimContext, match: Match) -> Report | None:
    needs, hits = context.needs, match.needed
    is_counted = any(working.explains and working.method in ("count", "sum") for working in match.workings)
    # The numbers in a search's matches are those of lines, and none of them is a total.
    is_counted |= context.claim.kind is Kind.COUNT and any(_SEARCH.match(hit.source.origin) for hit in hits)
    if not hits or context.claim.kind is Kind.RECOMMENDATION or not (is_counted or _SWEEPS.search(needs.wording)):
        return None
    source = hits[0].source
    if not source.is_reading or not all(_is_partial(hit.source, needs) for hit in hits) or needs.limits_itself:
        return None
    if not is_counted and (_says_so_itself(hits[0], needs) or _is_about_one_row(hits[0], needs)):
        return None
    # An absence leaves no record to find, so another source may show it.
    is_proved = needs.quantifier and match.coverage >= 0.5 and len(context.current) == 1
    reason = (
        f"{source.key} is only a part (`{source.document.partial_because}`), so it cannot show a count, all or none"
    )
    return Report(Outcome.UNSUPPORTED if is_proved else Outcome.UNSURE, reason, (hits[0].evidence,), _FIX)


def _is_partial(source: Source, needs: Needs) -> bool:
    """A filter leaves whole what it selects: all checkout pods, but not all pods."""
    meant = needs.subject if needs.quantifier or needs.universal or needs.exclusive else needs.all
    terms = stems(" ".join(need.text for need in meant))
    document = source.document
    return bool(document.cut_because) or any(
        selection.excludes or terms.isdisjoint(stems(selection.written.split()[-1]))
        for selection in document.selections
    )


def _says_so_itself(hit: Hit, needs: Needs) -> bool:
    """The source has the sweeping thing in its own words, as in "no space left on device" or "0 failed"."""
    text = str(hit.record)
    zero = any(stem(noun) in needs.terms for noun in _ZERO_OF.findall(text))
    return zero or (hit.record.is_text and bool(_SWEEPS.search(text)))


def _is_about_one_row(hit: Hit, needs: Needs) -> bool:
    named = (need.is_label or (need.value and field in hit.record.identity) for need, (_, field) in hit.met.items())
    return any(named) and not needs.exclusive and not needs.quantifier
