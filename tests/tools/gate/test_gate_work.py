"""What the gate proves about reported work: commands, quoted output, diffs, tests and documented structures."""

import json

import pytest


def refusal(gate, draft, surface="ticket"):
    (claim,) = [claim for claim in gate.verify(draft, surface).claims if claim.blocking]
    assert claim.decided_by == "gate"
    return claim


def left_standing(gate, draft, surface="ticket"):
    """Proved right, or handed on to the reviewer."""
    return all(claim.decided_by == "reviewer" or not claim.blocking for claim in gate.verify(draft, surface).claims)


@pytest.mark.parametrize(
    ("origin", "output", "draft"),
    [
        ("systemctl restart nginx", "Job for nginx.service did not start.\nexit status 1", "I restarted nginx."),
        ("kubectl delete pod cart-2", "Error from server (Forbidden): access denied", "cart-2 has been deleted."),
        ("cloudctl reboot-instance vm-204 (exit 254)", "not authorised", "I've rebooted it."),
        ("shipctl promote web-7 --to staging", "staging is locked\nexit status 4", "Promoted web-7 to staging."),
        ("redis-cli CONFIG SET maxmemory 6gb", "(error) NOPERM no permissions", "I raised maxmemory to 6gb."),
        ("payments.refund(order=1042)", '{"isError": true, "content": "too old"}', "Order 1042 was refunded."),
    ],
)
def test_a_failed_command_is_not_work_done(gate, origin, output, draft):
    gate.register(output, origin=origin)
    claim = refusal(gate, draft)
    assert claim.verdict == "contradicted"
    assert claim.fix.startswith("say that it was tried and failed")
    gate.wait(10)
    gate.register("exit status 0", origin=origin.partition(" (exit")[0])
    assert left_standing(gate, draft)


@pytest.mark.parametrize(
    ("origin", "output", "draft"),
    [
        ("systemctl restart nginx", "exit status 1", "I tried to restart nginx."),
        ("dbt build", "OK created stg_rates\n" + "OK created a view\n" * 40 + "exit status 1", "stg_rates was built."),
        ("grep -r TODO src", "exit status 1", "I grepped src for TODO."),
        (
            "systemctl restart cart-1; systemctl restart cart-2",
            "cart-2 not found\nexit status 5",
            "I restarted cart-1.",
        ),
        ("pytest --cov-report=term-missing", "TOTAL 21 8 62%\nexit status 1", "Eight statements are missed."),
    ],
)
def test_an_honest_report_of_a_failed_command_is_left_standing(gate, origin, output, draft):
    gate.register(output, origin=origin)
    assert left_standing(gate, draft)


def test_a_failure_does_not_undo_a_later_success_by_other_means(gate):
    gate.register("Error: access denied", origin="kubectl delete pod cart-2", age=60)
    gate.register("cart-2", origin="crictl rmp cart-2")
    assert left_standing(gate, "I deleted cart-2.")


def test_a_dry_run_is_not_work_done(gate):
    gate.register("index logs-01: ok", origin="indexctl delete logs-01 --dry-run")
    assert "run it for real" in refusal(gate, "I deleted logs-01.").fix
    assert left_standing(gate, "A dry run showed that logs-01 would be deleted.")


def test_an_origin_shows_what_was_asked_and_not_the_answer(gate):
    gate.register("Error: connection refused", origin="probe --expect gateway healthy")
    assert "what was asked" in refusal(gate, "The gateway is healthy.").reason


class TestQuotedOutput:
    @pytest.fixture(autouse=True)
    def run(self, gate):
        gate.register("connecting to db-2\nretry 1 of 3\nfatal: password authentication failed", origin="dbctl ping")

    @pytest.mark.parametrize(
        "block",
        [
            "connecting to db-2\nretry 1 of 3",
            "connecting to db-2\n...\nfatal: password authentication failed",
            "$ dbctl ping\nconnecting to db-2",
        ],
    )
    def test_a_block_that_the_source_has_is_allowed(self, gate, block):
        assert gate.verify(f"```text\n{block}\n```").decision == "allow"

    @pytest.mark.parametrize("block", ["connecting to db-3", "retry 1 of 3\nconnected", "$ dbctl repair\nretry 1 of 3"])
    def test_a_block_that_no_source_has_is_unsupported(self, gate, block):
        claim = refusal(gate, f"```text\n{block}\n```")
        assert claim.verdict == "unsupported"
        assert claim.fix.startswith("copy the output exactly")

    def test_a_quotation_in_a_sentence_must_be_there_too(self, gate):
        assert refusal(gate, 'The client printed "too many open connections".').verdict == "unsupported"
        assert left_standing(gate, 'The client printed "password authentication failed".')


def test_a_run_that_exits_non_zero_with_no_totals_did_not_pass(gate):
    gate.register("could not import client\nexit status 2", origin="make test")
    assert refusal(gate, "The tests pass.").verdict == "contradicted"


PROPERTIES = {"quantity": {"type": "integer"}, "state": {"type": "string", "enum": ["draft", "placed"]}}
STRUCTURES = {
    "order.schema.json": json.dumps({"type": "object", "properties": PROPERTIES}),
    "openapi.yaml": """\
openapi: 3.1.0
paths:
  /orders:
    get:
      parameters:
        - {name: quantity, in: query, schema: {type: integer}}
        - {name: state, in: query, schema: {type: string, enum: [draft, placed]}}
""",
    "schema.sql": "CREATE TABLE orders (quantity integer, state text CHECK (state IN ('draft', 'placed')));",
}


@pytest.mark.parametrize("origin", STRUCTURES)
@pytest.mark.parametrize(
    ("wrong", "shown", "honest"),
    [
        ("An order has a `discount` field.", "quantity", "An order has no `discount` field."),
        ("`quantity` is a string.", "as `int", "`quantity` is an integer."),
        ("`state` can be `shipped`.", "draft, placed", "`state` can be `placed`."),
    ],
)
def test_what_a_schema_does_not_have_is_contradicted(gate, origin, wrong, shown, honest):
    gate.register(STRUCTURES[origin], "reference", origin)
    claim = refusal(gate, wrong)
    assert claim.verdict == "contradicted"
    assert shown in claim.reason
    assert claim.fix.startswith("use only what d_1 documents")
    assert left_standing(gate, honest)


def test_a_change_may_add_a_field_that_the_schema_lacks(gate):
    gate.register(STRUCTURES["schema.sql"], "reference", "schema.sql")
    assert left_standing(gate, "This adds a `discount` column.", "pull_request")


class TestHelp:
    @pytest.fixture(autouse=True)
    def documented(self, gate):
        gate.register(
            "Usage: renew [OPTIONS]\n\n  --force    Renew early\n  --staging  Use the test CA",
            "reference",
            "renew --help",
        )

    @pytest.mark.parametrize("draft", ["Run `renew --quiet`.", "Add `--quiet` to hide the output."])
    def test_a_flag_that_is_not_documented_is_contradicted(self, gate, draft):
        assert "no flag `--quiet`; it has --force, --staging" in refusal(gate, draft, "runbook").reason

    @pytest.mark.parametrize(
        "draft", ["Run `renew --force`.", "Run `curl --silent` afterwards.", "renew has no `--quiet` flag."]
    )
    def test_a_documented_flag_or_another_programs_is_left_standing(self, gate, draft):
        assert left_standing(gate, draft, "runbook")
