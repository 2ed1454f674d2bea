"""Readings age, and the newest or strongest reading of a thing decides a claim about now."""

from datetime import UTC, datetime

import pytest

COMMAND = "kubectl get pods -n shop"


def pods(status, restarts=0):
    return f"NAME     STATUS    RESTARTS\ncart-1   Running   0\ncart-2   {status:<9} {restarts}"


def only_claim(result):
    (claim,) = result.claims
    return claim


def test_a_reading_holds_for_five_minutes_and_no_longer(gate):
    gate.register(pods("Running"), origin=COMMAND)
    gate.wait(300)
    assert gate.verify("cart-2 is Running.").decision == "allow"
    gate.wait(1)
    claim = only_claim(gate.verify("cart-2 is Running."))
    assert (claim.verdict, claim.provenance) == ("weak", "recorded")
    assert "read 301 s ago" in claim.reason


def test_a_stale_claim_is_told_to_read_again_or_say_when(gate):
    gate.now = datetime(2026, 3, 2, 14, 17, tzinfo=UTC)
    gate.register(pods("Running"), origin=COMMAND, age=900)
    fix = only_claim(gate.verify("cart-2 is Running.")).fix
    assert "read it again" in fix
    assert 'say when ("as of 14:02 UTC' in fix
    dated = only_claim(gate.verify("As of 14:02 UTC, cart-2 was Running."))
    assert dated.verdict == "supported" or dated.decided_by == "reviewer"


def test_reading_again_mends_a_stale_claim(gate):
    gate.register(pods("Running"), origin=COMMAND, age=900)
    gate.register(pods("Running"), origin=COMMAND)
    assert gate.verify("cart-2 is Running.").decision == "allow"


def test_a_plain_present_tense_is_about_now_when_its_evidence_is_a_reading(gate):
    gate.register(pods("Failed", 17), origin=COMMAND, age=900)
    claim = only_claim(gate.verify("cart-2 has 17 restarts."))
    assert claim.verdict == "weak"
    assert gate.verify("cart-2 has 17 restarts.", "scratch").decision == "allow"


def test_a_fresh_source_about_something_else_does_not_refresh_a_stale_value(gate):
    gate.register("host: etl-01\nload average: 0.42", origin="ssh etl-01 uptime", age=2700)
    gate.register("host: etl-01\nmemory used: 448 MiB", origin="ssh etl-01 free -m")
    claim = only_claim(gate.verify("The load average on etl-01 is 0.42 right now."))
    assert (claim.verdict, claim.sources) == ("weak", ["d_1"])


@pytest.mark.parametrize(
    ("remote", "decision"),
    [("free -m", "allow"), ("'df -h | head'", "allow"), ("reboot", "unverified"), ("'uptime; reboot'", "unverified")],
)
def test_only_a_command_that_may_change_a_host_puts_its_reading_in_doubt(gate, remote, decision):
    gate.register("host: etl-01\nload average: 0.42", origin="ssh etl-01 uptime")
    gate.register("ok", origin=f"ssh etl-01 {remote}")
    assert gate.verify("The load average on etl-01 is 0.42 right now.").decision == decision


def test_an_old_reading_stays_live_for_what_happened_then(gate):
    gate.register("The nightly backup finished at 02:14.", origin="cat backup.log", age=7200)
    claim = only_claim(gate.verify("The nightly backup finished at 02:14.", "incident_record"))
    assert (claim.verdict, claim.provenance) == ("supported", "live")


def test_a_reference_never_ages(gate):
    gate.register("The upload limit is 25 MB.", "reference", age=90 * 86400)
    assert gate.verify("The upload limit is 25 MB.").decision == "allow"


def test_a_reading_from_another_task_is_memory(gate):
    gate.register(pods("Running"), origin=COMMAND)
    gate.task = "later"
    claim = only_claim(gate.verify("cart-2 is Running [REF|d_1]."))
    assert (claim.verdict, claim.provenance) == ("weak", "memory")
    assert "another task" in claim.reason


@pytest.mark.parametrize("tag", ["", " [REF|d_1]", " [REF|d_2]", " [REF|d_1|d_2]"])
@pytest.mark.parametrize("later_command", [COMMAND, "kubectl --namespace shop get pods --output wide"])
def test_the_newer_reading_decides_whichever_is_cited(gate, tag, later_command):
    gate.register(pods("Running"), origin=COMMAND, age=120)
    gate.register(pods("Failed"), origin=later_command)
    claim = only_claim(gate.verify(f"cart-2 is Running{tag}."))
    assert (claim.verdict, claim.sources[0]) == ("contradicted", "d_2")
    assert claim.fix
    assert gate.verify("cart-2 is Failed.").decision == "allow"


def test_the_time_of_reading_decides_and_not_the_order_of_registering(gate):
    gate.register(pods("Failed"), origin=COMMAND)
    gate.register(pods("Running"), origin=COMMAND, age=120)
    claim = only_claim(gate.verify("cart-2 is Running."))
    assert claim.verdict == "contradicted"
    assert claim.fix == "write what d_1 shows, or say when the earlier value held"


def test_a_number_that_the_latest_run_no_longer_has_is_contradicted(gate):
    gate.register("TOPIC    LAG\norders   48300\nmails    12", origin="queuectl lag --all", age=120)
    gate.register("TOPIC    LAG\norders   6100\nmails    14", origin="queuectl lag --all")
    assert only_claim(gate.verify("The orders topic is 48,300 messages behind [REF|d_1].")).verdict == "contradicted"
    assert only_claim(gate.verify("The orders topic is 6,100 messages behind.")).decided_by == "reviewer"


def test_an_earlier_value_may_be_told_in_the_past_tense(gate):
    gate.register(pods("Running"), origin=COMMAND, age=120)
    gate.register(pods("Failed"), origin=COMMAND)
    assert only_claim(gate.verify("cart-2 was Running [REF|d_1].")).verdict == "supported"


def test_a_newer_reading_of_another_namespace_overrules_nothing(gate):
    gate.register(pods("Running"), origin="kubectl get pods -n shop", age=120)
    gate.register(pods("Failed"), origin="kubectl get pods -n staging")
    assert gate.verify("cart-2 is Running [REF|d_1].").decision == "allow"


def test_equal_sources_that_disagree_leave_the_claim_unverified_until_one_is_read_again(gate):
    gate.register(pods("Running"), origin=COMMAND)
    gate.register(pods("Failed"), origin="dashboard export")
    claim = only_claim(gate.verify("cart-2 is Running."))
    assert (claim.verdict, claim.decided_by) == ("unverified", "gate")
    assert "two equal sources disagree" in claim.reason
    assert "read it again" in claim.fix
    gate.wait(30)
    gate.register(pods("Running"), origin=COMMAND)
    assert gate.verify("cart-2 is Running.").decision == "allow"


def test_the_stronger_of_two_sources_decides(gate):
    gate.register(pods("Running"), origin=COMMAND, age=60)
    gate.register(pods("Failed"), "recorded", origin="dashboard export")
    assert gate.verify("cart-2 is Running.").decision == "allow"
    assert only_claim(gate.verify("cart-2 is Failed.")).verdict == "contradicted"
