"""One claim, with the sources that it may rest on and the proofs that were given for it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Literal

from writegate_policies import Finding, Kind, Outcome, Provenance, meets_bar
from writegate_tools.english.claims import Claim, Form, split_draft
from writegate_tools.english.claims.embedded import mentioned
from writegate_tools.english.matching import Match, Terms, match_claim
from writegate_tools.english.matching.shortlist import shortlist
from writegate_tools.english.time_of_claim import can_change, says_now
from writegate_tools.english.work_claims import read_report, says_not_run_since
from writegate_tools.evidence import Evidence, Record, Source
from writegate_tools.evidence.proof import Proof
from writegate_tools.finding import About, ClaimFinding
from writegate_tools.results import NotAClaim
from writegate_tools.submission import Submission
from writegate_tools.text.words import NEGATION

_KEY = re.compile(r"\bd_\d+")
_ZERO = re.compile(r"(?<![\d.])0(?![\d.:])")


@dataclass(frozen=True)
class Report:
    """What a check or the model found about a claim."""

    outcome: Outcome
    reason: str
    evidence: tuple[Evidence, ...] = ()
    fix: str = ""
    """Advice that is more exact than the usual one for the verdict."""


@dataclass(frozen=True, eq=False)
class ClaimContext:
    claim: Claim
    submission: Submission

    @cached_property
    def terms(self) -> Terms:
        return Terms(self.claim)

    @cached_property
    def proofs(self) -> list[Proof]:
        """Each points at the latest capture of its source, where the same text was captured again."""
        claim = self.claim
        given = [p for p in self.submission.proofs if p.is_for(claim.text) or p.is_for(claim.statement)]
        repeats, usable = self.submission.superseded.items() if given else (), set(self.current)
        keys = {old.key: new.key for old, new in repeats if new in usable and old.content == new.content}

        def rekeyed(text: str) -> str:
            return _KEY.sub(lambda key: keys.get(key[0], key[0]), text)

        return [replace(p, sources=tuple(map(rekeyed, p.sources)), query=rekeyed(p.query)) for p in given]

    @property
    def names_only(self) -> bool:
        """Whether it is enough that the things which the claim names exist."""
        advice = self.claim.form is Form.STEP and self.submission.level.recommendations != "supported"
        return advice or self.claim.form is Form.MENTION

    @property
    def tells_of_earlier_code(self) -> bool:
        return not self.claim.present and says_not_run_since(self.submission.draft.text)

    @cached_property
    def cited(self) -> list[Source]:
        return self.submission.cited(self.claim.tags)

    @property
    def superseded(self) -> dict[Source, Source]:
        """For a claim about now: each reading that was taken again, and its newest repeat, cited or not."""
        is_timeless = not self.claim.present or self.claim.kind in (Kind.DEFINITION, Kind.RECOMMENDATION)
        return {} if is_timeless else self.submission.superseded

    @cached_property
    def current(self) -> list[Source]:
        """All that the claim may rest on."""
        newest = self.superseded
        return list(dict.fromkeys(newest.get(source, source) for source in self.cited))

    @cached_property
    def scope(self) -> list[Source]:
        """Those of `current` that are read closely. Their number does not grow with the conversation."""
        return shortlist(self.terms, self.current, self.submission.classes_now.__getitem__)

    @cached_property
    def match(self) -> Match:
        return match_claim(self.terms, self.scope)

    @cached_property
    def strong(self) -> list[Source]:
        """The sources in scope that are good enough for this claim on this surface."""
        best = {hit.source: hit.evidence for hit in reversed(self.match.ranked)}
        return [source for source in self.scope if self.is_enough([best.get(source) or source.evidence(0, 0)])]

    @cached_property
    def strong_match(self) -> Match:
        """The best match that can meet the bar, if any can. A reference may supply a limit beside a reading."""
        if not self.strong or self.is_enough(self.match.evidence):
            return self.match
        classes = self.submission.classes_now
        usable = [s for s in self.scope if s in self.strong or classes[s] is Provenance.REFERENCE]
        match = match_claim(self.terms, usable)
        if self.is_enough(match.evidence):
            return match
        # A live reading makes the claim one about now, which a remark beside it cannot support.
        now = self.is_about_now(match.evidence)
        bar = self.submission.level.bar(self._kind(now), now)
        meeting = [source for source in usable if self.submission.freshness.class_of(source, now) in bar]
        return match_claim(self.terms, meeting) if meeting else match

    def source_of(self, piece: Evidence) -> Source:
        return self.submission.visible.sources[piece.key]

    def records_of(self, piece: Evidence) -> list[Record]:
        document = self.source_of(piece).document
        return [document.records[at] for at in document.positions_at(piece.start, piece.end)] if piece.end else []

    def is_about_now(self, evidence: Sequence[Evidence]) -> bool:
        claim = self.claim
        return says_now(claim) or (
            claim.present and any(can_change(claim, self.source_of(e), self.records_of(e)) for e in evidence[:1])
        )

    def is_enough(self, evidence: Sequence[Evidence]) -> bool:
        """Whether the claim would meet its bar if this evidence supported it."""
        now, freshness = self.is_about_now(evidence), self.submission.freshness
        classes = tuple(freshness.class_of(self.source_of(piece), now) for piece in evidence)
        return meets_bar(Finding("", self._kind(now), Outcome.SUPPORTED, classes, now), self.submission.level)

    def finding(self, report: Report, decided_by: Literal["gate", "reviewer"] = "reviewer") -> ClaimFinding:
        claim, now = self.claim, self.is_about_now(report.evidence)
        # A "may" that no source shares counts as a label, where guesses are allowed.
        unshown = report.outcome in (Outcome.UNSUPPORTED, Outcome.UNSURE)
        guess = claim.guess or (claim.hedged and unshown and self.submission.level.allows_guess(claim.headings))
        found = (report.outcome, report.reason, report.evidence, report.fix)
        about = self._about(report.evidence)
        return ClaimFinding(claim.start, claim.end, *found, self._kind(now), now, about, guess, decided_by)

    def _kind(self, now: bool) -> Kind:
        return Kind.STATE if now and self.claim.kind is Kind.FACT else self.claim.kind

    def _about(self, evidence: Sequence[Evidence]) -> About:
        if self.claim.form is not Form.ASSERTION:
            return "other"
        if read_report(self.claim.statement[:400]).outcomes:
            return "other" if self.tells_of_earlier_code else "check"
        if self.claim.kind is Kind.ACTION:
            return "deed"
        # A source that says "0 failed" or "no space left" shows that much, however little of it was read.
        is_stated = any(NEGATION.search(piece.quote) or _ZERO.search(piece.quote) for piece in evidence)
        is_absence = self.terms.quantifier == "none" and not self.terms.limits_itself and not is_stated
        return "absence" if is_absence else "other"


@dataclass(frozen=True)
class Claims:
    contexts: list[ClaimContext]
    not_claims: list[NotAClaim]


@lru_cache(maxsize=8)
def claims_of(submission: Submission) -> Claims:
    """The draft as the rules about English read it: the claims that this surface holds to a source, and the rest."""
    split = split_draft(submission.draft, submission.surface)
    found = Claims([], split.not_claims)
    for claim in split.claims:
        context = ClaimContext(claim, submission)
        if context.names_only and (submission.level.recommendations == "free" or not mentioned(claim.statement)):
            found.not_claims.append(NotAClaim(start=claim.start, end=claim.end, reason="states no fact"))
        else:
            found.contexts.append(context)
    return found
