"""A ledger in a SQLite file: opening it safely, and turning its failures into errors that say what happened."""

import sqlite3
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from filelock import FileLock
from sqlite_utils import Database

from writegate_tools.errors import LedgerError
from writegate_tools.ledger.migrations import APPLICATION_ID, KNOWN, migrations

_BUSY_SECONDS = 10
_DAMAGED = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


class SqliteSession:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection

    def rows(self, sql: str, *arguments: object) -> list[tuple[Any, ...]]:
        return self._connection.execute(sql, arguments).fetchall()

    def execute(self, sql: str, *arguments: object) -> int:
        return self._connection.execute(sql, arguments).rowcount

    def insert(self, table: str, **row: object) -> int:
        sql = f"INSERT INTO {table} ({', '.join(row)}) VALUES ({', '.join('?' * len(row))})"
        number = self._connection.execute(sql, tuple(row.values())).lastrowid
        assert number is not None
        return number


class SqliteStore:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._lock = threading.RLock()
        with _explained(path):
            self._connection = _open(path).conn

    @contextmanager
    def reading(self) -> Iterator[SqliteSession]:
        with self._lock, _explained(self._path):
            yield SqliteSession(self._connection)

    @contextmanager
    def writing(self) -> Iterator[SqliteSession]:
        with self.reading() as session:
            # IMMEDIATE, since a transaction that reads first cannot wait for another process's write.
            session.execute("BEGIN IMMEDIATE")
            with self._connection:
                yield session

    def close(self) -> None:
        with self._lock:
            self._connection.close()


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    try:
        yield
    except (sqlite3.Error, OSError) as error:
        if getattr(error, "sqlite_errorcode", 0) & 0xFF in _DAMAGED:
            advice = "it was left as it is; restore it from a backup, or name a new file with --db"
            raise LedgerError(f"the ledger `{path}` is damaged or is not a ledger ({error}); {advice}") from error
        raise LedgerError(f"cannot use the ledger `{path}`: {error}") from error


def _open(path: Path) -> Database:
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    # SQLite gives its journal files the mode of the main file.
    if not path.exists():
        path.touch(mode=0o600)
    elif path.is_file() and not path.stat().st_size:
        path.chmod(0o600)
    # SQLite's own locks do not cover the switch to WAL, which two first starts could race for.
    with FileLock(f"{path}.lock", timeout=_BUSY_SECONDS, mode=0o600):
        db = Database(sqlite3.connect(path, timeout=_BUSY_SECONDS, check_same_thread=False))
        try:
            _require_ours(db, path)
            db.execute("PRAGMA journal_mode = WAL")
            db.execute("PRAGMA foreign_keys = ON")
            migrations.apply(db)
        except BaseException:
            db.close()
            raise
    return db


def _require_ours(db: Database, path: Path) -> None:
    tables = set(db.table_names())
    if tables - {migrations.migrations_table} and db.execute("PRAGMA application_id").fetchone()[0] != APPLICATION_ID:
        raise LedgerError(f"`{path}` is another program's database, not a ledger; name another file with --db")
    if migrations.migrations_table in tables and {applied.name for applied in migrations.applied(db)} - KNOWN:
        raise LedgerError(f"the ledger `{path}` was written by a newer Writegate; upgrade to open it")
