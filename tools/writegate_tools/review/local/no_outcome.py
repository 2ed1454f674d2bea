"""Sources whose words the model takes for an outcome, though by how they came about they show none."""

import re

from writegate_policies import Outcome
from writegate_tools.english.claim_context import ClaimContext, Report
from writegate_tools.english.claims import Form
from writegate_tools.english.work_claims import read_report
from writegate_tools.evidence import Evidence
from writegate_tools.text.sentences import sentence_spans
from writegate_tools.text.words import normalised
from writegate_tools.work.deeds import Role
from writegate_tools.work.endings import Result

_OF_THE_PLAN = re.compile(r"(?i)^\W*(?:the |my |our )?(?:plan|to-?do|next step)|\b(?:to-?do|planned|still to)\b")
_UNDER_WAY = re.compile(r"(?i)\b(?:running|background|started|kicked off|launched|in progress|waiting)\b")


def shows_no_outcome(context: ClaimContext, piece: Evidence) -> Report | None:
    claim, entry = context.claim, context.submission.work.entry(context.source_of(piece))
    if claim.form is not Form.ASSERTION:
        return None
    if entry.role is Role.PLAN and not _OF_THE_PLAN.search(claim.statement):
        what, fix = "is a plan, which does not show that it was done", "show the work itself, or say that it is planned"
    elif entry.role is Role.REQUEST and read_report(claim.statement).outcomes and not _states(piece, claim.statement):
        what, fix = "asks for it, which is no run", "run it, or say that it was not run"
    elif any(run.result is Result.UNFINISHED for run in entry.runs) and not _UNDER_WAY.search(claim.statement):
        what, fix = "is a run that had not finished", "wait for it to finish, and read its result"
    elif "<testsuite" in piece.quote and not entry.runs:
        what, fix = "is a saved file of results, which an earlier run may have left", "run the tests"
    else:
        return None
    return Report(Outcome.UNSURE, f"{piece.key} {what}", (piece,), fix)


def _states(piece: Evidence, statement: str) -> bool:
    """Whether the user says so in a sentence of their own, and not inside a request."""
    sentences = (normalised(piece.quote[start:end]) for start, end in sentence_spans(piece.quote))
    return any(sentence.startswith(normalised(statement)) for sentence in sentences)
