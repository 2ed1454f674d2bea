"""What a language model sees of a conversation that is over its budget."""

import pytest

from scripted_reviewers import CLAIM, NOTE, QUOTE, endpoint_fixture, opinions  # noqa: F401


@pytest.fixture
def author(agent_with, endpoint):
    return agent_with(reviewer="openai:scripted", deadline=120)


def fill(author, sources, line="Courier {} left a parcel with the porter at the front desk.\n"):
    """Each source is about 30,000 characters."""
    for day in range(sources):
        author.register("".join(line.format(f"{day}-{n}") for n in range(480)), "recorded", f"cat diary-{day}.txt")


def shown(material):
    return "\n".join(source["content"] for source in material["sources"])


def test_evidence_within_the_budget_goes_whole_and_each_text_once(author, endpoint):
    long_note = NOTE * 5
    for origin in ("cat a.txt", "cat a.txt", "less a.txt"):
        author.register(long_note, "recorded", origin)
    fill(author, 5)
    author.verify(CLAIM)
    (material,) = endpoint.materials
    assert ("left_out" in material, shown(material).count(long_note), shown(material).count("Courier")) == (
        False,
        1,
        2400,
    )
    assert [source["origin"] for source in material["sources"][:2]] == ["cat a.txt", "less a.txt"]


def test_past_the_budget_the_user_the_best_passages_and_later_readings_are_shown(author, endpoint):
    author.register(NOTE, "recorded", "boilerctl log --unit 7", age=50)
    author.register("Keep it short.", "recorded", "user", age=40)
    author.register("Job undone; part returned.", "recorded", "boilerctl log --unit 7", age=30)
    fill(author, 12, "A valve on boiler {} was looked at by somebody on the day shift.\n")
    assert author.verify(CLAIM).decision == "allow"
    (material,) = endpoint.materials
    assert all(words in shown(material) for words in (QUOTE, "Keep it short.", "Job undone", "[…]"))
    assert 150_000 < len(shown(material)) <= 200_000
    assert "left_out" in material


def test_a_claim_that_is_not_found_gets_one_second_look_at_the_rest(author, endpoint):
    fill(author, 10)
    endpoint.answer(verdict="unsupported")
    assert author.verify("Der Kessel wurde repariert.").decision == "block"
    lines = [set(shown(material).splitlines()) for material in endpoint.materials]
    assert (len(lines), sum("Courier" in line for line in lines[0] | lines[1])) == (2, 4800)


def test_not_found_in_a_part_of_the_evidence_is_a_doubt_and_not_a_block(author, endpoint):
    fill(author, 16)
    endpoint.answer(verdict="unsupported")
    assert (author.verify(CLAIM).decision, len(endpoint.materials)) == ("unverified", 2)


def test_a_second_look_that_fails_is_no_verdict(author, endpoint):
    fill(author, 10)
    endpoint.script = lambda material: opinions(material, verdict="unsure") if len(endpoint.materials) == 1 else 400
    assert author.verify(CLAIM).tiers[1].status == "failed"
    endpoint.script = lambda material: opinions(material, quote="left a parcel")
    assert author.verify(CLAIM).decision == "allow"
