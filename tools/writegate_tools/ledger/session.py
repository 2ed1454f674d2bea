"""What the ledger asks of a database. Statements use `?` and keep to the SQL that SQLite and PostgreSQL share."""

from collections.abc import Iterable, Sequence
from contextlib import AbstractContextManager
from typing import Any, Protocol

from writegate_tools.errors import LedgerError

BUSY_SECONDS = 10
"""How long a call waits for another writer, or for a database that does not answer."""


class NoLedger(LedgerError):
    def __init__(self, location: object) -> None:
        super().__init__(f"there is no ledger at `{location}`")


class Session(Protocol):
    def rows(self, sql: str, *arguments: object) -> list[tuple[Any, ...]]: ...

    def execute(self, sql: str, *arguments: object) -> int:
        """Returns the number of rows changed."""

    def execute_many(self, sql: str, rows: Iterable[Sequence[object]]) -> None: ...

    def insert(self, table: str, **row: object) -> int:
        """Returns the new row's `id`."""

    def last_id(self, table: str) -> int:
        """The highest `id` that the table has given out, whether or not the row is still there."""

    def set_last_id(self, table: str, number: int) -> None: ...


class Store(Protocol):
    def reading(self) -> AbstractContextManager[Session]: ...

    def snapshot(self) -> AbstractContextManager[Session]:
        """Reading, in which every statement sees the ledger as the first one did."""

    def writing(self) -> AbstractContextManager[Session]:
        """One transaction, on disk when the block ends. No other writer, in any process, runs beside it."""

    def erase_deleted(self) -> None:
        """Clear the space that replaced and deleted rows took."""

    def rewrite(self) -> None:
        """Write the database's files anew, so that no byte of a deleted row is left in them."""

    def close(self) -> None: ...


def insertion(table: str, columns: Sequence[str]) -> str:
    return f"INSERT INTO {table} ({', '.join(columns)}) VALUES ({', '.join('?' * len(columns))})"
