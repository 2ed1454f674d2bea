"""A count, "none", "all" or "only" needs a complete source, unless it limits itself to the part that was read."""

import re

from writegate_policies import Kind, Outcome
from writegate_tools.english.claim_context import ClaimContext, Report
from writegate_tools.english.matching import Match, RecordMatch, Terms
from writegate_tools.english.matching.counting import counting_terms
from writegate_tools.evidence import Source
from writegate_tools.text.words import phrases, stem, stems

_QUANTIFIES = phrases("no, none, nothing, never, all, every, only, any, nobody, anywhere, a single, not one")
_SEARCH = re.compile(r"(?:Grep|Glob) \{")
_ZERO_OF = re.compile(r"(?<![\d.])0 ([A-Za-z]+)")
_FIX = 'read the whole of it, or limit the claim to what you saw ("in the last 200 lines")'


def only_a_part(context: ClaimContext, match: Match) -> Report | None:
    terms, hits = context.terms, match.needed
    is_counted = any(
        calculation.explains and calculation.method in ("count", "sum") for calculation in match.calculations
    )
    # The numbers in a search's matches are those of lines, and none of them is a total.
    is_counted |= context.claim.kind is Kind.COUNT and any(_SEARCH.match(hit.source.origin) for hit in hits)
    counts_rows = context.claim.kind is Kind.COUNT and counting_terms(terms)
    is_counted |= bool(counts_rows and hits and not hits[0].record.is_text and not hits[0].bound)
    if not hits or context.claim.kind is Kind.RECOMMENDATION or not (is_counted or _QUANTIFIES.search(terms.wording)):
        return None
    source = hits[0].source
    # A run's totals are those of the whole run, however little of its output was kept.
    totals = [run.proof for run in context.submission.work.entry(source).runs if run.summary and not run.summary.failed]
    if any(proof.start < hits[0].evidence.end and hits[0].evidence.start < proof.end for proof in totals):
        return None
    if not source.is_reading or not all(_is_partial(hit.source, terms) for hit in hits) or terms.limits_itself:
        return None
    if not is_counted and (_says_so_itself(hits[0], terms) or _is_about_one_row(hits[0], terms)):
        return None
    # An absence leaves no record to find, so another source may show it.
    is_proved = terms.quantifier and match.coverage >= 0.5 and len(context.current) == 1
    reason = (
        f"{source.key} is only a part (`{source.document.partial_because}`), so it cannot show a count, all or none"
    )
    return Report(Outcome.UNSUPPORTED if is_proved else Outcome.UNSURE, reason, (hits[0].evidence,), _FIX)


def _is_partial(source: Source, terms: Terms) -> bool:
    """A filter leaves whole what it selects: all checkout pods, but not all pods."""
    meant = terms.subject if terms.quantifier or terms.universal or terms.exclusive else terms.all
    sought = stems(" ".join(term.text for term in meant))
    document = source.document
    return bool(document.cut_because) or any(
        selection.excludes or sought.isdisjoint(stems(selection.written.split()[-1]))
        for selection in document.selections
    )


def _says_so_itself(hit: RecordMatch, terms: Terms) -> bool:
    """The source has the sweeping thing in its own words, as in "no space left on device" or "0 failed"."""
    text = str(hit.record)
    zero = any(stem(noun) in terms.search_terms for noun in _ZERO_OF.findall(text))
    return zero or (hit.record.is_text and bool(_QUANTIFIES.search(text)))


def _is_about_one_row(hit: RecordMatch, terms: Terms) -> bool:
    named = (term.is_label or (term.value and field in hit.record.identity) for term, (_, field) in hit.met.items())
    return any(named) and not terms.exclusive and not terms.quantifier
