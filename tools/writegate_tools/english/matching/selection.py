"""The rows of a table that a claim speaks of."""

from collections.abc import Iterable
from dataclasses import dataclass

from writegate_tools.english.matching.needs import Need, Needs
from writegate_tools.evidence import Table
from writegate_tools.evidence.tables import distinct_values
from writegate_tools.text.quantities import Agreement, Quantity, comparable

Rows = frozenset[int]


@dataclass(frozen=True, eq=False)
class Condition:
    """The rows in which one column has what the claim names."""

    needs: tuple[Need, ...]
    column: str
    rows: Rows
    values: tuple[str, ...]
    bound: Quantity | None = None

    def __str__(self) -> str:
        if self.bound:
            return f"{self.column} {self.bound.bound} {self.needs[0].text}"
        exact = len(self.values) <= len(self.needs) and all(len(value) <= 30 for value in self.values)
        named = " or ".join(self.values) if exact else " ".join(need.text.strip("`") for need in self.needs)
        return named if self.column in ("line", "value") else f"{self.column} {named}"


def conditions_in(table: Table, needs: Needs, counts: Iterable[Need] = ()) -> list[Condition]:
    """One condition for each thing named. Two values of one column are alternatives, as in "failed or skipped"."""
    found: list[Condition] = []
    for need in (need for need in needs.all if need not in counts):
        condition = _condition(table, need, needs)
        if not condition:
            continue
        for index, other in enumerate(found):
            if other.column == condition.column and not (other.bound or condition.bound):
                common = other.rows & condition.rows
                values = (
                    [v for v in other.values if v in condition.values] if common else other.values + condition.values
                )
                found[index] = Condition(
                    (*other.needs, need), other.column, common or other.rows | condition.rows, tuple(values)
                )
                break
        else:
            found.append(condition)
    return found


def _condition(table: Table, need: Need, needs: Needs) -> Condition | None:
    columns = distinct_values(table)
    if need.value is None and any(
        need.stem in next(iter(values.values()))[0].name_stems for values in columns.values()
    ):
        cells = (field for values in columns.values() for field, _ in values.values())
        # The word names a column, and only a cell that is nothing but that word can make it a condition too.
        if not any(field.value_stems == {need.stem} for field in cells):
            return None
    bound = need.value if isinstance(need.value, Quantity) and need.value.bound in ("over", "under") else None
    options = []
    for column, values in columns.items():
        first = next(iter(values.values()))[0]
        named = len(first.name_stems & needs.terms)
        if bound:
            measured = [(field.quantity, rows) for field, rows in values.values() if field.quantity]
            if (
                measured
                and (comparable(bound, measured[0][0]) or not measured[0][0].units)
                and (named or (bound.units and measured[0][0].units))
            ):
                rows = frozenset(row for seen, members in measured if _beyond(seen, bound) for row in members)
                options.append(((True, named, 0), Condition((need,), column, rows, (), bound)))
            continue
        if need.is_small and not named:
            continue
        matching = {
            value: rows for value, (field, rows) in values.items() if need.met_by(field, True) is Agreement.EXACT
        }
        if matching:
            rows = frozenset(row for members in matching.values() for row in members)
            # A cell that is nothing but the word is more likely meant than a message that has it somewhere.
            options.append(
                ((False, named, -min(map(len, matching))), Condition((need,), column, rows, tuple(matching)))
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
