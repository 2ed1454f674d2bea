"""What a claim reports of the agent's work, and the runs that it speaks of."""

import re
from functools import lru_cache

from writegate_policies import Kind
from writegate_tools.english.check_claims import Checks, is_named
from writegate_tools.english.claim_context import ClaimContext
from writegate_tools.english.claims import Form
from writegate_tools.english.work_claims import WorkReport, is_asserted, read_report
from writegate_tools.work.log import WorkLog
from writegate_tools.work.record import WorkRecord
from writegate_tools.work.runners import Check
from writegate_tools.work.runs import Run

_TICKED = re.compile(r"\[[xX]\] *\Z")


def work_of(context: ClaimContext) -> WorkRecord:
    return context.submission.work


def sentence_of(context: ClaimContext) -> str:
    claim = context.claim
    return " ".join(part.text for part in context.submission.draft.parts_in(claim.start, claim.end))


def is_plainly_asserted(context: ClaimContext) -> bool:
    claim = context.claim
    if (
        claim.guess
        or claim.hedged
        or claim.fenced
        or claim.form is not Form.ASSERTION
        or claim.kind is Kind.RECOMMENDATION
    ):
        return False
    parts = context.submission.draft.parts_in(claim.start, claim.end)
    lead_ins = [line for part in parts for line in part.lead_in.splitlines() if line.rstrip("* ").endswith(":")]
    # A condition or a time does not reach past a semicolon.
    clause = next((part for part in sentence_of(context).split("; ") if claim.text in part), sentence_of(context))
    return is_asserted("\n".join([clause, *claim.headings[-1:], *lead_ins]))


@lru_cache(maxsize=64)
def asserted_report(context: ClaimContext) -> WorkReport:
    if not is_plainly_asserted(context):
        return WorkReport()
    claim, draft = context.claim, context.submission.draft
    start = min((part.start for part in draft.parts_in(claim.start, claim.end)), default=claim.start)
    is_ticked = bool(_TICKED.search(draft.text[max(0, claim.start - 8) : claim.start]))
    return read_report(claim.statement, draft.text[start : claim.start], is_ticked)


def runs_meant(work: WorkLog, said: Checks) -> list[Run]:
    """Oldest first. A task runner, such as `npm run lint`, prints the name of the program that it runs."""
    runs = [run for run in work.runs if run.check is said.check]
    # After a later run here, "all checks pass" is about the checks that were run here.
    if said.check is Check.CI and not said.is_whole and runs and work.runs[-1] is not runs[-1]:
        return []
    if said.program:
        names = {said.program, re.sub(r"^(gradle|mvn)\b", r"\1w", said.program)}
        runs = [run for run in runs if any(map(run.command.runs, names)) or run.shows_program(said.program)]
    words = [word.casefold() for word in said.which]
    named = [run for run in runs if all(is_named(word, f"{run.source.origin} {run.command}") for word in words)]
    if words == ["unit"] and not named:
        return [run for run in runs if not re.search("integration|e2e", str(run.command))]
    return named
