"""What the gate proves about where a claim comes from: tags, classes and names."""

import pytest

PODS = "NAME     STATUS    RESTARTS\ncart-1   Running   0\ncart-2   Failed    17"
MEANING = "E4012 means the card was declined."


def only_claim(result):
    (claim,) = result.claims
    return claim


@pytest.mark.parametrize(
    "draft",
    [
        "cart-1 is Running [REF|d_9].",
        "cart-1 is Running [REF|d_1|d_9].",
        "Hypothesis: the node ran out of memory [REF|d_9].",
        "Thanks for the report! [REF|d_9]",
        "[REF|d_9]",
    ],
)
@pytest.mark.parametrize("surface", ["scratch", "ticket"])
def test_a_tag_that_names_no_source_blocks_anywhere(gate, draft, surface):
    gate.register(PODS)
    result = gate.verify(draft, surface)
    assert result.decision == "block"
    assert "`d_9`" in only_claim(result).reason
    assert "this task has: d_1" in only_claim(result).fix


@pytest.mark.parametrize("draft", ["cart-1 is Running [REF|d_1].", "Thanks for the report! [REF|d_1]"])
def test_a_tag_that_names_a_source_passes(gate, draft):
    gate.register(PODS)
    assert gate.verify(draft).decision == "allow"


def test_a_tagged_claim_cannot_rest_on_another_source(gate):
    gate.register(PODS, origin="kubectl get pods")
    gate.register("Lunch is at noon.", origin="cat menu.txt")
    assert gate.verify("cart-2 has 17 restarts [REF|d_2].").decision != "allow"
    assert gate.verify("cart-2 has 17 restarts [REF|d_1].").decision == "allow"


def test_no_sources_at_all_is_not_a_pass(gate):
    claim = only_claim(gate.verify("The queue is empty."))
    assert claim.verdict == "unsupported"
    assert "register a source" in claim.fix


@pytest.mark.parametrize("draft", ["Thanks, I will take a look.", "Hypothesis: the queue is stuck."])
def test_a_draft_that_asserts_nothing_needs_no_source(gate, draft):
    assert gate.verify(draft).decision == "allow"


@pytest.mark.parametrize(
    ("content", "draft", "surface", "weak", "enough", "advice"),
    [
        (PODS, "cart-1 is Running.", "ticket", "recorded", "live", "read it again"),
        (PODS, "cart-1 is Running.", "scratch", "memory", "recorded", "check it again"),
        (MEANING, MEANING, "ticket", "live", "reference", "as `reference`"),
        (MEANING, MEANING, "ticket", "memory", "reference", "as `reference`"),
        ("Restart the worker pool.", "Restart the worker pool.", "runbook", "recorded", "reference", "as `reference`"),
        (
            "A bad index caused the outage.",
            "A bad index caused the outage.",
            "incident_record",
            "recorded",
            "live",
            "`live`",
        ),
    ],
)
def test_the_same_words_fail_on_a_weak_class_and_pass_on_a_strong_one(
    gate, content, draft, surface, weak, enough, advice
):
    gate.register(content, weak)
    claim = only_claim(gate.verify(draft, surface))
    assert (claim.verdict, claim.provenance) == ("weak", weak)
    assert advice in claim.fix
    gate.task = "another"
    gate.register(content, enough)
    assert gate.verify(draft, surface).decision == "allow"


def test_an_unrelated_live_source_does_not_lend_its_class_to_a_memory(gate):
    gate.register(PODS, origin="kubectl get pods")
    gate.register("The mail relay keeps deferred messages for 72 hours.", "memory")
    claim = only_claim(gate.verify("The mail relay keeps deferred messages for 72 hours."))
    assert (claim.verdict, claim.sources) == ("weak", ["d_2"])


def test_a_memory_does_not_weaken_a_live_source_that_says_the_same(gate):
    gate.register("cart-2 has 17 restarts.", "memory")
    gate.register(PODS, origin="kubectl get pods")
    assert gate.verify("cart-2 has 17 restarts.").decision == "allow"


def test_documentation_does_not_show_how_a_system_is_now(gate):
    gate.register("The gateway is healthy.", "reference")
    assert only_claim(gate.verify("The gateway is healthy.")).verdict == "weak"


def test_a_rule_that_says_still_is_not_about_now(gate):
    gate.register("Security fixes may still ship.", "reference")
    assert gate.verify("Security fixes may still ship.").decision == "allow"


def test_a_guess_on_a_record_is_told_to_confirm_it(gate):
    gate.register(PODS)
    claim = only_claim(gate.verify("Hypothesis: the node ran out of memory.", "incident_record"))
    assert claim.verdict == "unsupported"
    assert claim.fix.startswith("confirm it")


def test_a_label_does_not_save_a_contradicted_guess(gate):
    gate.register(PODS, origin="kubectl get pods")
    assert only_claim(gate.verify("Hypothesis: cart-2 has 3 restarts.")).verdict == "contradicted"


def test_a_claim_that_could_not_be_reviewed_says_not_to_write_yet(gate):
    gate.register(PODS, origin="kubectl get pods")
    claim = only_claim(gate.verify("The second cart pod looks unwell."))
    assert claim.verdict == "unverified"
    assert claim.fix.startswith("do not write yet")


@pytest.mark.parametrize("draft", ["I suggest restarting {}.", "Could someone look at {}?"])
def test_a_name_in_a_suggestion_or_a_question_must_come_from_a_source(gate, draft):
    gate.register(PODS, origin="kubectl get pods")
    assert gate.verify(draft.format("cart-2")).decision == "allow"
    claim = only_claim(gate.verify(draft.format("cart-7")))
    assert claim.blocking
    assert "`cart-7`" in claim.reason
    assert claim.fix.startswith("correct the name")


def test_a_suggestion_on_scratch_is_free(gate):
    assert gate.verify("I suggest restarting cart-7.", "scratch").decision == "allow"
