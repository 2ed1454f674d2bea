"""Why a draft did not pass: one cause for each, that of its worst claim."""

from writegate_tools.results import ClaimResult, Verification

CAUSES = {
    "contradicted": "A source contradicts it",
    "unsupported": "No source shows it",
    "weak": "Its source is stale or too weak",
    "guess": "Too many guesses",
    "score": "The score is short",
    "unverified": "The reviewer could not tell",
    "reviewer_failed": "The reviewer did not finish",
    "unchecked": "The write could not be checked at all",
}
"""Worst first."""


def rank(cause: str) -> int:
    return list(CAUSES).index(cause)


def refused_claims(result: Verification) -> list[tuple[int, ClaimResult]]:
    """Each with its number, worst first."""
    numbered = [(number, claim) for number, claim in enumerate(result.claims, 1) if claim.blocking]
    return sorted(numbered, key=lambda entry: rank(entry[1].verdict))


def cause_of(result: Verification) -> str:
    """For a decision other than `allow`."""
    if result.decision == "unverified":
        return "reviewer_failed" if any(tier.status == "failed" for tier in result.tiers) else "unverified"
    return next((claim.verdict.value for _, claim in refused_claims(result) if claim.verdict != "unverified"), "score")


def reason_for(result: Verification) -> str:
    """One line on why the draft did not pass. Empty if it did."""
    if result.decision == "allow":
        return ""
    refused, cause = refused_claims(result), cause_of(result)
    if cause == "score" or not refused:
        return f"the score of {result.score} is short of {result.threshold}" if cause == "score" else CAUSES[cause]
    return f"{refused[0][1].verdict}: {refused[0][1].reason}"
