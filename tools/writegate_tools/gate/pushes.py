"""A commit that is said to be pushed, where git says that it is not."""

from writegate_policies import Outcome
from writegate_tools.english.claim_context import ClaimContext, Report
from writegate_tools.gate.reported_work import asserted_report, work_of
from writegate_tools.text.shortening import shortened
from writegate_tools.work.pushes import git_steps


def check(context: ClaimContext) -> Report | None:
    said = [deed for deed in asserted_report(context).deeds if "pushed" in deed.steps]
    if not said or not (proof := (steps := git_steps(work_of(context))).not_pushed):
        return None
    # After an earlier push, the claim may be about that one.
    if steps.was_ever_pushed and not (said[0].place and steps.commit and said[0].place in steps.commit.quote[:60]):
        return None
    reason = f"it is not pushed: {proof.key} has `{shortened(' '.join(proof.quote.split()))}`"
    return Report(Outcome.CONTRADICTED, reason, (proof,), "run `git push`, or say that it is not pushed yet")
