"""A run of tests, a linter, a build or a benchmark: how it really ended, and what it selected."""

from collections.abc import Sequence
from dataclasses import dataclass

from writegate_tools.evidence import Evidence, Source
from writegate_tools.text.shortening import shortened
from writegate_tools.work.endings import RAN_GRADLE_TESTS, Ending, Result
from writegate_tools.work.origins import Call, only_looks
from writegate_tools.work.runners import Check, check_of, is_a_test_script, names_some_tests, selection_of
from writegate_tools.work.shell.commands import Command
from writegate_tools.work.summaries import Summary, summary_of_tests

_OWN_TOTALS = {"jest": "Test Suites: ", "vitest": "Test Files ", "pytest": " passed in ", "rspec": " examples, "}
_COMPILE_FIRST = ("go", "cargo", "dotnet", "swift", "mvn", "mvnw", "gradle", "gradlew")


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
        return bool(RAN_GRADLE_TESTS.search(self.source.content))

    def shows_program(self, program: str) -> bool:
        """Whether a task, such as `npm test`, ran this program, by its name or by totals that only it prints."""
        content = self.source.content
        return program in content[:300] or (program in _OWN_TOTALS and _OWN_TOTALS[program] in content)

    def may_include(self, check: Check) -> bool:
        """Whether this run may have run another kind of check on its way."""
        program = self.command.program
        if self.check is Check.TESTS:
            is_compiled = program in _COMPILE_FIRST or bool(self.summary and self.summary.unit == "packages")
            return is_compiled and check in (Check.BUILD, Check.TYPES)
        if self.check is Check.LINT:
            return check is Check.TYPES and program in ("npm", "pnpm", "yarn", "bun", "make", "just", "mise")
        return self.check is not check and (self.check is Check.CI or {self.check, check} == {Check.BUILD, Check.TYPES})

    @property
    def whole_command(self) -> str:
        """The same command without its selection."""
        line = str(self.command)
        for argument in self.selection:
            line = line.replace(f" {argument}", " ./..." if self.command.program == "go" and argument[0] != "-" else "")
        return shortened(line, 80)


def runs_in(call: Call) -> list[Run]:
    if call.was_refused:
        return []
    runs = [_run(call, at, check, True) for at, command in enumerate(call.commands) if (check := check_of(command))]
    # Maven and Gradle run the tests as part of a build.
    is_a_build = [run.check for run in runs] == [Check.BUILD]
    if is_a_build and (summary_of_tests(call.text) or RAN_GRADLE_TESTS.search(call.text)):
        runs.append(_run(call, call.commands.index(runs[0].command), Check.TESTS, False))
    return runs or [_run(call, at, Check.TESTS, False) for at in unknown_runner(call.commands, call.text)]


def unknown_runner(commands: Sequence[Command], output: str) -> list[int]:
    """The position of a script that is named for tests, or that ends with a known runner's summary."""
    working = [at for at, command in enumerate(commands) if not command.is_helper and not only_looks(command)]
    if named := [at for at in working if is_a_test_script(commands[at])]:
        return named[-1:]
    # A forge's logs and a remote host show a run of other code than the tree here.
    working = [at for at in working if commands[at].program not in ("gh", "glab", "git", "curl", "ssh", "kubectl")]
    return working[-1:] if working and summary_of_tests(output[-4000:]) else []


def _run(call: Call, at: int, check: Check, is_known: bool) -> Run:
    command, ending = call.commands[at], Ending(call, at, check, is_known)
    result, span = ending.result()
    selection = selection_of(command) if check is Check.TESTS and is_known else ()
    stashes = [earlier for earlier in call.commands[:at] if earlier.runs("git stash")]
    stashed = bool(stashes) and not {"pop", "apply", "list", "--keep-index"} & set(stashes[-1].words)
    proof = call.evidence(*span)
    return Run(call.source, command, check, result, proof, ending.summary, selection, ending.status_is_hidden, stashed)
