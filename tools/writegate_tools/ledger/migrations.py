"""The ledger's format. A released migration is never edited: a change is a new one."""

from sqlite_utils import Database, Migrations

from writegate_tools.ledger.schema import FIRST_TABLES

APPLICATION_ID = int.from_bytes(b"WrGt")
migrations = Migrations("writegate")


@migrations(name="001_first_tables")
def first_tables(db: Database) -> None:
    db.execute(f"PRAGMA application_id = {APPLICATION_ID}")
    for statement in FIRST_TABLES:
        db.execute(statement)


KNOWN = frozenset({"001_first_tables"})
