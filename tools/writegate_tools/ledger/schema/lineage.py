"""Retracted sources, the runs that an integration saw, and the footnotes that were handed out."""

TABLES = (
    """CREATE TABLE retractions (
        id INTEGER PRIMARY KEY AUTOINCREMENT, source INTEGER NOT NULL UNIQUE REFERENCES sources,
        made_at TEXT NOT NULL, reason TEXT NOT NULL)""",
    """CREATE TABLE steps (
        id INTEGER PRIMARY KEY AUTOINCREMENT, task INTEGER NOT NULL REFERENCES tasks, made_at TEXT NOT NULL,
        kind TEXT NOT NULL, label TEXT NOT NULL, details TEXT NOT NULL, text TEXT NOT NULL)""",
    "CREATE INDEX steps_by_task ON steps (task)",
    # An edge of the graph between a step and another step, a source or a decision, each named by its key.
    """CREATE TABLE links (
        id INTEGER PRIMARY KEY AUTOINCREMENT, earlier TEXT NOT NULL, later TEXT NOT NULL, relation TEXT NOT NULL)""",
    "CREATE INDEX links_by_later ON links (later)",
    # `digest` is of a footnote and the words that its mark follows.
    """CREATE TABLE footnotes (
        id INTEGER PRIMARY KEY AUTOINCREMENT, task INTEGER NOT NULL REFERENCES tasks, digest TEXT NOT NULL,
        route TEXT NOT NULL, tags TEXT NOT NULL)""",
    "CREATE INDEX footnotes_by_digest ON footnotes (digest)",
)
