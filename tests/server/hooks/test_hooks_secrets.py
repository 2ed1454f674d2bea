"""Through a host's hooks: secrets stay out of every file, and a lost result outdates the reading before it."""

import json

from hook_hosts import ClaudeCode, Home
from writegate.hooks.lost_result import note_lost_result

SECRET = "fake" + "&Qz7(wK2)x9Lm"


def test_a_secret_is_refused_in_a_comment_and_is_in_no_file(tmp_path):
    with Home(tmp_path) as home:
        host = ClaudeCode(home, tmp_path)
        host.ran("printenv DB_PASSWORD", f"{SECRET}\n")
        reply = host.attempt(f"gh issue comment 7 --body 'The login is {SECRET}.'")
        assert (reply.decision, "holds a secret" in reply.message, "Qz7" in reply.message) == ("deny", True, False)
        assert [file for file in tmp_path.rglob("*") if file.is_file() and b"Qz7(wK2" in file.read_bytes()] == []


def test_a_result_that_the_warm_process_never_got_outdates_the_reading_before_it(tmp_path, monkeypatch):
    with Home(tmp_path) as home:
        host, comment = ClaudeCode(home, tmp_path), "gh issue comment 7 --body 'web-7 is Running.'"
        host.ran("kubectl get pod web-7", "web-7 is Running")
        assert host.attempt(comment).decision != "deny"
        monkeypatch.setenv("WRITEGATE_DB", str(home.db))
        lost = {
            "tool_name": "Bash",
            "tool_input": {"command": "kubectl get pods"},
            "tool_response": {"stdout": "Failed"},
        }
        note_lost_result("claude-code", json.dumps(host.payload("PostToolUse", lost)).encode(), {})
        assert "could not store" in host.attempt(comment).message
