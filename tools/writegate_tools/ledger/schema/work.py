"""The working tree that each captured run saw."""

TABLES = (
    # `uncommitted` is a JSON object of paths and digests. `changed` lists what differed at the last look, as JSON.
    """CREATE TABLE working_trees (
        id INTEGER PRIMARY KEY AUTOINCREMENT, task INTEGER NOT NULL REFERENCES tasks,
        source INTEGER NOT NULL REFERENCES sources, root TEXT NOT NULL, head TEXT NOT NULL,
        uncommitted TEXT NOT NULL, changed TEXT)""",
    "CREATE INDEX working_trees_by_task ON working_trees (task)",
)
