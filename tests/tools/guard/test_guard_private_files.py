"""What the policy says is never captured stays out of the ledger, and no secret reaches a log."""

import anyio
import pytest

from ledgers import contents
from writegate_tools.guard import Guard, ToolCall

PRIVATE, SECRET = "Ada earns 91000", "fake" + "Qz7wK2x9Lm41"


def bash(command):
    return ToolCall("Bash", {"command": command})


@pytest.fixture
def private(agent_with, tmp_path):
    (tmp_path / "policy.toml").write_text('[files]\nnever_captured = ["hr/*", "*.vault"]\n')
    return agent_with(policy=tmp_path / "policy.toml", reviewer="command:false")


@pytest.mark.parametrize(
    ("call", "output"),
    [
        (bash("cat hr/pay.txt"), PRIVATE),
        (bash("cd hr && head -n 5 pay.txt"), PRIVATE),
        (bash("cat 'my files/team.vault'"), PRIVATE),
        (bash("git show HEAD:hr/pay.txt"), PRIVATE),
        (bash("grep -rn Ada ."), f"./hr/pay.txt:3:{PRIVATE}\n./team.md:1:Ada leads"),
        (bash("git diff"), f"diff --git a/hr/a b/hr/a\n--- a/hr/a\n+++ b/hr/a\n@@ -0,0 +1 @@\n+{PRIVATE}\n"),
        (ToolCall("Read", {"file_path": "/srv/hr/pay.txt"}), PRIVATE),
        (ToolCall("Read", {"file_path": "C:\\work\\hr\\pay.txt"}), PRIVATE),
        (ToolCall("Write", {"file_path": "/srv/hr/pay.py", "content": f"pay = '{PRIVATE}'"}), PRIVATE),
    ],
)
def test_a_path_that_is_never_captured_leaves_no_text(private, call, output):
    guard = Guard(private.runtime)
    clearance = anyio.run(guard.check, call, "")
    assert "91000" not in str(contents(private.runtime.settings.db))
    assert "never_captured" in anyio.run(guard.record, call, "", output, False, clearance).notice
    assert "91000" not in str(contents(private.runtime.settings.db))


def test_a_run_that_only_loads_a_private_file_is_kept(private):
    anyio.run(Guard(private.runtime).record, bash("source hr/env && pytest"), "", "3 passed")
    assert private.runtime.ledger.sources(["d_1"])["d_1"].content == "3 passed"


def test_a_secret_in_a_file_that_was_not_captured_is_still_refused(private):
    anyio.run(Guard(private.runtime).record, bash("cat prod.vault"), "", f"DB_PASSWORD={SECRET}")
    assert "holds a secret" in private.verify(f"The login is {SECRET}.").claims[0].reason


def test_an_error_that_quotes_a_secret_is_masked_in_the_log(private, caplog):
    anyio.run(Guard(private.runtime).capture, "text", f"password={SECRET}", "origin", "")
    assert "MASKED_" in caplog.text
    assert SECRET not in caplog.text
