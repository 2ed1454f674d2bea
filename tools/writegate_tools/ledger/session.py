"""What the ledger asks of a database. Statements use `?` and keep to the SQL that SQLite and PostgreSQL share."""

from contextlib import AbstractContextManager
from typing import Any, Protocol


class Session(Protocol):
    def rows(self, sql: str, *arguments: object) -> list[tuple[Any, ...]]: ...

    def execute(self, sql: str, *arguments: object) -> int:
        """Returns the number of rows changed."""

    def insert(self, table: str, **row: object) -> int:
        """Returns the new row's `id`."""


class Store(Protocol):
    def reading(self) -> AbstractContextManager[Session]: ...

    def writing(self) -> AbstractContextManager[Session]:
        """One transaction. No other writer, in any process, runs beside it."""

    def close(self) -> None: ...
