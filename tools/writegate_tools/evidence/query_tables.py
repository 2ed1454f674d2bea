"""A source's tables as SQLite holds them."""

import re
import sqlite3
from collections.abc import Iterator
from functools import lru_cache

from writegate_tools.evidence import Field, Source, Table
from writegate_tools.results import TableInfo
from writegate_tools.text.quantities import RATIO, Quantity

NUMBER_SUFFIX = "_num"
Cell = str | int | float | None
_PLAIN_NUMBER = re.compile(r"-?(?!0\d)[\d.,\s']{1,18}")


def tables_of(source: Source) -> dict[str, Table]:
    return {table.name(source.key): table for table in (*source.document.tables, source.document.lines)}


def describe_tables(source: Source) -> list[TableInfo]:
    document = source.document
    tables = [TableInfo(name=t.name(source.key), columns=columns_of(t), rows=len(t.records)) for t in document.tables]
    # The table of lines is made only when a query reads it.
    lines = sum(bool(line.strip()) for line in document.text.split("\n"))
    return [*tables, TableInfo(name=source.key + "_lines" * bool(tables), columns=["n", "line"], rows=lines)]


def columns_of(table: Table) -> list[str]:
    """A column of values with units, such as 512Mi or 3m, has a twin that holds them as bytes or seconds."""
    columns = table.columns or ["n", "line"]
    twins = [column + NUMBER_SUFFIX for column in columns if column != "line" and unit_of(table, column)]
    return list(dict.fromkeys([*columns, *twins]))


@lru_cache(maxsize=512)
def unit_of(table: Table, column: str) -> str | None:
    cells = [cell for row in table.first_rows if (cell := row.get(column)) and not cell.is_empty]
    written = [cell for cell in cells if not isinstance(_cell(cell), int | float)]
    # Most columns are names, and their first cells show it.
    if not any(cell.quantity for cell in written[:10]):
        return None
    dressed = [cell.quantity for cell in written if cell.quantity]
    if not dressed or 2 * len(dressed) < len(cells) - 1:
        return None
    # `3m` could be minutes or millicores. Its neighbours in the column decide.
    dimensions = [dimension for dimension, _ in dressed[0].readings]
    return max(dimensions, key=lambda name: sum(name in dict(quantity.readings) for quantity in dressed))


def load_table(db: sqlite3.Connection, name: str, table: Table) -> None:
    columns = columns_of(table)
    rows = list(_rows(table, columns))
    declared = (
        f'"{column}" {_affinity([row[at] for row in rows])} COLLATE NOCASE' for at, column in enumerate(columns)
    )
    db.execute(f'CREATE TABLE "{name}" ({", ".join(declared)})')
    db.executemany(f'INSERT INTO "{name}" VALUES ({", ".join("?" * len(columns))})', rows)
    db.commit()


def _affinity(cells: list[Cell]) -> str:
    """With it, `id = '42'` finds the number 42."""
    return "" if any(isinstance(cell, str) for cell in cells) else "NUMERIC"


def _rows(table: Table, columns: list[str]) -> Iterator[list[Cell]]:
    bases = {column: column.removesuffix(NUMBER_SUFFIX) for column in columns if column not in table.columns}
    for row in table.rows:
        twins = {
            twin: _in_base_units(row[base].quantity, unit_of(table, base))
            for twin, base in bases.items()
            if base in row
        }
        yield [twins[column] if column in twins else _cell(row.get(column)) for column in columns]


def _cell(field: Field | None) -> Cell:
    if field is None or field.value in ("", "null", "NULL", "<none>"):
        return None
    if _PLAIN_NUMBER.fullmatch(field.value) and (quantity := field.quantity):
        return int(quantity.number) if quantity.number.is_integer() else quantity.number
    return field.value


def _in_base_units(quantity: Quantity | None, unit: str | None) -> float | None:
    if quantity is None:
        return None
    factors = [factor for dimension, factor in quantity.readings if dimension == unit != RATIO]
    return quantity.number * (factors[-1] if factors else 1)
