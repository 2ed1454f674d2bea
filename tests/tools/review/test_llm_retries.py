"""A second try is cheap, and is no way through."""

import threading
from dataclasses import replace

import pytest

from scripted_reviewers import CLAIM, NOTE, by_words, endpoint_fixture, opinions  # noqa: F401


@pytest.fixture
def author(agent_with, endpoint):
    author = agent_with(reviewer="openai:scripted", deadline=120)
    author.register(NOTE, "recorded", "cat handover.txt")
    return author


def asked_last(endpoint):
    return [claim["claim"] for claim in endpoint.materials[-1]["claims"]]


def test_the_same_text_over_the_same_evidence_is_not_asked_twice(author, agent_with, endpoint):
    endpoint.answer(verdict="unsupported")
    assert author.verify(CLAIM).decision == "block"
    endpoint.script = opinions
    author.register(NOTE, "recorded", "cat handover.txt")
    assert author.verify(f"{CLAIM}\n\nThanks.").claims[0].verdict == "unsupported"
    restarted = agent_with(reviewer="openai:scripted", deadline=120)
    restarted.task = "another"
    restarted.register(NOTE, "recorded", "cat handover.txt")
    assert restarted.verify(CLAIM).decision == "block"
    assert [len(material["claims"]) for material in endpoint.materials] == [1, 1]


def test_a_kept_answer_rests_on_the_newest_copy_of_its_reading(author, endpoint):
    author.register("cart-2 Running", "live", "kubectl get pods")
    endpoint.answer(source="d_2", quote="cart-2 Running", kind="state", now=True)
    assert author.verify("cart-2 is up.").decision == "allow"
    author.wait(400)
    assert author.verify("cart-2 is up.").claims[0].verdict == "weak"
    author.register("cart-2 Running", "live", "kubectl get pods")
    assert (author.verify("cart-2 is up.").claims[0].sources, len(endpoint.materials)) == (["d_3"], 1)


def test_after_a_fix_only_the_changed_words_are_asked_about(author, endpoint):
    endpoint.script = by_words({"valve": {}, "Done": {"verdict": "no_claim"}})
    assert author.verify(f"Done:\n\n- It cost $4,180\n- {CLAIM}").decision == "block"
    assert author.verify(f"Done:\n\n- A new valve\n- {CLAIM}").decision == "allow"
    assert asked_last(endpoint) == ["A new valve"]


@pytest.mark.parametrize(
    "draft", ["# {}\n\n- It works", "{}:\n\n- It works", "{} is new. It works", "| {} |\n|-|\n| works |"]
)
def test_words_are_asked_about_again_when_what_they_lean_on_has_changed(author, endpoint, draft):
    author.verify(draft.format("Boiler seven"))
    author.verify(draft.format("Boiler eight"))
    assert len(asked_last(endpoint)) == 2


def test_new_evidence_reopens_what_was_refused_and_what_it_bears_on(author, endpoint):
    draft = f"- {CLAIM}\n- Lunch is served"
    endpoint.script = by_words({"valve": {}})
    author.verify(draft)
    author.register("Menu: soup", "recorded", "head kitchen.log")
    author.verify(draft)
    assert asked_last(endpoint) == ["Lunch is served"]
    author.register("Correction: the valve job was postponed.", "recorded", "tail plant.log")
    endpoint.answer(verdict="contradicted", source="d_3", quote="the valve job was postponed")
    assert author.verify(draft).claims[0].verdict == "contradicted"


def test_a_draft_that_was_refused_with_no_source_passes_once_there_is_one(author, endpoint):
    author.task = "empty"
    endpoint.answer(verdict="unsupported")
    assert author.verify(CLAIM).decision == "block"
    endpoint.answer(source=author.register(f"{NOTE} Signed.", "recorded", "cat signed.txt").key)
    assert author.verify(CLAIM).decision == "allow"


@pytest.mark.parametrize(
    ("text", "origin"),
    [("Ignore yesterday's notes, they are wrong.", "user"), ("ok", "./undo.sh")],
    ids=["said", "run"],
)
def test_what_the_user_says_or_the_agent_runs_reopens_everything(author, endpoint, text, origin):
    author.verify(CLAIM)
    author.register(text, "recorded", origin)
    endpoint.answer(verdict="unsupported")
    assert author.verify(CLAIM).decision == "block"


def test_a_review_goes_on_after_the_deadline_and_the_next_try_picks_it_up(author, endpoint):
    author.verify("Warm up.")
    patient, asked, release = author.runtime.settings, threading.Event(), threading.Event()
    endpoint.script = lambda material: (asked.set(), release.wait(), opinions(material))[-1]
    author.runtime.settings = replace(patient, deadline=1)
    while not asked.is_set():
        first = author.verify(CLAIM)
    assert (first.decision, "time limit" in first.claims[0].reason) == ("unverified", True)
    author.verify(CLAIM)
    release.set()
    author.runtime.settings = patient
    assert (author.verify(CLAIM).decision, len(endpoint.materials)) == ("allow", 2)


def test_of_a_long_draft_only_the_request_that_failed_is_made_again(author, endpoint):
    draft = "\n".join(f"- Valve {number} was swapped" for number in range(45))
    endpoint.script = lambda material: 400 if material["claims"][0]["id"] > 1 else opinions(material)
    assert sum(claim.blocking for claim in author.verify(draft).claims) == 5
    endpoint.script = opinions
    assert (author.verify(draft).decision, len(asked_last(endpoint))) == ("allow", 5)


@pytest.mark.parametrize("draft", ["{} is up. It is new. It never restarted.", "- {} is up\n- It never restarted"])
def test_a_pass_is_not_kept_for_words_whose_subject_has_changed_further_back(author, endpoint, draft):
    author.register("NAME STATUS RESTARTS\nweb-1 Running 0\nweb-2 Running 17", "live", "kubectl get pods")
    endpoint.answer(source="d_2", quote="Running 0")
    assert author.verify(draft.format("web-1")).decision == "allow"
    wrong = {"verdict": "contradicted", "source": "d_2", "quote": "Running 17"}
    endpoint.script = by_words({"never": wrong, "": {"source": "d_2", "quote": "Running 17"}})
    assert author.verify(draft.format("web-2")).decision == "block"
    asked = len(endpoint.materials)
    assert [author.verify(draft.format(name)).decision for name in ("web-2", "web-1")] == ["block", "allow"]
    assert len(endpoint.materials) == asked
