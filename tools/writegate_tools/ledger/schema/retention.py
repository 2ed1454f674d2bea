"""Keeping less: text that is stored once, that expires, or that was erased."""

TABLES = (
    # Of the sources with one digest, one holds the `content`. The others have neither `content` nor a `pruning`.
    "CREATE INDEX sources_by_text ON sources (digest) WHERE content IS NOT NULL",
    "CREATE INDEX sources_sharing_text ON sources (digest) WHERE content IS NULL AND pruning IS NULL",
    # A source without a row here, such as each that format 1 stored, is kept until its owner prunes it.
    "CREATE TABLE expiries (source INTEGER PRIMARY KEY REFERENCES sources, expires_at TEXT NOT NULL)",
    "CREATE INDEX expiries_by_time ON expiries (expires_at)",
    """CREATE TABLE erasures (
        id INTEGER PRIMARY KEY AUTOINCREMENT, source INTEGER NOT NULL REFERENCES sources, made_at TEXT NOT NULL)""",
    # How an erasure changed a decision's digest, so that the audit can tell it from any other edit.
    """CREATE TABLE redactions (
        id INTEGER PRIMARY KEY AUTOINCREMENT, erasure INTEGER NOT NULL REFERENCES erasures,
        decision INTEGER NOT NULL REFERENCES decisions, old_digest TEXT NOT NULL, new_digest TEXT NOT NULL)""",
    "CREATE INDEX redactions_by_erasure ON redactions (erasure)",
    "CREATE INDEX redactions_by_decision ON redactions (decision)",
    "ALTER TABLE traces ADD COLUMN landmark TEXT NOT NULL DEFAULT ''",
)
