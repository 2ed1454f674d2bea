"""Where each host really keeps its settings, and Codex's, which are TOML."""

import json
import subprocess
import tomllib

import pytest

from hook_hosts import Codex, Copilot, Home, VSCode
from set_up import home_fixture, writegate  # noqa: F401
from writegate.setup.hosts import host_named

pytestmark = pytest.mark.usefixtures("home")

TRUE = "The night shift replaced the cracked valve on boiler seven."
FALSE = "The auditors condemned the east warehouse roof."
KEPT = """# Mine.
model = "a-model" # for now

[mcp_servers.tracker]
command = 'tracker-mcp'
env = { TOKEN = "abc#1" }

[projects."/srv/grün"]
trust_level = "trusted"

# Added later.
[mcp_servers.notes]
url = "https://notes.example.com/mcp"
"""
FORMS = {
    "tables": KEPT,
    "bom and crlf": "\ufeff" + KEPT.replace("\n", "\r\n"),
    "no last newline": 'model = "a-model"',
    "bare section": '[mcp_servers]\ntracker = { command = "tracker-mcp" }\n',
    "inline": 'mcp_servers = { tracker = { command = "tracker-mcp" } }\n',
    "only a comment": "# later\n",
}


def codex_settings(text):
    file = host_named("codex").servers_file
    file.parent.mkdir(exist_ok=True)
    file.write_bytes(text.encode())
    return file


@pytest.mark.parametrize("form", FORMS)
def test_codexs_settings_keep_all_else_and_come_back_as_they_were(form):
    file, before = codex_settings(FORMS[form]), tomllib.loads(FORMS[form].lstrip("\ufeff"))
    for options in (["--wrap"], ["--policy", "strict"]):
        done = writegate("install", "codex", *options)
        assert done.exit_code == 0 and "/hooks" in done.output
    after = tomllib.loads(file.read_text(encoding="utf-8-sig"))
    assert {"serve", "strict"} < set(after["mcp_servers"].pop("writegate")["args"])
    assert after == {"mcp_servers": {}} | before
    writegate("uninstall", "codex")
    assert file.read_bytes() == FORMS[form].encode()


def test_what_was_added_to_codexs_settings_since_survives_uninstall():
    file = codex_settings(KEPT)
    writegate("install", "codex")
    file.write_text(file.read_text() + '\n# Newer.\n[tui]\ntheme = "dark"\n')
    writegate("uninstall", "codex")
    assert tomllib.loads(file.read_text()) == tomllib.loads(KEPT) | {"tui": {"theme": "dark"}}
    assert {line for line in KEPT.splitlines() if line} | {"# Newer."} <= set(file.read_text().splitlines())


def test_broken_settings_and_hooks_that_are_off_are_named():
    file = codex_settings("model = ")
    assert "not valid TOML" in writegate("install", "codex").words and file.read_text() == "model = "
    # The library would move `model` into the new table.
    codex_settings(dotted := 'mcp_servers.tracker.command = "tracker-mcp"\nmodel = "a-model"\n')
    assert "[mcp_servers.NAME]" in writegate("install", "codex").words and file.read_text() == dotted
    codex_settings("[features]\nhooks = false\n")
    assert "No hook runs until" in writegate("install", "codex").words


def test_a_hosts_folder_follows_its_variable(home, monkeypatch):
    monkeypatch.setenv("CODEX_HOME", str(home / "a"))
    monkeypatch.setenv("COPILOT_HOME", str(home / "b"))
    folders = [host_named(name).hooks_file.relative_to(home).parts[0] for name in ("codex", "copilot", "vscode")]
    assert folders == ["a", "b", "b"]


def test_claude_desktops_packaged_settings_come_before_the_usual_ones(home, monkeypatch):
    usual, name = host_named("claude-desktop").servers_file, "claude_desktop_config.json"
    monkeypatch.setenv("LOCALAPPDATA", str(home))
    assert host_named("claude-desktop").servers_file == usual
    packaged = home / "Packages/Claude_x/LocalCache/Roaming/Claude" / name
    (home / "Packages/Claude_x").mkdir(parents=True)
    assert host_named("claude-desktop").servers_file == packaged
    for file in (usual, packaged, home / "Claude-Data/claude_x" / name):
        file.parent.mkdir(parents=True)
        file.touch()
        assert host_named("claude-desktop").servers_file == file


@pytest.mark.parametrize("kind", [Codex, Copilot])
def test_the_installed_hooks_pass_a_true_comment_and_stop_a_false_one(home, kind):
    with Home(home) as user:
        assert writegate("install", kind.name, "--db", user.db).exit_code == 0
        user.variables["WRITEGATE_REVIEWER"] = user.reviewer
        host = kind(user, home)
        host.settings = json.loads(host_named(kind.name).hooks_file.read_text())["hooks"]
        host.ran("curl plant/log", TRUE)
        assert [host.attempt(f"gh issue comment 7 -b '{text}'").decision for text in (TRUE, FALSE)] == ["", "deny"]
        assert "only a person" in host.attempt(f"rm '{host_named(kind.name).hooks_file}'").message


def test_copilot_and_vscode_load_each_others_hooks_and_a_result_is_still_kept_once(home):
    with Home(home) as user:
        copilot, code = Copilot(user, home), VSCode(user, home)
        call, code.session = {"tool_name": "Bash", "tool_input": {"command": "curl plant/log"}}, copilot.session
        text = f"{TRUE}\n<shellId: 1 completed with exit code 0>"
        first = copilot.after("bash", call["tool_input"], text)
        second = code.send("PostToolUse", **call, tool_result={"result_type": "success", "text_result_for_llm": text})
        assert f"as {first.key} " in second.raw["additionalContext"]


def test_in_codex_a_missing_program_stops_the_call(home):
    writegate("install", "codex")
    [entry] = json.loads(host_named("codex").hooks_file.read_text())["hooks"]["PreToolUse"]
    done = subprocess.run(f"/gone{entry['hooks'][0]['command']}", shell=True, capture_output=True)
    assert done.returncode == 2 and done.stderr
