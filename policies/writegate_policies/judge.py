"""Findings in; verdicts, score and decision out.

- A contradiction and a tag that names no source block everywhere, labelled as a guess or not.
- A check that failed is `unverified`. So is a doubt, unless the claim is a labelled guess.
- Support counts only on classes that meet the bar for the claim's kind and the surface's stakes.
- Each distinct claim moves the score once, and credits stop at the cap.
- The decision is computed from the judgements, so nothing can set `allow` by hand.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

from writegate_policies.policy import Level, Policy
from writegate_policies.vocabulary import Decision, Kind, Provenance, Verdict, weakest


class Outcome(StrEnum):
    """What a tier found, before the policy has weighed it."""

    SUPPORTED = "supported"
    UNSUPPORTED = "unsupported"
    CONTRADICTED = "contradicted"
    UNKNOWN_TAG = "unknown_tag"
    TOO_WEAK = "too_weak"
    """Only sources below the bar have what the claim needs, so it cannot pass whatever they say."""
    UNSURE = "unsure"
    FAILED = "failed"


@dataclass(frozen=True)
class Finding:
    statement: str
    kind: Kind
    outcome: Outcome
    classes: tuple[Provenance, ...] = ()
    about_now: bool = False
    guess: bool = False
    headings: tuple[str, ...] = ()


@dataclass(frozen=True)
class Judgement:
    verdict: Verdict
    provenance: Provenance
    delta: int

    @property
    def blocking(self) -> bool:
        return self.verdict not in (Verdict.SUPPORTED, Verdict.GUESS)


@dataclass(frozen=True)
class ScoreLine:
    label: str
    points: int


@dataclass(frozen=True)
class Ruling:
    judgements: tuple[Judgement, ...]
    score_lines: tuple[ScoreLine, ...]
    threshold: int

    @property
    def score(self) -> int:
        return sum(line.points for line in self.score_lines)

    @property
    def decision(self) -> Decision:
        refusals = {judgement.verdict for judgement in self.judgements if judgement.blocking}
        if refusals - {Verdict.UNVERIFIED} or self.score < self.threshold:
            return Decision.BLOCK
        return Decision.UNVERIFIED if refusals else Decision.ALLOW


def judge(findings: Sequence[Finding], surface: str, policy: Policy) -> Ruling:
    level = policy.level(surface)
    judgements, lines = [], [ScoreLine("start", policy.score.start)]
    counted: set[tuple[str, Verdict, int]] = set()
    for number, finding in enumerate(findings, 1):
        verdict = _verdict(finding, level)
        provenance = weakest(finding.classes if finding.outcome in (Outcome.SUPPORTED, Outcome.TOO_WEAK) else ())
        points = _points(verdict, provenance, level, policy)
        # The same words on another class of source are another claim, so that the order makes no difference.
        identity = (" ".join(finding.statement.casefold().strip(" .!").split()), verdict, points)
        delta = 0 if identity in counted else points
        counted.add(identity)
        judgements.append(Judgement(verdict, provenance, delta))
        if delta:
            lines.append(ScoreLine(f"claim {number}: {verdict} ({provenance})", delta))
    excess = sum(max(judgement.delta, 0) for judgement in judgements) - policy.score.credit_cap
    if excess > 0:
        lines.append(ScoreLine(f"credits stop at +{policy.score.credit_cap}", -excess))
    return Ruling(tuple(judgements), tuple(lines), level.threshold)


def _verdict(finding: Finding, level: Level) -> Verdict:
    match finding.outcome:
        case Outcome.CONTRADICTED:
            return Verdict.CONTRADICTED
        case Outcome.UNKNOWN_TAG:
            return Verdict.UNSUPPORTED
        case _ if finding.guess and not level.allows_guess(finding.headings):
            return Verdict.UNSUPPORTED
        case Outcome.FAILED:
            return Verdict.UNVERIFIED
        case _ if finding.guess:
            return Verdict.GUESS
        case Outcome.TOO_WEAK:
            return Verdict.WEAK
        case Outcome.UNSURE:
            return Verdict.UNVERIFIED
        case Outcome.SUPPORTED if finding.classes:
            return Verdict.SUPPORTED if meets_bar(finding, level) else Verdict.WEAK
        case _:
            return Verdict.UNSUPPORTED


def meets_bar(finding: Finding, level: Level) -> bool:
    bar = set(level.bar(finding.kind, finding.about_now))
    # Beside a source that meets the bar, a reference may supply a limit, and a live reading a name.
    beside = {Provenance.REFERENCE, Provenance.LIVE}
    return bool(bar.intersection(finding.classes)) and set(finding.classes) <= bar | beside


def _points(verdict: Verdict, provenance: Provenance, level: Level, policy: Policy) -> int:
    score = policy.score
    credits = {Provenance.LIVE: score.live, Provenance.REFERENCE: score.reference, Provenance.RECORDED: score.recorded}
    return {
        Verdict.SUPPORTED: credits.get(provenance, 0),
        Verdict.GUESS: level.guess_points,
        Verdict.WEAK: score.weak,
        Verdict.UNSUPPORTED: score.unsupported,
        Verdict.CONTRADICTED: score.contradicted,
        Verdict.UNVERIFIED: 0,
    }[verdict]
