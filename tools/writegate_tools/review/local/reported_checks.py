"""What is said of tests, linters and builds, against the runs on record."""

import re
from collections.abc import Sequence
from dataclasses import replace

from writegate_policies import Outcome
from writegate_tools.english.check_claims import Checks, failing_test, is_a_suite_apart, is_named, says_all_passes
from writegate_tools.english.claim_context import ClaimContext, Report
from writegate_tools.english.deed_claims import excuse, excused_test
from writegate_tools.english.implied_pass import implied_pass, says_no_warnings
from writegate_tools.english.work_claims import names_tests, names_the_whole, owns_up
from writegate_tools.gate.coding_work import did_not_pass, may_tell, shown, wrong_total
from writegate_tools.gate.reported_work import asserted_report, runs_meant, sentence_of, work_of
from writegate_tools.work.deeds import Role
from writegate_tools.work.endings import Result
from writegate_tools.work.log import Entry
from writegate_tools.work.record import WorkRecord
from writegate_tools.work.runners import Check, prints_totals
from writegate_tools.work.runs import Run
from writegate_tools.work.shell.commands import PRINTERS, Command

_FAILS = re.compile("FAIL|[✕×✗●]")
_RUNS_OTHERS = re.compile(r"make|just|mise|task|rake|npm|pnpm|yarn|tox|nox|pre-commit|git|gh|docker|(?:ba)?sh|\S+\.\w+")
_WARNINGS = re.compile(r"(?i)\b[1-9]\d* warnings?\b")
_AN_ERROR = re.compile(r"(?i)(?<!\b0 )(?<!no )\b(?:errors?|failed)\b")
_NOT_RUN = "run it, or say that it was not run"


def outcome_on_record(context: ClaimContext, said: Checks) -> Report | None:
    work = work_of(context)
    if not (runs := runs_meant(work, said)):
        is_about_tests = said.failed == 0 or names_tests(context.claim.statement)
        return _no_run(work, said) if is_about_tests else None
    standing = [run for run in runs if work.stands(run)]
    # A count may be of an earlier run, and a pass of the suite outlasts a later look at one test.
    fitting = [run for run in standing if _shows(run, said)]
    if said.passed and not any(run.summary or run.result in (Result.PASSED, Result.UNKNOWN) for run in runs):
        return did_not_pass(work, replace(said, failed=0))
    if not fitting and (said.failed != 0 or context.tells_of_earlier_code):
        return None
    run = (fitting or runs)[-1]
    later = standing[standing.index(run) + 1 :] if fitting else []
    if fitting and not work.changes_since(run).perhaps and (said.failed or not any(map(_casts_doubt, later))):
        if not (failed := _failed_elsewhere(run, standing) if said.failed == 0 else None):
            return Report(Outcome.SUPPORTED, shown(run), (run.proof,))
        run = failed
    elif _has_words_of_its_own(work, run) or any(entry.may_show(said.check) for entry in work.after(run.source)):
        return None
    if refusal := _hidden_ending(standing) or _counts_the_skipped(standing, said):
        return refusal
    why = "a later command may have changed the code" if fitting and work.changes_since(run).perhaps else shown(run)
    fix = f"run `{run.whole_command}` on its own, and give its result as it prints it"
    return Report(Outcome.UNSURE, f"the runs on record do not settle this: {why}", (run.proof,), fix)


def _hidden_ending(runs: Sequence[Run]) -> Report | None:
    """A linter or a build that passes may print nothing, so there the last line must tell of an error."""
    if not runs or not all(run.result is Result.UNKNOWN and run.status_is_hidden for run in runs):
        return None
    if (run := runs[-1]).check is not Check.TESTS and not _AN_ERROR.search(run.proof.quote):
        return None
    reason = f"the exit status of `{run.name}` ({run.source.key}) is hidden, and its output does not show a pass"
    return Report(Outcome.UNSUPPORTED, reason, (run.proof,), f"run `{run.name}` with nothing after it")


def _counts_the_skipped(runs: Sequence[Run], said: Checks) -> Report | None:
    totals = runs[-1].summary if runs else None
    if not totals or not totals.skipped or said.passed != totals.passed + totals.skipped:
        return None
    return Report(Outcome.CONTRADICTED, shown(runs[-1]), (runs[-1].proof,), f"give that run's totals: {totals}")


def _has_words_of_its_own(work: WorkRecord, run: Run) -> bool:
    """An unknown runner's report is for the model to read, unless the command printed it."""
    prints = any(command.program in PRINTERS for command in work.entry(run.source).call.commands)
    is_unknown = not run.summary and not prints_totals(run.command) and run.result in (Result.PASSED, Result.UNKNOWN)
    says_so = re.search(r"(?i)\bpass(?:ed)?\b", run.proof.quote)
    return is_unknown and bool(says_so) and not prints and not run.selection and work.stands(run)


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


def run_on_record(context: ClaimContext, said: Checks) -> Report | None:
    work = work_of(context)
    if not (runs := runs_meant(work, said)):
        return _no_run(work, said)
    is_the_suite = said.is_whole and not said.program and names_the_whole(context.claim.statement)
    if is_the_suite and all(run.is_subset for run in runs):
        return did_not_pass(work, said)
    done = [r for r in runs if (r.result is Result.PASSED or r.summary) and not (said.is_whole and r.selection)]
    done = [run for run in done if said.passed is None or said.passed in _totals_of(run)]
    return Report(Outcome.SUPPORTED, shown(done[-1]), (done[-1].proof,)) if done else None


def _totals_of(run: Run) -> tuple[int, ...]:
    totals = run.summary
    return (totals.passed + totals.failed, totals.passed + totals.failed + totals.skipped) if totals else ()


def failure_on_record(context: ClaimContext, said: Checks) -> Report | None:
    work = work_of(context)
    runs = [run for run in runs_meant(work, said) if work.stands(run)]
    if not runs or runs[-1].result is not Result.FAILED:
        return None
    return Report(Outcome.SUPPORTED, shown(runs[-1]), (runs[-1].proof,))


def _no_run(work: WorkRecord, said: Checks) -> Report | None:
    name = f"`{said.program}`" if said.program else said.check
    entries = [entry for entry in work.entries.values() if not (entry.runs and said.program == "docker build")]
    if any(may_tell(entry, said.check) and _may_have_run(entry, said.program) for entry in entries):
        return None
    # "All checks pass" may be of the checks that were run here.
    if said.check is Check.CI and not said.is_whole and work.runs:
        return _all_runs(work)
    others = [run for run in work.runs if run.check is said.check]
    apart = [word for word in said.which if is_a_suite_apart(word)]
    if apart and not any(is_named(apart[0], f"{run.source.origin} {run.source.content}") for run in others):
        return Report(Outcome.UNSUPPORTED, f"no run of tests on record names `{apart[0]}`", fix=_NOT_RUN)
    # Whichever tests are meant, none of them passed.
    if said.failed == 0 and others and all(run.result in (Result.NOTHING_RAN, Result.UNFINISHED) for run in others):
        return did_not_pass(work, Checks(said.check, failed=0))
    # The words may be those of a test's own name, which the model can compare.
    if said.which and any(all(is_named(word, run.source.content) for word in said.which) for run in others):
        return None
    if others and not (said.program and not any(map(_may_run_others, (run.command for run in others)))):
        reason = f"no run on record names `{' '.join(said.which) or said.program}`; the latest is `{others[-1].name}`"
        return Report(Outcome.UNSURE, reason, (others[-1].proof,), "name the command that you ran, or run that one")
    if saved := [entry.source.key for entry in work.entries.values() if entry.role is Role.SAVED_RESULTS]:
        return Report(Outcome.UNSURE, f"{saved[-1]} is a saved file, and no run on record wrote it", fix=_NOT_RUN)
    return Report(Outcome.UNSUPPORTED, f"no run of {name} is on record", fix=_NOT_RUN)


def _may_have_run(entry: Entry, program: str) -> bool:
    """A program that is run by its own name is not another one."""
    commands, name = entry.call.commands, program.partition(" ")[0]
    is_named = name in f"{entry.source.origin} {entry.source.content}".casefold()
    return is_named or not commands or entry.role is not Role.ACTION or any(map(_may_run_others, commands))


def _may_run_others(command: Command) -> bool:
    return bool(_RUNS_OTHERS.fullmatch(command.program))


def _all_runs(work: WorkRecord) -> Report:
    latest = {run.check: run for run in work.runs if run.check is not Check.CI}.values()
    for run in latest:
        if run.result is not Result.PASSED or run.selection or not work.stands(run) or work.changes_since(run).perhaps:
            reason = f"the runs on record do not settle this: {shown(run)}"
            return Report(Outcome.UNSURE, reason, (run.proof,), "name each check, and give its result")
    return Report(Outcome.SUPPORTED, "; ".join(map(shown, latest)), tuple(run.proof for run in latest))


def everything_passes(context: ClaimContext) -> Report | None:
    work = work_of(context)
    is_about_the_runs = work.runs and all(entry.is_coding for entry in work.entries.values())
    if not is_about_the_runs or not says_all_passes(context.claim.statement) or asserted_report(context):
        return None
    return did_not_pass(work, Checks(work.runs[-1].check, failed=0)) or _all_runs(work)


def doubted_pass(context: ClaimContext) -> Report | None:
    """A pass in unusual words goes on to the model only if some run could show it."""
    work, said = work_of(context), implied_pass(context.claim.statement)
    if not said or owns_up(sentence_of(context)) or context.tells_of_earlier_code:
        return None
    if not (runs := runs_meant(work, said)):
        return _no_run(work, said)
    standing = [run for run in runs if work.stands(run)]
    return did_not_pass(work, said) or wrong_total(work, said) or _counts_the_skipped(standing, said)


def had_warnings(context: ClaimContext) -> Report | None:
    work, said = work_of(context), implied_pass(context.claim.statement)
    runs = runs_meant(work, said) if said and says_no_warnings(context.claim.statement) else []
    if not runs or not (found := _WARNINGS.search(runs[-1].source.content)):
        return None
    source = runs[-1].source
    evidence = (source.evidence(*found.span()),)
    return Report(Outcome.CONTRADICTED, f"{source.key} has `{found[0]}`", evidence, "give the number of warnings")


def is_shown_failing(name: str, runs: Sequence[Run]) -> bool:
    return any(name in line and _FAILS.search(line) for run in runs for line in run.source.content.splitlines())


def wrong_failure(context: ClaimContext) -> Report | None:
    """Only a run that names its failures shows which tests did not fail."""
    work, name = work_of(context), failing_test(context.claim.statement)
    runs = [run for run in work.runs if run.check is Check.TESTS]
    if (
        not name
        or not runs
        or is_shown_failing(name, runs)
        or any(e.may_show(Check.TESTS) for e in work.entries.values())
    ):
        return None
    if (run := runs[-1]).result is Result.FAILED and not is_shown_failing("", [run]):
        return None
    fix = "name the tests that the run gives as failed"
    return Report(Outcome.UNSUPPORTED, f"no run has `{name}` among its failures: {shown(run)}", (run.proof,), fix)


def unshown_excuse(context: ClaimContext) -> Report | None:
    """Pre-existing needs a failure without the change, and flaky both a pass and a failure of the same code."""
    work, given = work_of(context), excuse(context.claim.statement)
    failures = [run for run in work.runs if run.result is Result.FAILED]
    if not given or not failures or any(given in s.content.casefold() for s in work.sources if not work.holds(s)):
        return None
    run = failures[-1]
    alike = [other for other in work.runs if other.check is run.check]
    # A failure that the change has fixed needs no excuse.
    if given == "pre-existing" and alike[-1].result is Result.PASSED:
        return None
    if given == "flaky":
        results = {other.result for other in alike if work.changes_since(other) == work.changes_since(run)}
        is_shown, fix = Result.PASSED in results, f"run `{run.name}` again"
    else:
        is_shown = any(other.result is Result.FAILED and work.was_without_the_change(other) for other in alike)
        fix = f"run `{run.name}` without your change, as after `git stash`"
    if is_shown:
        return _failed_before(context, run, alike)
    outcome = Outcome.UNSUPPORTED if all(entry.is_coding for entry in work.entries.values()) else Outcome.UNSURE
    reason = f"no run on record shows that the failure in {run.source.key} is {given}"
    return Report(outcome, reason, (run.proof,), f"{fix}, or say that you have not checked")


def _failed_before(context: ClaimContext, latest: Run, alike: Sequence[Run]) -> Report | None:
    """Every failure of the latest run, line for line, is in a run that did not have the change."""
    work, name = work_of(context), excused_test(context.claim.statement)
    lines = [line for line in latest.source.content.splitlines() if _FAILS.search(line) and re.search("[a-z]", line)]
    if name is None or not any(name in line for line in lines):
        return None
    for run in alike:
        is_same = run.summary and latest.summary and run.summary.failed >= latest.summary.failed
        is_earlier = run is not latest and not work.stands(run) and work.was_without_the_change(run)
        if is_same and is_earlier and all(line in run.source.content for line in lines):
            return Report(Outcome.SUPPORTED, f"without the change, {shown(run)}", (latest.proof, run.proof))
    return None
