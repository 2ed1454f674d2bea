"""One claim, with the sources that it may rest on and the proofs that were given for it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Literal

from writegate_policies import Kind, Provenance
from writegate_tools.english.claims import Claim, Form, split_draft
from writegate_tools.english.claims.reading import mentioned
from writegate_tools.english.matching import Match, Needs, match_claim
from writegate_tools.english.proofs import CheckedProofs, check_proofs
from writegate_tools.english.report import Report
from writegate_tools.english.standing import Standing
from writegate_tools.english.work_claims import read_report
from writegate_tools.evidence import Evidence, Source
from writegate_tools.evidence.proof import Proof
from writegate_tools.finding import ClaimFinding
from writegate_tools.ledger.agent_reports import VisibleSources
from writegate_tools.results import NotAClaim
from writegate_tools.submission import Submission


@dataclass(frozen=True, eq=False)
class ClaimContext:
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

    @cached_property
    def superseded(self) -> dict[Source, Source]:
        """For a claim about now: each reading that was taken again, and its newest repeat, cited or not."""
        if not self.claim.present or self.claim.kind in (Kind.DEFINITION, Kind.RECOMMENDATION):
            return {}
        newest = self.standing.submission.superseded
        return {source: newest[source] for source in self.cited if source in newest}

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

    def finding(self, report: Report, decided_by: Literal["gate", "reviewer"] = "reviewer") -> ClaimFinding:
        claim, read = self.claim, self.standing.finding(self.claim, report)
        return ClaimFinding(
            claim.start,
            claim.end,
            report.outcome,
            report.reason,
            report.evidence,
            report.fix,
            read.kind,
            read.about_now,
            "check" if read_report(claim.statement).outcomes else "deed" if read.kind is Kind.ACTION else "other",
            read.guess,
            decided_by,
        )


@dataclass(frozen=True)
class Claims:
    contexts: list[ClaimContext]
    not_claims: list[NotAClaim]


@lru_cache(maxsize=8)
def claims_of(submission: Submission) -> Claims:
    """The draft as the rules about English read it: the claims that this surface holds to a source, and the rest."""
    draft, standing = submission.draft, Standing(submission)
    split = split_draft(draft.to_review, submission.surface)
    found = Claims([], [NotAClaim(start=span.start, end=span.end, reason=span.reason) for span in split.passed])
    for claim in split.claims:
        claim = replace(claim, tags=claim.tags or submission.tags_at(claim.start, claim.end))
        proofs = [proof for proof in submission.proofs if proof.is_for(claim.text) or proof.is_for(claim.statement)]
        context = ClaimContext(claim, standing, submission.visible, proofs)
        if context.names_only and (submission.level.recommendations == "free" or not mentioned(claim.statement)):
            found.not_claims.append(NotAClaim(start=claim.start, end=claim.end, reason="states no fact"))
        else:
            found.contexts.append(context)
    return found
