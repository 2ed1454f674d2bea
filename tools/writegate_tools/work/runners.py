"""Which commands are runs of tests, linters, builds or benchmarks, and what each selects."""

import re
from enum import StrEnum

from writegate_tools.work.shell.commands import Command


class Check(StrEnum):
    TESTS = "tests"
    LINT = "a linter"
    TYPES = "a type checker"
    BUILD = "a build"
    BENCHMARK = "a benchmark"
    CI = "CI checks"


_TASK_RUNNERS = r"(?:npm|pnpm|yarn|bun|deno|mise|make|just|task|rake|turbo|nx|composer|poe|gradlew?|mvnw?|sbt|mix)"
_TOOLCHAINS = r"(?:go|cargo|dotnet|swift|bazel|zig|flutter|dart|rails|playwright|manage\.py|stack|cabal)"
_PROGRAMS = {
    Check.CI: r"gh pr checks",
    Check.BENCHMARK: r"hyperfine|wrk|k6 run|asv run|cargo bench",
    Check.TESTS: r"py\.?test|unittest|tox|nox|jest|vitest|mocha|ava|rspec|phpunit|pest|ctest|bats|gotestsum|runtests"
    r"|cargo nextest|cypress run|npm t|(?:mvnw?|gradlew?)(?: clean)? (?:verify|check)|make check",
    Check.TYPES: r"mypy|(?:based)?pyright|ty check|(?:vue-)?tsc|cargo check",
    Check.LINT: r"ruff check|flake8|pylint|eslint|biome (?:check|lint|ci)|oxlint|golangci-lint|staticcheck|go vet"
    r"|cargo clippy|rubocop|shellcheck|stylelint|hadolint|actionlint|pre-commit run|tflint|ktlint|swiftlint",
    Check.BUILD: r"docker (?:buildx |compose )?build|(?:vite|next|podman) build|webpack"
    r"|(?:mvnw?)(?: clean)? (?:package|install)",
}
_TASKS = {
    Check.TESTS: r"tests?|specs?|e2e|\w+Test",
    Check.BENCHMARK: r"bench(?:marks?)?",
    Check.TYPES: r"type-?check|check-types",
    Check.LINT: r"lint",
    Check.BUILD: r"build|compile|assemble",
}
_KNOWN = {check: re.compile(rf"(?:{programs})(?: |$)") for check, programs in _PROGRAMS.items()}
_NAMED = {
    check: re.compile(
        rf"{_TASK_RUNNERS}(?:\.bat)? (?:\S+ ){{0,3}}?(?:\S*[:_-])?(?:{task})(?:[:_-]\S*)?(?: |$)"
        rf"|{_TOOLCHAINS} (?:{task})(?: |$)"
    )
    for check, task in _TASKS.items()
}
_MANAGES_PACKAGES = re.compile(r"\S+ (?:add|i|install|remove|rm|uninstall|update|ls|list|why|view|info|create|init) ")
_RUNS_NOTHING = {"--help", "-h", "--version", "--collect-only", "--co", "--list", "-list", "--listTests", "--no-run"}
_FILTER = re.compile(
    r"(?:-k|-t|-g|-e|-m|-run|-skip|--(?:testNamePattern|testPathPatterns?|test-name-pattern|grep|example|filter|tests?"
    r"|deselect|ignore|lf|last-failed|only-failures|onlyChanged|changed|tag|package|lib)|-Dtest|-pl)(?:=.*)?"
)
_TAKES_A_VALUE = re.compile(
    r"-[ncpoWjrfC]|-count|-timeout|-tags|-parallel|-coverprofile|--(?:cov(?:-\S+)?|config|rootdir|junit-?xml|tb|maxfail"
    r"|durations|timeout|reporter|format|features|manifest-path|target|project|dir|cwd|prefix|maxWorkers|configuration)"
)
_WHOLE = re.compile(r"\.?/?(?:(?:tests?|specs?|src|__tests__|\.\.\.|\.)/?)?|//\.\.\.|run|discover|.*\.sln")
_TEST_WORD = re.compile(rf"(?:\S*[:_-])?(?:{_TASKS[Check.TESTS]}|nextest|verify|check|t)(?:[:_-]\S*)?")


def check_of(command: Command) -> Check | None:
    line = " ".join(command.operands[:8])
    line = re.sub(r"^python[\d.]* (?:\./)?(?=manage\.py)", "", line)
    if _RUNS_NOTHING.intersection(command.words) or (command.runs("go test") and "-c" in command.words):
        return None
    if command.runs("go test") and any(word.startswith("-bench") for word in command.words):
        return Check.BENCHMARK
    if command.program == "node" and "--test" in command.words:
        return Check.TESTS
    known = next((check for check, pattern in _KNOWN.items() if pattern.match(line)), None)
    if known or _MANAGES_PACKAGES.match(line):
        return known
    return next((check for check, pattern in _NAMED.items() if pattern.match(line)), None)


def prints_totals(command: Command) -> bool:
    """Whether it is a runner that ends with totals, as against a task or a script that may print anything."""
    return command.program in ("pytest", "unittest", "jest", "vitest", "mocha", "rspec", "go", "cargo", "dotnet")


def is_a_test_script(command: Command) -> bool:
    """Such as `./run-tests.sh`. Only its output can tell how it ended."""
    is_interpreted = re.fullmatch(r"python[\d.]*|node|ruby|bash|sh|tsx", command.program)
    script = "".join(command.operands[1:2]) if is_interpreted else command.program
    return bool(re.search(r"(?:^|[/_-])(?:tests?|e2e)(?:[_-]\w+)?\.(?:sh|py|[mc]?[jt]s|rb|ps1)$", script))


def selection_of(command: Command) -> tuple[str, ...]:
    """The arguments that keep a run of tests to some of them: filters, and the files or packages named."""
    words = list(command.words[1:])
    if not _KNOWN[Check.TESTS].fullmatch(command.program) and command.program != "node":
        words = words[next((at + 1 for at, word in enumerate(words) if _TEST_WORD.fullmatch(word)), 0) :]
    selection, rest = [], iter(words)
    for word in rest:
        is_a_package = word == "-p" and command.program == "cargo"
        if (_FILTER.fullmatch(word) and command.program not in ("node", "tox")) or is_a_package:
            has_value = "=" not in word and not re.search("l(?:f|ib)|fail|hanged", word)
            selection.append(f"{word} {next(rest, '')}".strip() if has_value else word)
        elif _TAKES_A_VALUE.fullmatch(word) or (word == "-e" and command.program == "tox"):
            next(rest, "")
        elif word[:1] != "-" and not _WHOLE.fullmatch(word) and not re.fullmatch(r"[\d.]+\w?|\w+=.*", word):
            selection.append(word)
    # Whatever else follows these is another task.
    is_tasks = re.fullmatch("make|just|gradlew?|mvnw?", command.program)
    return tuple(word for word in selection if word[0] == "-" or not is_tasks)


def names_some_tests(argument: str) -> bool:
    """Whether it is surely not the suite. A folder may hold every test that the project has."""
    return bool(re.search(r"^-(?!m |-ignore|-tag|-filter \W)|::|\.[a-z]{1,4}(?::\d+)?$", argument))
