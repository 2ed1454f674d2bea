"""The class that a quoted source counts as under the default policy, and what the agent is told when it is too weak."""

import json

import pytest

from scripted_reviewers import endpoint_fixture, entry  # noqa: F401

DIFF = "--- a/jobs.py\n+++ b/jobs.py\n@@ -1 +1,2 @@\n import os\n+RETRY_LIMIT = 4\n"


@pytest.fixture
def author(agent_with, endpoint):
    return agent_with(reviewer="openai:scripted", deadline=120)


def quoting(*quotes, **more):
    given = [{"source": key, "text": text} for key, text in quotes]
    return lambda _: json.dumps({"claims": [entry(1, **more) | {"quotes": given}]})


@pytest.mark.parametrize("earlier_origin", ["queuectl lag orders", "dashboard export"])
def test_a_comparison_needs_only_its_newest_reading_to_be_live(author, endpoint, earlier_origin):
    author.register("orders lag 19920", "live", earlier_origin, age=3600)
    author.register("orders lag 48250", "live", "queuectl lag orders")
    endpoint.script = quoting(("d_1", "orders lag 19920"), ("d_2", "orders lag 48250"), kind="state", now=True)
    assert author.verify("Lag has grown from 19,920 to 48,250.").decision == "allow"
    author.wait(400)
    assert author.verify("Lag has grown from 19,920 to 48,250.").claims[0].verdict == "weak"


def test_a_fresh_reading_of_one_thing_does_not_refresh_another(author, endpoint):
    author.register("web-1 Running", "live", "kubectl get pod web-1", age=3600)
    author.register("web-2 Running", "live", "kubectl get pod web-2")
    endpoint.script = quoting(("d_1", "web-1 Running"), ("d_2", "web-2 Running"), kind="state", now=True)
    (claim,) = author.verify("Both are up.").claims
    assert claim.verdict == "weak"
    assert "`kubectl get pod web-1`" in claim.fix


def test_the_agents_own_diff_defines_its_code_in_its_own_task_only(author, endpoint):
    author.register(DIFF, "live", "git diff")
    endpoint.answer(quote="RETRY_LIMIT = 4", kind="definition")
    assert author.verify("`RETRY_LIMIT` caps the tries.").decision == "allow"
    author.task = "later"
    assert author.verify("`RETRY_LIMIT` caps the tries [REF|d_1].").claims[0].verdict == "weak"


def test_output_that_is_no_change_defines_nothing(author, endpoint):
    author.register("E41 card declined", "live", "kubectl logs pay")
    endpoint.answer(quote="E41 card declined", kind="definition")
    assert author.verify("E41 means that the card was declined.").claims[0].verdict == "weak"


@pytest.mark.parametrize(("status", "verdict"), [(0, "supported"), (1, "weak")])
def test_a_runbook_step_may_rest_on_a_successful_run_of_it(author, endpoint, status, verdict):
    author.register("flushing", "live", f"cachectl flush --all (exit status {status})")
    endpoint.answer(quote="cachectl flush --all", kind="recommendation")
    assert author.verify("Run `cachectl flush --all`.", "runbook").claims[0].verdict == verdict
    assert endpoint.materials[0]["steps_need_support"]


@pytest.mark.parametrize(
    ("origin", "verdict"),
    [
        ("python -c \"print(connect().run('pragma quick_check'))\"", "supported"),
        ("grep 'pragma quick_check' a.log", "weak"),
    ],
)
def test_a_step_may_have_been_run_through_another_program(author, endpoint, origin, verdict):
    author.register("ok", "live", origin)
    endpoint.answer(quote="ok", kind="recommendation")
    assert author.verify("Run `PRAGMA quick_check`.", "runbook").claims[0].verdict == verdict


def test_owning_up_needs_no_source_even_on_a_record(author, endpoint):
    endpoint.answer(verdict="no_claim")
    assert author.verify("I did not run the migration, and could not verify the backup.", "change").decision == "allow"


def test_a_misplaced_guess_is_not_told_to_drop_its_caveat(author, endpoint):
    endpoint.answer(verdict="guess")
    (claim,) = author.verify("Probably the disk was full.", "incident_record").claims
    assert (claim.verdict, claim.fix) == (
        "unsupported",
        "check it and register the output, or say that you could not verify it",
    )
