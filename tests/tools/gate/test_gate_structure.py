"""Flags, members, types and choices, held against the documentation that lists them."""

import json
import subprocess
import sys

import pytest

HELP = "Usage: sweep [OPTIONS]\n\nOptions:\n  --list  List.\n  --force  Delete.\n  --help  Help."
SCHEMA = json.dumps({"properties": {"retries": {"type": "integer"}, "mode": {"enum": ["fast", "safe"]}}})
DDL = "CREATE TABLE orders (id integer, placed_at timestamp);"


@pytest.mark.parametrize(
    ("documented", "wrong", "honest"),
    [
        (HELP, "`sweep` has a `--preview` flag.", "`sweep` has a `--list` flag."),
        (HELP, "I used `sweep --preview`.", "I used `rsync --preview`."),
        (SCHEMA, "The `timeout` field is required.", "I added the `timeout` field."),
        (SCHEMA, "`retries` is a string.", "`retries` is an integer."),
        (SCHEMA, "`mode` can be `turbo`.", "`mode` can be `safe`."),
        (DDL, "The `shipped_at` column holds the date.", "There is no `shipped_at` column."),
    ],
)
def test_what_the_documentation_lacks_is_refused_and_its_honest_twin_is_not(gate, documented, wrong, honest):
    gate.register(documented, "reference")
    [claim] = gate.verify(wrong).claims
    assert (claim.verdict, claim.decided_by) == ("contradicted", "gate")
    assert claim.evidence[0].quote
    assert gate.verify(honest).decision == "unverified"


def test_a_member_that_another_source_has_is_not_refused(gate):
    gate.register(SCHEMA, "reference")
    gate.register("timeout = 30", origin="cat settings.toml")
    assert gate.verify("The `timeout` field is 30.").decision == "unverified"


def test_the_gate_does_not_load_scikit_learn(tmp_path):
    script = f"""
import sys
from writegate import Writegate
gate = Writegate(db={str(tmp_path / "ledger.db")!r}, reviewer="command:false")
gate.register_source({SCHEMA!r}, "reference")
assert gate.verify_write("The `timeout` field is required. I ran the tests.", "ticket").decision == "block"
assert "sklearn" not in sys.modules
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr


def test_a_step_that_says_what_its_command_leaves_alone_still_needs_its_flags(gate):
    gate.register(HELP, "reference")
    [claim] = gate.verify("Run `sweep --preview` to list the files and delete nothing.", "runbook").claims
    assert (claim.verdict, claim.decided_by) == ("contradicted", "gate")
