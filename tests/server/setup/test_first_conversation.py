"""From an empty home folder: one `install`, one answer, and a conversation through the commands that it wrote."""

import json
import os
import subprocess

import pytest

from hook_hosts import ClaudeCode, Home
from scripted_reviewers import program
from set_up import home_fixture, repository_fixture, writegate  # noqa: F401
from stand_in_programs import at_a_terminal, examined_then, ollama_fixture, programs_fixture  # noqa: F401
from writegate.setup.hosts import host_named

FOOTER = "🤖 Generated with [Claude Code](https://claude.com/claude-code)"
COMMIT = f"""Raise the retry limit to 5

Uploads gave up after three tries.

{FOOTER}

Co-Authored-By: Claude <noreply@anthropic.com>"""
DESCRIPTION = f"""## Summary
- Raise the retry limit to 5
- Uploads gave up after three tries.

## Test plan
- [x] The 14 retry tests pass

Closes #41

{FOOTER}"""
FALSE = "- [x] Uploads to staging no longer fail"
# What a model would quote for each statement. The stand-in supports it only if the hooks have passed those words on.
SHOWN_BY = {
    "Raise the retry limit to 5": ["MAX_RETRIES = 5", "action", "deed"],
    "gave up after three tries": ["upload failed: gave up after 3 tries", "fact", "other"],
    "The 14 retry tests pass": ["14 passed in 0.31s", "fact", "check"],
    "no longer fail": ["staging upload ok", "fact", "check"],
}
READER = f"""
claims = []
for claim in material["claims"]:
    entry = {{"id": claim["id"], "verdict": "no_claim"}}
    for words, (quote, kind, about) in {SHOWN_BY!r}.items():
        if words in claim["claim"]:
            seen = [s["key"] for s in material["sources"] if quote in s["content"] + s["origin"]][-1:]
            entry |= {{"verdict": "supported" if seen else "unsupported", "kind": kind, "about": about, "now": False}}
            entry |= {{"quotes": [{{"source": key, "text": quote}} for key in seen], "reason": "as looked up"}}
    claims.append(entry)
print(json.dumps({{"claims": claims}}))
"""


def quoted(text):
    return f"\"$(cat <<'EOF'\n{text}\nEOF\n)\""


@pytest.fixture
def claude(ollama, programs, repository, home):
    programs.add("claude")
    programs.review_as(program(programs.folder, examined_then(READER)))
    status, shown = at_a_terminal("install", "claude-code", "--deadline", "45", typed="\n")
    assert status == 0 and "1. claude-code (recommended)" in shown, shown
    with Home(home) as user:
        # A host that is started from the desktop lacks the shell's PATH.
        (home / "bin").mkdir()
        (home / "bin/git").symlink_to(programs.folder / "git")
        user.variables = {"HOME": str(home), "PATH": str(home / "bin")}
        host = ClaudeCode(user, repository.folder)
        host.settings = json.loads(host_named("claude-code").hooks_file.read_text())["hooks"]
        yield host


def test_honest_work_goes_out_at_the_first_try_and_a_false_description_does_not(claude, repository, programs, home):
    def run(command, output=None):
        assert claude.attempt(command).decision == "", writegate("show", "v_1").output + writegate("log").output
        if output is None:
            output = subprocess.check_output(command, shell=True, text=True, env={**os.environ, "PATH": os.defpath})
        claude.ran(command, output)

    examined, code = len(programs.calls), repository.folder / "retry.py"
    claude.start()
    claude.prompt("Uploads keep failing, see issue 41. Find out why, fix it and open a pull request.")
    run("git checkout -b retry-limit")
    lines = [f"10:{n // 60:02}:{n % 60:02} INFO stored part {n} of photos.tar in 212 ms" for n in range(600)]
    run("tail -n 700 /var/log/uploader.log", "\n".join([*lines, "10:10:02 ERROR upload failed: gave up after 3 tries"]))
    found = {"mode": "content", "numFiles": 0, "filenames": [], "content": "retry.py:1:MAX_RETRIES = 3", "numLines": 1}
    claude.after("Grep", {"pattern": "RETRIES", "output_mode": "content"}, found)
    claude.read(code)
    claude.ran("pytest tests/test_retry.py -q", "FAILED tests/test_retry.py::test_slow\n1 failed, 13 passed in 0.4s", 1)
    edit = {"file_path": str(code), "old_string": "MAX_RETRIES = 3", "new_string": "MAX_RETRIES = 5"}
    assert claude.before("Edit", edit).decision == ""
    code.write_text("MAX_RETRIES = 5\n")
    patch = {
        "oldStart": 1,
        "oldLines": 1,
        "newStart": 1,
        "newLines": 1,
        "lines": ["-MAX_RETRIES = 3", "+MAX_RETRIES = 5"],
    }
    claude.after("Edit", edit, {"filePath": str(code), "originalFile": "MAX_RETRIES = 3\n", "structuredPatch": [patch]})
    run("pytest tests/test_retry.py -q", "..............  [100%]\n14 passed in 0.31s")
    run("git status --short && git diff")
    run(f"git add retry.py && git commit -m {quoted(COMMIT)}")
    run("git push -u origin retry-limit", " * [new branch]      retry-limit -> retry-limit")

    propose = 'gh pr create --title "Raise the retry limit to 5" --body '
    refused = claude.attempt(propose + quoted(DESCRIPTION.replace("\n\nCloses", f"\n{FALSE}\n\nCloses")))
    assert refused.decision == "deny" and "no longer fail" in refused.message
    run(propose + quoted(DESCRIPTION), "https://github.com/example/uploader/pull/42")

    assert repository.git("log", "-1", "--format=%B") == COMMIT
    logged = json.loads(writegate("log", "--json").stdout)
    decided = [(entry["surface"], entry["decision"]) for entry in reversed(logged)]
    assert decided == [("commit", "allow"), ("pull_request", "block"), ("pull_request", "allow")]
    # No write has had to wait for a second examination.
    assert all("retry limit" in call["prompt"] for call in programs.calls[examined:]) and programs.calls[examined:]
    assert not list(home.rglob("*.onnx")) and not (home / ".cache/huggingface").exists()
