"""The gate: code only, before any reviewer. It refuses what it can prove, shows the proof, and passes nothing."""

from dataclasses import replace

from anyio.from_thread import check_cancelled

from writegate_tools.english.claim_context import claims_of
from writegate_tools.finding import ClaimFinding
from writegate_tools.gate import coding_work, failed_command, leaked_secret, pushes, structure, tags
from writegate_tools.submission import Submission

_CHECKS = (coding_work.check, pushes.check, failed_command.check, structure.check)


def run_gate(submission: Submission) -> list[ClaimFinding]:
    refusals = [*leaked_secret.check(submission), *tags.check(submission)]
    for claim in claims_of(submission).contexts:
        check_cancelled()
        if not claim.cited or any(refusal.overlaps(claim.claim.start, claim.claim.end) for refusal in refusals):
            continue
        if not claim.names_only and (report := next(filter(None, (check(claim) for check in _CHECKS)), None)):
            # As a guess it would pass, and the reviewer's reading of those words would be set aside.
            refusals.append(replace(claim.finding(report, "gate"), guess=False))
    return refusals
