"""What the gateway and the hooks note about a task besides its sources."""

TABLES = (
    # `path` is the file that the source shows, or `*` for a run that any edit outdates.
    """CREATE TABLE watches (
        id INTEGER PRIMARY KEY AUTOINCREMENT, task INTEGER NOT NULL REFERENCES tasks,
        source INTEGER NOT NULL REFERENCES sources, path TEXT NOT NULL, edited_at TEXT)""",
    "CREATE INDEX watches_by_task ON watches (task)",
)
