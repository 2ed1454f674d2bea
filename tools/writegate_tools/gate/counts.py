"""A count of rows, right or wrong."""

import re

from writegate_policies import Outcome
from writegate_tools.gate.wording import is_plain, whole_selection
from writegate_tools.inquiry import Inquiry
from writegate_tools.language.quantities import Quantity
from writegate_tools.matching.counting import counting_needs
from writegate_tools.matching.selection import rows_where
from writegate_tools.report import Report


def check(inquiry: Inquiry) -> Report | None:
    needs = inquiry.needs
    counts = counting_needs(needs)
    out_of = len(counts) == 2 and re.search(r"\0 (?:out )?of (?:the )?\0", needs.wording)
    if not (len(counts) == 1 or out_of) or needs.negated or needs.universal or not is_plain(needs):
        return None
    tables = [(source, table) for source in inquiry.scope for table in source.document.tables]
    readings = [(s, t, found) for s, t in tables if (found := whole_selection(needs, s, t, counts)) is not None]
    claimed = counts[0].value
    assert isinstance(claimed, Quantity)
    if len(readings) != 1 or claimed.bound != "exactly":
        return None
    source, table, conditions = readings[0]
    rows = rows_where(table, conditions)
    evidence = tuple(source.evidence(table.records[row].start, table.records[row].end) for row in sorted(rows)[:5])
    described = f" with {' and '.join(map(str, conditions))}" if conditions else ""
    shown = f"{source.key} has {len(rows)} of {len(table.records)} rows{described}"
    if len(rows) == claimed.number:
        whole = counts[-1].value
        proven = not out_of or (
            isinstance(whole, Quantity) and whole.number == len(table.records) and len(conditions) == 1
        )
        return Report(Outcome.SUPPORTED, shown, evidence) if proven and evidence and source in inquiry.strong else None
    # A table may hold counts itself, or another source may state this one.
    tallied = any(
        re.search(r"count|total|^n$|num", column) or column.rstrip("s") in needs.terms for column in table.columns[1:]
    )
    stated = any(
        counts[0] in hit.bound or (counts[0] in hit.met and (hit.source is not source or not counts[0].is_small))
        for hit in inquiry.match.ranked[:3]
    )
    if (
        tallied
        or stated
        or not rows
        or (not conditions and claimed.number < len(rows) and not re.match("(?i)there", needs.wording))
    ):
        return None
    return Report(Outcome.CONTRADICTED, f"{shown}, not {counts[0].text}", evidence)
