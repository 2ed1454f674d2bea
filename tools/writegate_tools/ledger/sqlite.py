"""A ledger in a SQLite file: opening it safely, and turning its failures into errors that say what happened."""

import sqlite3
import threading
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from filelock import FileLock

from writegate_tools.errors import LedgerError
from writegate_tools.ledger.migrations import MIGRATION_SET, MIGRATIONS, pending
from writegate_tools.ledger.session import BUSY_SECONDS, NoLedger, insertion

_SETTINGS = ("journal_mode = WAL", "synchronous = FULL", "foreign_keys = ON", "secure_delete = ON")
_TRY_MILLISECONDS = 20
_DAMAGED = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


class SqliteSession:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection

    def rows(self, sql: str, *arguments: object) -> list[tuple[Any, ...]]:
        return self._connection.execute(sql, arguments).fetchall()

    def execute(self, sql: str, *arguments: object) -> int:
        return self._connection.execute(sql, arguments).rowcount

    def execute_many(self, sql: str, rows: Iterable[Sequence[object]]) -> None:
        self._connection.executemany(sql, rows)

    def insert(self, table: str, **row: object) -> int:
        number = self._connection.execute(insertion(table, list(row)), tuple(row.values())).lastrowid
        assert number is not None
        return number

    def last_id(self, table: str) -> int:
        return int(self.rows("SELECT coalesce(max(seq), 0) FROM sqlite_sequence WHERE name = ?", table)[0][0])

    def set_last_id(self, table: str, number: int) -> None:
        self.execute("DELETE FROM sqlite_sequence WHERE name = ?", table)
        self.execute("INSERT INTO sqlite_sequence VALUES (?, ?)", table, number)

    def tables(self) -> list[str]:
        return [name for (name,) in self.rows("SELECT name FROM sqlite_master WHERE type = 'table'")]


class SqliteStore:
    def __init__(self, path: Path, create: bool) -> None:
        self._path = path
        self._lock = threading.RLock()
        with _explained(path):
            if not create and not path.exists():
                raise NoLedger(path)
            self._connection = _open(path)

    @contextmanager
    def reading(self) -> Iterator[SqliteSession]:
        # With a limit, or calls that queue behind a locked file would each wait for all those before them.
        if not self._lock.acquire(timeout=BUSY_SECONDS):
            raise LedgerError(f"cannot use the ledger `{self._path}`: it was busy for {BUSY_SECONDS} s")
        try:
            with _explained(self._path):
                yield SqliteSession(self._connection)
        finally:
            self._lock.release()

    @contextmanager
    def snapshot(self) -> Iterator[SqliteSession]:
        with self.reading() as session:
            session.execute("BEGIN")
            with self._connection:
                yield session

    @contextmanager
    def writing(self) -> Iterator[SqliteSession]:
        deadline = time.monotonic() + BUSY_SECONDS
        while True:
            with self.reading() as session:
                if _began_writing(session, is_last_try=time.monotonic() > deadline):
                    with self._connection:
                        yield session
                    return
            # The connection is given up between tries, so that this process's readers go on.
            time.sleep(_TRY_MILLISECONDS / 1000)

    def erase_deleted(self) -> None:
        # `secure_delete` has zeroed the freed pages, but the journal still holds their old versions.
        with self.reading() as session:
            session.rows("PRAGMA wal_checkpoint(TRUNCATE)")

    def rewrite(self) -> None:
        with self.reading() as session:
            session.execute("VACUUM")
            [(is_busy, _, _)] = session.rows("PRAGMA wal_checkpoint(TRUNCATE)")
        if is_busy:
            raise LedgerError(
                f"another program is reading `{self._path}`, so old bytes are still in its files; run this again"
            )

    def close(self) -> None:
        with self._lock:
            self._connection.close()


def _began_writing(session: SqliteSession, is_last_try: bool) -> bool:
    session.rows(f"PRAGMA busy_timeout = {_TRY_MILLISECONDS}")
    try:
        # IMMEDIATE, since a transaction that reads first cannot wait for another process's write.
        session.execute("BEGIN IMMEDIATE")
    except sqlite3.OperationalError as error:
        if is_last_try or error.sqlite_errorcode & 0xFF != sqlite3.SQLITE_BUSY:
            raise
        return False
    finally:
        session.rows(f"PRAGMA busy_timeout = {BUSY_SECONDS * 1000}")
    return True


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    try:
        yield
    except (sqlite3.Error, OSError) as error:
        if getattr(error, "sqlite_errorcode", 0) & 0xFF in _DAMAGED:
            advice = "it was left as it is; restore it from a backup, or name a new file with --db"
            raise LedgerError(f"the ledger `{path}` is damaged or is not a ledger ({error}); {advice}") from error
        raise LedgerError(f"cannot use the ledger `{path}`: {error}") from error


def _open(path: Path) -> sqlite3.Connection:
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    # SQLite gives its journal files the mode of the main file.
    if not path.exists():
        path.touch(mode=0o600)
    elif path.is_file() and not path.stat().st_size:
        path.chmod(0o600)
    # SQLite's own locks do not cover the switch to WAL, which two first starts could race for.
    with FileLock(f"{path}.lock", timeout=BUSY_SECONDS, mode=0o600):
        connection = sqlite3.connect(path, timeout=BUSY_SECONDS, check_same_thread=False)
        db = SqliteSession(connection)
        try:
            # Asked first, so that a file which is refused is left as it was.
            outdated = pending(db, db.tables(), path)
            for setting in _SETTINGS:
                db.rows(f"PRAGMA {setting}")
            if outdated:
                db.execute("BEGIN IMMEDIATE")
                with connection:
                    migrate(connection)
        except BaseException:
            connection.close()
            raise
    return connection


def migrate(connection: sqlite3.Connection) -> None:
    # Imported here, since it takes longer than opening a ledger that is up to date.
    from sqlite_utils import Database, Migrations

    migrations = Migrations(MIGRATION_SET)
    for name in MIGRATIONS:

        @migrations(name=name)
        def run(db: Database, name: str = name) -> None:
            for statement in MIGRATIONS[name]:
                db.execute(statement)

    migrations.apply(Database(connection, recursive_triggers=False, execute_plugins=False))
