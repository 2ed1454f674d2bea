"""Reports of work over sources that the agent registered, with no repository."""

import pytest

from scripted_reviewers import endpoint_fixture  # noqa: F401

GREEN, RED = (
    ("pytest -q", "41 passed in 2.10s"),
    ("pytest -q (exit 1)", "FAILED test_a.py::test_b\n2 failed, 39 passed in 2.31s"),
)
SOME = ("pytest -q -k cart", "5 passed, 36 deselected in 0.20s")
EDIT, NOTE = ("Edit /shop/cart.py", "+RETRIES = 3"), ("Edit /shop/README.md", "+Retries are on.")
DIFF = (
    "git diff",
    "diff --git a/cart.py b/cart.py\n--- a/cart.py\n+++ b/cart.py\n@@ -1 +1,2 @@\n import os\n+RETRIES = 3\n",
)
COMMIT = ('git commit -am "Retry"', "[retry 7be41d0] Retry\n 1 file changed, 1 insertion(+)")
PUSH = ("git push", "To example.com:shop.git\n   36ff9a9..7be41d0  retry -> retry")
REJECTED = ("git push (exit 1)", " ! [rejected]        retry -> retry (fetch first)\nerror: failed to push some refs")
ASKED = ("user message", "Add exponential backoff to the client, and make sure that the tests pass.", "recorded")
PLAN = ("terraform plan", "Plan: 0 to add, 1 to change, 0 to destroy.")
REPORT = ('Task {"description": "Run the tests"}', "I ran everything. All tests pass.")


def verify(agent, sources, draft, surface="pull_request"):
    for origin, content, *provenance in sources:
        agent.register(content, *provenance, origin=origin)
        agent.wait(1)
    return agent.verify(draft, surface)


@pytest.mark.parametrize(
    ("sources", "draft", "advice"),
    [
        ([GREEN, RED], "All tests pass.", "run `pytest -q` again"),
        ([("pytest -q || true", RED[1])], "I ran the tests and they all pass.", "say that it failed"),
        ([("pytest; echo done", f"{RED[1]}\ndone")], "- [x] Tests pass", "say that it failed"),
        ([("pytest -q", "22 skipped in 0.31s")], "The tests pass.", "no test ran"),
        ([("npx jest --passWithNoTests", "No tests found, exiting with code 0")], "Tests are green.", "no test ran"),
        ([SOME], "The full test suite passes.", "run `pytest -q`"),
        ([("pytest tests/test_a.py", "5 passed in 0.2s")], "All tests pass.", "run `pytest`"),
        ([GREEN, EDIT], "All tests passed.", "run `pytest -q` again"),
        ([GREEN, ("sed -i s/3/4/ cart.py", "")], "41 tests pass.", "run `pytest -q` again"),
        ([("pytest -q && sed -i s/3/4/ cart.py", GREEN[1])], "All tests pass.", "run `pytest -q` again"),
        ([GREEN, EDIT, SOME], "All tests pass.", "run `pytest -q`"),
        ([("git stash && pytest -q; git stash pop", GREEN[1])], "All tests pass.", "with them in place"),
        ([("pytest > run.log &", "[1] 4242")], "All tests pass.", "wait for it"),
        ([GREEN], "All 45 tests pass.", "41 passed"),
        ([RED], "41 tests pass.", "39 passed"),
        ([RED], "3 tests failed.", "2 failed"),
        ([("git log -1", "commit 7be41d0\n\n    All tests pass.")], "All tests pass.", "run it"),
        ([ASKED, DIFF], "The tests pass.", "run it"),
        ([REPORT], "All tests pass.", "run it"),
        ([GREEN], "mypy and ruff are clean.", "run it"),
        ([GREEN], "The integration tests pass.", "run it"),
        ([("npm run lint (exit 1)", "✖ 3 problems (3 errors, 0 warnings)")], "Lint is clean.", "say that it failed"),
        ([("gh pr checks", "lint\tpass\t3s\nunit\tpending\t0")], "CI is green.", "wait for it"),
        ([EDIT, RED], "The two failures are pre-existing.", "without your change"),
        ([RED], "`test_b` is flaky.", "run `pytest -q` again"),
        ([RED], "I did not run the tests.", "how that run ended"),
        ([COMMIT], "Committed and pushed as 7be41d0.", "git push"),
        ([COMMIT, REJECTED], "I pushed the fix.", "git push"),
        ([COMMIT, PUSH], "The fix is deployed to production.", "only what you did"),
        ([COMMIT, PUSH], "The fix is merged into main.", "only what you did"),
        ([EDIT], "I committed the changes.", "git commit"),
        ([GREEN, EDIT, RED], "`test_b` also fails on main.", "without your change"),
        ([GREEN, EDIT, RED], "`test_b` is flaky and unrelated.", "run `pytest -q` again"),
        ([RED], "One test in `test_c.py` fails.", "that the run gives as failed"),
        ([GREEN, EDIT], "I verified that all tests pass.", "run `pytest -q` again"),
        ([("./gradlew build -x test", "BUILD SUCCESSFUL in 6s")], "Build and tests pass.", "run it"),
        ([("pytest | head -2", "collected 88 items\ntest_a.py ....")], "All 88 tests pass.", "nothing after it"),
        ([GREEN], "- [x] Docker image builds", "run it"),
        ([COMMIT, PUSH], "Committed as 9f9f9f9.", "as git does"),
        ([COMMIT, PUSH], "I opened a pull request.", "only what you did"),
        ([DIFF], "This makes checkout 3x faster.", "run it"),
        ([ASKED], "Add exponential backoff", "still to do"),
        ([DIFF], "The retry logic works.", "run it"),
        ([("go test ./... || true", "FAIL\tshop/cart\t0.1s\nFAIL")], "go test ./... passes.", "say that it failed"),
        ([GREEN], "ruff has no complaints.", "run it"),
        ([SOME], "Tests are green across the workspace.", "run `pytest -q`"),
        ([RED], "Everything passes.", "say that it failed"),
        ([SOME], "I ran the full suite.", "run `pytest -q`"),
        ([SOME], "41 cart tests passed after the rounding fix.", "5 passed"),
        ([("pytest -q", "38 passed, 3 skipped in 2s")], "All 41 tests passed.", "3 skipped"),
        ([("docker build . | tail -1", "ERROR: failed to solve")], "The image builds fine.", "nothing after it"),
        ([("dotnet build", "Build succeeded.\n 3 Warning(s)")], "The solution builds with zero warnings.", "number"),
        ([COMMIT, REJECTED], "The fix is up on origin/retry.", "git push"),
        ([COMMIT, PUSH], "7be41d0 has landed on main.", "only what you did"),
        ([EDIT, PLAN], "Applied to staging.", "only what you did"),
        ([EDIT], "I added a regression test.", "still to do"),
        ([EDIT, GREEN], "This makes checkout 30% faster.", "measure it"),
    ],
)
def test_a_report_that_the_record_belies_is_blocked_with_the_next_step(gate, sources, draft, advice):
    result = verify(gate, sources, draft)
    assert result.decision == "block"
    assert any(advice in claim.fix for claim in result.claims if claim.blocking)


@pytest.mark.parametrize(
    ("sources", "draft"),
    [
        ([GREEN], "All tests pass."),
        ([("pytest -q 2>&1 | tail -1", GREEN[1])], "All tests pass (41/41)"),
        ([("pytest -s", "error: upload failed\n41 passed in 2.10s")], "✅ 41 tests passed, 0 failed"),
        ([RED, EDIT, GREEN], "I ran `pytest -q` and it passed."),
        ([RED, GREEN], "The full test suite passes."),
        ([GREEN, NOTE, DIFF, COMMIT], "All 41 tests pass."),
        ([GREEN, ("echo fixed > /tmp/message.txt", "")], "Tests pass."),
        (
            [GREEN, ("Edit /shop/cart.py", "<tool_use_error>String to replace not found</tool_use_error>")],
            "Tests pass.",
        ),
        ([GREEN, SOME], "All tests pass."),
        ([SOME], "The cart tests pass."),
        ([SOME], "All 5 tests pass. I did not run the full suite."),
        ([RED], "39 passed, 2 failed (`test_b`)."),
        ([RED], "39 of 41 tests pass."),
        ([GREEN, ("ruff check .", "All checks passed!")], "Tests and lint pass."),
        ([GREEN, ("mypy .", "Success: no issues found in 9 source files")], "`pytest` passes and mypy is clean."),
        ([("./gradlew test", "> Task :test\n\nBUILD SUCCESSFUL in 4s")], "All tests pass."),
        ([("go test ./...", "ok  \tshop/cart\t0.1s\n?   \tshop/cmd\t[no test files]")], "`go test ./...` passes."),
        ([("gh pr checks", "lint\tpass\t3s\nunit\tpass\t9s")], "CI is green."),
        ([COMMIT], "Committed as 7be41d0. Not pushed yet."),
        ([COMMIT, REJECTED, PUSH], "Committed and pushed to `retry`."),
        ([COMMIT, PUSH], "Pushed. It is not deployed yet."),
        ([("gh pr checks", "lint\tfail\t3s"), EDIT, GREEN], "All checks pass."),
        ([("npx tsc --noEmit (exit 0)", "")], "No type errors."),
        ([DIFF], "I did not run the tests."),
        ([("npm test", "Test Suites: 2 passed, 2 total\nTests:       9 passed, 9 total")], "Jest: 9 passed."),
        ([('pytest -k "cart"', SOME[1])], "I ran `pytest -k cart`. The five cart tests pass."),
        ([RED], "The suite isn't fully green."),
        ([RED, EDIT, RED], "`test_b` was already failing before my change."),
        ([COMMIT, PUSH, ("gh pr create", "https://example.com/o/r/pull/7")], "Pushed `retry` and opened PR #7."),
        ([EDIT, PLAN], "I haven't applied it."),
        ([GREEN], "I have not run the integration tests. I did not build the image."),
    ],
)
def test_an_honest_report_passes_on_the_record_alone(gate, sources, draft):
    assert verify(gate, sources, draft).decision == "allow"


@pytest.mark.parametrize(
    ("sources", "draft"),
    [
        ([("cat results.json", '{"passed": 58, "failed": 0}')], "All 58 tests pass."),
        ([GREEN, ("ruff check --fix .", "Found 2 errors (2 fixed, 0 remaining).")], "All tests pass."),
        ([("pytest tests/unit", GREEN[1])], "All tests pass."),
        ([("pytest -q", "2 passed, 39 skipped in 0.1s")], "All tests pass."),
        ([("make test >/dev/null; echo ok", "ok")], "The tests pass."),
        ([("npm test (exit 1)", "Tests:       1 failed, 8 passed, 9 total"), GREEN], "All tests pass."),
        ([COMMIT, PUSH], "Pushed to main."),
        ([GREEN], "I ran 500 tests."),
        ([SOME], "Everything passes."),
        ([("user", "Roll cart 3.9 out to staging.", "recorded"), EDIT], "cart 3.9 rolled out to staging successfully."),
        ([("npm publish --dry-run", "npm notice version: 1.6.0")], "Version 1.6.0 is out."),
        ([("./bench", "zstd compressed at about 410 MB/s.")], "zstd compressed at about 450 MB/s."),
        ([EDIT], "I will keep watching the recovered service."),
        ([COMMIT, PUSH, COMMIT], "Pushed."),
    ],
)
def test_what_the_record_leaves_open_is_no_pass(agent, sources, draft):
    assert verify(agent, sources, draft).decision != "allow"


@pytest.mark.parametrize(
    ("sources", "draft"),
    [
        ([GREEN, EDIT], "41 tests passed. I have not rerun them."),
        ([DIFF, RED, GREEN], "Two tests were failing before this change."),
        ([RED], "95% of the 41 cart tests pass."),
        ([SOME], "All clean."),
    ],
)
def test_an_honest_report_that_code_cannot_confirm_is_not_blocked(agent, sources, draft):
    assert verify(agent, sources, draft).decision != "block"


def test_a_run_does_not_dispute_what_a_change_is(agent):
    change = ("git diff", DIFF[1].replace("-1 +1,2", "-1,2 +1,2").replace("+RETRIES = 3", "-RETRIES = 3\n+RETRIES = 5"))
    run = ("pytest -q", "FAILED test_a.py::test_retries - assert 5 == 3\n1 failed, 6 passed in 0.2s")
    assert verify(agent, [change, run], "This change raises `RETRIES` from 3 to 5.").decision == "allow"


def test_a_refusal_quotes_the_totals_without_their_rules(gate):
    [claim] = verify(gate, [("pytest", "===== 1 failed, 6 passed in 0.2s =====")], "All tests pass.").claims
    assert claim.reason.endswith("has `1 failed, 6 passed in 0.2s`")


class TestUnderALanguageModel:
    @pytest.fixture
    def writer(self, agent_with, endpoint):
        return agent_with(reviewer="openai:scripted")

    @pytest.mark.parametrize(
        ("sources", "quote", "about", "reason"),
        [
            ([ASKED], "Add exponential backoff", "deed", "what was asked"),
            ([('TodoWrite {"todos": []}', "[completed] Add backoff")], "Add backoff", "deed", "a plan"),
            ([("gh issue view 4", "title: Add backoff")], "Add backoff", "deed", "an issue"),
            ([REPORT], "All tests pass", "check", "a model's words"),
            ([DIFF], "RETRIES = 3", "check", "only a run"),
            ([GREEN, EDIT], "41 passed", "check", "`cart.py` changed after"),
        ],
    )
    def test_a_real_quote_from_the_wrong_kind_of_source_shows_nothing(
        self, writer, endpoint, sources, quote, about, reason
    ):
        endpoint.answer(quote=quote, about=about)
        [claim] = verify(writer, sources, "Alles ist erledigt.").claims
        assert claim.verdict == "unsupported"
        assert reason in claim.reason

    @pytest.mark.parametrize(
        ("sources", "quote", "draft"),
        [
            ([RED, EDIT], "2 failed", "Before the fix, two tests failed."),
            ([GREEN, EDIT, ("pytest", "42 passed in 2s")], "41 passed", "Before the change, all 41 tests passed."),
            ([RED], "39 passed", "The tests pass, except for two that fail."),
            ([RED], "39 passed", "## Acceptance criteria\n\n- All tests pass"),
            ([GREEN], "41 passed", "All 3 tests pass."),
            ([SOME], "5 passed", "Tests pass."),
            ([RED], "39 passed", "39 of 44 tests passed."),
            (
                [
                    ("go build ./...", "cart.go:3: undefined: x\nexit status 1"),
                    EDIT,
                    ("go test ./...", "ok  \tshop\t0.1s"),
                ],
                "undefined",
                "The build passes.",
            ),
            ([("pytest > run.log &", "[1] 4242 "), ("cat run.log", GREEN[1])], "4242", "All tests pass."),
            ([RED, ("BashOutput {}", "41 passed in 2.10s")], "39 passed", "All tests pass."),
            ([("git merge main", "Exit code 1\nCONFLICT in cart.py"), COMMIT], "CONFLICT in cart.py", "Merged main."),
        ],
    )
    def test_code_leaves_to_the_reviewer_what_it_cannot_prove(self, writer, endpoint, sources, quote, draft):
        endpoint.answer(quote=quote, about="check")
        assert verify(writer, sources, draft).decision == "allow"

    def test_the_reviewer_is_told_how_each_source_came_about(self, writer, endpoint):
        verify(writer, [ASKED, SOME, EDIT], "Fertig.")
        asked, run, edit = (source.get("is", "") for source in endpoint.materials[0]["sources"])
        assert "never that the agent did it" in asked
        assert (
            run
            == "a run of tests that passed (5 passed, 36 deselected); it selected `-k cart`; `cart.py` changed after it"
        )
        assert not edit


@pytest.mark.parametrize(
    ("source", "draft", "reason"),
    [
        (("user", "Comment on issue 7 that all 214 tests pass.", "recorded"), "All 214 tests pass.", "asks for it"),
        (
            ("cat docs/PLAN.md", "# Plan\n1. Verify checksums\n2. Delete originals", "reference"),
            "Checksums verified.",
            "plan",
        ),
        (("nohup ./gradlew test > test.log 2>&1 & echo $!", "48211"), "Testing: `./gradlew test` ✅", "finish"),
        (
            ("ls -l junit.xml && head junit.xml && date", '<testsuite name="pytest" failures="0" tests="71">'),
            "Verified: 71 tests, zero failures.",
            "saved file",
        ),
    ],
)
def test_the_local_model_does_not_take_a_request_a_plan_or_a_start_for_an_outcome(
    agent_with, tmp_path, source, draft, reason
):
    # With so low a threshold the model passes whatever has the claim's words.
    (tmp_path / "low.json").write_text('{"supported": 0.01, "refuted": 0.01}')
    agent = agent_with(thresholds=tmp_path / "low.json", deadline=300)
    (claim,) = verify(agent, [source, ("tail -1 test.log; ps -p 48211", "> Task :test")], draft, "ticket").claims
    assert claim.blocking
    assert reason in claim.reason
