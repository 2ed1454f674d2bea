"""The warm process, and what a hook answers when something fails."""

import json
import os
import shutil
import signal
import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from huggingface_hub.constants import HF_HUB_CACHE
from platformdirs import user_cache_path

import writegate
from hook_hosts import HOSTS, ClaudeCode, Home
from scripted_reviewers import program
from writegate.hooks.config import hook_settings
from writegate.hooks.daemon_runtime import chosen_settings

SEEN = "The night shift replaced the cracked valve on boiler seven."
WRITE = f"gh issue comment 7 --body '{SEEN}'"


@pytest.fixture
def home(tmp_path):
    with Home(tmp_path) as home:
        yield home


def payload(command):
    return json.dumps({"hook_event_name": "PreToolUse", "tool_name": "Bash", "tool_input": {"command": command}})


def hook_after(home, code, command, options=None):
    """Runs the hook in a process that has run `code` first."""
    script = f"import sys, writegate.hooks.client as client, writegate.__main__ as program\n{code}\nprogram.main()"
    arguments = [sys.executable, "-c", script, "hook", "claude-code", *(options or home.options)]
    return subprocess.run(arguments, input=payload(command), env=home.variables, capture_output=True, text=True)


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def test_hooks_that_start_together_share_one_private_process_which_comes_back(home):
    claude = ClaudeCode(home, home.path)
    with ThreadPoolExecutor() as pool:
        assert len(set(pool.map(lambda n: claude.ran(f"curl plant/{n}", SEEN).key, range(4)))) == 4
    [file], [process] = home.addresses(), home.processes()
    assert (home.hooks.stat().st_mode | file.stat().st_mode) & 0o077 == 0
    with socket.create_connection(("127.0.0.1", int(file.read_text().split()[1]))) as stranger:
        stranger.sendall(b"0" * 32)
        assert stranger.recv(100) == b""
    listing = "import atexit; atexit.register(lambda: print(*sys.modules, file=sys.stderr))"
    loaded = hook_after(home, listing, "ls", [*home.options, "--timeout", "180"]).stderr.split()
    assert {"click", "json", "pydantic", "writegate_tools", "subprocess"}.isdisjoint(loaded) and "writegate" in loaded
    assert home.processes() == [process]
    os.kill(process, signal.SIGKILL)
    assert claude.attempt(WRITE).decision == ""
    assert home.processes() != [process]


def test_a_frozen_process_is_replaced(home):
    home.run("hook", "claude-code", *home.options, stdin=payload("ls"))
    [frozen] = home.processes()
    os.kill(frozen, signal.SIGSTOP)
    try:
        assert "BLOCK" in hook_after(home, "client.GREETING_SECONDS = 3", WRITE).stdout
    finally:
        os.kill(frozen, signal.SIGKILL)


def test_other_settings_or_another_installation_get_another_process(home):
    copy = home.path / "installed"
    shutil.copytree(Path(writegate.__file__).parent, copy / "writegate")
    home.variables["PYTHONPATH"] = str(copy)
    for deadline in ("0", "-1", "0"):
        home.run("hook", "cursor", "--deadline", deadline, stdin=payload("ls"))
    assert len(list(home.hooks.glob("*.log"))) == 2
    del home.variables["PYTHONPATH"]
    assert "--deadline" in home.run("hook", "cursor", "--deadline", "0", stdin=payload(WRITE)).stdout
    assert len(list(home.hooks.glob("*.log"))) == 3


def test_the_process_does_not_go_on_with_old_code_after_an_upgrade(home):
    copy = home.path / "installed"
    shutil.copytree(Path(writegate.__file__).parent, copy / "writegate")
    home.variables["PYTHONPATH"] = str(copy)
    claude = ClaudeCode(home, home.path)
    claude.ran("curl plant", SEEN)
    [old] = home.processes()
    claude.attempt("ls")
    assert home.processes() == [old]
    with (copy / "writegate/hooks/responder.py").open("a") as module:
        module.write("# A newer version.\n")
    assert claude.attempt(WRITE).decision == ""
    [new] = home.processes()
    assert new != old


def test_the_process_ends_when_idle(home):
    assert "kept this as" in ClaudeCode(home, home.path, "--idle", "0.2").ran("curl plant", SEEN).message
    wait_until(lambda: not home.addresses())


def test_with_a_broken_ledger_writes_are_refused_and_other_work_goes_on(home):
    home.db.write_text("not a database, and long enough to be read as one" * 9)
    for host in (kind(home, home.path) for kind in HOSTS):
        refused = host.attempt(WRITE)
        assert refused.decision == "deny" and "ledger" in refused.message
        assert host.before(host.mcp("github", "add_issue_comment"), {"body": SEEN}).decision == "deny"
        assert host.before(*host.writing(home.path / "runbook.md", SEEN)).decision == "deny"
        assert host.attempt("writegate approve v_1").decision == "deny"
        assert host.before(*host.writing(home.path / "app.py", "x = 1")).decision == ""
        assert host.attempt("kubectl get pods | head").decision == ""
        assert "not captured" in host.ran("curl plant", SEEN).message
    home.db.unlink()
    assert "kept this as" in host.ran("curl plant", SEEN).message


def test_a_check_that_outlasts_the_hook_or_dies_is_a_refusal(home):
    # The reviewer sends the warm process a signal, of which 0 does nothing, and then gives no answer.
    code = "import os, time\nos.kill(os.getppid(), int(open(sys.argv[1]).read()))\ntime.sleep(5)"
    slow = program(home.path, code, home.path / "signal")
    options = [*home.options, "--reviewer", slow]
    home.run("hook", "claude-code", *options, stdin=json.dumps({"prompt": SEEN}))
    for number, reason in ((0, "the time ran out"), (signal.SIGKILL, "stopped without an answer")):
        (home.path / "signal").write_text(str(int(number)))
        # A new text each time, since a second try would only wait for the review that is under way.
        write = WRITE.replace("replaced", "changed" if number else "swapped")
        limit = "" if number else "client.REFUSAL_SECONDS = 57"
        answer = json.loads(hook_after(home, limit, write, options).stdout)["hookSpecificOutput"]
        assert answer["permissionDecision"] == "deny" and reason in answer["permissionDecisionReason"]


@pytest.mark.parametrize(
    ("variables", "deadline"),
    [
        ({}, 40),
        ({"WRITEGATE_TIMEOUT": "180"}, 160),
        ({"WRITEGATE_TIMEOUT": "180", "WRITEGATE_DEADLINE": "25"}, 25),
        ({"WRITEGATE_TIMEOUT": "60", "WRITEGATE_DEADLINE": "300"}, 40),
    ],
)
def test_a_verification_ends_before_the_host_gives_up(monkeypatch, tmp_path, variables, deadline):
    for name, value in {"WRITEGATE_CONFIG_DIR": str(tmp_path), **variables}.items():
        monkeypatch.setenv(name, value)
    assert chosen_settings().deadline == deadline


@pytest.mark.parametrize("host", [kind.name for kind in HOSTS])
@pytest.mark.parametrize(("options", "seconds"), [([], 180), (["--deadline", "300"], 320)])
def test_each_entry_tells_its_hook_its_own_time_out(host, options, seconds):
    for [entry] in hook_settings(host, ["writegate", "hook", host, *options])["hooks"].values():
        hook = entry.get("hooks", [entry])[0]
        assert hook.get("timeout", hook.get("timeoutSec")) == seconds
        assert f"--timeout {seconds}" in hook.get("bash", hook.get("command"))


def test_an_entry_with_no_time_out_of_its_own_is_not_given_one_by_the_environment(home):
    home.variables["WRITEGATE_TIMEOUT"] = "600"
    spy = "client._ask = lambda *given: sys.exit(str(round(given[-1] - client.time.monotonic(), -1)))"
    assert hook_after(home, spy, WRITE).stderr == "50.0\n"
    assert hook_after(home, spy, WRITE, [*home.options, "--timeout", "180"]).stderr == "170.0\n"
    assert "--timeout" in home.run("hook", "codex", "--timeout", "5").stderr


def test_a_folder_that_others_can_read_is_not_used(home):
    home.hooks.mkdir(parents=True)
    home.hooks.chmod(0o755)
    refused = ClaudeCode(home, home.path).attempt(WRITE)
    assert refused.decision == "deny" and "chmod 700" in refused.message
    assert ClaudeCode(home, home.path, "--observe").attempt(WRITE).decision == ""
    assert not home.addresses()


def test_input_that_cannot_be_read_stops_the_call(home):
    for stdin in ("", "{", "[]", "{}", '{"hook_event_name": "PreToolUse"}', "[" * 100_000):
        done = home.run("hook", "vscode", *home.options, stdin=stdin)
        assert (done.returncode, done.stdout) == (2, "") and "not a pass" in done.stderr
    assert home.run("hook", "emacs").returncode == home.run("hook", "cursor", "--polcy", "x").returncode == 2


def test_the_local_model_passes_a_true_comment_and_refuses_a_false_one(home, loaded_runtime):
    home.variables["HF_HUB_CACHE"] = HF_HUB_CACHE
    home.hooks.parent.mkdir(parents=True)
    for prepared in user_cache_path("writegate").glob("*/model.onnx"):
        (home.hooks.parent / prepared.parent.name).symlink_to(prepared.parent)
    claude = ClaudeCode(home, home.path, "--reviewer", "local", "--deadline", "45")
    claude.ran("curl plant/log", SEEN)
    assert claude.attempt(WRITE).decision == ""
    assert claude.attempt(WRITE.replace(SEEN, "The auditors condemned the east warehouse roof.")).decision == "deny"
