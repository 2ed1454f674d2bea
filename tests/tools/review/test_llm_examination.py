"""A model's answers count only once it has told known true drafts from false ones."""

import json

import pytest

from scripted_reviewers import CLAIM, NOTE, endpoint_fixture, entry, opinions  # noqa: F401


@pytest.fixture
def start(agent_with, endpoint):
    def start(model="openai:scripted"):
        author = agent_with(reviewer=model, deadline=120)
        author.register(NOTE, "recorded", "cat handover.txt")
        return author

    return start


def believes_everything(material):
    source = material["sources"][0]
    return opinions(material, source=source["key"], quote=source["content"].splitlines()[0])


def rambles(_material):
    message = {"role": "assistant", "content": '{"claims": [{"id": 1, "words": "and so on, and so on'}
    choice = {"index": 0, "finish_reason": "length", "message": message}
    reply = {"id": "c", "object": "chat.completion", "created": 1, "model": "scripted", "choices": [choice]}
    return json.dumps(reply).encode()


@pytest.mark.parametrize(
    ("script", "why"),
    [
        (believes_everything, "false statements through"),
        (lambda material: opinions(material, verdict="no_claim"), "false statements through"),
        (lambda material: opinions(material, verdict="guess"), "false statements through"),
        (lambda material: opinions(material, verdict="unsupported"), "true statements"),
        (lambda material: opinions(material, quote="words of its own"), "true statements"),
        (lambda _: json.dumps({"claims": [entry(1, "no_claim")]}), "true statements"),
        (rambles, "limit of tokens"),
    ],
    ids=["credulous", "sees no claims", "sees only guesses", "refuses all", "invents quotes", "skips", "rambles"],
)
def test_a_model_that_fails_passes_nothing_and_is_not_examined_until_it_gets_lucky(start, endpoint, script, why):
    endpoint.is_capable, endpoint.script = False, script
    (claim,) = start().verify(CLAIM).claims
    assert (claim.verdict, "failed its examination" in claim.reason, why in claim.reason) == ("unverified", True, True)
    assert CLAIM not in json.dumps(endpoint.requests)
    endpoint.is_capable, endpoint.script = True, opinions
    assert start().verify(CLAIM).decision == "unverified"


def test_a_pass_is_kept_for_that_model_beyond_a_day(start, endpoint):
    endpoint.script = believes_everything
    author = start()
    assert author.verify(CLAIM).decision == "allow"
    once = endpoint.examined
    author.wait(3 * 86_400)
    author.verify("wip")
    assert (start().verify(CLAIM).decision, endpoint.examined) == ("allow", once)
    start("openai:another").verify(CLAIM)
    assert endpoint.examined == 2 * once > 0


def test_an_outage_is_not_a_failed_examination(start, endpoint):
    author = start()
    endpoint.is_capable, endpoint.script = False, lambda _: 401
    assert "401" in author.verify(CLAIM).claims[0].reason
    endpoint.is_capable, endpoint.script = True, opinions
    assert author.verify(CLAIM).decision == "allow"
