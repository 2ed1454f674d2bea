"""How sources have aged: by the clock, by edits, and by later readings of the same thing."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from datetime import datetime

from writegate_policies import Observation, Policy, Provenance, class_at, fresh_until
from writegate_tools.evidence.source import Source
from writegate_tools.text.words import stems


@dataclass(frozen=True)
class Freshness:
    policy: Policy
    now: datetime
    task: int
    watched: Mapping[str, datetime | None] = field(default_factory=dict)
    """For each source that shows files whose edits are seen, when they were next edited."""
    gap: datetime | None = None
    """When the task last saw a result that could not be stored. It may have been a newer reading, or an edit."""

    def class_of(self, source: Source, about_now: bool) -> Provenance:
        return class_at(self._observation(source), self.policy, self.now, about_now)

    def fresh_until(self, source: Source) -> datetime | None:
        return fresh_until(self._observation(source), self.policy)

    def is_before_a_gap(self, source: Source) -> bool:
        can_change = source.provenance is Provenance.LIVE or source.key in self.watched
        return can_change and self.gap is not None and source.observed_at <= self.gap

    def _observation(self, source: Source) -> Observation:
        if self.is_before_a_gap(source):
            return replace(source.observation(self.task), watched=True, edited_at=self.gap)
        watched = source.key in self.watched
        return replace(source.observation(self.task), watched=watched, edited_at=self.watched.get(source.key))


def superseded_readings(sources: Iterable[Source]) -> dict[Source, Source]:
    """Each reading that was taken again, and its newest repeat."""
    readings = sorted((source for source in sources if source.is_reading), key=lambda source: source.observed_at)
    newest = {source.command: source for source in readings}
    return {old: new for old in readings if (new := newest[old.command]) is not old and _is_repeat(old, new)}


def _is_repeat(old: Source, new: Source) -> bool:
    """A vague origin, such as `bash`, may be the same for outputs that have nothing to do with each other."""
    if not old.command:
        return False
    if len(old.command.split()) > 2 or re.search(r"[/({]", old.command):
        return True
    before, after = stems(old.content[:2000]), stems(new.content[:2000])
    return 2 * len(before & after) >= len(before | after)
