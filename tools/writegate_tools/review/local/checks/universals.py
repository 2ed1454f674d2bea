"""A claim with "all", "none" or "only", right or wrong."""

import re

from writegate_policies import Outcome
from writegate_tools.english.claim_context import ClaimContext, Report
from writegate_tools.english.matching import Term, Terms
from writegate_tools.english.matching.counting import counting_terms
from writegate_tools.english.matching.hits import asked_of
from writegate_tools.english.matching.selection import Condition, rows_where
from writegate_tools.evidence import Field
from writegate_tools.review.local.checks.rows import selections
from writegate_tools.review.local.checks.unmatched_words import is_plain
from writegate_tools.text.shortening import shortened
from writegate_tools.text.values import Name
from writegate_tools.text.words import NEGATION


def check(context: ClaimContext) -> Report | None:
    terms = context.terms
    quantifier, counts = _quantifier(terms), counting_terms(terms)
    if not quantifier or (counts and quantifier != "all"):
        return None
    if quantifier == "none" and (report := _against_a_counter(context)):
        return report
    found = [selection for selection in selections(context, counts, context.scope) if selection.conditions]
    if len(found) != 1 or not (sides := _subject_and_predicate(terms, found[0].conditions)):
        return None
    selection, (subject, predicate) = found[0], sides
    source, table = selection.source, selection.table
    meant, having = rows_where(table, subject), rows_where(table, predicate)
    if against := {"none": meant & having, "all": meant - having, "only": having - meant}[quantifier]:
        example = shortened(str(table.records[min(against)]))
        reason = f"{source.key} has {len(against)} row(s) to the contrary, such as `{example}`"
        return Report(Outcome.CONTRADICTED, reason, selection.evidence([min(against)]))
    holds = bool(meant) and (quantifier != "only" or (bool(subject) and meant <= having))
    if not holds or counts:
        return None
    reason = f"it holds over all {len(table.records)} rows of {source.key}"
    return Report(Outcome.SUPPORTED, reason, selection.evidence(meant))


def _against_a_counter(context: ClaimContext) -> Report | None:
    """A claim such as "no job has errors" is wrong if the column `errors` has a figure above zero."""
    terms = context.terms
    if not terms.subject or not (last := [term for term in terms.words[-1:] if term not in terms.subject]):
        return None
    names = [term for term in terms.values if isinstance(term.value, Name)]
    # A name in the command, such as a namespace, holds for every row that it printed.
    found = [s for source in context.scope for s in selections(context, [*last, *asked_of(source, names)], [source])]
    for selection in found if len(found) == 1 else ():
        for row in sorted(rows_where(selection.table, selection.conditions)):
            record = selection.table.records[row]
            if any(_counts_some(field, last[0]) for field in record.fields):
                reason = f"{selection.source.key} has a row to the contrary, `{shortened(str(record))}`"
                return Report(Outcome.CONTRADICTED, reason, selection.evidence([row]))
    return None


def _counts_some(field: Field, term: Term) -> bool:
    return field.name_stems - {"count"} == {term.stem} and bool(re.match(r"[1-9]\d*(?: \(|$)", field.value))


def _quantifier(terms: Terms) -> str | None:
    found = terms.quantifier
    own_negations = 1 if found == "none" else 0
    return found if is_plain(terms) and len(NEGATION.findall(terms.wording)) == own_negations else None


def _subject_and_predicate(terms: Terms, conditions: list[Condition]) -> tuple[list[Condition], list[Condition]] | None:
    """The conditions before the verb say which rows are meant, and those after it what is claimed of them."""
    subject = [each for each in conditions if set(each.terms) <= set(terms.subject)]
    predicate = [each for each in conditions if set(each.terms).isdisjoint(terms.subject)]
    return (subject, predicate) if predicate and len(subject) + len(predicate) == len(conditions) else None
