"""Bearer tokens, of which only a hash is kept."""

TABLES = (
    """CREATE TABLE tokens (
        id INTEGER PRIMARY KEY AUTOINCREMENT, hash TEXT NOT NULL UNIQUE, name TEXT NOT NULL, role TEXT NOT NULL,
        team TEXT, issued_at TEXT NOT NULL, expires_at TEXT, revoked_at TEXT)""",
)
