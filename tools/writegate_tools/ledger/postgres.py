"""A ledger in PostgreSQL, which several replicas may share."""

import threading
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from typing import Any

import psycopg
from psycopg.conninfo import conninfo_to_dict

from writegate_tools.errors import InvalidInput, LedgerError
from writegate_tools.ledger.dialect import loaded, stored, translated
from writegate_tools.ledger.location import URL_FORM, PostgresUrl
from writegate_tools.ledger.migrations import APPLIED, MIGRATION_SET, MIGRATIONS, pending
from writegate_tools.ledger.session import BUSY_SECONDS, NoLedger, insertion

Connection = psycopg.Connection[tuple[Any, ...]]
CONNECTIONS = 8
WRITERS_LOCK = int.from_bytes(b"WrGt")
_DEFAULTS = {
    "application_name": "writegate",
    "connect_timeout": BUSY_SECONDS,
    "tcp_user_timeout": BUSY_SECONDS * 1000,
    "keepalives_idle": BUSY_SECONDS,
}
_SETTINGS = f"""
    SET lock_timeout = '{BUSY_SECONDS}s';
    SELECT set_config('synchronous_commit', 'on', false) WHERE current_setting('synchronous_commit') = 'off'"""
# READ COMMITTED, so that a writer sees what the one it waited for did. The time-out frees the lock of a frozen replica.
_BEGIN_WRITING = f"""
    BEGIN ISOLATION LEVEL READ COMMITTED;
    SET LOCAL idle_in_transaction_session_timeout = '{3 * BUSY_SECONDS}s';
    SELECT pg_advisory_xact_lock({WRITERS_LOCK})"""


class PostgresSession:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection

    def _run(self, sql: str, arguments: Sequence[object]) -> psycopg.Cursor[tuple[Any, ...]]:
        return self._connection.execute(translated(sql), [stored(value) for value in arguments])

    def rows(self, sql: str, *arguments: object) -> list[tuple[Any, ...]]:
        return [tuple(map(loaded, row)) for row in self._run(sql, arguments).fetchall()]

    def execute(self, sql: str, *arguments: object) -> int:
        return self._run(sql, arguments).rowcount

    def execute_many(self, sql: str, rows: Iterable[Sequence[object]]) -> None:
        self._connection.cursor().executemany(translated(sql), ([stored(value) for value in row] for row in rows))

    def insert(self, table: str, **row: object) -> int:
        return int(self.rows(f"{insertion(table, list(row))} RETURNING id", *row.values())[0][0])

    def last_id(self, table: str) -> int:
        return int(self.rows("SELECT pg_sequence_last_value(pg_get_serial_sequence(?, 'id'))", table)[0][0] or 0)

    def set_last_id(self, table: str, number: int) -> None:
        self.execute("SELECT setval(pg_get_serial_sequence(?, 'id'), ?)", table, number)

    def tables(self) -> list[str]:
        return [name for (name,) in self.rows("SELECT tablename FROM pg_tables WHERE schemaname = current_schema()")]


class PostgresStore:
    def __init__(self, url: PostgresUrl, create: bool) -> None:
        self._url = url
        self._options: dict[str, Any] = _DEFAULTS | _options(url) | {"client_encoding": "UTF8"}
        self._idle: list[Connection] = []
        self._places = threading.Semaphore(CONNECTIONS)
        # Writers queue here, where they hold no connection that a reader could use.
        self._writer = threading.Semaphore()
        self._thread = threading.local()
        try:
            self._prepare(create)
        except BaseException:
            self.close()
            raise

    def _prepare(self, create: bool) -> None:
        with self.reading() as db:
            [(encoding,)] = db.rows("SHOW server_encoding")
            if encoding not in ("UTF8", "SQL_ASCII"):
                raise LedgerError(f"`{self._url}` has the encoding {encoding}; create it with ENCODING 'UTF8'")
            if not create and not db.tables():
                raise NoLedger(self._url)
            outdated = pending(db, db.tables(), self._url)
        if outdated:
            with self.writing() as db:
                _migrate(db, db.tables(), self._url)

    @contextmanager
    def reading(self) -> Iterator[PostgresSession]:
        with self._connection() as connection:
            yield PostgresSession(connection)

    def snapshot(self) -> AbstractContextManager[PostgresSession]:
        return self._transaction("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY")

    @contextmanager
    def writing(self) -> Iterator[PostgresSession]:
        with self._turn(self._writer), self._transaction(_BEGIN_WRITING) as session:
            yield session

    def erase_deleted(self) -> None:
        with self.reading() as db:
            db.execute("VACUUM sources")

    def rewrite(self) -> None:
        with self.reading() as db:
            db.execute(f"VACUUM (FULL, ANALYZE) {', '.join(db.tables())}")

    def close(self) -> None:
        while self._idle:
            self._idle.pop().close()

    @contextmanager
    def _transaction(self, begin: str) -> Iterator[PostgresSession]:
        with self._connection() as connection:
            try:
                connection.execute(begin)
                yield PostgresSession(connection)
                # After a failed statement, COMMIT rolls back and raises nothing.
                if connection.execute("COMMIT").statusmessage != "COMMIT":
                    raise LedgerError(f"cannot use the ledger `{self._url}`: the transaction was rolled back")
            except BaseException:
                with suppress(psycopg.Error):
                    connection.rollback()
                raise

    @contextmanager
    def _turn(self, places: threading.Semaphore) -> Iterator[None]:
        if not places.acquire(timeout=BUSY_SECONDS):
            raise LedgerError(f"cannot use the ledger `{self._url}`: it was busy for {BUSY_SECONDS} s")
        try:
            yield
        finally:
            places.release()

    @contextmanager
    def _connection(self) -> Iterator[Connection]:
        """A thread that reads inside its own transaction stays in it, as with SQLite."""
        if held := getattr(self._thread, "connection", None):
            yield held
            return
        try:
            with self._turn(self._places):
                self._thread.connection = connection = self._live_connection()
                try:
                    yield connection
                finally:
                    self._thread.connection = None
                    self._idle.append(connection)
        except psycopg.Error as error:
            # The details may quote a row, and so another caller's text.
            cause = error.diag.message_primary or " ".join(str(error).split())
            raise LedgerError(f"cannot use the ledger `{self._url}`: {cause}") from None

    def _live_connection(self) -> Connection:
        """Each is tried before it is used, so that the first call after a restart of the database succeeds."""
        with suppress(IndexError):
            while connection := self._idle.pop():
                with suppress(psycopg.Error):
                    connection.execute("")
                    return connection
                connection.close()
        connection = psycopg.connect(
            autocommit=True, prepare_threshold=None, cursor_factory=psycopg.RawCursor, **self._options
        )
        connection.execute(_SETTINGS)
        return connection


def _options(url: PostgresUrl) -> dict[str, Any]:
    try:
        return conninfo_to_dict(url.with_password)
    except (psycopg.Error, UnicodeError):
        # libpq's message quotes the part that it could not read, which may be the password.
        raise InvalidInput(f"the URL of the ledger `{url}` cannot be read; write it as {URL_FORM}") from None


def _migrate(db: PostgresSession, tables: Collection[str], url: PostgresUrl) -> None:
    for name in pending(db, tables, url):
        db.execute(f"CREATE TABLE IF NOT EXISTS {APPLIED} (migration_set TEXT, name TEXT PRIMARY KEY)")
        for statement in MIGRATIONS[name]:
            db.execute(statement)
        db.execute(f"INSERT INTO {APPLIED} VALUES (?, ?)", MIGRATION_SET, name)
