"""One claim, with the sources that it may rest on and the proofs that were given for it."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from writegate_policies import Kind, Provenance
from writegate_tools.english.claims import Claim, Form
from writegate_tools.english.matching import Match, Needs, match_claim
from writegate_tools.english.proofs import CheckedProofs, Proof, check_proofs
from writegate_tools.evidence import Evidence, Source
from writegate_tools.ledger.agent_reports import VisibleSources
from writegate_tools.standing import Standing
from writegate_tools.text.words import stems


@dataclass(frozen=True, eq=False)
class Inquiry:
    claim: Claim
    standing: Standing
    reach: VisibleSources
    proofs: Sequence[Proof] = ()

    @property
    def task_sources(self) -> Sequence[Source]:
        return self.reach.seen

    @cached_property
    def needs(self) -> Needs:
        return Needs(self.claim)

    @property
    def names_only(self) -> bool:
        """Whether it is enough that the things which the claim names exist."""
        advice = self.claim.form is Form.STEP and self.standing.level.recommendations != "supported"
        return advice or self.claim.form is Form.MENTION

    @cached_property
    def cited(self) -> list[Source]:
        return self.reach.originals(self.claim.tags) if self.claim.tags else self.reach.own

    def tags_for(self, keys: Iterable[str]) -> list[str]:
        """What to write for these sources. One that came through a report has its class only through that report."""
        tags: list[str] = []
        for key in keys:
            via = self.reach.via(key, self.claim.tags)
            read_again = self.claim.tags if key in self.reach.adopted else ()
            tags += via[-1:] or read_again or [key]
        return list(dict.fromkeys(tags))

    @cached_property
    def superseded(self) -> dict[Source, Source]:
        """For a claim about now: each reading that was taken again, and its newest repeat, cited or not."""
        if not self.claim.present or self.claim.kind in (Kind.DEFINITION, Kind.RECOMMENDATION):
            return {}
        newest: dict[str, Source] = {}
        for source in sorted(self.task_sources, key=lambda source: source.observed_at):
            if source.is_reading:
                newest[source.command] = source
        repeats = ((source, newest.get(source.command)) for source in self.cited if source.is_reading)
        return {old: new for old, new in repeats if new and new is not old and _is_repeat(old, new)}

    @cached_property
    def scope(self) -> list[Source]:
        return list(dict.fromkeys(self.superseded.get(source, source) for source in self.cited))

    @cached_property
    def match(self) -> Match:
        return match_claim(self.needs, self.scope)

    @cached_property
    def strong(self) -> list[Source]:
        """The sources in scope that are good enough for this claim on this surface."""
        best = {hit.source: hit.evidence for hit in reversed(self.match.ranked)}
        return [
            source
            for source in self.scope
            if self.standing.is_enough(self.claim, [best.get(source) or Evidence(source.key, "", 0, 0)])
        ]

    @cached_property
    def usable(self) -> list[Source]:
        """The strong sources, and the references that may supply a limit beside them."""
        if not self.strong:
            return []
        return [
            source
            for source in self.scope
            if source in self.strong or self.standing.class_of(source, about_now=True) is Provenance.REFERENCE
        ]

    @cached_property
    def strong_match(self) -> Match:
        """The best match that can meet the bar.

        Sources that are each good enough alone may not be together: a live reading makes the claim one about now,
        which a remark beside it cannot support. And a reference may help a reading, but not stand in for it.
        """
        sources = self.usable
        match = self.match if sources == self.scope else match_claim(self.needs, sources)
        if match.evidence and not self.standing.is_enough(self.claim, match.evidence):
            meeting = self.standing.meeting_the_bar(self.claim, match.evidence, sources)
            return match_claim(self.needs, meeting) if meeting else match
        return match

    @cached_property
    def checked_proofs(self) -> CheckedProofs:
        return check_proofs(self.proofs, self.needs, self.scope)

    @cached_property
    def proof_match(self) -> Match | None:
        proofs = self.checked_proofs
        if not proofs.quoted and not proofs.queried:
            return None
        sources = list(dict.fromkeys([*proofs.sources, *self.usable]))
        return match_claim(self.needs, sources, proofs.quoted, proofs.queried)


def _is_repeat(old: Source, new: Source) -> bool:
    """A vague origin, such as `bash`, may be the same for outputs that have nothing to do with each other."""
    if not old.command or new.observed_at < old.observed_at:
        return False
    if len(old.command.split()) > 2 or re.search(r"[/({]", old.command):
        return True
    before, after = stems(old.content[:2000]), stems(new.content[:2000])
    return 2 * len(before & after) >= len(before | after)
