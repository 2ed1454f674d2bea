"""Reading and writing the ledger. Any thread may call, and several processes may share it."""

from __future__ import annotations

import copy
import json
from collections.abc import Iterable
from contextlib import AbstractContextManager
from datetime import UTC, datetime, timedelta
from typing import TYPE_CHECKING, Self

from writegate_tools import limits
from writegate_tools.errors import InvalidInput, LedgerError
from writegate_tools.ledger import chain
from writegate_tools.ledger.decisions import SELECT_LOGGED, LoggedDecision, logged_from, row_of
from writegate_tools.ledger.gaps import Gaps
from writegate_tools.ledger.keys import number_in, source_key
from writegate_tools.ledger.location import Location, PostgresUrl, locate
from writegate_tools.ledger.session import Session, Store
from writegate_tools.ledger.source_cache import SourceCache
from writegate_tools.ledger.sqlite import SqliteStore
from writegate_tools.ledger.texts import add_source_row
from writegate_tools.ledger.traces import keep_traces, masks_for
from writegate_tools.secrets import Masks

if TYPE_CHECKING:
    from writegate_policies import Provenance
    from writegate_tools.evidence import Source
    from writegate_tools.evidence.proof import Proof
    from writegate_tools.results import Verification

_REVIEWS_KEPT = timedelta(days=1)
LASTING = "lasting:"
"""Opens the fingerprint of a kept answer that holds nobody's text, and so does not expire."""


def _open(location: Location, create: bool) -> Store:
    if not isinstance(location, PostgresUrl):
        return SqliteStore(location, create)
    try:
        from writegate_tools.ledger.postgres import PostgresStore
    except ImportError as error:
        advice = "install Writegate with its `postgres` extra, or run `pip install 'psycopg[binary]'`"
        raise LedgerError(f"a ledger in PostgreSQL needs psycopg ({error}); {advice}") from error
    return PostgresStore(location, create)


class Ledger:
    def __init__(self, location: Location | str, *, create: bool = True) -> None:
        self.location = locate(location)
        self.owner: str | None = None
        """Whose tasks this view has. None is the operator, who sees everyone's."""
        self._store = _open(self.location, create)
        self.gaps = Gaps(self.location)
        self._sources = SourceCache(self._store)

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

    def erase_deleted(self) -> None:
        self._store.erase_deleted()

    def rewrite(self) -> None:
        self._store.rewrite()

    def masks(self, *texts: str, task: int | None = None, origin: str = "") -> Masks:
        """Masks the secrets in these texts, and those that the task's sources had. Not for use inside a transaction."""
        return masks_for(self._store, texts, task, dict.fromkeys(texts, origin))

    def masked(self, text: str, task: int | None = None) -> str:
        return self.masks(text, task=task)(text)

    def task(self, label: str, now: datetime) -> int:
        """The task with this label. The default one, whose label is empty, starts afresh when it has been idle."""
        owner = self.owner or ""
        with self.writing() as db:
            latest = "SELECT id, last_used FROM tasks WHERE owner = ? AND label = ? ORDER BY id DESC LIMIT 1"
            for number, last_used in db.rows(latest, owner, label):
                idle = (now - datetime.fromisoformat(last_used)).total_seconds()
                if label or idle < limits.IDLE_TASK_SECONDS:
                    # Kept to the minute, since each change waits for the disk.
                    if idle >= 60:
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

    def latest_gap(self, task: int) -> datetime | None:
        """When the task last saw a result that is not stored, and that may overrule any reading before it."""
        with self.reading() as db:
            [(owner, label)] = db.rows("SELECT owner, label FROM tasks WHERE id = ?", task)
        return self.gaps.latest(owner, label)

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
        expires_at: datetime | None = None,
    ) -> Source:
        masks = masks_for(self._store, (content, origin), task, {content: origin})
        row = _source_row(content, origin, observed_at, masks) | {
            "declared": int(declared),
            "is_report": int(is_report),
        }
        with self.writing() as db:
            held = db.rows("SELECT count(*) FROM sources WHERE task = ? AND pruning IS NULL", task)[0][0]
            if held >= limits.SOURCES_IN_TASK:
                raise InvalidInput(f"the task is at the limit of {limits.SOURCES_IN_TASK:,} sources; use a new `task`")
            number = add_source_row(db, row, task=task, provenance=provenance.value)
            if expires_at:
                db.execute("INSERT INTO expiries VALUES (?, ?)", number, expires_at.astimezone(UTC).isoformat())
            keep_traces(db, task, masks)
        return self._sources.just_added(number)

    def pin(self, content: str, origin: str, now: datetime) -> Source:
        """A reference for every task. It keeps its key for as long as its text is the same."""
        masks = masks_for(self._store, (content, origin), None, {content: origin})
        row = _source_row(content, origin, now, masks) | {"declared": 0, "is_report": 0}
        pinned = "SELECT id FROM sources WHERE task IS NULL AND origin = ? AND digest = ?"
        # Read first, so that a process can start while another has the ledger locked.
        with self.reading() as db:
            same = db.rows(pinned, row["origin"], row["digest"])
        if same and not masks.new_traces:
            return self._sources.just_added(same[0][0])
        with self.writing() as db:
            same = db.rows(pinned, row["origin"], row["digest"])
            number = same[0][0] if same else add_source_row(db, row, provenance="reference")
            keep_traces(db, None, masks)
        return self._sources.just_added(number)

    def sources_of(self, task: int) -> list[Source]:
        """Those that still have their text."""
        with self.reading() as db:
            numbers = [
                n for (n,) in db.rows("SELECT id FROM sources WHERE task = ? AND pruning IS NULL ORDER BY id", task)
            ]
        self._sources.trim(keep=numbers)
        return self._sources.load(numbers)

    def sources(self, keys: Iterable[str]) -> dict[str, Source]:
        """Those of the keys that name a source which still has its text, in any task that this view may see."""
        numbers = [int(key[2:]) for key, (_, pruned) in self.origins(keys).items() if not pruned]
        return {source.key: source for source in self._sources.load(numbers)}

    def origins(self, keys: Iterable[str]) -> dict[str, tuple[str, bool]]:
        """For each key that names a source which this view may see: its origin, and whether its text was pruned."""
        wanted = {key: number for key in keys if (number := number_in(key, "da"))}
        select, arguments = self._visible_sources("is_report, origin, pruning")
        with self.reading() as db:
            return {
                key: (origin, pruning is not None)
                for key, number in wanted.items()
                for is_report, origin, pruning in db.rows(f"{select} AND sources.id = ?", *arguments, number)
                if source_key(number, is_report) == key
            }

    def recent_sources(self, limit: int) -> list[tuple[str, str, str]]:
        """The key, class and origin of the latest sources."""
        select, arguments = self._visible_sources("sources.id, is_report, provenance, substr(origin, 1, 200)")
        with self.reading() as db:
            rows = db.rows(f"{select} AND pruning IS NULL ORDER BY sources.id DESC LIMIT ?", *arguments, limit)
        return [(source_key(number, is_report), provenance, origin) for number, is_report, provenance, origin in rows]

    def _visible_sources(self, columns: str) -> tuple[str, tuple[str, ...]]:
        visible, arguments = self.visible
        joined = "sources LEFT JOIN tasks ON tasks.id = sources.task"
        return f"SELECT {columns} FROM {joined} WHERE (sources.task IS NULL OR {visible})", arguments

    def add_proof(self, task: int, proof: Proof) -> None:
        texts = {"claim": proof.claim, "quote": proof.quote, "query": proof.query}
        row = self.masks(*texts.values(), task=task).throughout(texts)
        with self.writing() as db:
            db.insert("proofs", task=task, sources=json.dumps(proof.sources), **row)

    def proofs_of(self, task: int) -> list[Proof]:
        from writegate_tools.evidence.proof import Proof

        with self.reading() as db:
            rows = db.rows("SELECT claim, sources, quote, query FROM proofs WHERE task = ? ORDER BY id", task)
        return [Proof(claim, tuple(json.loads(sources)), quote, query) for claim, sources, quote, query in rows]

    def add_decision(
        self, task: int, now: datetime, text: str, policy: str, findings: str, result: Verification
    ) -> Verification:
        """Returns the result with its id. With the policy and the findings, it can be recomputed."""
        # A reviewer's name may be a command with a key in it, and its complaint may repeat one.
        masks = self.masks(text, result.clean_text, *(tier.detail for tier in result.tiers), task=task)
        row = row_of(text, findings, result, masks)
        with self.writing() as db:
            number = db.insert("decisions", task=task, made_at=now.isoformat(), policy=policy, **row)
            for key in result.rests_on:
                db.insert("reliances", decision=number, source=number_in(key, "da"))
            chain.append(db, "decision", number)
            expired = "DELETE FROM reviews WHERE made_at < ? AND substr(fingerprint, 1, 8) <> ?"
            db.execute(expired, (now - _REVIEWS_KEPT).isoformat(), LASTING)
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
        visible, owner = self.visible
        with self.reading() as db:
            sql = f"{SELECT_LOGGED} WHERE {visible} AND ({condition}) ORDER BY decisions.id DESC LIMIT ?"
            rows = db.rows(sql, *owner, *arguments, limit)
        return [logged_from(row) for row in rows]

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


def _source_row(content: str, origin: str, observed_at: datetime, masks: Masks) -> dict[str, object]:
    content, observed = masks(content), observed_at.astimezone(UTC).isoformat()
    digest = chain.digest_of_text(content)
    return {"content": content, "digest": digest, "origin": masks(origin), "observed_at": observed}
