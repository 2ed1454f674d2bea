"""The totals that test runners print. Only a runner's own summary counts, never a word in what a test logged."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass

_N = r"\d{1,9}"
_COUNTED = re.compile(rf"(?i)({_N}) ([a-z]+)")
_LABELLED = re.compile(rf"(?i)\b([a-z]+)(?: run)?[:= ] *\"?({_N})\b")
_MEANINGS = {
    word: meaning
    for meaning, words in {
        "passed": "passed pass passing xpassed flaky succeeded",
        "failed": "failed fail failing failure failures error errors",
        "skipped": "skipped skip pending ignored todo skips disabled",
        "left_out": "deselected filtered",
        "total": "total example examples test tests runs",
    }.items()
    for word in words.split()
}


@dataclass(frozen=True)
class Summary:
    passed: int
    failed: int
    skipped: int
    left_out: int
    """Tests that the runner found and a filter kept from running."""
    start: int
    end: int
    """The line that best shows the outcome."""
    unit: str = "tests"
    """What is counted. Go without `-v` counts packages, and CI counts checks."""

    def __str__(self) -> str:
        counts = {"passed": self.passed, "failed": self.failed, "skipped": self.skipped, "deselected": self.left_out}
        unit = "" if self.unit == "tests" else f" {self.unit}"
        return ", ".join(f"{number}{unit} {word}" for word, number in counts.items() if number) or "no tests"


Counts = Counter[str]


def _number_first(line: str) -> Counts:
    return _added((word, number) for number, word in _COUNTED.findall(line))


def _label_first(line: str) -> Counts:
    return _added(iter(_LABELLED.findall(line)))


def _added(pairs: Iterator[tuple[str, str]]) -> Counts:
    counts: Counts = Counter()
    for word, number in pairs:
        counts[_MEANINGS.get(word.lower(), "")] += int(number)
    return counts


def _unittest(lines: str) -> Counts:
    ran, _, result = lines.partition("\n")
    return _number_first(ran) + _label_first(re.sub(r"expected failures=\d+", "", result))


_PYTEST_COUNT = rf"{_N} (?:passed|failed|skipped|deselected|xfailed|xpassed|errors?|warnings?|reruns?|subtests \w+)"
_FORMS: tuple[tuple[str, Callable[[str], Counts]], ...] = (
    # pytest
    (rf"=* ?(?:{_PYTEST_COUNT}(?:, {_PYTEST_COUNT})*|no tests ran) in [\d.]+ ?s.*", _number_first),
    # unittest
    (rf"Ran {_N} tests? in [\d.]+s\s+(?:OK|FAILED|NO TESTS RAN).*", _unittest),
    # Cargo and nextest
    (rf"test result: (?:ok|FAILED)\. {_N} passed.*|Summary \[.{{1,20}}\] {_N} tests? run: .*", _number_first),
    # Jest and Vitest
    (rf"Tests:? +{_N} (?:passed|failed|skipped|todo|total).*|No test(?:s| files) found.*", _number_first),
    # Bun, Mocha and Playwright
    (rf"{_N} pass(?:\n *{_N} (?:skip|todo|filtered out))*\n *{_N} fail", _number_first),
    (rf"{_N} passing(?: \(\w+\))?(?:\n *{_N} (?:pending|failing))*", _number_first),
    (rf"{_N} failed\n(?: {{4}}.*\n)+(?: *{_N} (?:flaky|skipped)\n(?: {{4}}.*\n)*)* *{_N} passed \(.*", _number_first),
    (rf"(?:{_N} skipped\n *)?{_N} passed \([\d.]+m?[sm]\)", _number_first),
    # Node's own runner
    (rf"[#ℹ] pass {_N}(?:\n[#ℹ] (?:fail|cancelled|skipped|todo) {_N})+", _label_first),
    # RSpec, ExUnit, Minitest and Gradle
    (rf"{_N} (?:examples?|tests?|runs, {_N} assertions), {_N} failures?.*", _number_first),
    (rf"{_N} tests? completed, {_N} (?:failed|skipped).*", _number_first),
    # Maven's total, which unlike a class's has no time, and PHPUnit
    (rf"(?:\[\w+\] )?Tests run: {_N}, Failures: {_N}, Errors: {_N}, Skipped: {_N}(?:, Flakes: {_N})?", _label_first),
    (rf"(?:\[\w+\] )?(?:Tests are skipped|No tests to run)\.|OK \({_N} tests?, .*", _number_first),
    (rf"Tests: {_N}, Assertions: .*", _label_first),
    # dotnet
    (r"(?:Passed|Failed|Skipped)! +- Failed: .*|Test summary: total: .*", _label_first),
)
_PATTERNS = [(re.compile(rf"(?m)^(?:[\w@/:-]+:test\S*:)?[ \t]*({form})[ \t]*$"), read) for form, read in _FORMS]
_BROKEN_FILES = re.compile(rf"(?m)^ *(?:Test (?:Suites:|Files) +({_N}) failed|Errors +({_N}) error).*")
_JUNIT = re.compile(r"<testsuite\s[^<>]*\btests=[^<>]*>")
_GO_PACKAGE = re.compile(
    r"(?m)^(?:\[[\w:-]+\] )?"
    r"(?:(ok|FAIL)\s+\S+\s+(?:[\d.]+s|\(cached\)|\[\w+ failed\]).*|\?\s+\S+\s+\[no test files\]|(FAIL)$)"
)
_GO_TEST = re.compile(r"(?m)^--- (PASS|FAIL|SKIP): ")
_CI_CHECK = re.compile(r"(?m)^\S.{0,200}?(?:\t|  )(pass|fail|skipping|pending|cancel)\b.*")


def summary_of_tests(text: str) -> Summary | None:
    """Several summaries, as of a workspace's packages, are added up."""
    # Two forms that fit the same lines end at the same place, and the first is the fuller.
    by_end = {
        match.end(1): (read(match[1]), match.span(1))
        for pattern, read in reversed(_PATTERNS)
        for match in pattern.finditer(text)
    }
    found = list(by_end.values())
    found = found or [(_label_first(match[0]), match.span()) for match in _JUNIT.finditer(text)]
    if not found:
        return _go_summary(text)
    # A file that does not load has no test to fail.
    if not any(counts["failed"] for counts, _ in found):
        found += [(Counter(failed=int(m[1] or m[2])), m.span()) for m in _BROKEN_FILES.finditer(text)]
    total: Counts = Counter()
    for counts, _ in found:
        counts["passed"] = counts["passed"] or max(0, counts["total"] - counts["failed"] - counts["skipped"])
        total += counts
    _, span = max(found, key=lambda entry: (entry[0]["failed"], entry[0]["passed"]))
    return Summary(total["passed"], total["failed"], total["skipped"], total["left_out"], *span)


def _go_summary(text: str) -> Summary | None:
    if not (packages := list(_GO_PACKAGE.finditer(text))):
        return None
    failed = [line for line in packages if line[1] == "FAIL"] or [line for line in packages if line[2]]
    passed = [line for line in packages if line[1] == "ok" and "[no tests to run]" not in line[0]]
    span, tests = (failed or passed or packages)[-1].span(), Counter(_GO_TEST.findall(text))
    # Only a whole verbose run names every test.
    if text.count("=== RUN") >= tests.total() > 0 and text.lstrip().startswith(("=== RUN", "?", "Exit code")):
        return Summary(tests["PASS"], tests["FAIL"] or len(failed), tests["SKIP"], 0, *span)
    return Summary(len(passed), len(failed), 0, 0, *span, "packages")


def summary_of_checks(text: str) -> Summary | None:
    """What `gh pr checks` prints. A check that is still running has not passed, and counts as skipped."""
    if not (rows := list(_CI_CHECK.finditer(text))):
        return None
    passed, failed = ([row for row in rows if row[1] in states] for states in (("pass",), ("fail", "cancel")))
    others = [row for state in ("pending", "skipping") for row in rows if row[1] == state]
    span = (failed or others)[0].span() if failed or others else (rows[0].start(), rows[-1].end())
    return Summary(len(passed), len(failed), len(others), 0, *span, "checks")
