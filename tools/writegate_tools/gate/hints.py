"""What the rules about English say of a claim, for an answer that leaves out `now` or `about`. It can only tighten."""

from dataclasses import replace

from writegate_policies import Kind
from writegate_tools.english.claim_context import Report, claims_of
from writegate_tools.finding import ClaimFinding
from writegate_tools.submission import Submission


def filled_in(submission: Submission, claim: ClaimFinding, now: bool | None, about: str | None) -> ClaimFinding:
    level = submission.level
    for context in claims_of(submission).contexts:
        if not claim.overlaps(context.claim.start, context.claim.end) or context.names_only:
            continue
        hint = context.finding(Report(claim.outcome, "", claim.evidence))
        about_now = claim.now or (now is None and hint.now)
        is_stricter = set(level.bar(hint.kind, about_now)) < set(level.bar(claim.kind, claim.now))
        kind = hint.kind if is_stricter and (about_now or hint.kind is not Kind.STATE) else claim.kind
        subject = hint.about if about is None and claim.about == "other" else claim.about
        claim = replace(claim, kind=kind, now=about_now, about=subject)
    return claim
