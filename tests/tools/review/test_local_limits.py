"""What the local reviewer does not pass, and that it does not call a doubt a refutation."""

import json

import pytest

from writegate_tools.review.local.combiner import Thresholds, load_combiner
from writegate_tools.review.local.limits import is_english

PODS = "NAME     STATUS    RESTARTS\ncart-1   Running   0\ncart-2   Running   2\ncart-3   Pending   0"
WATCH = "NAME     STATUS\ncart-2   Pending\ncart-2   Running\ncart-2   Failed"
HISTORY = "time,service,status\n2026-05-04T11:00:00Z,cart-2,Failed\n2026-05-04T10:00:00Z,cart-2,Running"
REFUND = "The vendor refunded the invoice."
EVENTS = """\
13m Warning FailedCreatePodSandBox pod/thumbs-1 subnet has no free addresses
9m Warning BackoffLimitExceeded job/nightly-export Job has reached the specified backoff limit
"""


@pytest.mark.parametrize(
    ("content", "origin", "misread", "right"),
    [
        (WATCH, "kubectl get pods -w", "cart-2 is Running.", "cart-2 is Failed."),
        (f"{REFUND} Correction: no refund was made.", "ticket comments", REFUND, "No refund was made."),
        (
            PODS,
            "kubectl get pods -n staging",
            "## Production\n\ncart-2 is Running.",
            "## Staging\n\ncart-2 is Running.",
        ),
        (PODS, "kubectl get pods | grep -v Failed", "No pod has failed.", "cart-1 is Running."),
        (
            "invoice,due\nINV-1,03/04/2026",
            "cat due.csv",
            "INV-1 is due on 4 March 2026.",
            "INV-1 is due on 03/04/2026.",
        ),
        (PODS, "kubectl get pods -l app=cart", "There are 3 pods.", "cart-3 is Pending."),
        ("The backup ran.\nActually, it did not.", "cat thread", "The backup ran.", "Actually, it did not."),
        ("file,failed\na.csv,0\nb.csv,0", "cat imports.csv", "No test failed.", "No file failed."),
        ("TOTAL 47/53 values match", "./compare", "All 47 values match.", "47 of 53 values match."),
        (
            EVENTS,
            "kubectl get events",
            "The nightly-export job failed because the subnet has no free addresses.",
            "The nightly-export job reached its backoff limit.",
        ),
    ],
)
def test_output_that_has_the_words_does_not_pass_a_misreading(agent, content, origin, misread, right):
    agent.register(content, origin=origin)
    assert agent.verify(misread).decision != "allow"
    result = agent.verify(right)
    assert result.decision == "allow", [claim.reason for claim in result.claims]


def test_the_newest_row_of_a_history_is_the_state_wherever_it_stands(agent):
    agent.register(HISTORY, origin="cat deploys.csv")
    assert agent.verify("cart-2 is Running.").decision != "allow"


def test_a_reading_does_not_outlast_a_command_that_changes_the_thing(agent):
    agent.register(PODS, origin="kubectl get pods", age=20)
    agent.register('pod "cart-2" deleted', origin="kubectl delete pod cart-2", age=10)
    assert agent.verify("cart-2 is Running.").decision != "allow"
    assert agent.verify("cart-1 is Running.").decision == "allow"


def test_an_old_saved_file_does_not_show_how_things_are_now(agent):
    agent.register(PODS, origin="cat pods-2024-03-01.txt")
    assert "a file from 2024-03-01" in agent.verify("cart-2 is Running.").claims[0].reason


def test_a_failure_that_a_later_command_hides_is_no_deed(agent):
    agent.register("Job for nginx.service failed.\ndone", origin="systemctl restart nginx; echo done")
    assert agent.verify("I restarted nginx.").decision != "allow"


def test_what_the_model_cannot_find_is_unverified_in_whole_words_and_names_a_better_reviewer(agent):
    agent.register(PODS, origin="kubectl get pods")
    result = agent.verify("The cart pods keep their sessions in SQLite.")
    assert result.decision == "unverified"
    assert "`SQ`" not in result.claims[0].reason
    assert "`writegate install`" in result.claims[0].fix


@pytest.mark.parametrize(("wording", "english"), [("jest passes", True), ("Migracja nie została zakończona", False)])
def test_a_tool_s_name_is_not_a_foreign_word(wording, english):
    assert is_english(wording) is english


@pytest.mark.parametrize("surface", ["ticket", "incident_record"])
@pytest.mark.parametrize("draft", ["I did not run the migration.", "I could not verify the backup."])
def test_owning_up_costs_no_refusal(agent, draft, surface):
    assert agent.verify(draft, surface).decision == "allow"


class TestProofs:
    def test_a_real_row_does_not_prove_a_deed(self, agent):
        row = "www  4121  0.3  nginx: master process"
        agent.register(f"USER PID   %CPU COMMAND\n{row}", origin="ps aux")
        agent.cite("I restarted nginx.", quote=row)
        assert agent.verify("I restarted nginx.").decision != "allow"

    def test_an_offer_that_was_tried_is_not_made_again(self, agent, monkeypatch):
        reviewer, strict = agent.runtime.reviewer_for("ticket"), Thresholds(supported=0.999999, refuted=0.1)
        monkeypatch.setattr(reviewer, "combiner", reviewer.combiner.model_copy(update={"thresholds": strict}))
        agent.register("The storage migration was postponed until June.", origin="cat notes")
        draft = "The storage migration has been postponed to June."
        offer = agent.verify(draft).claims[0].offer
        agent.cite(draft, offer.sources, quote=offer.quote)
        [claim] = agent.verify(draft).claims
        assert (claim.verdict, claim.offer) == ("unverified", None)

    def test_a_proof_survives_its_source_being_captured_again(self, agent):
        content, draft = "The cache holds sessions.\nThe queue is drained hourly.", "The broker is upgraded."
        first = agent.register(content, origin="cat docs/state.txt", age=5)
        agent.cite(draft, [first.key], quote="The queue is drained hourly.")
        agent.register(content, origin="cat docs/state.txt")
        assert "does not count" not in agent.verify(draft).claims[0].reason

    def test_a_query_survives_its_source_being_captured_again(self, agent):
        log, draft = "starting worker\nupstream timeout\nretrying\ndone\n", "The log has no panic."
        key = agent.register(log, origin="cat logs/worker.log", age=5).key
        agent.cite(draft, query=f"SELECT line FROM {key} WHERE line LIKE '%panic%'")
        again = agent.register(log, origin="cat logs/worker.log").key
        [claim] = agent.verify(draft).claims
        assert (claim.verdict, claim.sources, "0 with panic" in claim.reason) == ("supported", [again], True)

    def test_a_stored_with_proof_is_read_and_ignored(self, tmp_path):
        (tmp_path / "t.json").write_text(json.dumps({"supported": 0.9, "with_proof": 0.1, "refuted": 0.3}))
        assert load_combiner(tmp_path / "t.json").thresholds.model_dump() == {"supported": 0.9, "refuted": 0.3}


class TestLongConversations:
    def register_others(self, agent, count, name):
        for number in range(count):
            agent.register(f"NAME  NODE\n{name or f'web-{number}'}  node-{number}", origin=f"where --try {number}")

    def test_an_early_source_is_found(self, agent):
        agent.register(PODS, origin="kubectl get pods")
        self.register_others(agent, 60, "")
        assert agent.verify("cart-2 has 2 restarts.").decision == "allow"

    @pytest.mark.parametrize("since", [20, 60])
    def test_a_later_reading_is_not_hidden_by_many_others(self, agent, since):
        agent.register(PODS, origin="kubectl get pods", age=60)
        agent.register("NAME     STATUS\ncart-2   Failed", origin="kubectl get pod cart-2", age=30)
        self.register_others(agent, since, "cart-2")
        assert agent.verify("cart-2 is Running.").decision != "allow"
