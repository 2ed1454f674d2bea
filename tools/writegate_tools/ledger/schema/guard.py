"""What the gateway and the hooks note about a task besides its sources."""

TABLES = (
    # `path` is the file that the source shows, or `*` for a run that any edit of code outdates.
    """CREATE TABLE watches (
        id INTEGER PRIMARY KEY AUTOINCREMENT, task INTEGER NOT NULL REFERENCES tasks,
        source INTEGER NOT NULL REFERENCES sources, path TEXT NOT NULL, edits_seen INTEGER NOT NULL, edited_at TEXT)""",
    "CREATE INDEX watches_by_task ON watches (task)",
    # The sentences and lines that the agent wrote, as a checksum a word, and the file or server that they went to.
    """CREATE TABLE own_words (
        id INTEGER PRIMARY KEY AUTOINCREMENT, task INTEGER NOT NULL REFERENCES tasks, words TEXT NOT NULL,
        place TEXT NOT NULL, anywhere INTEGER NOT NULL, is_setting INTEGER NOT NULL)""",
    "CREATE INDEX own_words_by_task ON own_words (task)",
    # A call between its check and its result, which may reach different processes.
    """CREATE TABLE open_calls (
        id INTEGER PRIMARY KEY AUTOINCREMENT, task INTEGER NOT NULL REFERENCES tasks, name TEXT NOT NULL,
        held INTEGER NOT NULL, state TEXT NOT NULL)""",
    "CREATE INDEX open_calls_by_task ON open_calls (task)",
)
