"""From tags and sub-agents' reports to the original sources.

- A report's own text is never evidence. It stands for the sources that its tags lead to, however deep.
- A report can cite only what was stored before it, so it cannot go in a circle or claim a key in advance.
- A source that a report leads to counts as the citing task's own, and so ages by the clock alone.
- A retracted source supports nothing, and a retracted report leads nowhere.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from writegate_policies import Provenance
from writegate_tools.claims.tags import find_tags
from writegate_tools.evidence import Source
from writegate_tools.ledger import Ledger
from writegate_tools.ledger.keys import number_in, source_key
from writegate_tools.lineage.retraction import Retraction, retractions

Via = tuple[str, ...]
"""The reports between a source and the claim, innermost first."""


def tagged_keys(text: str) -> list[str]:
    return list(dict.fromkeys(key for tag in find_tags(text) for key in tag.keys))


def cited_by(report: Source) -> list[str]:
    own = number_in(report.key, "a") or 0
    return [key for key in tagged_keys(report.content) if (number_in(key, "da") or own) < own]


@dataclass(frozen=True)
class Reach:
    """What the claims of one draft can rest on."""

    sources: Mapping[str, Source] = field(default_factory=dict)
    """Every original that a claim may use. None is a report, and none is retracted."""
    reports: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """Each standing report, with the keys that it cites."""
    held: Sequence[str] = ()
    """The task's own sources and reports, and the pinned references."""
    retracted: Mapping[str, Retraction] = field(default_factory=dict)
    repeats: Sequence[Source] = ()
    """What reports led to in other tasks, with those tasks' later readings of the same things."""

    def knows(self, key: str) -> bool:
        return key in self.sources or key in self.reports

    def routes(self, keys: Iterable[str]) -> dict[str, Via]:
        """The originals that these keys lead to, each by its shortest way."""
        found: dict[str, Via] = dict.fromkeys(keys, ())
        waiting = list(found)
        for key in waiting:
            for cited in self.reports.get(key, ()):
                if cited not in found:
                    found[cited] = (key, *found[key])
                    waiting.append(cited)
        return {key: via for key, via in found.items() if key in self.sources}

    def originals(self, keys: Iterable[str]) -> list[Source]:
        return [self.sources[key] for key in self.routes(keys)]


def reach_of(ledger: Ledger, task: int, pinned: Sequence[Source], tags: Iterable[str]) -> Reach:
    retracted = retractions(ledger)
    held = {source.key: source for source in (*pinned, *ledger.sources_of(task))}
    found = held | ledger.sources(set(tags) - held.keys())
    reports: dict[str, list[str]] = {}
    waiting = list(found.values())
    for source in waiting:
        if source.is_report and source.key not in retracted:
            reports[source.key] = cited_by(source)
            further = ledger.sources(key for key in reports[source.key] if key not in found)
            found |= further
            waiting += further.values()
    standing = {key: source for key, source in found.items() if not source.is_report and key not in retracted}
    relayed = {key: standing[key] for keys in reports.values() for key in keys if key in standing}
    foreign = {key: source for key, source in relayed.items() if source.task not in (task, None)}
    foreign |= ledger.sources(key for key in _read_again(ledger, foreign.values()) if key not in retracted)
    adopted = {key: replace(source, task=task) for key, source in foreign.items()}
    # A reference that is no longer pinned, or was since edited, is not a source of truth any more.
    unpinned = {
        key: replace(source, provenance=Provenance.MEMORY)
        for key, source in standing.items()
        if source.task is None and key not in held
    }
    return Reach(standing | adopted | unpinned, reports, list(held), retracted, list(adopted.values()))


def _read_again(ledger: Ledger, sources: Iterable[Source]) -> list[str]:
    """A sub-agent that read a thing twice must not get the older reading through by citing only that."""
    later = "SELECT id FROM sources WHERE task = ? AND origin = ? AND id > ? AND is_report = 0"
    with ledger.reading() as db:
        return [
            source_key(number, is_report=False)
            for source in sources
            if source.is_reading and source.origin
            for (number,) in db.rows(later, source.task, source.origin, number_in(source.key, "d"))
        ]
