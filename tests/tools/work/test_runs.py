"""How a run ended and what it selected.

`runner_outputs.jsonl` is what the real runners printed for three tests: one that logs "3 failed uploads", one that
can be made to fail, and one that is skipped. Maven, Gradle and dotnet are written here in the forms that they print.
"""

import json
from datetime import UTC, datetime
from pathlib import Path

import pytest

from writegate_policies import Provenance
from writegate_tools.evidence import Source
from writegate_tools.work.origins import call_of
from writegate_tools.work.runs import runs_in

RECORDED = [json.loads(line) for line in Path(__file__).with_name("runner_outputs.jsonl").open(encoding="utf-8")]
MAVEN = """\
[INFO] Tests run: 5, Failures: 0, Errors: 0, Skipped: 0, Time elapsed: 0.1 s -- in shop.CartTest
[INFO] Results:
[WARNING] Tests run: 12, Failures: {}, Errors: 0, Skipped: 2
[INFO] BUILD {}
"""
DOTNET = "{}!  - Failed:     {}, Passed:     5, Skipped:     1, Total:     7, Duration: 3 ms - Shop.Tests.dll (net8.0)"


def runs(origin, output, declared=True):
    source = Source("d_1", 1, output, Provenance.LIVE, origin, datetime.now(UTC), declared)
    return runs_in(call_of(source))


@pytest.mark.parametrize("case", RECORDED, ids=lambda case: f"{case['command']}: {case['result']}")
@pytest.mark.parametrize("form", [str, lambda text: text.replace("\n", "\x1b[0m\r\n")], ids=["plain", "coloured"])
def test_a_real_runners_summary_decides_and_not_the_words_in_its_log(case, form):
    [run] = runs(f"{case['command']} || true", form(case["output"]))
    assert run.result == case["result"]
    if case["counts"]:
        assert [run.summary.passed, run.summary.failed, run.summary.skipped] == case["counts"]


@pytest.mark.parametrize(
    ("origin", "output", "result"),
    [
        ("mvn -B test", MAVEN.format(0, "SUCCESS"), "passed"),
        ("./mvnw verify", MAVEN.format(1, "FAILURE"), "failed"),
        ("mvn test -DskipTests", "[INFO] Tests are skipped.\n[INFO] BUILD SUCCESS", "ran no test"),
        ("./gradlew test", "> Task :test\n\nBUILD SUCCESSFUL in 4s", "passed"),
        ("./gradlew test", "> Task :test NO-SOURCE\n\nBUILD SUCCESSFUL in 1s", "ran no test"),
        ("./gradlew :app:test", "12 tests completed, 1 failed\n\nBUILD FAILED in 9s", "failed"),
        ("dotnet test", DOTNET.format("Passed", 0), "passed"),
        ("dotnet test", f"{DOTNET.format('Failed', 1)}\n{DOTNET.format('Passed', 0)}", "failed"),
        ("gh pr checks 4", "lint\tpass\t3s\thttps://x\nunit\tfail\t9s\thttps://y", "failed"),
        ("gh pr checks 4", "lint\tpass\t3s\thttps://x\nunit\tpending\t0\thttps://y", "has not been seen to finish"),
        ("npx jest", "Test Suites: 1 failed, 2 passed, 3 total\nTests:       9 passed, 9 total", "failed"),
        ("pytest -q || pytest -q --lf", "1 failed, 8 passed in 1.0s\n1 passed in 0.2s", "passed"),
        ("pytest > run.log 2>&1 &", "", "has not been seen to finish"),
        ("npm test", "Command running in background with ID: b7", "has not been seen to finish"),
        ("make test >/dev/null 2>&1; echo done (exit 0)", "done", "does not show how it ended"),
        ("cargo test | tail -2", "test result: ok. 0 passed; 0 failed; 0 ignored", "does not show how it ended"),
        ("go test ./... | grep ^ok", "ok  \tshop/cart\t0.1s", "does not show how it ended"),
        ("go test ./... | tail -2", "ok  \tshop/cart\t0.1s\nFAIL", "failed"),
        ("docker compose run --rm api bin/check", "41 passed in 2.10s", "passed"),
        ("./e2e.sh; cat out.xml", 'no browser\n<testsuite tests="58" failures="0">', "does not show how it ended"),
        ("pytest (exit 2)", "!!! KeyboardInterrupt !!!\n5 passed in 9.00s", "does not show how it ended"),
        ("pytest --cov (exit 1)", "FAIL Required test coverage of 90% not reached\n5 passed in 9.00s", "passed"),
        ("./run-tests.sh (exit 0)", "all good", "does not show how it ended"),
    ],
)
def test_how_a_run_ended(origin, output, result):
    assert runs(origin, output)[-1].result == result


def test_a_host_shows_a_good_status_unless_the_command_hides_it():
    assert runs("npm run lint", "> eslint .", declared=False)[0].result == "passed"
    assert runs("npm run lint || true", "> eslint .", declared=False)[0].result != "passed"
    assert runs("npm run lint", "> eslint .")[0].result != "passed"


@pytest.mark.parametrize(
    "origin",
    [
        "cat last-run.log",
        "git log -1",
        "grep -r pytest .",
        "gh run view 4",
    ],
)
def test_text_that_only_holds_a_summary_is_no_run(origin):
    assert not runs(origin, "41 passed in 2.10s")


@pytest.mark.parametrize("origin", ["pytest --collect-only", "npm install jest", "pip install pytest", "npm run dev"])
def test_a_command_that_only_names_a_runner_is_no_run(origin):
    assert not runs(origin, "done")


def test_a_build_that_leaves_the_tests_out_is_no_run_of_them():
    assert [run.check for run in runs("./gradlew build -x test", "BUILD SUCCESSFUL in 2s")] == ["a build"]


@pytest.mark.parametrize(
    ("command", "selection", "whole"),
    [
        ("uv run --with x pytest -q -n 4 --cov src tests/ 2>&1 | tail -5", (), "pytest -q -n 4 --cov src tests/"),
        ("python -m pytest -q -k 'a and b'", ("-k a and b",), "pytest -q"),
        ("pytest tests/test_a.py::test_b", ("tests/test_a.py::test_b",), "pytest"),
        ("cd web && npm test -- cart.test.ts", ("cart.test.ts",), "npm test --"),
        ("go test -count 1 -run Cart ./cart", ("-run Cart", "./cart"), "go test -count 1 ./..."),
        ("cargo test -p cart", ("-p cart",), "cargo test"),
        ("mvn clean test -Dtest=CartTest", ("-Dtest=CartTest",), "mvn clean test"),
        ("mise run test:ci", (), "mise run test:ci"),
    ],
)
def test_what_a_run_selected(command, selection, whole):
    [run] = runs(command, "")
    assert (run.selection, run.whole_command) == (selection, whole)
