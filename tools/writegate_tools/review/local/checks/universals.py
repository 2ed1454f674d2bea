"""A claim with "all", "none" or "only", right or wrong."""

import re
from itertools import product

from writegate_policies import Outcome
from writegate_tools.english.claim_context import ClaimContext
from writegate_tools.english.claims.reading import mask
from writegate_tools.english.claims.verbs import first_verb
from writegate_tools.english.matching import Need, Needs
from writegate_tools.english.matching.counting import counting_needs
from writegate_tools.english.matching.hits import asked_of
from writegate_tools.english.matching.selection import Condition, rows_where
from writegate_tools.english.report import Report
from writegate_tools.evidence import Field
from writegate_tools.review.local.checks.rows import selections
from writegate_tools.review.local.checks.unmatched_words import is_plain, position
from writegate_tools.text.shortening import shortened
from writegate_tools.text.values import Name
from writegate_tools.text.words import NEGATION

_QUANTIFIERS = {
    "none": re.compile(r"(?i)(?:no|none of|there (?:is|are|were) no)\b"),
    "all": re.compile(r"(?i)(?:all|every|each)\b|the \w+ (?:are|were|have) all\b"),
    "only": re.compile(r"(?i)only `?\0|.* (?:is|was) the only "),
}


def check(inquiry: ClaimContext) -> Report | None:
    needs = inquiry.needs
    quantifier, counts = _quantifier(needs), counting_needs(needs)
    if not quantifier or (counts and quantifier != "all"):
        return None
    if quantifier == "none" and (report := _against_a_counter(inquiry)):
        return report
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


def _against_a_counter(inquiry: ClaimContext) -> Report | None:
    """A claim such as "no job has errors" is wrong if the column `errors` has a figure above zero."""
    verb = first_verb(mask(inquiry.claim.statement))
    names = [need for need in inquiry.needs.values if isinstance(need.value, Name)]
    last = [need for need in inquiry.needs.words[-1:] if verb and position(inquiry.needs, need) >= verb.start]
    for need, source in product(last, inquiry.scope):
        # A name in the command, such as a namespace, holds for every row that it printed.
        found = selections(inquiry, [need, *asked_of(source, names)])
        for selection in found if len(found) == 1 and found[0].source is source else ():
            for row in sorted(rows_where(selection.table, selection.conditions)):
                record = selection.table.records[row]
                if any(_counts_some(field, need) for field in record.fields):
                    reason = f"{selection.source.key} has a row to the contrary, `{shortened(str(record))}`"
                    return Report(Outcome.CONTRADICTED, reason, selection.evidence([row]))
    return None


def _counts_some(field: Field, need: Need) -> bool:
    return field.name_stems - {"count"} == {need.stem} and bool(re.match(r"[1-9]\d*(?: \(|$)", field.value))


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
