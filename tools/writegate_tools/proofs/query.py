"""Running one SELECT over the records of a task's sources, in a database that holds nothing else."""

import re
import sqlite3
import time
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass

import sqlglot
from sqlglot import exp

from writegate_tools import limits
from writegate_tools.evidence import Field, Source, Table
from writegate_tools.language.quantities import RATIO, Quantity
from writegate_tools.language.words import table as word_table
from writegate_tools.proofs.errors import ProofError
from writegate_tools.results import TableInfo

NUMBER_SUFFIX = "_num"
Cell = str | int | float | None
_FUNCTIONS = word_table("""
    count sum total avg min max abs round length lower upper trim substr substring instr like glob coalesce ifnull nullif
    iif date time datetime julianday strftime unixepoch group_concat replace
""")


@dataclass(frozen=True, eq=False)
class Answer:
    select: exp.Select
    tables: dict[str, tuple[Source, Table]]
    rows: list[tuple[Cell, ...]]
    columns: list[str]


def tables_of(source: Source) -> dict[str, Table]:
    return {table.name(source.key): table for table in (*source.document.tables, source.document.lines)}


def describe_tables(source: Source) -> list[TableInfo]:
    return [
        TableInfo(name=name, columns=_columns(table), rows=len(table.records))
        for name, table in tables_of(source).items()
    ]


def _columns(table: Table) -> list[str]:
    """A column of values with units, such as 512Mi or 3m, has a twin that holds them as bytes or seconds."""
    columns = table.columns or ["n", "line"]
    twins = [column + NUMBER_SUFFIX for column in columns if column != "line" and unit_of(table, column)]
    return list(dict.fromkeys([*columns, *twins]))


def unit_of(table: Table, column: str) -> str | None:
    cells = [cell for row in table.rows[:50] if (cell := row.get(column)) and not cell.is_empty]
    dressed = [cell.quantity for cell in cells if cell.quantity and not isinstance(_cell(cell), int | float)]
    return dressed[0].readings[0][0] if dressed and 2 * len(dressed) >= len(cells) - 1 else None


def _cell(field: Field | None) -> Cell:
    if field is None or field.value in ("", "null", "NULL", "<none>"):
        return None
    quantity = field.quantity
    if quantity and re.fullmatch(r"-?(?!0\d)[\d.,\s']{1,18}", field.value):
        return int(quantity.number) if quantity.number.is_integer() else quantity.number
    return field.value


def _in_base_units(quantity: Quantity | None, unit: str | None) -> float | None:
    if quantity is None:
        return None
    factors = [factor for dimension, factor in quantity.readings if dimension == unit != RATIO]
    return quantity.number * (factors[-1] if factors else 1)


def _rows(table: Table, columns: list[str]) -> Iterator[list[Cell]]:
    units = {c: unit_of(table, c.removesuffix(NUMBER_SUFFIX)) for c in columns if c not in table.columns}
    for row in table.rows:
        twins = {c: row[base].quantity for c in units if (base := c.removesuffix(NUMBER_SUFFIX)) in row}
        yield [_in_base_units(twins.get(c), units[c]) if c in units else _cell(row.get(c)) for c in columns]


def run_query(sql: str, sources: Sequence[Source]) -> Answer:
    select = _parsed(sql)
    named = {table.name.lower() for table in select.find_all(exp.Table)} - {cte.alias.lower() for cte in select.ctes}
    owners = [source for source in sources if any(re.match(rf"{source.key}(?:_|$)", name) for name in named)]
    available = {name: (source, table) for source in owners for name, table in tables_of(source).items()}
    if not named:
        raise ProofError("the query reads no source, so it returns a constant")
    if unknown := sorted(named - available.keys()):
        choices = ", ".join(available or [source.key for source in sources[:20]]) or "none"
        raise ProofError(f"the query reads `{unknown[0]}`, which is not a table of this claim's sources ({choices})")
    tables = {name: available[name] for name in sorted(named)}
    with closing(sqlite3.connect(":memory:")) as db:
        for name, (_, table) in tables.items():
            columns = _columns(table)
            db.execute(f"""CREATE TABLE "{name}" ({", ".join(f'"{c}" COLLATE NOCASE' for c in columns)})""")
            db.executemany(f'INSERT INTO "{name}" VALUES ({", ".join("?" * len(columns))})', _rows(table, columns))
        return Answer(select, tables, *_fetched(db, select, tables))


def _parsed(sql: str) -> exp.Select:
    try:
        statements = [statement for statement in sqlglot.parse(sql, "sqlite") if statement]
    except (sqlglot.errors.SqlglotError, RecursionError) as error:
        raise ProofError(f"the query is not valid SQL: {str(error).splitlines()[0]}") from error
    if len(statements) != 1 or not isinstance(statements[0], exp.Select):
        raise ProofError("a query must be one read-only SELECT")
    return statements[0]


def _authorize(action: int, _table: str | None, name: str | None, *_: str | None) -> int:
    allowed = action in (sqlite3.SQLITE_SELECT, sqlite3.SQLITE_READ) or (
        action == sqlite3.SQLITE_FUNCTION and name in _FUNCTIONS
    )
    return sqlite3.SQLITE_OK if allowed else sqlite3.SQLITE_DENY


def _fetched(
    db: sqlite3.Connection, select: exp.Select, tables: dict[str, tuple[Source, Table]]
) -> tuple[list[tuple[Cell, ...]], list[str]]:
    deadline = time.monotonic() + limits.QUERY_SECONDS
    db.set_authorizer(_authorize)
    db.set_progress_handler(lambda: time.monotonic() > deadline, 1000)
    db.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, 2 * limits.SOURCE_BYTES)
    try:
        # What runs is what was parsed and will be judged. Backticks, since SQLite takes an unknown "name" for a string.
        runnable = select.transform(
            lambda node: exp.var(f"`{node.name.replace('`', '')}`") if isinstance(node, exp.Identifier) else node
        )
        cursor = db.execute(runnable.sql("sqlite", comments=False))
        rows = cursor.fetchmany(limits.QUERY_ROWS + 1)
    except sqlite3.Error as error:
        if time.monotonic() > deadline:
            raise ProofError(f"the query ran over the limit of {limits.QUERY_SECONDS:g} s") from error
        shapes = "; ".join(f"{name} has {', '.join(_columns(table))}" for name, (_, table) in tables.items())
        raise ProofError(f"the query failed: {error} ({shapes})") from error
    if len(rows) > limits.QUERY_ROWS:
        raise ProofError(f"the query returns more than the limit of {limits.QUERY_ROWS} rows; count or filter them")
    return rows, [column[0].strip("`") for column in cursor.description]
