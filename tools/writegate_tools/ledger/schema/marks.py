"""Decisions that a person marked as wrong, and what the console filters decisions by."""

TABLES = (
    # `bad` is the draft's ungrounded words if a pass was wrong, and empty if a refusal was.
    """CREATE TABLE marks (
        id INTEGER PRIMARY KEY AUTOINCREMENT, decision INTEGER NOT NULL UNIQUE REFERENCES decisions,
        marker TEXT NOT NULL, made_at TEXT NOT NULL, bad TEXT NOT NULL, note TEXT NOT NULL)""",
    # A decision's row is several kilobytes, so a filter that few rows meet must not have to read them all.
    "CREATE INDEX decisions_by_decision ON decisions (decision, id, surface)",
    "CREATE INDEX decisions_by_surface ON decisions (surface, id, decision)",
)
