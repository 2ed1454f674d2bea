"""How a claim and its evidence stand under the policy, on one surface at one time."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime

from writegate_policies import (
    Finding,
    Kind,
    Level,
    Outcome,
    Provenance,
    meets_bar,
)
from writegate_tools.english.claims import Claim
from writegate_tools.english.claims.kinds import NOW
from writegate_tools.english.claims.reading import mask
from writegate_tools.english.report import Report
from writegate_tools.evidence import Evidence, Record, Source
from writegate_tools.evidence.readers.diffs import CHANGES, FILES
from writegate_tools.evidence.readers.running_text import LOG
from writegate_tools.submission import Submission
from writegate_tools.text.words import FUNCTION_WORDS, phrases, words

_ONGOING = re.compile(r"\b(?:is|are|am)(?: not)? \w+ing\b")
_PERMITS = re.compile(r"\b(?:may|must|should) still (?!be\b|have\b)")
_HISTORY = re.compile(r"\bgit (?:show|log|diff|blame)\b")
_ABOUT_THE_RECORD = phrases("shows, show, showing, records, lists, contains, mentions, log, logs, output, trace")


@dataclass(frozen=True)
class Standing:
    submission: Submission

    @property
    def level(self) -> Level:
        return self.submission.level

    @property
    def sources(self) -> Mapping[str, Source]:
        return self.submission.visible.sources

    @property
    def now(self) -> datetime:
        return self.submission.freshness.now

    def class_of(self, source: Source, about_now: bool) -> Provenance:
        return self.submission.freshness.class_of(source, about_now)

    def about_now(self, claim: Claim, evidence: Sequence[Evidence]) -> bool:
        """Words alone cannot tell "the limit is 5 s" from "the lag is 7 s". The evidence can."""
        if claim.kind is Kind.STATE:
            return not self._states_a_rule(claim, evidence)
        if not claim.present or claim.kind not in (Kind.FACT, Kind.COUNT):
            return False
        if claim.kind is Kind.COUNT and NOW.search(mask(claim.statement)):
            return True
        return any(_can_change(claim, self.sources[piece.key], piece) for piece in evidence[:1])

    def finding(self, claim: Claim, report: Report) -> Finding:
        about_now = self.about_now(claim, report.evidence)
        kind = claim.kind
        if kind in (Kind.FACT, Kind.STATE):
            kind = Kind.STATE if about_now else Kind.FACT
        classes = tuple(dict.fromkeys(self.class_of(self.sources[piece.key], about_now) for piece in report.evidence))
        guess = claim.guess or self._hedge_is_a_guess(claim, report.outcome)
        return Finding(claim.statement or claim.text, kind, report.outcome, classes, about_now, guess, claim.headings)

    def is_enough(self, claim: Claim, evidence: Sequence[Evidence]) -> bool:
        """Whether the claim would meet its bar if this evidence supported it."""
        return meets_bar(self.finding(claim, Report(Outcome.SUPPORTED, "", tuple(evidence))), self.level)

    def meeting_the_bar(self, claim: Claim, evidence: Sequence[Evidence], sources: Sequence[Source]) -> list[Source]:
        """The sources that meet, each alone, the bar that the claim has with this evidence."""
        finding = self.finding(claim, Report(Outcome.SUPPORTED, "", tuple(evidence)))
        bar = self.level.bar(finding.kind, finding.about_now)
        return [source for source in sources if self.class_of(source, finding.about_now) in bar]

    def _hedge_is_a_guess(self, claim: Claim, outcome: Outcome) -> bool:
        """A "may" that no source shares counts as a label, where guesses are allowed."""
        unshown = outcome in (Outcome.UNSUPPORTED, Outcome.UNSURE)
        return claim.hedged and unshown and self.level.allows_guess(claim.headings)

    def _states_a_rule(self, claim: Claim, evidence: Sequence[Evidence]) -> bool:
        """In "fixes may still ship", taken from a policy, "still" is not about the time."""
        from_references = {self.sources[piece.key].provenance for piece in evidence} == {Provenance.REFERENCE}
        return from_references and bool(_PERMITS.search(claim.statement))


def _can_change(claim: Claim, source: Source, evidence: Evidence) -> bool:
    if not source.is_reading or _HISTORY.search(source.origin):
        return False
    records = [source.document.records[at] for at in source.document.positions_at(evidence.start, evidence.end)]
    if any(record.group in (CHANGES, FILES) for record in records):
        return False
    if _ONGOING.search(claim.statement):
        return True
    if any(record.group == LOG for record in records):
        return not _ABOUT_THE_RECORD.search(claim.statement)
    # What a person wrote in a message or a note is mostly not a measurement, unless it was read as one.
    return source.provenance is Provenance.LIVE or not records or not all(map(_is_prose, records))


def _is_prose(record: Record) -> bool:
    said = words(str(record))
    return record.is_text and sum(word.lower() in FUNCTION_WORDS for word in said) >= max(2, len(said) // 5)
