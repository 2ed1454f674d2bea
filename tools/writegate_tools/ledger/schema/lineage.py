"""Retracted sources, and the runs that an integration saw."""

TABLES = (
    """CREATE TABLE retractions (
        id INTEGER PRIMARY KEY AUTOINCREMENT, source INTEGER NOT NULL UNIQUE REFERENCES sources,
        made_at TEXT NOT NULL, reason TEXT NOT NULL)""",
)
