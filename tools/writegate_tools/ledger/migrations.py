"""The ledger's format. A released migration is never edited: a change is a new one."""

from sqlite_utils import Database, Migrations

APPLICATION_ID = int.from_bytes(b"WrGt")
migrations = Migrations("writegate")

_FIRST_TABLES = (
    "CREATE TABLE tasks (id INTEGER PRIMARY KEY AUTOINCREMENT, label TEXT NOT NULL, last_used TEXT NOT NULL)",
    "CREATE INDEX tasks_by_label ON tasks (label)",
    # AUTOINCREMENT, since a key must never be given out twice. A pinned reference has no task.
    """CREATE TABLE sources (
        id INTEGER PRIMARY KEY AUTOINCREMENT, task INTEGER REFERENCES tasks, provenance TEXT NOT NULL,
        origin TEXT NOT NULL, observed_at TEXT NOT NULL, declared INTEGER NOT NULL, content TEXT NOT NULL)""",
    "CREATE INDEX sources_by_task ON sources (task)",
    """CREATE TABLE proofs (
        id INTEGER PRIMARY KEY AUTOINCREMENT, task INTEGER NOT NULL REFERENCES tasks, claim TEXT NOT NULL,
        sources TEXT NOT NULL, quote TEXT NOT NULL, query TEXT NOT NULL)""",
    "CREATE INDEX proofs_by_task ON proofs (task)",
    """CREATE TABLE decisions (
        id INTEGER PRIMARY KEY AUTOINCREMENT, task INTEGER NOT NULL REFERENCES tasks, made_at TEXT NOT NULL,
        surface TEXT NOT NULL, decision TEXT NOT NULL, score INTEGER NOT NULL, text TEXT NOT NULL,
        policy TEXT NOT NULL, findings TEXT NOT NULL, result TEXT NOT NULL)""",
    "CREATE TABLE reviews (fingerprint TEXT PRIMARY KEY, made_at TEXT NOT NULL, answer TEXT NOT NULL)",
    "CREATE INDEX reviews_by_age ON reviews (made_at)",
)


@migrations(name="001_first_tables")
def first_tables(db: Database) -> None:
    db.execute(f"PRAGMA application_id = {APPLICATION_ID}")
    for statement in _FIRST_TABLES:
        db.execute(statement)


KNOWN = frozenset({"001_first_tables"})
