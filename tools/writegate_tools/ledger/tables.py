"""The ledger's tables as the migrations make them, and reading one of any size."""

import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from typing import Any

from writegate_tools.ledger.migrations import MIGRATIONS
from writegate_tools.ledger.session import Session


@dataclass(frozen=True)
class Table:
    name: str
    columns: tuple[str, ...]
    """The primary key is the first."""
    numbered: bool
    """Whether the database gives out its `id`."""


def tables() -> list[Table]:
    """In the order of their making, in which a table refers only to those before it."""
    with closing(sqlite3.connect(":memory:")) as db:
        for statements in MIGRATIONS.values():
            for statement in statements:
                db.execute(statement)
        made = "SELECT name, sql FROM sqlite_master WHERE type = 'table' AND name != 'sqlite_sequence' ORDER BY rowid"
        columns = "SELECT name FROM pragma_table_info(?) ORDER BY pk DESC, cid"
        return [
            Table(name, tuple(column for (column,) in db.execute(columns, (name,))), "AUTOINCREMENT" in sql)
            for name, sql in db.execute(made).fetchall()
        ]


def pages(db: Session, table: str, columns: Sequence[str], size: int) -> Iterator[list[tuple[Any, ...]]]:
    """Every row, in the order of the first column, which must be unique."""
    select, order = f"SELECT {', '.join(columns)} FROM {table}", f"ORDER BY {columns[0]} LIMIT {size}"
    page = db.rows(f"{select} {order}")
    while page:
        yield page
        page = db.rows(f"{select} WHERE {columns[0]} > ? {order}", page[-1][0])
