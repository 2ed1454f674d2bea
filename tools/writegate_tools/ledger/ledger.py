"""Reading and writing the ledger. Any thread may call, and several processes may share the file."""

import json
import re
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

from platformdirs import user_data_path
from sqlite_utils import Database

from writegate_policies import Provenance
from writegate_tools import limits
from writegate_tools.errors import InvalidInput
from writegate_tools.evidence import Source
from writegate_tools.ledger.connection import explained, open_database
from writegate_tools.proofs import Proof
from writegate_tools.results import Verification

_REVIEWS_KEPT = timedelta(days=1)
_CACHED_CHARACTERS = 20_000_000


def default_path() -> Path:
    return user_data_path("writegate") / "ledger.db"


@dataclass(frozen=True)
class LoggedDecision:
    made_at: datetime
    task: str
    text: str
    result: Verification


class Ledger:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._lock = threading.RLock()
        # A source never changes, and reading one into records is the slow part.
        self._sources: dict[int, Source] = {}
        with explained(path):
            self._db = open_database(path)

    def close(self) -> None:
        with self._lock:
            self._db.close()

    @contextmanager
    def _reading(self) -> Iterator[Database]:
        with self._lock, explained(self.path):
            yield self._db

    @contextmanager
    def _writing(self) -> Iterator[Database]:
        with self._reading() as db:
            # IMMEDIATE, since a transaction that reads first cannot wait for another process's write.
            db.conn.execute("BEGIN IMMEDIATE")
            try:
                yield db
                db.commit()
            except BaseException:
                db.rollback()
                raise

    def task(self, label: str, now: datetime) -> int:
        """The task with this label. The default one, whose label is empty, starts afresh when it has been idle."""
        with self._writing() as db:
            row = db.execute("SELECT id, last_used FROM tasks WHERE label = ? ORDER BY id DESC", [label]).fetchone()
            if row and (label or (now - datetime.fromisoformat(row[1])).total_seconds() < limits.IDLE_TASK_SECONDS):
                db.execute("UPDATE tasks SET last_used = ? WHERE id = ?", [now.isoformat(), row[0]])
                return int(row[0])
            return _insert(db, "tasks", label=label, last_used=now.isoformat())

    def add_source(self, task: int, content: str, provenance: Provenance, origin: str, observed_at: datetime) -> Source:
        with self._writing() as db:
            if db.table("sources").count_where("task = ?", [task]) >= limits.SOURCES_IN_TASK:
                raise InvalidInput(f"the task is at the limit of {limits.SOURCES_IN_TASK:,} sources; use a new `task`")
            row = {"provenance": provenance, "origin": origin, "observed_at": observed_at.isoformat()}
            number = _insert(db, "sources", task=task, declared=True, content=content, **row)
        # Cached only once it is committed: the number of a row that was rolled back is given out again.
        with self._reading():
            return self._source(number)

    def pin(self, content: str, origin: str, now: datetime) -> Source:
        """A reference for every task. It keeps its key for as long as its text is the same."""
        with self._writing() as db:
            same = "SELECT id FROM sources WHERE task IS NULL AND origin = ? AND content = ?"
            row = {"provenance": Provenance.REFERENCE, "origin": origin, "observed_at": now.isoformat()}
            found = db.execute(same, [origin, content]).fetchone()
            number = found[0] if found else _insert(db, "sources", declared=False, content=content, **row)
        with self._reading():
            return self._source(number)

    def sources_of(self, task: int) -> list[Source]:
        with self._reading() as db:
            numbers = [row[0] for row in db.execute("SELECT id FROM sources WHERE task = ? ORDER BY id", [task])]
            if sum(len(source.content) for source in self._sources.values()) > _CACHED_CHARACTERS:
                self._sources = {number: self._sources[number] for number in numbers if number in self._sources}
            return [self._source(number) for number in numbers]

    def sources(self, keys: Iterable[str]) -> dict[str, Source]:
        """Those of the keys that name a source, in any task."""
        with self._reading() as db:
            numbers = (number for key in keys if (number := _number("d", key)))
            found = [self._source(number) for number in numbers if db.table("sources").count_where("id = ?", [number])]
            return {source.key: source for source in found}

    def recent_sources(self, limit: int) -> list[tuple[str, str, str]]:
        """The key, class and origin of the latest sources."""
        with self._reading() as db:
            latest = "SELECT 'd_' || id, provenance, substr(origin, 1, 200) FROM sources ORDER BY id DESC LIMIT ?"
            return list(db.execute(latest, [limit]))

    def _source(self, number: int) -> Source:
        if number not in self._sources:
            row = self._db.table("sources").get(number)
            provenance, observed_at = Provenance(row["provenance"]), datetime.fromisoformat(row["observed_at"])
            self._sources[number] = Source(
                f"d_{number}",
                row["task"],
                row["content"],
                provenance,
                row["origin"],
                observed_at,
                bool(row["declared"]),
            )
        return self._sources[number]

    def add_proof(self, task: int, proof: Proof) -> None:
        with self._writing() as db:
            sources = json.dumps(proof.sources)
            _insert(db, "proofs", task=task, claim=proof.claim, sources=sources, quote=proof.quote, query=proof.query)

    def proofs_of(self, task: int) -> list[Proof]:
        with self._reading() as db:
            rows = db.execute("SELECT claim, sources, quote, query FROM proofs WHERE task = ? ORDER BY id", [task])
            return [Proof(claim, tuple(json.loads(sources)), quote, query) for claim, sources, quote, query in rows]

    def add_decision(
        self, task: int, now: datetime, text: str, policy: str, findings: str, result: Verification
    ) -> Verification:
        """Returns the result with its id. With the policy and the findings, it can be recomputed."""
        with self._writing() as db:
            last = db.execute("SELECT seq FROM sqlite_sequence WHERE name = 'decisions'").fetchone()
            result = result.model_copy(update={"id": f"v_{last[0] + 1 if last else 1}"})
            row = {"surface": result.surface, "decision": result.decision, "score": result.score, "text": text}
            stored = {"policy": policy, "findings": findings, "result": result.model_dump_json()}
            _insert(db, "decisions", task=task, made_at=now.isoformat(), **row, **stored)
            db.execute("DELETE FROM reviews WHERE made_at < ?", [(now - _REVIEWS_KEPT).isoformat()])
            return result

    def decisions(self, limit: int, task: str | None = None) -> list[LoggedDecision]:
        return self._decisions("? IS NULL OR label = ?", [task, task], limit)

    def decision(self, identifier: str) -> LoggedDecision | None:
        return next(iter(self._decisions("decisions.id = ?", [_number("v", identifier)], 1)), None)

    def _decisions(self, where: str, arguments: list[Any], limit: int) -> list[LoggedDecision]:
        select = "SELECT made_at, label, text, result FROM decisions JOIN tasks ON tasks.id = task"
        with self._reading() as db:
            rows = db.execute(f"{select} WHERE {where} ORDER BY decisions.id DESC LIMIT ?", [*arguments, limit])
            return [
                LoggedDecision(datetime.fromisoformat(made_at), label, text, Verification.model_validate_json(result))
                for made_at, label, text, result in rows
            ]

    def recall(self, fingerprint: str) -> str | None:
        with self._reading() as db:
            row = db.execute("SELECT answer FROM reviews WHERE fingerprint = ?", [fingerprint]).fetchone()
            return str(row[0]) if row else None

    def remember(self, fingerprint: str, answer: str) -> None:
        with self._writing() as db:
            db.execute(
                "INSERT OR REPLACE INTO reviews VALUES (?, ?, ?)", [fingerprint, datetime.now(UTC).isoformat(), answer]
            )


def _insert(db: Database, table: str, **row: object) -> int:
    number = db.table(table).insert(row).last_rowid
    assert number is not None
    return number


def _number(prefix: str, key: str) -> int | None:
    return int(key[2:]) if re.fullmatch(rf"{prefix}_[1-9][0-9]{{0,15}}", key) else None
