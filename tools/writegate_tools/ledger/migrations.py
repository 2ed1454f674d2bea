"""The ledger's format. A released migration is never edited: a change is a new one."""

from collections.abc import Collection

from writegate_tools.errors import LedgerError
from writegate_tools.ledger.location import Location
from writegate_tools.ledger.schema import FIRST_TABLES, report, retention, work
from writegate_tools.ledger.session import Session

MIGRATIONS = {
    "001_first_tables": FIRST_TABLES,
    "002_retention": retention.TABLES,
    "003_report": report.TABLES,
    "004_working_trees": work.TABLES,
}
MIGRATION_SET = "writegate"
APPLIED = "_sqlite_migrations"
"""Where sqlite-utils lists them. PostgreSQL has a table of the same name."""


def pending(db: Session, tables: Collection[str], location: Location) -> list[str]:
    """The migrations that a database with these tables lacks, if it is a ledger that this version can use."""
    rows = db.rows(f"SELECT name FROM {APPLIED} WHERE migration_set = ?", MIGRATION_SET) if APPLIED in tables else []
    applied = {name for (name,) in rows}
    if tables and not applied:
        raise LedgerError(f"`{location}` is another program's database, not a ledger; name another with --db")
    if applied - MIGRATIONS.keys():
        raise LedgerError(f"the ledger `{location}` was written by a newer Writegate; upgrade to open it")
    return [name for name in MIGRATIONS if name not in applied]
