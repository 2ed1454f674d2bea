"""A count of rows, right or wrong."""

import re

from writegate_policies import Kind, Outcome
from writegate_tools.english.claim_context import ClaimContext, Report
from writegate_tools.english.matching import Term
from writegate_tools.english.matching.counting import counting_terms
from writegate_tools.english.matching.selection import rows_where
from writegate_tools.review.local.checks.rows import Selection, selections
from writegate_tools.review.local.checks.unmatched_words import is_plain
from writegate_tools.text.quantities import Quantity

_OUT_OF = re.compile(r"\0 (?:out )?of (?:the )?\0")
_TALLY_COLUMN = re.compile(r"count|total|^n$|num(?!ber$)")
_GIVES_THE_TOTAL = re.compile(r"(?i)there\b|.*\bin total\b")


def check(context: ClaimContext) -> Report | None:
    terms = context.terms
    counts = counting_terms(terms)
    if len(counts) != (2 if _OUT_OF.search(terms.wording) else 1):
        return None
    if terms.negated or terms.universal or not is_plain(terms) or context.claim.kind is Kind.RECOMMENDATION:
        return None
    claimed, found = _exact(counts[0]), selections(context, counts, context.scope)
    if claimed is None or len(found) != 1:
        return None
    selection = found[0]
    rows = rows_where(selection.table, selection.conditions)
    if not rows:
        return None
    described = f" with {' and '.join(map(str, selection.conditions))}" if selection.conditions else ""
    shown = f"{selection.source.key} has {len(rows)} of {len(selection.table.records)} rows{described}"
    if len(rows) == claimed:
        proven = all(_is_the_total(whole, selection) for whole in counts[1:])
        return Report(Outcome.SUPPORTED, shown, selection.evidence(rows)) if proven else None
    # "Two pods are in staging" does not say that there are no others.
    only_some = not selection.conditions and claimed < len(rows) and not _GIVES_THE_TOTAL.match(terms.wording)
    if only_some or _holds_counts(context, selection) or _is_stated(context, counts[0], selection):
        return None
    return Report(Outcome.CONTRADICTED, f"{shown}, not {counts[0].text}", selection.evidence(rows))


def _exact(term: Term) -> float | None:
    return term.value.number if isinstance(term.value, Quantity) and term.value.bound == "exactly" else None


def _is_the_total(whole: Term, selection: Selection) -> bool:
    return _exact(whole) == len(selection.table.records) and len(selection.conditions) == 1


def _holds_counts(context: ClaimContext, selection: Selection) -> bool:
    """In the result of a `GROUP BY`, the number of rows is not the number of things."""
    cells = selection.table.rows[0]
    numbers = {name: cell.quantity for name, cell in cells.items() if name != selection.table.columns[0]}
    columns = [name for name, number in numbers.items() if number and not number.units]
    return any(_TALLY_COLUMN.search(column) or column.rstrip("s") in context.terms.search_terms for column in columns)


def _is_stated(context: ClaimContext, count: Term, selection: Selection) -> bool:
    """Whether a record gives the number itself. A small one in some cell of the same table is chance."""
    return any(
        count in hit.bound or (count in hit.met and (hit.source is not selection.source or not count.is_small))
        for hit in context.match.ranked[:3]
    )
