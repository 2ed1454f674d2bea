"""How one run ended, from its totals, its runner's last words and its exit status, in that order."""

import re
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property

from writegate_tools.work.origins import Call
from writegate_tools.work.runners import Check, check_of
from writegate_tools.work.shell.commands import VIEWERS, Command
from writegate_tools.work.summaries import Summary, summary_of_checks, summary_of_tests

Span = tuple[int, int]

_IN_BACKGROUND = re.compile(r"(?i)\W*(?:command |process )?(?:is )?running in (?:the )?background|\[\d+\] \d+\s*$")
_RUNNER_FAILED = re.compile(
    r"(?m)^(?:(?:\[\w+\] )?BUILD FAIL(?:ED|URE)\b|Build FAILED|error: script \S+ exited with code|npm (?:ERR!|error) "
    r"| ?ELIFECYCLE |make(?:\[\d+\])?: \*\*\* |\[[\w:-]+\] ERROR task failed|error: could not compile"
    r"|Found [1-9]\d* errors?(?: in |\.$)|✖ \d+ problems? \([1-9]|\S+\(\d+,\d+\): error TS|[1-9]\d* issues:$).*"
)
_BUILT = r"(?:\[\w+\] )?BUILD SUCCESS|Build succeeded|✓ built in "
_RUNNER_PASSED = {
    check: re.compile(rf"(?m)^(?:{words}).*")
    for check, words in {
        Check.TESTS: _BUILT,
        Check.BUILD: _BUILT,
        Check.LINT: r"All checks passed!|0 issues\.|Checked \d+ files? in \S+ (?:No fixes|Fixed)",
        Check.TYPES: r"Success: no issues found|0 errors, ",
    }.items()
}
_CARGO_FINISHED = re.compile(r"(?m)^ *Finished .* target\(s\) in .*")
_NO_GRADLE_TESTS = re.compile(r"(?m)^> Task \S*:test (?:NO-SOURCE|SKIPPED)$")
RAN_GRADLE_TESTS = re.compile(r"(?m)^> Task \S*:test(?: UP-TO-DATE| FROM-CACHE)?$")


class Result(StrEnum):
    PASSED = "passed"
    FAILED = "failed"
    NOTHING_RAN = "ran no test"
    UNFINISHED = "has not been seen to finish"
    UNKNOWN = "does not show how it ended"


@dataclass(frozen=True)
class Ending:
    call: Call
    position: int
    """Of the run among the call's commands."""
    check: Check
    is_known: bool
    """Whether the runner is, so that a good exit status means a pass."""

    @property
    def _command(self) -> Command:
        return self.call.commands[self.position]

    @property
    def _later(self) -> tuple[Command, ...]:
        return self.call.commands[self.position + 1 :]

    @cached_property
    def _checks(self) -> list[Check]:
        return list(filter(None, map(check_of, self.call.commands)))

    @property
    def _is_alone(self) -> bool:
        """The status and the last words are those of the whole line, so they tell of one run only if it is alone."""
        return len(self._checks) <= 1 and all(later.is_helper for later in self._later)

    @property
    def status_is_hidden(self) -> bool:
        passes_it_on = ("&&", "", "|") if "pipefail" in self.call.script else ("&&", "")
        return any(command.followed_by not in passes_it_on for command in self.call.commands[self.position : -1])

    @cached_property
    def summary(self) -> Summary | None:
        text = self.call.text
        if self.check is not Check.TESTS:
            return summary_of_checks(text) if self.check is Check.CI else None
        # In `pytest || pytest --lf` the summaries are of attempts, not of parts. Dots keep the offsets.
        is_retried = any(c.followed_by == "||" for c in self.call.commands)
        for _ in range(self._checks.count(Check.TESTS) - 1 if is_retried else 0):
            if (first := summary_of_tests(text)) and first.failed and summary_of_tests(text[first.end :]):
                text = "." * first.end + text[first.end :]
        return summary_of_tests(text)

    def result(self) -> tuple[Result, Span]:
        """With the span of the output that shows it."""
        if summary := self.summary:
            return self._by_totals(summary), (summary.start, summary.end)
        call, text = self.call, self.call.text
        end = len(text.rstrip())
        last_line = max(text.rfind("\n", 0, end) + 1, end - 300), end
        if call.is_unfinished or self._command.followed_by == "&" or _IN_BACKGROUND.match(text):
            return Result.UNKNOWN if any(c.program == "wait" for c in self._later) else Result.UNFINISHED, last_line
        if self._is_alone and (failure := _RUNNER_FAILED.search(text)):
            return Result.FAILED, failure.span()
        if self._is_alone and call.failed and not self.status_is_hidden:
            return Result.FAILED, last_line
        if self.check is Check.TESTS and not RAN_GRADLE_TESTS.search(text) and (none := _NO_GRADLE_TESTS.search(text)):
            return Result.NOTHING_RAN, none.span()
        last_words = _RUNNER_PASSED.get(self.check) if self._checks.count(self.check) == 1 else None
        if self._command.program == "cargo" and self.check is not Check.TESTS and "warning" not in text:
            last_words = _CARGO_FINISHED
        if last_words and (success := last_words.search(text)) and not _RUNNER_FAILED.search(text):
            return Result.PASSED, success.span()
        return Result.PASSED if self._exited_well() else Result.UNKNOWN, last_line

    def _by_totals(self, totals: Summary) -> Result:
        call, pipes = self.call, [later.program for later in self._later if later.is_piped_into]
        if totals.failed:
            return Result.FAILED
        if call.is_unfinished or (self.check is Check.CI and "pending" in call.text[totals.start : totals.end]):
            return Result.UNFINISHED
        # Cargo and Go print one total for each package, so a filter may keep only the empty or the passing ones.
        has_many_totals = bool(pipes) and (totals.unit == "packages" or self._command.program in ("cargo", "go"))
        if not totals.passed:
            return Result.UNKNOWN if has_many_totals else Result.NOTHING_RAN
        # A run whose tests all passed still exits badly when its coverage is short.
        broke_off = self._is_alone and (call.status or "BUILD FAIL" in call.text) and "overage" not in call.text
        is_filtered = has_many_totals and not set(pipes) <= {"tail", "tee", "cat"}
        return Result.UNKNOWN if broke_off or is_filtered or self._shows_another_file() else Result.PASSED

    def _shows_another_file(self) -> bool:
        """In `./e2e.sh; cat results.xml` the totals may be those that an earlier run left."""
        viewers = [later for later in self._later if later.program in VIEWERS and not later.is_piped_into]
        own = f"{self._command} {' '.join(command.saved_to for command in self.call.commands)}"
        return self.status_is_hidden and any(viewer.words[-1] not in own for viewer in viewers)

    def _exited_well(self) -> bool:
        """A host reports a failure. An agent that registers output may leave the status out, so silence is needed."""
        call = self.call
        if not self.is_known or self.check is Check.CI:
            return False
        # The tests would not have started if this had failed.
        following = self._later[0] if self._command.followed_by == "&&" and self._later else None
        if following and self.check is not Check.TESTS is check_of(following) and summary_of_tests(call.text):
            return True
        is_silent = call.text.strip() in ("", "(no output)") and self.check is not Check.TESTS
        is_seen = call.status == 0 or not call.source.declared or is_silent
        return is_seen and not (call.failed or self.status_is_hidden)
