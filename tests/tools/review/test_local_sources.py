"""Where a claim comes from: tags, classes and names."""

import pytest

PODS = "NAME     STATUS    RESTARTS\ncart-1   Running   0\ncart-2   Failed    17"
MEANING = "E4012 means the card was declined."


@pytest.fixture
def local(agent_with, tmp_path):
    """Its model is missing, so whatever is not `unverified` was settled by code."""
    return agent_with(model_dir=tmp_path / "nowhere")


def only_claim(result):
    (claim,) = result.claims
    return claim


@pytest.mark.parametrize("draft", ["cart-1 is Running [REF|d_1].", "Thanks for the report! [REF|d_1]"])
def test_a_tag_that_names_a_source_passes(local, draft):
    local.register(PODS)
    assert local.verify(draft).decision == "allow"


def test_a_tagged_claim_cannot_rest_on_another_source(local):
    local.register(PODS, origin="kubectl get pods")
    local.register("Lunch is at noon.", origin="cat menu.txt")
    assert local.verify("cart-2 has 17 restarts [REF|d_2].").decision != "allow"
    assert local.verify("cart-2 has 17 restarts [REF|d_1].").decision == "allow"


def test_no_sources_at_all_is_not_a_pass(local):
    claim = only_claim(local.verify("The queue is empty."))
    assert claim.verdict == "unsupported"
    assert "register" in claim.fix


@pytest.mark.parametrize("draft", ["Thanks, I will take a look.", "Hypothesis: the queue is stuck."])
def test_a_draft_that_asserts_nothing_needs_no_source(local, draft):
    assert local.verify(draft).decision == "allow"


@pytest.mark.parametrize(
    ("content", "draft", "surface", "weak", "enough", "advice"),
    [
        (PODS, "cart-1 is Running.", "ticket", "recorded", "live", "read it from the system"),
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
            "read it from the system",
        ),
    ],
)
def test_the_same_words_fail_on_a_weak_class_and_pass_on_a_strong_one(
    local, content, draft, surface, weak, enough, advice
):
    local.register(content, weak)
    claim = only_claim(local.verify(draft, surface))
    assert (claim.verdict, claim.provenance) == ("weak", weak)
    assert advice in claim.fix
    local.task = "another"
    local.register(content, enough)
    assert local.verify(draft, surface).decision == "allow"


def test_an_unrelated_live_source_does_not_lend_its_class_to_a_memory(local):
    local.register(PODS, origin="kubectl get pods")
    local.register("The mail relay keeps deferred messages for 72 hours.", "memory")
    claim = only_claim(local.verify("The mail relay keeps deferred messages for 72 hours."))
    assert (claim.verdict, claim.sources) == ("weak", ["d_2"])


def test_a_memory_does_not_weaken_a_live_source_that_says_the_same(local):
    local.register("cart-2 has 17 restarts.", "memory")
    local.register(PODS, origin="kubectl get pods")
    assert local.verify("cart-2 has 17 restarts.").decision == "allow"


def test_documentation_does_not_show_how_a_system_is_now(local):
    local.register("The gateway is healthy.", "reference")
    assert only_claim(local.verify("The gateway is healthy.")).verdict == "weak"


def test_a_guess_on_a_record_is_told_to_check_it(local):
    local.register(PODS)
    claim = only_claim(local.verify("Hypothesis: the node ran out of memory.", "incident_record"))
    assert claim.verdict == "unsupported"
    assert claim.fix.startswith("check it")


def test_a_label_does_not_save_a_contradicted_guess(local):
    local.register(PODS, origin="kubectl get pods")
    assert only_claim(local.verify("Hypothesis: cart-2 has 3 restarts.")).verdict == "contradicted"


def test_a_claim_that_could_not_be_reviewed_says_not_to_write_yet(local):
    local.register(PODS, origin="kubectl get pods")
    claim = only_claim(local.verify("The second cart pod looks unwell."))
    assert claim.verdict == "unverified"
    assert claim.fix.startswith("do not write yet")


@pytest.mark.parametrize("draft", ["I suggest restarting {}.", "Could someone look at {}?"])
def test_a_name_in_a_suggestion_or_a_question_must_come_from_a_source(local, draft):
    local.register(PODS, origin="kubectl get pods")
    assert local.verify(draft.format("cart-2")).decision == "allow"
    claim = only_claim(local.verify(draft.format("cart-7")))
    assert claim.blocking
    assert "`cart-7`" in claim.reason
    assert claim.fix.startswith("correct the name")


def test_a_suggestion_on_scratch_is_free(local):
    assert local.verify("I suggest restarting cart-7.", "scratch").decision == "allow"
