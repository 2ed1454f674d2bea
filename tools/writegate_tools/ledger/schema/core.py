"""Tasks, sources, proofs and decisions, and what followed a decision."""

TABLES = (
    """CREATE TABLE tasks (
        id INTEGER PRIMARY KEY AUTOINCREMENT, owner TEXT NOT NULL, label TEXT NOT NULL, last_used TEXT NOT NULL,
        guarded INTEGER NOT NULL DEFAULT 0)""",
    "CREATE INDEX tasks_by_label ON tasks (label, owner)",
    """CREATE TABLE prunings (
        id INTEGER PRIMARY KEY AUTOINCREMENT, made_at TEXT NOT NULL, older_than TEXT NOT NULL,
        sources INTEGER NOT NULL)""",
    # Pruned `content` is NULL and never empty, since an empty result is evidence.
    # AUTOINCREMENT, since a key must never be given out twice. A pinned reference has no task.
    """CREATE TABLE sources (
        id INTEGER PRIMARY KEY AUTOINCREMENT, task INTEGER REFERENCES tasks, provenance TEXT NOT NULL,
        origin TEXT NOT NULL, observed_at TEXT NOT NULL, declared INTEGER NOT NULL, is_report INTEGER NOT NULL,
        digest TEXT NOT NULL, pruning INTEGER REFERENCES prunings, content TEXT)""",
    "CREATE INDEX sources_by_age ON sources (observed_at, id) WHERE pruning IS NULL",
    "CREATE INDEX sources_by_task ON sources (task)",
    """CREATE TABLE proofs (
        id INTEGER PRIMARY KEY AUTOINCREMENT, task INTEGER NOT NULL REFERENCES tasks, claim TEXT NOT NULL,
        sources TEXT NOT NULL, quote TEXT NOT NULL, query TEXT NOT NULL)""",
    "CREATE INDEX proofs_by_task ON proofs (task)",
    """CREATE TABLE decisions (
        id INTEGER PRIMARY KEY AUTOINCREMENT, task INTEGER NOT NULL REFERENCES tasks, made_at TEXT NOT NULL,
        surface TEXT NOT NULL, decision TEXT NOT NULL, score INTEGER NOT NULL, text TEXT NOT NULL,
        digest TEXT NOT NULL, reviewer TEXT NOT NULL, policy TEXT NOT NULL, findings TEXT NOT NULL,
        result TEXT NOT NULL)""",
    "CREATE INDEX decisions_by_task ON decisions (task)",
    # The sources that a decision's claims rested on, so that a source's impact is found without reading every result.
    """CREATE TABLE reliances (
        id INTEGER PRIMARY KEY AUTOINCREMENT, decision INTEGER NOT NULL REFERENCES decisions,
        source INTEGER NOT NULL REFERENCES sources)""",
    "CREATE INDEX reliances_by_source ON reliances (source)",
    "CREATE INDEX reliances_by_decision ON reliances (decision)",
    """CREATE TABLE overrides (
        id INTEGER PRIMARY KEY AUTOINCREMENT, decision INTEGER NOT NULL REFERENCES decisions, digest TEXT NOT NULL,
        approver TEXT NOT NULL, made_at TEXT NOT NULL, used_at TEXT)""",
    "CREATE INDEX overrides_by_digest ON overrides (digest)",
    "CREATE INDEX overrides_by_decision ON overrides (decision)",
    """CREATE TABLE writes (
        id INTEGER PRIMARY KEY AUTOINCREMENT, decision INTEGER NOT NULL REFERENCES decisions, made_at TEXT NOT NULL,
        tool TEXT NOT NULL, passage TEXT NOT NULL, outcome TEXT NOT NULL, result INTEGER REFERENCES sources)""",
    "CREATE INDEX writes_by_decision ON writes (decision)",
    # `position` has no gaps, which an `id` may have.
    """CREATE TABLE chain (
        position INTEGER PRIMARY KEY, kind TEXT NOT NULL, subject INTEGER NOT NULL, digest TEXT NOT NULL,
        hash TEXT NOT NULL)""",
    "CREATE TABLE masking_keys (id INTEGER PRIMARY KEY AUTOINCREMENT, secret TEXT NOT NULL)",
    # The masks that a task's sources have, so that a secret is masked again where it is repeated bare.
    """CREATE TABLE traces (
        id INTEGER PRIMARY KEY AUTOINCREMENT, task INTEGER REFERENCES tasks, mask TEXT NOT NULL,
        length INTEGER NOT NULL)""",
    "CREATE INDEX traces_by_task ON traces (task)",
    "CREATE TABLE reviews (fingerprint TEXT PRIMARY KEY, made_at TEXT NOT NULL, answer TEXT NOT NULL)",
    "CREATE INDEX reviews_by_age ON reviews (made_at)",
)
