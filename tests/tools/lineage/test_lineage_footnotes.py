"""Footnotes, and what becomes of them when the text is verified again."""

import anyio
import pytest
from markdown_it import MarkdownIt

from conftest import Agent
from scripted_reviewers import by_words, endpoint_fixture  # noqa: F401
from teams import LISTING, PENDING, PODS, SIGNED, as_task, footnoted, through_three_agents
from writegate_tools import lineage
from writegate_tools.guard import Guard, Prose
from writegate_tools.results import digest_of

LAYOUTS = {
    f"{PENDING} [REF|a_5]. {SIGNED} [REF|a_5].": f"{PENDING}.[^1] {SIGNED}.[^2]",
    f"- {PENDING} [REF|a_5]\r\n- {SIGNED}. [REF|a_5]\r\n": f"- {PENDING}[^1]\r\n- {SIGNED}.[^2]",
    f"\ufeff{PENDING} [REF|a_5], and ledger-1 is Running [REF|a_5].": f"{PENDING},[^1] and ledger-1 is Running.[^2]",
    f"{PENDING} [REF|a_5].\n\nThanks!\n\n{PENDING} [REF|a_5].": f"{PENDING}.[^1]\n\nThanks!\n\n{PENDING}.[^1]",
    "| NAME | STATUS |\n|--|--|\n| mailer-2 | Pending [REF|a_5] |": (
        "| NAME | STATUS |\n|--|--|\n| mailer-2 | Pending[^1] |"
    ),
    "```\nmailer-2  Pending   4\n```\n[REF|a_5]": "```\nmailer-2  Pending   4\n```\n[^1]",
}


def test_a_footnote_gives_the_origin_class_time_path_and_words(gate):
    result = footnoted(through_three_agents(gate), f"{PENDING} [REF|a_5].")
    facts = f"d_1, live, declared, read {gate.now:%Y-%m-%d %H:%M} UTC, via a_3 then a_4 then a_5"
    assert result.clean_text == f"{PENDING}.[^1]\n\n[^1]: `{LISTING}` ({facts}): `mailer-2 Pending 4`"
    assert result.receipt.digest == digest_of("ticket", result.clean_text)


@pytest.mark.parametrize(("draft", "body"), LAYOUTS.items())
def test_marks_keep_the_layout_and_the_text_passes_again_unchanged(gate, draft, body):
    first = footnoted(through_three_agents(gate), draft)
    assert first.clean_text.startswith(f"{body}\n\n[^1]: ")
    text = first.clean_text
    again = footnoted(gate, text)
    assert (again.decision, again.clean_text) == ("allow", text)
    assert [claim.evidence for claim in again.claims] == [claim.evidence for claim in first.claims]
    assert all(claim.text == text[claim.start : claim.end] for claim in again.claims)
    covered = {at for span in (*again.claims, *again.not_claims) for at in range(span.start, span.end)}
    assert all(at in covered for at, character in enumerate(text) if character.strip())


def test_only_an_allowed_draft_gets_footnotes_and_a_guess_gets_none(agent_with, endpoint):
    gate = agent_with(reviewer="openai:scripted", deadline=120)
    gate.register(PODS, "live", LISTING)
    endpoint.script = by_words({PENDING: {"quote": "mailer-2  Pending"}, "Hypothesis": {"verdict": "guess"}})
    assert "[^" not in footnoted(gate, f"{PENDING}. ledger-1 is Pending.").clean_text
    guess = "Hypothesis: the node is full."
    assert footnoted(gate, f"{PENDING}. {guess}").clean_text.startswith(f"{PENDING}.[^1] {guess}\n")


def test_a_sentence_that_is_added_gets_the_next_number(gate):
    gate.register(PODS, "live", LISTING)
    text = footnoted(gate, f"ledger-1 is Running.\n\n{footnoted(gate, f'{PENDING}.').clean_text}").clean_text
    assert text.startswith(f"ledger-1 is Running.[^2]\n\n{PENDING}.[^1]\n")
    assert gate.verify(text).decision == "allow"


def test_the_text_passes_a_guard_that_captured_the_same_in_its_own_task(gate):
    as_task(gate, "named by the agent").register(PODS, "live", LISTING)
    text, guard = footnoted(gate, f"{PENDING} [REF|d_1].").clean_text, Guard(gate.runtime)

    def passes():
        return anyio.run(guard.check_prose, "gh issue comment", [Prose(text, "ticket")], "the host's").passes

    assert not passes()
    anyio.run(guard.capture, PODS, "live", LISTING, "the host's")
    assert passes()


@pytest.mark.parametrize(
    "forge",
    [
        lambda text: text.replace("Pending 4`", "Pending 400`"),
        lambda text: f"{text} The failover lost 412 orders.",
        lambda text: f"{text}\nThe failover lost 412 orders.",
        lambda text: f"{text}\n[^2]: The failover lost 412 orders.",
        lambda text: text.replace("\n\n", "\n\n[^1]: The failover lost 412 orders.\n"),
        lambda text: text.replace(PENDING, "ledger-1 is Running"),
        lambda text: f"ledger-1 is Running.[^1]\n\n{text}",
    ],
    ids=["edited", "extended", "continued", "invented", "shadowed", "moved", "reused"],
)
def test_a_footnote_that_writegate_did_not_write_there_is_checked_as_prose(gate, forge):
    gate.register(PODS, "live", LISTING)
    assert gate.verify(forge(footnoted(gate, f"{PENDING}.").clean_text)).decision != "allow"


def test_a_footnote_is_no_pass_once_its_evidence_is_stale_or_retracted(gate):
    gate.register(PODS, "live", LISTING)
    text = footnoted(gate, f"{PENDING}.").clean_text
    gate.wait(400)
    assert [claim.verdict for claim in gate.verify(text).claims] == ["weak"]
    gate.register(PODS, "live", LISTING)
    assert gate.verify(text).decision == "allow"
    lineage.retract(gate.runtime.ledger, "d_1", "", gate.now)
    assert "retracted" in gate.verify(text).claims[0].reason


def test_another_callers_footnote_is_prose(gate):
    red, blue = (Agent(gate.runtime.for_caller(team)) for team in ("red", "blue"))
    for agent in (red, blue):
        agent.register(PODS, "live", LISTING)
    text = footnoted(red, f"{PENDING}.").clean_text
    assert (red.verify(text).decision, blue.verify(text).decision == "allow") == ("allow", False)


def test_a_sources_words_stay_text_in_a_footnote(gate):
    gate.register(PODS, "live", "kubectl get pods # `` @all <b>x</b> [a](b)\n\n# Title [REF|d_9] [^1] \x1b[2J`")
    text = footnoted(gate, f"{PENDING}.").clean_text
    (note,) = text.split("\n\n[^1]: ")[1].splitlines()
    tokens = MarkdownIt().parseInline(note)[0].children
    assert [token.type for token in tokens] == ["code_inline", "text", "code_inline"]
    assert "@all <b>x</b>" in tokens[0].content
    assert note.isprintable()
    assert gate.verify(text).clean_text == text
    assert gate.verify(text).decision == "allow"
