"""The ledger's tables as the migrations make them, and reading one of any size."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from sqlite_utils import Database

from writegate_tools.ledger.migrations import APPLIED
from writegate_tools.ledger.session import Session
from writegate_tools.ledger.sqlite import migrate


@dataclass(frozen=True)
class Table:
    name: str
    columns: tuple[str, ...]
    """The primary key is the first."""
    numbered: bool
    """Whether the database gives out its `id`."""


def tables() -> list[Table]:
    """In the order of their making, in which a table refers only to those before it."""
    with Database(memory=True, execute_plugins=False) as db:
        migrate(db.conn)
        return [
            Table(table.name, tuple(dict.fromkeys([*table.pks, *table.columns_dict])), "AUTOINCREMENT" in table.schema)
            for table in db.tables
            if table.name not in (APPLIED, "sqlite_sequence")
        ]


def pages(db: Session, table: str, columns: Sequence[str], size: int) -> Iterator[list[tuple[Any, ...]]]:
    """Every row, in the order of the first column, which must be unique."""
    select, order = f"SELECT {', '.join(columns)} FROM {table}", f"ORDER BY {columns[0]} LIMIT {size}"
    page = db.rows(f"{select} {order}")
    while page:
        yield page
        page = db.rows(f"{select} WHERE {columns[0]} > ? {order}", page[-1][0])
