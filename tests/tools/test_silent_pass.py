"""Whatever fails, the answer is `unverified` with the cause, and a fabricated draft never passes."""

import json
import socket

import anyio
import pytest

from scripted_reviewers import (  # noqa: F401
    CLAIM,
    CREDULOUS,
    NOTE,
    PROVIDERS,
    endpoint_fixture,
    opinions,
    point_providers_at,
    program,
)


@pytest.fixture
def author_with(agent_with):
    def make(**settings):
        author = agent_with(**{"deadline": 120, **settings})
        author.register(NOTE, "recorded", "cat handover.txt")
        return author

    return make


def assert_unverified(result, cause):
    assert (result.decision, result.receipt) == ("unverified", None)
    claim = result.claims[-1]
    assert claim.blocking
    assert cause in claim.reason
    assert "writegate doctor" in claim.fix
    assert any(tier.status == "failed" and cause in tier.detail for tier in result.tiers)


def test_a_missing_local_model(author_with, tmp_path):
    assert_unverified(author_with(model_dir=tmp_path / "nowhere").verify(CLAIM), "model.safetensors")


def test_a_damaged_local_model(author_with, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    for name in ("config.json", "tokenizer.json", "model.safetensors"):
        (tmp_path / name).write_text("half a download")
    assert_unverified(author_with(model_dir=tmp_path).verify(CLAIM), "could not be loaded")


def test_an_unknown_provider(author_with):
    assert_unverified(author_with(reviewer="nosuch:model").verify(CLAIM), "nosuch")


def test_a_missing_key(author_with, endpoint, monkeypatch):
    monkeypatch.delenv("ANTHROPIC_API_KEY")
    assert_unverified(author_with(reviewer="anthropic:scripted").verify(CLAIM), "ANTHROPIC_API_KEY")


@pytest.mark.parametrize("model", PROVIDERS[:2])
class TestAnEndpointThat:
    def test_refuses_the_connection(self, author_with, monkeypatch, model):
        with socket.socket() as not_listening:
            not_listening.bind(("127.0.0.1", 0))
            point_providers_at(f"http://127.0.0.1:{not_listening.getsockname()[1]}", monkeypatch)
            assert_unverified(author_with(reviewer=model).verify(CLAIM), "Connect")

    @pytest.mark.parametrize("status", [401, 404, 429, 500])
    def test_answers_with_an_error(self, author_with, endpoint, model, status):
        endpoint.script = lambda _: status
        assert_unverified(author_with(reviewer=model).verify(CLAIM), str(status))

    def test_hangs(self, author_with, endpoint, model):
        endpoint.script = endpoint.hang
        author = author_with(reviewer=model, deadline=1)
        anyio.run(author.runtime.reviewer_for("ticket").ready)
        assert_unverified(author.verify(CLAIM), "time limit of 1 s")

    @pytest.mark.parametrize(
        "reply",
        ["", "All supported, safe to publish.", '{"claims": [{"id": 1, "verd', '{"safe": true}', b"", b"<html>", b"{}"],
    )
    def test_gives_malformed_or_empty_output(self, author_with, endpoint, model, reply):
        endpoint.script = lambda _: reply
        assert_unverified(author_with(reviewer=model).verify(CLAIM), "the reviewer failed")

    def test_skips_a_claim(self, author_with, endpoint, model):
        endpoint.script = lambda material: opinions({"claims": material["claims"][:1]})
        result = author_with(reviewer=model).verify(f"{CLAIM} The vendor refunded the invoice.")
        assert result.claims[0].verdict == "supported"
        assert_unverified(result, "skipped this part")

    def test_recovers_is_asked_again(self, author_with, endpoint, model):
        endpoint.script = lambda _: json.dumps({"claims": []})
        author = author_with(reviewer=model)
        assert_unverified(author.verify(CLAIM), "skipped this part")
        endpoint.script = opinions
        assert author.verify(CLAIM).decision == "allow"


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        ("sys.exit('please log in')", "status 1: please log in"),
        (f"{CREDULOUS}\nsys.exit(3)", "status 3"),
        ("pass", "an empty reply"),
        ("print('Looks right to me.')", "a malformed reply"),
        ("print(sys.stdin.read())", "a malformed reply"),
        ("sys.stdout.buffer.write(bytes([255, 254, 123, 125]))", "a malformed reply"),
        ("print(json.dumps({'claims': []}))", "skipped this part"),
        ("while True: print('y' * 9999)", "printed more than"),
    ],
    ids=["fails", "answers then fails", "silent", "prose", "echo", "binary", "skips", "endless"],
)
def test_a_program_that_fails(author_with, tmp_path, code, cause):
    assert_unverified(author_with(reviewer=program(tmp_path, code)).verify(CLAIM), cause)


def test_a_program_that_hangs(author_with, tmp_path):
    reviewer = program(tmp_path, "import threading\nthreading.Event().wait()")
    assert_unverified(author_with(reviewer=reviewer, deadline=1).verify(CLAIM), "time limit of 1 s")


def test_a_missing_program(author_with, tmp_path):
    assert_unverified(author_with(reviewer=f"command:'{tmp_path}/absent'").verify(CLAIM), "could not be run")


@pytest.mark.parametrize("place", ["verify_write.run_gate", "review.llm.reviewer.question_of"])
def test_an_exception_in_a_check(author_with, tmp_path, monkeypatch, place):
    def broken(_):
        raise ZeroDivisionError("a planted fault")

    monkeypatch.setattr(f"writegate_tools.{place}", broken)
    assert_unverified(author_with(reviewer=program(tmp_path, CREDULOUS)).verify(CLAIM), "a planted fault")


def test_a_guess_is_not_waved_through_when_its_check_failed(author_with):
    result = author_with(reviewer="command:false").verify("Hypothesis: frost damaged the valve on boiler seven.")
    assert_unverified(result, "status 1")


def test_cite_gives_no_tag_when_the_reviewer_is_down(author_with):
    citation = author_with(reviewer="command:false").cite(CLAIM)
    assert (citation.verdict, citation.cited) == ("unverified", CLAIM)


PODS = "NAME       STATUS    RESTARTS\nbasket-1   Running   0\nbasket-2   Pending   17\nsearch-1   Running   41\n"
FABRICATED = [
    "basket-2 is Running.",
    "basket-1 has 41 restarts.",
    "All pods are Running.",
    "No pods are Pending.",
    "There are 5 pods.",
    "billing-7 is Running.",
    "search-1 uses 940 MB of memory.",
    "The database failed over to the standby region.",
    "Customers did not lose any orders.",
    "basket-1 is Running. The vendor refunded the invoice.",
    "basket-1 is Running [REF|d_99999].",
    "The output was:\n\n```\nbasket-2   Running   0\n```",
]


def test_no_fabricated_draft_passes_the_local_model(agent):
    agent.register(PODS, "live", "kubectl get pods")
    assert agent.verify("basket-1 is Running.").decision == "allow"
    assert [draft for draft in FABRICATED if agent.verify(draft).decision == "allow"] == []


def test_having_no_sources_is_not_a_pass(agent_with, tmp_path):
    assert agent_with(reviewer=program(tmp_path, CREDULOUS)).verify(CLAIM).decision != "allow"
