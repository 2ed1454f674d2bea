"""A claim read as a filter on the rows of one table, for counts and for "all", "none" and "only"."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from writegate_tools.english.claim_context import ClaimContext
from writegate_tools.english.matching import Term, Terms
from writegate_tools.english.matching.selection import Condition, conditions_in
from writegate_tools.evidence import Evidence, Record, Source, Table
from writegate_tools.evidence.origins import is_stream
from writegate_tools.evidence.tables import distinct_values
from writegate_tools.review.local.checks.unmatched_words import left_over
from writegate_tools.text.moments import Moment
from writegate_tools.text.words import stems

_ROWS_SHOWN = 5


@dataclass(frozen=True)
class Selection:
    source: Source
    table: Table
    conditions: list[Condition]

    def evidence(self, rows: Iterable[int]) -> tuple[Evidence, ...]:
        records = (self.table.records[row] for row in sorted(rows)[:_ROWS_SHOWN])
        return tuple(self.source.evidence(record.start, record.end) for record in records)


def selections(context: ClaimContext, counts: Sequence[Term], sources: Sequence[Source]) -> list[Selection]:
    """Each complete table in whose terms the whole claim can be read."""
    found = (
        Selection(source, table, conditions_in(table, context.terms, counts))
        for source in sources
        for table in source.document.tables
        if _is_one_whole_table(source, table)
    )
    return [selection for selection in found if _is_the_whole_claim(selection, context.terms, counts)]


def _is_one_whole_table(source: Source, table: Table) -> bool:
    if (
        len(table.records) < 2
        or table.records[0].is_text
        or source.document.partial_because
        or is_stream(source.origin)
    ):
        return False
    # Two tables printed one under the other may be read as one, with the second header as a row.
    return not any(_is_a_header(record) for record in table.records)


def _is_a_header(record: Record) -> bool:
    return len(record.fields) > 2 and all(field.value.isupper() and not field.quantities for field in record.fields)


def _is_the_whole_claim(selection: Selection, terms: Terms, counts: Sequence[Term]) -> bool:
    table, conditions = selection.table, selection.conditions
    if _narrowed_nearby(terms, table) or not all(_is_on_whole_cells(each, terms, table) for each in conditions):
        return False
    nouns = _words_for_the_rows(selection, terms)
    filters = (term for condition in conditions for term in condition.terms)
    says_which_table = bool(nouns) or any(_names_rows(condition, table) for condition in conditions)
    return says_which_table and not left_over(terms, [*counts, *nouns, *filters])


def _is_on_whole_cells(condition: Condition, terms: Terms, table: Table) -> bool:
    # A cell may hold several times, or one that was written in another zone.
    if any(isinstance(term.value, Moment) for term in condition.terms):
        return False
    cells = " ".join(condition.values).casefold()
    # In "six runs" the plural names the rows, though it shares its stem with the status `running`.
    if any(
        not term.value and term.text.endswith("s") and term.text.casefold() not in cells for term in condition.terms
    ):
        return False
    return all(stems(value) <= terms.search_terms for value in condition.values) or _names_rows(condition, table)


def _names_rows(condition: Condition, table: Table) -> bool:
    row_names = {field.value for record in table.records for field in record.identity[:1]}
    return bool(condition.values) and set(condition.values) <= row_names


def _words_for_the_rows(selection: Selection, terms: Terms) -> list[Term]:
    """The claim's words that are in the command, or in the name of the table or of a column that it filters on."""
    table, first = selection.table, selection.table.records[0]
    filtered = {condition.column for condition in selection.conditions}
    titles = [first.group, *(field.name for field in first.identity[:1])]
    titles += [next(iter(cells.values()))[0].name for name, cells in distinct_values(table).items() if name in filtered]
    # In "stages with failed tasks", a word that names some other field says what is asked of the rows.
    field_names = {field.name for record in selection.source.document.records for field in record.fields}
    other_fields = stems(" ".join(field_names.difference(titles)))
    commanded = stems(selection.source.origin[:500]) - other_fields
    return [term for term in terms.words if term.stem in commanded or term.stem in stems(" ".join(titles))]


def _narrowed_nearby(terms: Terms, table: Table) -> bool:
    """A name nearby, as in a heading, may narrow what is being counted."""
    names = [term for term in terms.context if term.value]
    return any(name.met_by(field) for name in names for record in table.records for field in record.fields)
