"""The rows of a table that a claim speaks of."""

from collections.abc import Iterable
from dataclasses import dataclass

from writegate_tools.english.matching.terms import Term, Terms
from writegate_tools.evidence import Table
from writegate_tools.evidence.tables import distinct_values
from writegate_tools.text.quantities import Agreement, Quantity, comparable

Rows = frozenset[int]


@dataclass(frozen=True, eq=False)
class Condition:
    """The rows in which one column has what the claim names."""

    terms: tuple[Term, ...]
    column: str
    rows: Rows
    values: tuple[str, ...]
    bound: Quantity | None = None

    def __str__(self) -> str:
        if self.bound:
            return f"{self.column} {self.bound.bound} {self.terms[0].text}"
        exact = len(self.values) <= len(self.terms) and all(len(value) <= 30 for value in self.values)
        named = " or ".join(self.values) if exact else " ".join(term.text.strip("`") for term in self.terms)
        return named if self.column in ("line", "value") else f"{self.column} {named}"


def conditions_in(table: Table, terms: Terms, counts: Iterable[Term] = ()) -> list[Condition]:
    """One condition for each thing named. Two values of one column are alternatives, as in "failed or skipped"."""
    found: list[Condition] = []
    for term in (term for term in terms.all if term not in counts):
        condition = _condition(table, term, terms)
        if not condition:
            continue
        for index, other in enumerate(found):
            if other.column == condition.column and not (other.bound or condition.bound):
                common = other.rows & condition.rows
                values = (
                    [v for v in other.values if v in condition.values] if common else other.values + condition.values
                )
                found[index] = Condition(
                    (*other.terms, term), other.column, common or other.rows | condition.rows, tuple(values)
                )
                break
        else:
            found.append(condition)
    return found


def _condition(table: Table, term: Term, terms: Terms) -> Condition | None:
    columns = distinct_values(table)
    if term.value is None and any(
        term.stem in next(iter(values.values()))[0].name_stems for values in columns.values()
    ):
        cells = (field for values in columns.values() for field, _ in values.values())
        # The word names a column, and only a cell that is nothing but that word can make it a condition too.
        if not any(field.value_stems == {term.stem} for field in cells):
            return None
    bound = term.value if isinstance(term.value, Quantity) and term.value.bound in ("over", "under") else None
    options = []
    for column, values in columns.items():
        first = next(iter(values.values()))[0]
        named = len(first.name_stems & terms.search_terms)
        if bound:
            measured = [(field.quantity, rows) for field, rows in values.values() if field.quantity]
            if (
                measured
                and (comparable(bound, measured[0][0]) or not measured[0][0].units)
                and (named or (bound.units and measured[0][0].units))
            ):
                rows = frozenset(row for seen, members in measured if _beyond(seen, bound) for row in members)
                options.append(((True, named, 0), Condition((term,), column, rows, (), bound)))
            continue
        if term.is_small and not named:
            continue
        matching = {
            value: rows for value, (field, rows) in values.items() if term.met_by(field, True) is Agreement.EXACT
        }
        if matching:
            rows = frozenset(row for members in matching.values() for row in members)
            # A cell that is nothing but the word is more likely meant than a message that has it somewhere.
            options.append(
                ((False, named, -min(map(len, matching))), Condition((term,), column, rows, tuple(matching)))
            )
    return max(options, key=lambda option: option[0])[1] if options else None


def _beyond(seen: Quantity, bound: Quantity) -> bool:
    factor, seen_factor = next(
        ((mine, theirs) for dimension, mine in bound.readings for other, theirs in seen.readings if dimension == other),
        (1.0, 1.0),
    )
    difference = seen.number * seen_factor - bound.number * factor
    return difference > 0 if bound.bound == "over" else difference < 0


def rows_where(table: Table, conditions: Iterable[Condition]) -> Rows:
    return frozenset(range(len(table.records))).intersection(*(condition.rows for condition in conditions))
