"""The ledger's format. A released migration is never edited: a change is a new one."""

from collections.abc import Collection

from writegate_tools.errors import LedgerError
from writegate_tools.ledger.location import Location
from writegate_tools.ledger.schema import FIRST_TABLES
from writegate_tools.ledger.session import Session

MIGRATIONS = {"001_first_tables": FIRST_TABLES}
_APPLIED = "writegate_migrations"


def pending(db: Session, tables: Collection[str], location: Location) -> list[str]:
    """The migrations that a database with these tables lacks, if it is a ledger that this version can use."""
    if tables and _APPLIED not in tables:
        raise LedgerError(f"`{location}` is another program's database, not a ledger; name another with --db")
    applied = {name for (name,) in db.rows(f"SELECT name FROM {_APPLIED}")} if tables else set()
    if applied - MIGRATIONS.keys():
        raise LedgerError(f"the ledger `{location}` was written by a newer Writegate; upgrade to open it")
    return [name for name in MIGRATIONS if name not in applied]


def migrate(db: Session, tables: Collection[str], location: Location) -> None:
    for name in pending(db, tables, location):
        db.execute(f"CREATE TABLE IF NOT EXISTS {_APPLIED} (name TEXT PRIMARY KEY)")
        for statement in MIGRATIONS[name]:
            db.execute(statement)
        db.execute(f"INSERT INTO {_APPLIED} VALUES (?)", name)
