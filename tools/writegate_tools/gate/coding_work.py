"""A check that is said to pass, or not to have been run, against the runs on record."""

import re
from collections.abc import Sequence

from writegate_policies import Outcome
from writegate_tools.english.check_claims import Checks
from writegate_tools.english.claim_context import ClaimContext, Report
from writegate_tools.english.implied_pass import implied_pass
from writegate_tools.english.work_claims import names_tests, owns_up
from writegate_tools.gate.reported_work import asserted_report, runs_meant, sentence_of, work_of
from writegate_tools.text.shortening import shortened
from writegate_tools.work.deeds import Role
from writegate_tools.work.endings import Result
from writegate_tools.work.log import Entry, WorkLog
from writegate_tools.work.objections import outdated
from writegate_tools.work.runners import Check
from writegate_tools.work.runs import Run


def check(context: ClaimContext) -> Report | None:
    report, work = asserted_report(context), work_of(context)
    found = [_was_run(work, said) for said in report.not_run]
    if not owns_up(sentence := sentence_of(context)) and not context.tells_of_earlier_code:
        passes = [said for said in report.outcomes if said.failed == 0 or (said.passed and names_tests(sentence))]
        found += [did_not_pass(work, said) for said in passes]
    if names_tests(sentence):
        found += [wrong_total(work, said) or _wrong_failures(work, said) for said in report.outcomes]
    return next(filter(None, found), None)


def shown(run: Run) -> str:
    return f"`{run.name}` ({run.source.key}) has `{shortened(' '.join(run.proof.quote.strip('= ').split()))}`"


def did_not_pass(work: WorkLog, said: Checks) -> Report | None:
    if not (runs := runs_meant(work, said)):
        return _never_run(work, said)
    last, standing = runs[-1], [run for run in runs if work.stands(run)]
    if not standing:
        # Whatever came after a failure may have been its fix, but nothing shows that.
        reason, fix = outdated(work, next((run for run in reversed(runs) if not run.selection), last))
        return None if _may_have_run_again(work, last) else Report(Outcome.UNSUPPORTED, reason, (last.proof,), fix)
    if said.failed != 0:
        return None
    last, may_have_passed = standing[-1], [run for run in standing if run.result in (Result.PASSED, Result.UNKNOWN)]
    # A command that crashed, or a probe of one test, does not undo a whole run of the same code.
    undoes = last.result is Result.FAILED and last.summary and not (last.is_subset and said.is_whole is False)
    if (undoes or not may_have_passed) and not _may_have_run_again(work, last):
        return _ended_badly(last)
    if said.check is Check.CI and (checks := last.summary) and checks.skipped >= max(checks.passed, 2):
        reason = f"{shown(last)}: {checks}"
        return Report(Outcome.CONTRADICTED, reason, (last.proof,), "say which checks passed and which were skipped")
    return _only_some(work, said, standing) if said.is_whole else None


def _never_run(work: WorkLog, said: Checks) -> Report | None:
    """Only where the record is nothing but code and changes to it, with no run of any kind and nobody's word."""
    entries = work.entries.values()
    if said.check is not Check.TESTS or work.runs or not all(entry.is_coding for entry in entries):
        return None
    if any(entry.role in (Role.MODEL_WORDS, Role.SAVED_RESULTS) or may_tell(entry, said.check) for entry in entries):
        return None
    return Report(Outcome.UNSUPPORTED, "no run of tests is on record", fix="run it, or say that it was not run")


def may_tell(entry: Entry, check: Check) -> bool:
    """Whether it may show a pass that is in no run, as the user's own word does."""
    if entry.role is not Role.REQUEST:
        return entry.may_show(check)
    return any(map(implied_pass, re.split(r"[.\n]", entry.source.content)))


def _ended_badly(run: Run) -> Report:
    if run.result is Result.FAILED:
        fix = f"say that it failed, or fix it and run `{run.name}` again"
        return Report(Outcome.CONTRADICTED, f"the latest run failed: {shown(run)}", (run.proof,), fix)
    if run.result is Result.UNFINISHED:
        fix = "wait for it to finish, and read its result"
        return Report(Outcome.UNSUPPORTED, f"`{run.name}` ({run.source.key}) {run.result}", (run.proof,), fix)
    fix = "say that no test ran, or run the tests so that they are found and not skipped"
    return Report(Outcome.CONTRADICTED, f"no test ran: {shown(run)}", (run.proof,), fix)


def _may_have_run_again(work: WorkLog, run: Run) -> bool:
    """A later source that is not known for a run, such as a background job's output or CI, may be one."""
    crashed = run.result is Result.FAILED and not run.summary
    later = work.after(run.source)
    return any(entry.may_show(run.check) or (entry.role is Role.SAVED_RESULTS and not crashed) for entry in later)


def _only_some(work: WorkLog, said: Checks, standing: Sequence[Run]) -> Report | None:
    last, counts = standing[-1], [run.summary.passed for run in standing if run.summary]
    is_the_subset = said.passed is not None and said.passed in (*counts, sum(counts))
    if is_the_subset or not all(run.is_subset for run in standing) or _may_have_run_again(work, last):
        return None
    reason = f"only some tests have run on this code: `{last.name}` ({last.source.key})"
    return Report(Outcome.UNSUPPORTED, reason, (last.proof,), f"run `{last.whole_command}`, or say which tests you ran")


def wrong_total(work: WorkLog, said: Checks) -> Report | None:
    """A smaller number may be of the tests that the change adds, so it must be near the run's to be meant for it."""
    runs = [run for run in runs_meant(work, said) if work.stands(run)]
    totals = [run.summary for run in runs if run.summary and run.summary.unit == "tests"]
    if said.passed is None or not totals or len(totals) < len(runs) or _may_have_run_again(work, runs[-1]):
        return None
    right = {number for total in totals for number in (total.passed, total.passed + total.skipped)}
    is_several = len({str(run.command) for run in runs}) > 1 and said.passed > max(right)
    is_a_part = any(re.search(rf"\b{said.passed} pass", run.source.content) for run in runs)
    if said.passed in right or is_a_part or is_several or 2 * said.passed < max(right):
        return None
    run = max(reversed(runs), key=lambda run: run.summary.passed if run.summary else 0)
    return Report(Outcome.CONTRADICTED, shown(run), (run.proof,), f"give that run's totals: {run.summary}")


def _wrong_failures(work: WorkLog, said: Checks) -> Report | None:
    """Only where one run can be meant. In "39 of 44 pass" the other five need not have failed."""
    if said.passed is not None:
        return None
    runs = [run for run in work.runs if run.check is Check.TESTS]
    if not said.failed or said.which or len(runs) != 1 or any(e.may_show(Check.TESTS) for e in work.entries.values()):
        return None
    run, totals = runs[0], runs[0].summary
    if not totals or totals.unit != "tests" or said.failed <= totals.failed + totals.skipped:
        return None
    return Report(Outcome.CONTRADICTED, shown(run), (run.proof,), f"give that run's totals: {totals}")


def _was_run(work: WorkLog, said: Checks) -> Report | None:
    """Owning up is free, unless it hides a failure."""
    runs = [run for run in runs_meant(work, said) if work.stands(run) and not run.is_subset]
    if not runs or runs[-1].result is not Result.FAILED or not runs[-1].summary or not runs[-1].summary.passed:
        return None
    return Report(Outcome.CONTRADICTED, f"it was run: {shown(runs[-1])}", (runs[-1].proof,), "say how that run ended")
