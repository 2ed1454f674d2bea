""" "All", "none" and "only", right or wrong."""

import re

from writegate_policies import Outcome
from writegate_tools.claims.reading import mask
from writegate_tools.claims.verbs import first_verb
from writegate_tools.gate.wording import is_plain, whole_selection
from writegate_tools.inquiry import Inquiry
from writegate_tools.language.words import NEGATION
from writegate_tools.matching.counting import counting_needs
from writegate_tools.matching.selection import Condition, rows_where
from writegate_tools.report import Report, shortened

_ALL = re.compile(r"(?i)(?:all|every|each)\b")
_NONE = re.compile(r"(?i)(?:no|none of|there (?:is|are|were) no)\b")
_ONLY = re.compile(r"(?i)only `?\0|.* (?:is|was) the only ")


def check(inquiry: Inquiry) -> Report | None:
    needs = inquiry.needs
    wording = needs.wording
    none, every, only = _NONE.match(wording), _ALL.match(wording), _ONLY.match(wording)
    if not (none or every or only) or not is_plain(needs) or len(NEGATION.findall(wording)) != bool(none):
        return None
    counts = counting_needs(needs)
    tables = [(source, table) for source in inquiry.scope for table in source.document.tables]
    readings = [(s, t, found) for s, t in tables if (found := whole_selection(needs, s, t, counts))]
    verb = first_verb(mask(inquiry.claim.statement))
    if len(readings) != 1 or not verb or (counts and not every):
        return None
    source, table, conditions = readings[0]
    subject = [c for c in conditions if _position(c, inquiry) < verb.start]
    predicate = [c for c in conditions if c not in subject]
    if not predicate or any(
        len({_position(c, inquiry, n) < verb.start for n in range(len(c.needs))}) > 1 for c in conditions
    ):
        return None
    meant, having = rows_where(table, subject), rows_where(table, predicate)
    against = meant & having if none else meant - having if every else having - meant
    if against:
        record = table.records[min(against)]
        reason = f"{source.key} has {len(against)} row(s) to the contrary, such as `{shortened(str(record))}`"
        return Report(Outcome.CONTRADICTED, reason, (source.evidence(record.start, record.end),))
    if not meant or counts or source not in inquiry.strong or (only and not (subject and meant <= having)):
        return None
    evidence = tuple(source.evidence(table.records[row].start, table.records[row].end) for row in sorted(meant)[:5])
    return Report(Outcome.SUPPORTED, f"it holds over all {len(table.records)} rows of {source.key}", evidence)


def _position(condition: Condition, inquiry: Inquiry, index: int = 0) -> int:
    need = condition.needs[index]
    return need.value.start if need.value else inquiry.needs.wording.find(need.text)
