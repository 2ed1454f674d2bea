"""The class that each quoted source counts as, for one claim. The policy then holds those classes to its bar.

- A source has the class that its age gives it, for a claim about now or about the source's own time.
- In a comparison with the past, only the newest reading has to be live.
- The agent's own edit or diff is a reference for what that code does, and a successful run is one for that step.
"""

import re
from dataclasses import dataclass

from writegate_policies import Finding, Kind, Provenance
from writegate_tools.evidence import Evidence
from writegate_tools.finding import ClaimFinding
from writegate_tools.submission import Submission

_FIGURE = re.compile(r"(?<![\w.,-])\d[\d.,:]*")


@dataclass(frozen=True)
class Classed:
    claim: ClaimFinding
    classes: tuple[Provenance, ...]
    """One for each piece of evidence."""
    for_policy: Finding


def with_classes(submission: Submission, claim: ClaimFinding) -> Classed:
    past = [claim.now and _is_compared_with(submission, piece, claim) for piece in claim.evidence]
    classes = tuple(
        _class_of(submission, claim, piece, claim.now and not earlier)
        for piece, earlier in zip(claim.evidence, past, strict=True)
    )
    counted = (c for c, earlier in zip(classes, past, strict=True) if not (earlier and c is Provenance.RECORDED))
    headings = next((part.headings for part in submission.draft.parts_in(claim.start, claim.end)), ())
    words = submission.draft.text[claim.start : claim.end]
    finding = Finding(words, claim.kind, claim.outcome, tuple(dict.fromkeys(counted)), claim.now, claim.guess, headings)
    return Classed(claim, classes, finding)


def _class_of(submission: Submission, claim: ClaimFinding, piece: Evidence, about_now: bool) -> Provenance:
    source, work = submission.visible.sources[piece.key], submission.work
    aged = submission.freshness.class_of(source, about_now)
    if aged is not Provenance.LIVE or claim.kind not in (Kind.DEFINITION, Kind.RECOMMENDATION):
        return aged
    step_was_run = claim.kind is Kind.RECOMMENDATION and work.is_successful_run(source, submission.draft.text)
    return Provenance.REFERENCE if step_was_run or work.is_own_change(source) else aged


def _is_compared_with(submission: Submission, piece: Evidence, claim: ClaimFinding) -> bool:
    """Whether the claim also quotes a later reading of the same thing: one command, or one line with other figures."""
    sources = submission.visible.sources
    old = sources[piece.key]
    return any(
        sources[other.key].observed_at > old.observed_at
        and (
            submission.superseded.get(old) is sources[other.key]
            or (piece.quote != other.quote and _without_figures(piece.quote) == _without_figures(other.quote) != [])
        )
        for other in claim.evidence
    )


def _without_figures(quote: str) -> list[str]:
    return _FIGURE.sub("", quote).split()
