"""What the report counts besides decisions: writes that could not be checked, and people's marks on single claims."""

TABLES = (
    # Such a write has no draft and no decision. `passage` is `refused`, or why it went out all the same.
    """CREATE TABLE unchecked_writes (
        id INTEGER PRIMARY KEY AUTOINCREMENT, owner TEXT NOT NULL, made_at TEXT NOT NULL, tool TEXT NOT NULL,
        reason TEXT NOT NULL, passage TEXT NOT NULL)""",
    # `claim` counts from 1. `opinion` is `confirmed` or `wrong`, and is about the claim's verdict.
    """CREATE TABLE claim_marks (
        id INTEGER PRIMARY KEY AUTOINCREMENT, decision INTEGER NOT NULL REFERENCES decisions, claim INTEGER NOT NULL,
        opinion TEXT NOT NULL, marker TEXT NOT NULL, made_at TEXT NOT NULL, note TEXT NOT NULL,
        UNIQUE (decision, claim))""",
    "CREATE INDEX decisions_by_time ON decisions (made_at)",
    "CREATE INDEX decisions_by_text ON decisions (task, digest)",
)
