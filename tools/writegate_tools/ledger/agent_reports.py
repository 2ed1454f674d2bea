"""From tags and sub-agents' reports to the original sources.

- A report's own text is never evidence. It stands for the sources that its tags lead to, however deep.
- A report can cite only what was stored before it, so it cannot go in a circle or claim a key in advance.
- A source that a report leads to counts as the citing task's own, and so ages by the clock.
- What the reporting agents knew counts too: their later readings of the same thing, their edits and their proofs.
- A retracted source supports nothing, and a retracted report leads nowhere.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from writegate_policies import Provenance
from writegate_tools.draft.tags import find_tags
from writegate_tools.evidence import Source
from writegate_tools.evidence.proof import Proof
from writegate_tools.evidence.source import command_in
from writegate_tools.ledger import Ledger
from writegate_tools.ledger.keys import number_in, source_key
from writegate_tools.ledger.retractions import Retraction, retractions

Via = tuple[str, ...]
"""The reports between a source and the claim, innermost first."""


def tagged_keys(text: str) -> list[str]:
    return list(dict.fromkeys(key for tag in find_tags(text) for key in tag.keys))


def cited_by(report: Source) -> list[str]:
    own = number_in(report.key, "a") or 0
    return [key for key in tagged_keys(report.content) if (number_in(key, "da") or own) < own]


@dataclass(frozen=True)
class VisibleSources:
    """What the claims of one draft can rest on."""

    sources: Mapping[str, Source]
    """Every original that a claim may use. None is a report, and none is retracted."""
    reports: Mapping[str, Sequence[str]]
    """Each standing report, with the keys that it cites."""
    held: Sequence[str]
    """The task's own sources and reports, and the pinned references."""
    retracted: Mapping[str, Retraction]
    adopted: Mapping[str, Source]
    """What reports led to in other tasks, with those tasks' later readings of the same things."""
    other_tasks: Sequence[int]
    """Those in which the reports, and the sources behind them, were stored."""

    def knows(self, key: str) -> bool:
        return key in self.sources or key in self.reports

    def routes(self, keys: Iterable[str]) -> dict[str, Via]:
        """The originals that these keys lead to, each by its shortest way."""
        return {key: via for key, via in self._walk(keys).items() if key in self.sources}

    def retracted_behind(self, keys: Iterable[str]) -> list[str]:
        return [key for key in self._walk(keys) if key in self.retracted]

    def _walk(self, keys: Iterable[str]) -> dict[str, Via]:
        found: dict[str, Via] = dict.fromkeys(keys, ())
        waiting = list(found)
        for key in waiting:
            for cited in self.reports.get(key, ()):
                if cited not in found:
                    found[cited] = (key, *found[key])
                    waiting.append(cited)
        return found

    def originals(self, keys: Iterable[str]) -> list[Source]:
        return [self.sources[key] for key in self.routes(keys)]

    def via(self, key: str, tags: Sequence[str]) -> Via:
        """An agent may copy a tag out of a report, and the source has still come through that report."""
        via = self.routes(tags or self.held).get(key, ())
        return via or (self._relayed.get(key, ()) if key in self.adopted else ())

    def resolved(self, proof: Proof) -> Proof:
        return replace(proof, sources=tuple(self.routes(proof.sources)) or proof.sources)

    @cached_property
    def own(self) -> list[Source]:
        """What an untagged claim is checked against."""
        return self.originals(self.held)

    @cached_property
    def seen(self) -> list[Source]:
        """Every reading that may overrule a cited one."""
        return list(dict.fromkeys([*self.own, *self.adopted.values()]))

    @cached_property
    def _relayed(self) -> dict[str, Via]:
        inner = {key for keys in self.reports.values() for key in keys}
        return self.routes(key for key in self.reports if key not in inner)


def visible_sources(ledger: Ledger, task: int, held: Sequence[Source], tags: Iterable[str]) -> VisibleSources:
    retracted = retractions(ledger)
    own = {source.key: source for source in held}
    found = own | ledger.sources(sorted(set(tags) - own.keys()))
    reports: dict[str, list[str]] = {}
    waiting = list(found.values())
    for source in waiting:
        if source.is_report and source.key not in retracted:
            reports[source.key] = cited_by(source)
            further = ledger.sources(key for key in reports[source.key] if key not in found)
            found |= further
            waiting += further.values()
    standing = {key: source for key, source in found.items() if not source.is_report and key not in retracted}
    relayed = [standing[key] for keys in reports.values() for key in keys if key in standing]
    involved = {source.task for source in (*relayed, *(found[key] for key in reports))}
    others = sorted(number for number in involved if number is not None and number != task)
    adopted = {
        source.key: replace(source, task=task)
        for source in (*relayed, *_read_again(ledger, relayed, others))
        if source.task in others and source.key not in retracted
    }
    # A reference that is no longer pinned, or was since edited, is not a source of truth any more.
    unpinned = {
        key: replace(source, provenance=Provenance.MEMORY)
        for key, source in standing.items()
        if source.task is None and key not in own
    }
    return VisibleSources(standing | adopted | unpinned, reports, list(own), retracted, adopted, others)


def _read_again(ledger: Ledger, relayed: Iterable[Source], tasks: Iterable[int]) -> list[Source]:
    """A sub-agent that read a thing twice must not get the older reading through by citing only that."""
    newest_first = sorted(relayed, key=lambda source: source.observed_at, reverse=True)
    first_read = {source.command: source.observed_at for source in newest_first if source.is_reading and source.command}
    with ledger.reading() as db:
        keys = [
            source_key(number, is_report=False)
            for task in tasks
            for number, origin in db.rows(
                "SELECT id, substr(origin, 1, 2000) FROM sources WHERE task = ? AND is_report = 0 ORDER BY id", task
            )
            if command_in(origin) in first_read
        ]
    repeats = ledger.sources(keys).values()
    return [source for source in repeats if source.is_reading and source.observed_at >= first_read[source.command]]
