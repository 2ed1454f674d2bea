"""A claim with "all", "none" or "only", right or wrong."""

import re

from writegate_policies import Outcome
from writegate_tools.claims.reading import mask
from writegate_tools.claims.verbs import first_verb
from writegate_tools.gate.rows import selections
from writegate_tools.gate.wording import is_plain, position
from writegate_tools.inquiry import Inquiry
from writegate_tools.language.words import NEGATION
from writegate_tools.matching import Needs
from writegate_tools.matching.counting import counting_needs
from writegate_tools.matching.selection import Condition, rows_where
from writegate_tools.report import Report, shortened

_QUANTIFIERS = {
    "none": re.compile(r"(?i)(?:no|none of|there (?:is|are|were) no)\b"),
    "all": re.compile(r"(?i)(?:all|every|each)\b|the \w+ (?:are|were|have) all\b"),
    "only": re.compile(r"(?i)only `?\0|.* (?:is|was) the only "),
}


def check(inquiry: Inquiry) -> Report | None:
    needs = inquiry.needs
    quantifier, counts = _quantifier(needs), counting_needs(needs)
    if not quantifier or (counts and quantifier != "all"):
        return None
    found = [selection for selection in selections(inquiry, counts) if selection.conditions]
    if len(found) != 1 or not (sides := _subject_and_predicate(needs, found[0].conditions)):
        return None
    selection, (subject, predicate) = found[0], sides
    source, table = selection.source, selection.table
    meant, having = rows_where(table, subject), rows_where(table, predicate)
    if against := {"none": meant & having, "all": meant - having, "only": having - meant}[quantifier]:
        example = shortened(str(table.records[min(against)]))
        reason = f"{source.key} has {len(against)} row(s) to the contrary, such as `{example}`"
        return Report(Outcome.CONTRADICTED, reason, selection.evidence([min(against)]))
    holds = bool(meant) and (quantifier != "only" or (bool(subject) and meant <= having))
    if not holds or counts or source not in inquiry.strong:
        return None
    reason = f"it holds over all {len(table.records)} rows of {source.key}"
    return Report(Outcome.SUPPORTED, reason, selection.evidence(meant))


def _quantifier(needs: Needs) -> str | None:
    found = next((name for name, pattern in _QUANTIFIERS.items() if pattern.match(needs.wording)), None)
    own_negations = 1 if found == "none" else 0
    return found if is_plain(needs) and len(NEGATION.findall(needs.wording)) == own_negations else None


def _subject_and_predicate(needs: Needs, conditions: list[Condition]) -> tuple[list[Condition], list[Condition]] | None:
    """The conditions before the verb say which rows are meant, and those after it what is claimed of them."""
    verb = first_verb(mask(needs.claim.statement))
    if not verb:
        return None
    subject = [each for each in conditions if all(position(needs, need) < verb.start for need in each.needs)]
    predicate = [each for each in conditions if all(position(needs, need) >= verb.start for need in each.needs)]
    return (subject, predicate) if predicate and len(subject) + len(predicate) == len(conditions) else None
