"""A refusal as the agent reads it: short enough to act on at once."""

from collections import defaultdict

from writegate_tools.results import ClaimResult, Verification
from writegate_tools.text.shortening import shortened

_FAULTS_SHOWN = 20
_WORDS_SHOWN = 200


def refusal_lines(result: Verification) -> list[str]:
    """What is shown to be wrong comes first. Claims with one cause, such as a time-out, are one fault."""
    faults: dict[tuple[str, str, str], list[ClaimResult]] = defaultdict(list)
    for claim in sorted((c for c in result.claims if c.blocking), key=lambda claim: claim.verdict == "unverified"):
        faults[claim.verdict, claim.reason, claim.fix].append(claim)
    lines, previous_fix = [], ""
    for (verdict, reason, fix), claims in list(faults.items())[:_FAULTS_SHOWN]:
        length = max(_WORDS_SHOWN // len(claims), 40)
        lines += [f"- {verdict}: {shortened(claim.text, length)}" for claim in claims[:_FAULTS_SHOWN]]
        lines += [f"  …and {len(claims) - _FAULTS_SHOWN} more"] * (len(claims) > _FAULTS_SHOWN)
        lines += [f"  why: {reason}", f"  fix: {'the same' if fix == previous_fix else fix}"]
        previous_fix = fix
    if len(faults) > _FAULTS_SHOWN:
        lines.append(f"…and {len(faults) - _FAULTS_SHOWN} more, which are listed once these are fixed.")
    return lines
