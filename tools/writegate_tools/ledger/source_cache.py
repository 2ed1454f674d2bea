"""Sources in memory. A source's text never changes, and reading it into records is the slow part."""

from __future__ import annotations

import threading
from collections.abc import Iterable
from datetime import datetime
from typing import TYPE_CHECKING

from writegate_tools.errors import InvalidInput
from writegate_tools.ledger.keys import source_key
from writegate_tools.ledger.session import Store
from writegate_tools.ledger.texts import TEXT

if TYPE_CHECKING:
    from writegate_tools.evidence import Source

_CHARACTERS = 20_000_000
_SELECT = f"SELECT task, {TEXT}, provenance, origin, observed_at, declared, is_report FROM sources"


class SourceCache:
    """Another process may prune a source, so the caller asks the database each time which numbers still count."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._sources: dict[int, Source] = {}
        self._lock = threading.Lock()

    def load(self, numbers: Iterable[int]) -> list[Source]:
        return [source for number in numbers if (source := self._sources.get(number) or self._read(number))]

    def just_added(self, number: int) -> Source:
        """Only once it is committed: the number of a row that was rolled back is given out again."""
        for source in self.load([number]):
            return source
        raise InvalidInput("the source is older than this ledger keeps, and was pruned at once")

    def trim(self, keep: Iterable[int]) -> None:
        with self._lock:
            if sum(len(source.content) for source in self._sources.values()) > _CHARACTERS:
                for number in self._sources.keys() - keep:
                    del self._sources[number]

    def _read(self, number: int) -> Source | None:
        from writegate_policies import Provenance
        from writegate_tools.evidence import Source

        with self._store.reading() as db:
            rows = db.rows(f"{_SELECT} WHERE id = ? AND pruning IS NULL", number)
        for task, content, provenance, origin, observed_at, declared, is_report in rows:
            if content is None:
                break
            key, observed = source_key(number, is_report), datetime.fromisoformat(observed_at)
            source = Source(key, task, content, Provenance(provenance), origin, observed, bool(declared))
            # Sources are compared by identity, so two threads must end up with the same one.
            with self._lock:
                return self._sources.setdefault(number, source)
        return None
