"""Reading and writing the ledger. Any thread may call, and several processes may share it."""

import copy
import json
import threading
from collections.abc import Iterable
from contextlib import AbstractContextManager
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import Self

from writegate_policies import Provenance
from writegate_tools import limits
from writegate_tools.errors import InvalidInput, LedgerError
from writegate_tools.evidence import Source
from writegate_tools.ledger.keys import number_in, source_key
from writegate_tools.ledger.location import Location, PostgresUrl, locate
from writegate_tools.ledger.session import Session, Store
from writegate_tools.ledger.sqlite import SqliteStore
from writegate_tools.proofs import Proof
from writegate_tools.results import Verification

_REVIEWS_KEPT = timedelta(days=1)
_CACHED_CHARACTERS = 20_000_000


def _open(location: Location) -> Store:
    if not isinstance(location, PostgresUrl):
        return SqliteStore(location)
    try:
        from writegate_tools.ledger.postgres import PostgresStore
    except ImportError as error:
        advice = "install Writegate with its `postgres` extra, or run `pip install 'psycopg[binary]'`"
        raise LedgerError(f"a ledger in PostgreSQL needs psycopg ({error}); {advice}") from error
    return PostgresStore(location)


@dataclass(frozen=True)
class LoggedDecision:
    made_at: datetime
    task: str
    text: str
    result: Verification


class Ledger:
    def __init__(self, location: Location | str) -> None:
        self.location = locate(location)
        self.owner: str | None = None
        """Whose tasks this view has. None is the operator, who sees everyone's."""
        self._store = _open(self.location)
        # A source never changes, and reading one into records is the slow part.
        self._sources: dict[int, Source] = {}
        self._sources_lock = threading.RLock()

    def owned_by(self, owner: str) -> Self:
        view = copy.copy(self)
        view.owner = owner
        return view

    @property
    def visible(self) -> tuple[str, tuple[str, ...]]:
        """A condition on `tasks`, and its arguments, for the tasks that this view may see."""
        return ("1 = 1", ()) if self.owner is None else ("tasks.owner = ?", (self.owner,))

    def close(self) -> None:
        self._store.close()

    def reading(self) -> AbstractContextManager[Session]:
        return self._store.reading()

    def snapshot(self) -> AbstractContextManager[Session]:
        return self._store.snapshot()

    def writing(self) -> AbstractContextManager[Session]:
        return self._store.writing()

    def task(self, label: str, now: datetime) -> int:
        """The task with this label. The default one, whose label is empty, starts afresh when it has been idle."""
        owner = self.owner or ""
        with self.writing() as db:
            latest = "SELECT id, last_used FROM tasks WHERE owner = ? AND label = ? ORDER BY id DESC LIMIT 1"
            for number, last_used in db.rows(latest, owner, label):
                if label or (now - datetime.fromisoformat(last_used)).total_seconds() < limits.IDLE_TASK_SECONDS:
                    db.execute("UPDATE tasks SET last_used = ? WHERE id = ?", now.isoformat(), number)
                    return int(number)
            return db.insert("tasks", owner=owner, label=label, last_used=now.isoformat())

    def guard(self, task: int) -> None:
        """From now on Writegate sees this task's tool calls itself, so the agent need not be taken at its word."""
        with self.writing() as db:
            db.execute("UPDATE tasks SET guarded = 1 WHERE id = ? AND guarded = 0", task)

    def is_guarded(self, task: int) -> bool:
        with self.reading() as db:
            return bool(db.rows("SELECT id FROM tasks WHERE id = ? AND guarded = 1", task))

    def add_source(
        self,
        task: int,
        content: str,
        provenance: Provenance,
        origin: str,
        observed_at: datetime,
        *,
        declared: bool = True,
        is_report: bool = False,
    ) -> Source:
        with self.writing() as db:
            if db.rows("SELECT count(*) FROM sources WHERE task = ?", task)[0][0] >= limits.SOURCES_IN_TASK:
                raise InvalidInput(f"the task is at the limit of {limits.SOURCES_IN_TASK:,} sources; use a new `task`")
            row = {"provenance": provenance.value, "origin": origin, "observed_at": observed_at.isoformat()}
            flags = {"declared": int(declared), "is_report": int(is_report)}
            number = db.insert("sources", task=task, content=content, **row, **flags)
        # Cached only once it is committed: the number of a row that was rolled back is given out again.
        return self._source(number)

    def pin(self, content: str, origin: str, now: datetime) -> Source:
        """A reference for every task. It keeps its key for as long as its text is the same."""
        with self.writing() as db:
            same = db.rows("SELECT id FROM sources WHERE task IS NULL AND origin = ? AND content = ?", origin, content)
            row = {"provenance": Provenance.REFERENCE.value, "origin": origin, "observed_at": now.isoformat()}
            number = same[0][0] if same else db.insert("sources", declared=0, is_report=0, content=content, **row)
        return self._source(number)

    def sources_of(self, task: int) -> list[Source]:
        with self.reading() as db:
            numbers = [number for (number,) in db.rows("SELECT id FROM sources WHERE task = ? ORDER BY id", task)]
        with self._sources_lock:
            if sum(len(source.content) for source in self._sources.values()) > _CACHED_CHARACTERS:
                for number in self._sources.keys() - numbers:
                    del self._sources[number]
        return [self._source(number) for number in numbers]

    def sources(self, keys: Iterable[str]) -> dict[str, Source]:
        """Those of the keys that name a source, in any task that this view may see."""
        wanted = {key: number for key in keys if (number := number_in(key, "da"))}
        select, arguments = self._visible_sources("sources.id")
        with self.reading() as db:
            seen = {key: n for key, n in wanted.items() if db.rows(f"{select} AND sources.id = ?", *arguments, n)}
        return {key: source for key, number in seen.items() if (source := self._source(number)).key == key}

    def recent_sources(self, limit: int) -> list[tuple[str, str, str]]:
        """The key, class and origin of the latest sources."""
        select, arguments = self._visible_sources("sources.id, is_report, provenance, substr(origin, 1, 200)")
        with self.reading() as db:
            rows = db.rows(f"{select} ORDER BY sources.id DESC LIMIT ?", *arguments, limit)
        return [(source_key(number, is_report), provenance, origin) for number, is_report, provenance, origin in rows]

    def _visible_sources(self, columns: str) -> tuple[str, tuple[str, ...]]:
        visible, arguments = self.visible
        joined = "sources LEFT JOIN tasks ON tasks.id = sources.task"
        return f"SELECT {columns} FROM {joined} WHERE (sources.task IS NULL OR {visible})", arguments

    def _source(self, number: int) -> Source:
        with self._sources_lock:
            if number not in self._sources:
                select = "SELECT task, content, provenance, origin, observed_at, declared, is_report FROM sources"
                with self.reading() as db:
                    [row] = db.rows(f"{select} WHERE id = ?", number)
                task, content, provenance, origin, observed_at, declared, is_report = row
                observed = datetime.fromisoformat(observed_at)
                self._sources[number] = Source(
                    source_key(number, is_report),
                    task,
                    content,
                    Provenance(provenance),
                    origin,
                    observed,
                    bool(declared),
                )
            return self._sources[number]

    def add_proof(self, task: int, proof: Proof) -> None:
        with self.writing() as db:
            sources = json.dumps(proof.sources)
            db.insert("proofs", task=task, claim=proof.claim, sources=sources, quote=proof.quote, query=proof.query)

    def proofs_of(self, task: int) -> list[Proof]:
        with self.reading() as db:
            rows = db.rows("SELECT claim, sources, quote, query FROM proofs WHERE task = ? ORDER BY id", task)
        return [Proof(claim, tuple(json.loads(sources)), quote, query) for claim, sources, quote, query in rows]

    def add_decision(
        self, task: int, now: datetime, text: str, policy: str, findings: str, result: Verification
    ) -> Verification:
        """Returns the result with its id. With the policy and the findings, it can be recomputed."""
        row = {"surface": result.surface, "decision": result.decision.value, "score": result.score, "text": text}
        stored = {"policy": policy, "findings": findings, "result": result.model_dump_json(exclude={"id"})}
        with self.writing() as db:
            number = db.insert("decisions", task=task, made_at=now.isoformat(), **row, **stored)
            for key in result.rests_on:
                db.insert("reliances", decision=number, source=number_in(key, "da"))
            db.execute("DELETE FROM reviews WHERE made_at < ?", (now - _REVIEWS_KEPT).isoformat())
        return result.model_copy(update={"id": f"v_{number}"})

    def decisions(self, limit: int, task: str | None = None) -> list[LoggedDecision]:
        return (
            self.decisions_where("1 = 1", (), limit)
            if task is None
            else self.decisions_where("label = ?", (task,), limit)
        )

    def decision(self, identifier: str) -> LoggedDecision | None:
        return next(iter(self.decisions_where("decisions.id = ?", (number_in(identifier, "v"),), 1)), None)

    def decisions_where(self, condition: str, arguments: Iterable[object], limit: int) -> list[LoggedDecision]:
        """The newest that this view may see and that meet a condition on `decisions` and `tasks`."""
        select = "SELECT decisions.id, made_at, label, text, result FROM decisions JOIN tasks ON tasks.id = task"
        visible, owner = self.visible
        with self.reading() as db:
            sql = f"{select} WHERE {visible} AND ({condition}) ORDER BY decisions.id DESC LIMIT ?"
            rows = db.rows(sql, *owner, *arguments, limit)
        return [
            LoggedDecision(
                datetime.fromisoformat(made_at), label, text, Verification(id=f"v_{number}", **json.loads(result))
            )
            for number, made_at, label, text, result in rows
        ]

    def recall(self, fingerprint: str) -> str | None:
        with self.reading() as db:
            rows = db.rows("SELECT answer FROM reviews WHERE fingerprint = ?", fingerprint)
        return str(rows[0][0]) if rows else None

    def remember(self, fingerprint: str, answer: str) -> None:
        with self.writing() as db:
            db.execute(
                "INSERT INTO reviews VALUES (?, ?, ?)"
                " ON CONFLICT (fingerprint) DO UPDATE SET made_at = excluded.made_at, answer = excluded.answer",
                fingerprint,
                datetime.now(UTC).isoformat(),
                answer,
            )
