"""Reports of work that the local reviewer settles from the work record, with no model.

It passes a report only if the record shows all of it. A report that the record does not show is never left to the
model, which would take a plan, an old commit message or a skipped run for the deed.
"""

from writegate_policies import Outcome
from writegate_tools.english.claim_context import ClaimContext, Report
from writegate_tools.gate.reported_work import asserted_report, is_plainly_asserted, runs_meant, work_of
from writegate_tools.review.local import reported_checks, reported_deeds
from writegate_tools.work.endings import Result
from writegate_tools.work.later_steps import stops_short
from writegate_tools.work.pushes import git_steps
from writegate_tools.work.record import WorkRecord

_DOUBTS = (
    reported_checks.wrong_failure,
    reported_checks.everything_passes,
    reported_checks.had_warnings,
    reported_deeds.step_too_far,
    reported_deeds.file_not_changed,
    reported_deeds.only_asked_for,
    reported_deeds.never_tried,
)


def owns_up_rightly(context: ClaimContext) -> bool:
    """Saying that something was not run or not pushed needs no source when it is so."""
    report, work = asserted_report(context), work_of(context)
    says_more = report.outcomes or report.ran or report.deeds or report.failing or not report.is_complete
    if says_more or not report:
        return False
    if not _may_be_undone(work, report.not_taken):
        return False
    meant = [run for said in report.not_run for run in runs_meant(work, said) if not (said.is_whole and run.selection)]
    return not any(work.stands(run) and run.result not in (Result.FAILED, Result.NOTHING_RAN) for run in meant)


def _may_be_undone(work: WorkRecord, step: str) -> bool:
    if step in ("push", "commit"):
        return not (git_steps(work).push if step == "push" else git_steps(work).commit)
    if step == "tag" and any(command.runs("git tag") for e in work.entries.values() for command in e.call.commands):
        return False
    is_own_work = step != "finish" or any(map(work.holds, work.sources))
    return not step or (is_own_work and all(map(stops_short, work.entries.values())))


def check(context: ClaimContext) -> Report | None:
    claim, report, work = context.claim, asserted_report(context), work_of(context)
    found = [reported_checks.outcome_on_record(context, said) for said in report.outcomes]
    found += [reported_checks.run_on_record(context, said) for said in report.ran]
    found += [reported_checks.failure_on_record(context, said) for said in report.failing]
    found += [reported_deeds.deed_on_record(work, deed) for deed in report.deeds]
    doubts = [] if claim.guess or claim.hedged or context.names_only else [reported_checks.unshown_excuse(context)]
    if is_plainly_asserted(context):
        doubts += [doubt(context) for doubt in _DOUBTS]
        doubts += [] if report.outcomes else [reported_checks.doubted_pass(context)]
    for outcome in (Outcome.CONTRADICTED, Outcome.UNSUPPORTED, Outcome.UNSURE):
        if refusal := next((entry for entry in (*doubts, *found) if entry and entry.outcome is outcome), None):
            return refusal
    found = found or list(filter(None, doubts))
    passes = list(filter(None, found))
    says_more = report and (not report.is_complete or report.not_run or report.not_taken)
    if not passes or len(passes) < len(found) or says_more:
        return None
    evidence = tuple(dict.fromkeys(piece for entry in passes for piece in entry.evidence))
    runs = [run for run in work.runs if run.proof in evidence]
    is_cited = {piece.key for piece in evidence} <= {source.key for source in context.cited}
    if not is_cited or not all(reported_checks.is_shown_failing(name, runs) for name in report.names):
        return None
    return Report(Outcome.SUPPORTED, "; ".join(dict.fromkeys(entry.reason for entry in passes)), evidence)
