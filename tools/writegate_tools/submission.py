"""One draft, with all that it may rest on. The gate and the reviewer read nothing else."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from writegate_policies import Level, Policy, Provenance
from writegate_tools.draft.parts import Draft
from writegate_tools.evidence import Source
from writegate_tools.evidence.freshness import Freshness, superseded_readings
from writegate_tools.evidence.proof import Proof
from writegate_tools.ledger.agent_reports import VisibleSources
from writegate_tools.secrets import Masks
from writegate_tools.work.record import WorkRecord


@dataclass(frozen=True, eq=False)
class Submission:
    draft: Draft
    surface: str
    visible: VisibleSources
    freshness: Freshness
    work: WorkRecord
    proofs: Sequence[Proof]
    masks: Masks
    """Sources were masked when they were stored. The draft's words must be, before they go to a language model."""
    guarded: bool
    """Whether Writegate captures this task's reads itself, so that the agent need not register them."""

    @property
    def policy(self) -> Policy:
        return self.freshness.policy

    @property
    def level(self) -> Level:
        return self.policy.level(self.surface)

    @cached_property
    def superseded(self) -> dict[Source, Source]:
        return superseded_readings(self.visible.seen)

    @cached_property
    def classes_now(self) -> dict[Source, Provenance]:
        """What each source counts as for a claim about now."""
        return {source: self.freshness.class_of(source, True) for source in self.visible.sources.values()}

    def cited(self, tags: Sequence[str]) -> list[Source]:
        return self.visible.originals(tags) if tags else self.visible.own

    def tags_at(self, start: int, end: int) -> tuple[str, ...]:
        return tuple(dict.fromkeys(key for part in self.draft.parts_in(start, end) for key in part.tags))

    def tags_for(self, keys: Sequence[str], given: Sequence[str]) -> list[str]:
        """What to write for these sources. One that came through a report has its class only through that report."""
        tags: list[str] = []
        for key in keys:
            read_again = given if key in self.visible.adopted else ()
            tags += self.visible.via(key, given)[-1:] or read_again or [key]
        return list(dict.fromkeys(tags))
