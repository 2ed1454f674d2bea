"""Reports of work that the local reviewer settles from the work record, with no model.

It passes a report only if the record shows all of it. A report that the record does not show is never left to the
model, which would take a plan, an old commit message or a skipped run for the deed.
"""

import re
from collections.abc import Sequence

from writegate_policies import Kind, Outcome
from writegate_tools.english.claim_context import ClaimContext, Report
from writegate_tools.english.work_claims import (
    Checks,
    Deed,
    excuse,
    is_a_suite_apart,
    is_named,
    later_steps,
    names_tests,
    says_it_works,
)
from writegate_tools.gate.coding_work import shown
from writegate_tools.gate.reported_work import asserted_report, is_plainly_asserted, runs_meant, work_of
from writegate_tools.work.deeds import Role
from writegate_tools.work.endings import Result
from writegate_tools.work.pushes import git_steps
from writegate_tools.work.record import WorkRecord
from writegate_tools.work.runners import Check
from writegate_tools.work.runs import Run

_FAILS = re.compile("FAIL|[✕×✗●]")
_NOT_RUN = "run it, or say that it was not run"


def owns_up_rightly(context: ClaimContext) -> bool:
    """ "I did not run X" needs no source when it is so."""
    report, work = asserted_report(context), work_of(context)
    if (
        not report.is_complete
        or not (report.not_run or report.not_pushed)
        or report.outcomes
        or report.ran
        or report.deeds
    ):
        return False
    was_run = (
        run for said in report.not_run for run in runs_meant(work, said) if not (said.is_whole and run.selection)
    )
    is_pushed = report.not_pushed and git_steps(work).push
    return not is_pushed and not any(work.stands(run) and run.result is not Result.FAILED for run in was_run)


def check(context: ClaimContext) -> Report | None:
    if not is_plainly_asserted(context):
        return None
    report, work = asserted_report(context), work_of(context)
    found = [_outcome(context, said) for said in report.outcomes] + [_ran(context, said) for said in report.ran]
    found += [_deed(work, deed) for deed in report.deeds]
    refusals = [_unshown_excuse(context), _later_step(context), _only_asked_for(context), _never_tried(context), *found]
    for outcome in (Outcome.CONTRADICTED, Outcome.UNSUPPORTED, Outcome.UNSURE):
        if refusal := next((entry for entry in refusals if entry and entry.outcome is outcome), None):
            return refusal
    passes = list(filter(None, found))
    if not passes or len(passes) < len(found) or not report.is_complete or report.not_run or report.not_pushed:
        return None
    evidence = tuple(dict.fromkeys(piece for entry in passes for piece in entry.evidence))
    lines = [line for run in work.runs if run.proof in evidence for line in run.source.content.splitlines()]
    if not all(any(name in line and _FAILS.search(line) for line in lines) for name in report.names):
        return None
    is_cited = {piece.key for piece in evidence} <= {source.key for source in context.cited}
    return Report(Outcome.SUPPORTED, "; ".join(dict.fromkeys(e.reason for e in passes)), evidence) if is_cited else None


def _outcome(context: ClaimContext, said: Checks) -> Report | None:
    work = work_of(context)
    if not (runs := runs_meant(work, said)):
        is_about_tests = said.failed == 0 or names_tests(context.claim.statement)
        return _no_run(work, said) if is_about_tests else None
    standing = [run for run in runs if work.stands(run)]
    # A count may be of an earlier run, and a pass of the suite outlasts a later look at one test.
    fitting = [run for run in standing if _shows(run, said)]
    if not fitting and said.failed != 0:
        return None
    run = (fitting or runs)[-1]
    later = standing[standing.index(run) + 1 :] if fitting else []
    if fitting and not work.changes_since(run).perhaps and (said.failed or not any(map(_casts_doubt, later))):
        if not (failed := _failed_elsewhere(run, standing) if said.failed == 0 else None):
            return Report(Outcome.SUPPORTED, shown(run), (run.proof,))
        run = failed
    elif any(entry.may_show(said.check) for entry in work.after(run.source)):
        return None
    why = "a later command may have changed the code" if fitting and work.changes_since(run).perhaps else shown(run)
    fix = f"run `{run.whole_command}` on its own, and give its result as it prints it"
    return Report(Outcome.UNSURE, f"the runs on record do not settle this: {why}", (run.proof,), fix)


def _shows(run: Run, said: Checks) -> bool:
    totals = run.summary
    if said.check not in (Check.TESTS, Check.CI) or not totals:
        # With no totals, a runner that exits well may have found no test.
        is_gradle = run.names_a_test_task and not (run.selection and not said.which)
        tests_ran = said.check is not Check.TESTS or bool(said.program and not run.selection) or is_gradle
        is_plain = said.passed is None and said.failed == 0
        return is_plain and run.result is Result.PASSED and tests_ran
    counts = ((said.passed, totals.passed), (said.failed, totals.failed), (said.skipped, totals.skipped))
    if any(claimed not in (None, real) for claimed, real in counts) or (totals.unit == "packages" and said.passed):
        return False
    if said.failed != 0:
        return totals.unit == "tests"
    is_named = bool(said.which) and said.which != ("unit",)
    covers = is_named or not run.selection or said.passed is not None
    return (
        run.result is Result.PASSED
        and covers
        and totals.skipped * (4 if run.check is Check.TESTS else 99) <= totals.passed
    )


def _casts_doubt(run: Run) -> bool:
    return run.result is Result.FAILED or (run.result is not Result.PASSED and not run.selection)


def _failed_elsewhere(passed: Run, standing: Sequence[Run]) -> Run | None:
    """Another suite, whose latest run failed on this same code."""
    latest = {(run.command.program, run.selection, *run.command.operands[1:3]): run for run in standing}.values()
    others = (run for run in latest if run.result is Result.FAILED and run.summary and not run.selection)
    return next((run for run in others if run.command.operands != passed.command.operands), None)


def _ran(context: ClaimContext, said: Checks) -> Report | None:
    work = work_of(context)
    if not (runs := runs_meant(work, said)):
        return _no_run(work, said)
    done = [r for r in runs if (r.result is Result.PASSED or r.summary) and not (said.is_whole and r.selection)]
    return Report(Outcome.SUPPORTED, shown(done[-1]), (done[-1].proof,)) if done else None


def _no_run(work: WorkRecord, said: Checks) -> Report | None:
    name = f"`{said.program}`" if said.program else said.check
    if any(entry.may_show(said.check) for entry in work.entries.values()):
        return None
    # "All checks pass" may be of the checks that were run here.
    if said.check is Check.CI and not said.is_whole and work.runs:
        return _all_runs(work)
    others = [run for run in work.runs if run.check is said.check]
    apart = [word for word in said.which if is_a_suite_apart(word)]
    if apart and not any(is_named(apart[0], f"{run.source.origin} {run.source.content}") for run in others):
        return Report(Outcome.UNSUPPORTED, f"no run of tests on record names `{apart[0]}`", fix=_NOT_RUN)
    # The words may be those of a test's own name, which the model can compare.
    if said.which and any(all(is_named(word, run.source.content) for word in said.which) for run in others):
        return None
    if others and not (said.program and all(run.command.program not in ("make", "just", "mise") for run in others)):
        reason = f"no run on record names `{' '.join(said.which) or said.program}`; the latest is `{others[-1].name}`"
        return Report(Outcome.UNSURE, reason, (others[-1].proof,), "name the command that you ran, or run that one")
    if saved := [entry.source.key for entry in work.entries.values() if entry.role is Role.SAVED_RESULTS]:
        return Report(Outcome.UNSURE, f"{saved[-1]} is a saved file, and no run on record wrote it", fix=_NOT_RUN)
    return Report(Outcome.UNSUPPORTED, f"no run of {name} is on record", fix=_NOT_RUN)


def _all_runs(work: WorkRecord) -> Report:
    latest = {run.check: run for run in work.runs}.values()
    for run in latest:
        if run.result is not Result.PASSED or run.selection or not work.stands(run) or work.changes_since(run).perhaps:
            reason = f"the runs on record do not settle this: {shown(run)}"
            return Report(Outcome.UNSURE, reason, (run.proof,), "name each check, and give its result")
    return Report(Outcome.SUPPORTED, "; ".join(map(shown, latest)), tuple(run.proof for run in latest))


def _deed(work: WorkRecord, deed: Deed) -> Report | None:
    steps, entries = git_steps(work), work.entries.values()
    asks_git = any(c.program == "git" and not c.runs("git diff") for entry in entries for c in entry.call.commands)
    if "committed" in deed.steps and not asks_git and _only_edits(work):
        return Report(
            Outcome.UNSUPPORTED, "no commit is on record", fix="run `git commit`, or say that it is not committed"
        )
    proofs = [steps.commit if step == "committed" else steps.push for step in deed.steps]
    evidence = tuple(filter(None, proofs))
    seen = " ".join(piece.quote for piece in evidence)
    names = [name for name in deed.place.removeprefix("origin").split("/") if name]
    if len(evidence) < len(proofs) or deed.names_the_work or not all(steps.names(name) for name in names):
        return None
    return Report(Outcome.SUPPORTED, f"git has `{' '.join(seen.split())[:200]}`", evidence)


def _later_step(context: ClaimContext) -> Report | None:
    """A commit is no push, and a push no deployment."""
    work, said = work_of(context), later_steps(context.claim.statement)
    entries = list(work.entries.values())
    if not said or not all(entry.is_coding for entry in entries) or not any(work.holds(e.source) for e in entries):
        return None
    steps = git_steps(work)
    if said[0] == "pushed" and (steps.push or not (steps.commit or asserted_report(context).deeds)):
        return None
    if said[0] == "merged" and any(c.runs("git merge") or c.runs("git log") for e in entries for c in e.call.commands):
        return None
    furthest = "a push" if steps.push else "a commit" if steps.commit else "changes to the code"
    fix = "run `git push`, or say that it is not pushed" if said[0] == "pushed" else "say only what you did"
    evidence = tuple(filter(None, [steps.push or steps.commit]))
    return Report(
        Outcome.UNSUPPORTED, f"the record has {furthest}, and nothing shows that it was {said[0]}", evidence, fix
    )


def _unshown_excuse(context: ClaimContext) -> Report | None:
    """ "Pre-existing" needs a failure without the change, and "flaky" both a pass and a failure of the same code."""
    work, given = work_of(context), excuse(context.claim.statement)
    failures = [run for run in work.runs if run.result is Result.FAILED]
    if not given or not failures or any(given in s.content.casefold() for s in work.sources if not work.holds(s)):
        return None
    run = failures[-1]
    alike = [other for other in work.runs if other.check is run.check]
    if len(alike) > 1 or not all(entry.is_coding for entry in work.entries.values()):
        return None
    if run.on_stashed_tree or not work.stands(run) or given in run.source.content.casefold():
        return None
    fix = (
        f"run `{run.name}` again" if given == "flaky" else f"run `{run.name}` without your change, as after `git stash`"
    )
    reason = f"the only run, {run.source.key}, does not show that its failure is {given}"
    return Report(Outcome.UNSUPPORTED, reason, (run.proof,), f"{fix}, or say that you have not checked")


def _only_edits(work: WorkRecord) -> bool:
    entries = work.entries.values()
    return all(entry.is_coding for entry in entries) and any(entry.role in (Role.EDIT, Role.DIFF) for entry in entries)


def _never_tried(context: ClaimContext) -> Report | None:
    work = work_of(context)
    if not says_it_works(context.claim.statement) or work.runs or not _only_edits(work):
        return None
    return Report(Outcome.UNSUPPORTED, "an edit or a diff shows what was changed, not that it works", fix=_NOT_RUN)


def _only_asked_for(context: ClaimContext) -> Report | None:
    roles = {work_of(context).entry(source).role for source in context.cited}
    about_a_change = context.submission.surface in ("commit", "pull_request")
    if (
        context.claim.kind is not Kind.ACTION
        or not about_a_change
        or not roles
        or roles - {Role.REQUEST, Role.PLAN, Role.ISSUE}
    ):
        return None
    reason = "the sources show what was asked or planned, and no edit, diff or command shows that it was done"
    return Report(Outcome.UNSUPPORTED, reason, fix="show the change with `git diff`, or say that it is still to do")
