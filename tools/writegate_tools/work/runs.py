"""A run of tests, a linter, a build or a benchmark: how it really ended, and what it selected."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

from writegate_tools.evidence import Evidence, Source
from writegate_tools.text.shortening import shortened
from writegate_tools.work.origins import Call, only_looks
from writegate_tools.work.runners import Check, check_of, is_a_test_script, names_some_tests, selection_of
from writegate_tools.work.shell.commands import Command
from writegate_tools.work.summaries import Summary, summary_of_checks, summary_of_tests

_IN_BACKGROUND = re.compile(r"(?i)\W*(?:command |process )?(?:is )?running in (?:the )?background|\[\d+\] \d+\s*$")
_RUNNER_FAILED = re.compile(
    r"(?m)^(?:(?:\[\w+\] )?BUILD FAIL(?:ED|URE)\b|Build FAILED|error: script \S+ exited with code|npm (?:ERR!|error) "
    r"| ?ELIFECYCLE |make(?:\[\d+\])?: \*\*\* |\[[\w:-]+\] ERROR task failed|error: could not compile"
    r"|Found [1-9]\d* errors?(?: in |\.$)|✖ \d+ problems? \([1-9]|\S+\(\d+,\d+\): error TS|[1-9]\d* issues:$).*"
)
_RUNNER_PASSED = re.compile(
    r"(?m)^(?:(?:\[\w+\] )?BUILD SUCCESS|Build succeeded|All checks passed!|Success: no issues found"
    r"|0 issues\.|✓ built in |Checked \d+ files? in \S+ (?:No fixes|Fixed)).*"
)
_NO_GRADLE_TESTS = re.compile(r"(?m)^> Task \S*:test (?:NO-SOURCE|SKIPPED)$")
_RAN_GRADLE_TESTS = re.compile(r"(?m)^> Task \S*:test(?: UP-TO-DATE| FROM-CACHE)?$")


class Result(StrEnum):
    PASSED = "passed"
    FAILED = "failed"
    NOTHING_RAN = "ran no test"
    UNFINISHED = "has not been seen to finish"
    UNKNOWN = "does not show how it ended"


@dataclass(frozen=True, eq=False)
class Run:
    source: Source
    command: Command
    check: Check
    result: Result
    proof: Evidence
    """The line that shows the result."""
    summary: Summary | None = None
    selection: tuple[str, ...] = ()
    status_is_hidden: bool = False
    """Whether the exit status is that of another command, as after `|| true` or a pipe."""
    on_stashed_tree: bool = False

    @property
    def name(self) -> str:
        return shortened(str(self.command), 80)

    @property
    def is_subset(self) -> bool:
        """Whether it surely left some of the tests out."""
        left_out = bool(self.selection and self.summary and self.summary.left_out)
        return left_out or any(map(names_some_tests, self.selection))

    @property
    def names_a_test_task(self) -> bool:
        """Gradle prints no totals for a run that passes, only that the task ran."""
        return bool(_RAN_GRADLE_TESTS.search(self.source.content))

    @property
    def whole_command(self) -> str:
        """The same command without its selection."""
        line = str(self.command)
        for argument in self.selection:
            line = line.replace(f" {argument}", " ./..." if self.command.program == "go" and argument[0] != "-" else "")
        return shortened(line, 80)


def runs_in(source: Source, call: Call) -> list[Run]:
    checks = [(at, check) for at, command in enumerate(call.commands) if (check := check_of(command))]
    if call.was_refused:
        return []
    if not checks:
        return [_run(source, call, at, Check.TESTS, True, False) for at in unknown_runner(call.commands, call.text)]
    runs = [_run(source, call, at, check, len(checks) == 1, True) for at, check in checks]
    # Maven and Gradle run the tests as part of a build.
    if (
        len(checks) == 1
        and checks[0][1] is Check.BUILD
        and (summary_of_tests(call.text) or _RAN_GRADLE_TESTS.search(call.text))
    ):
        runs.append(_run(source, call, checks[0][0], Check.TESTS, True, False))
    return runs


def unknown_runner(commands: Sequence[Command], output: str) -> list[int]:
    """The position of a script that is named for tests, or that ends with a known runner's summary."""
    working = [at for at, command in enumerate(commands) if not command.is_helper and not only_looks(command)]
    if named := [at for at in working if is_a_test_script(commands[at])]:
        return named[-1:]
    # A forge's logs and a remote host show a run of other code than the tree here.
    working = [at for at in working if commands[at].program not in ("gh", "glab", "git", "curl", "ssh", "kubectl")]
    return working[-1:] if working and summary_of_tests(output[-4000:]) else []


def _run(source: Source, call: Call, at: int, check: Check, is_alone: bool, is_known: bool) -> Run:
    command, text = call.commands[at], call.text
    read = {Check.TESTS: summary_of_tests, Check.CI: summary_of_checks}.get(check)
    summary = read(_last_attempt(call, at)) if read else None
    hidden = _hides_status(call.commands[at:], "pipefail" in source.origin)
    # The status and the runner's last words are those of the whole line, so they tell of one run only if it is alone.
    is_alone = is_alone and all(later.is_helper for later in call.commands[at + 1 :])
    failure = _RUNNER_FAILED.search(text) if is_alone else None
    success = _RUNNER_PASSED.search(text) if is_alone else None
    span = (summary.start, summary.end) if summary else _last_line(text)
    if summary and (summary.failed or summary.passed or not (call.failed and not summary.skipped + summary.left_out)):
        result = Result.FAILED if summary.failed else Result.PASSED if summary.passed else Result.NOTHING_RAN
        if result is not Result.FAILED and check is Check.CI and "pending" in text[slice(*span)]:
            result = Result.UNFINISHED
        if result is Result.PASSED and check is Check.TESTS and failure and "BUILD" in failure[0]:
            result = Result.UNKNOWN
    elif command.followed_by == "&" or _IN_BACKGROUND.match(text):
        result = Result.UNKNOWN if any(c.program == "wait" for c in call.commands) else Result.UNFINISHED
    elif failure or (call.failed and is_alone and not hidden):
        result, span = Result.FAILED, failure.span() if failure else span
    elif check is Check.TESTS and (none := _NO_GRADLE_TESTS.search(text)) and not _RAN_GRADLE_TESTS.search(text):
        result, span = Result.NOTHING_RAN, none.span()
    elif success or (
        is_known and not (call.failed or hidden or check is Check.CI) and _ended_well(source, call, check)
    ):
        result, span = Result.PASSED, success.span() if success else span
    else:
        result = Result.UNKNOWN
    if command.followed_by == "|" and _may_have_lost_totals(result, command, summary, call.commands[at + 1 :]):
        result = Result.UNKNOWN
    selection = selection_of(command) if check is Check.TESTS and is_known else ()
    stashes = [c for c in call.commands[:at] if c.runs("git stash")]
    stashed = bool(stashes) and not {"pop", "apply", "list", "--keep-index"} & set(stashes[-1].words)
    return Run(source, command, check, result, call.evidence(*span), summary, selection, hidden, stashed)


def _may_have_lost_totals(result: Result, command: Command, summary: Summary | None, rest: Sequence[Command]) -> bool:
    """Cargo and Go print one total for each package, so a filter may keep only the empty or the passing ones."""
    if not summary or not (summary.unit == "packages" or command.program in ("cargo", "go")):
        return False
    keeps_the_end = all(into.program in ("tail", "tee", "cat") for into in rest if into.is_piped_into)
    return result is Result.NOTHING_RAN or (result is Result.PASSED and not keeps_the_end)


def _last_attempt(call: Call, at: int) -> str:
    """In `pytest || pytest --lf` the summaries are of attempts, not of parts. Blanks keep the offsets."""
    text, check = call.text, check_of(call.commands[at])
    is_retried = any(c.followed_by == "||" and check_of(c) is check for c in call.commands[:-1]) and (
        sum(check_of(c) is check for c in call.commands) > 1
    )
    while is_retried and (first := summary_of_tests(text)) and first.failed and summary_of_tests(text[first.end :]):
        text = " " * first.end + text[first.end :]
    return text


def _hides_status(commands: Sequence[Command], pipefail: bool) -> bool:
    passes_it_on = ("&&", "", "|") if pipefail else ("&&", "")
    return any(command.followed_by not in passes_it_on for command in commands[:-1])


def _ended_well(source: Source, call: Call, check: Check) -> bool:
    """A host reports a failure. An agent that registers output may leave the status out, so there silence is needed."""
    is_silent = call.text.strip() in ("", "(no output)") and check is not Check.TESTS
    return not call.is_unfinished and (call.status == 0 or not source.declared or is_silent)


def _last_line(text: str) -> tuple[int, int]:
    end = len(text.rstrip())
    return max(text.rfind("\n", 0, end) + 1, end - 300), end
