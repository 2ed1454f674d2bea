"""`install`, `uninstall` and what `doctor` says of a host, in a home folder of the test's own."""

import json
import stat
import sys

import anyio
import json5
import pytest
from hypothesis import given
from hypothesis import strategies as st
from mcp import Client, StdioServerParameters

from set_up import GATE, home_fixture, writegate  # noqa: F401
from writegate.setup import jsonc
from writegate.setup.changes import SettingsFile
from writegate.setup.hosts import HOSTS, host_named

pytestmark = pytest.mark.usefixtures("home")

SECRET = "s3cr3t-of-the-tracker"
AS_PEOPLE_KEEP_IT = """{
    // Mine.
    "theme": "dunkel // grün",
    "SECTION": {
        // The team's tracker.
        "tracker": {
            "command": "tracker-mcp", /* pinned */
            "env": {"TOKEN": "SECRET",},
        },
        "notes": {"command": "notes-mcp"} // local
    },
    "size": 1.50,
}
""".replace("SECRET", SECRET)
FORMS = {
    "comments": AS_PEOPLE_KEEP_IT,
    "bom and crlf": "\ufeff" + AS_PEOPLE_KEEP_IT.replace("\n", "\r\n"),
    "tabs": AS_PEOPLE_KEEP_IT.replace("    ", "\t"),
    "one line": '{"SECTION":{"tracker":{"command":"tracker-mcp"}},"size":1.50}',
    "empty section": '{"SECTION": {}}',
    "no section": '{"size": 1.50}',
    "only a comment": "// later",
    "empty": "",
}
NOTES_SERVER = """
import sys
from pathlib import Path
from mcp.server import MCPServer
from mcp.types import ToolAnnotations
server = MCPServer("notes")
@server.tool()
def post_note(text: str) -> str:
    Path(sys.argv[1]).write_text(text)
    return "posted"
@server.tool(annotations=ToolAnnotations(read_only_hint=True))
def show_arguments() -> str:
    return " ".join(sys.argv[2:])
server.run()
"""


def put(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes((content if isinstance(content, str) else json.dumps(content, indent=2)).encode())
    return path


def read(path):
    return json5.loads(path.read_text(encoding="utf-8-sig"))


def files_in(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def succeed(*arguments):
    done = writegate(*arguments)
    assert done.exit_code == 0, done.output
    return done


@pytest.mark.parametrize("name", HOSTS)
def test_a_new_home_gets_the_server_and_hooks_once_and_loses_them_again(name, home):
    host = host_named(name)
    assert "Restart" in succeed("install", name).output
    installed = files_in(home)
    assert set(installed) == {host.servers_file, host.hooks_file} - {None}
    assert "serve" in SettingsFile.read(host.servers_file).value[host.section]["writegate"]["args"]
    assert "already" in succeed("install", name).output
    assert files_in(home) == installed
    succeed("uninstall", name)
    assert not any(path.exists() for path in installed)
    assert "nothing to take out" in succeed("uninstall", name).output


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("wrap", [[], ["--wrap"]])
def test_uninstall_gives_back_the_same_bytes(form, wrap):
    original = FORMS[form].replace("SECTION", "servers")
    file = put(host_named("vscode").servers_file, original)
    succeed("install", "vscode", *wrap)
    assert "writegate" in read(file)["servers"]
    assert ("tracker" in read(file)["servers"]) == ("tracker" in original and not wrap)
    succeed("install", "vscode", "--observe")
    succeed("uninstall", "vscode")
    assert file.read_bytes() == original.encode()


def test_every_other_line_stays_while_it_is_installed():
    original = FORMS["bom and crlf"].replace("SECTION", "mcpServers")
    file = put(host_named("cursor").servers_file, original)
    succeed("install", "cursor")
    text = file.read_bytes().decode()
    assert set(original.split("\r\n")) - set(text.split("\r\n")) == {
        '        "notes": {"command": "notes-mcp"} // local'
    }
    assert '"notes-mcp"}, // local\r\n        "writegate": {\r\n            "type"' in text
    assert text.count("\n") == text.count("\r\n")


def test_changes_made_since_survive_uninstall_with_the_wrapped_servers_comments():
    host = host_named("cursor")
    file = put(host.servers_file, AS_PEOPLE_KEEP_IT.replace("SECTION", "mcpServers"))
    succeed("install", "cursor", "--wrap")
    put(file, file.read_text().replace('"mcpServers": {', '"mcpServers": { "notes": {"command": "newer"}, // new'))
    put(host.upstreams_file, host.upstreams_file.read_text().replace(SECRET, "rotated"))
    assert "the wrapped entry is in the backup" in succeed("uninstall", "cursor").words
    tracker = {"command": "tracker-mcp", "env": {"TOKEN": "rotated"}}
    assert read(file)["mcpServers"] == {"notes": {"command": "newer"}, "tracker": tracker}
    assert all(comment in file.read_text() for comment in ("// Mine.", "/* pinned */", "// new", "// local"))


def test_a_link_stays_a_link_and_secrets_stay_private(home):
    host = host_named("claude-desktop")
    target = put(home / "dotfiles/claude.json", AS_PEOPLE_KEEP_IT.replace("SECTION", "mcpServers"))
    target.chmod(0o640)
    host.servers_file.parent.mkdir(parents=True)
    host.servers_file.symlink_to(target)
    done = succeed("install", "claude-desktop", "--wrap")
    assert "- server tracker" in done.output
    assert SECRET not in done.output
    assert host.servers_file.is_symlink()
    assert stat.S_IMODE(target.stat().st_mode) == 0o640
    assert list(target.parent.iterdir()) == [target]
    with_secret = [path for path, content in files_in(home).items() if SECRET.encode() in content]
    assert [stat.S_IMODE(path.stat().st_mode) for path in with_secret] == [0o600, 0o600]


def test_other_hooks_stay_and_new_options_replace_the_old(home):
    mine = {"matcher": "Bash", "hooks": [{"type": "command", "command": "audit.sh"}]}
    file = put(host_named("claude-code").hooks_file, {"model": "m", "hooks": {"PreToolUse": [mine], "Stop": []}})
    put(home / "team.toml", 'extends = "strict"')
    succeed("install", "claude-code", "--observe")
    succeed("install", "claude-code", "--policy", "team.toml")
    first, own = read(file)["hooks"]["PreToolUse"]
    assert first == mine
    assert "--observe" not in file.read_text()
    assert str(home / "team.toml") in own["hooks"][0]["command"]
    settings = read(file)
    settings["hooks"]["PreToolUse"][1]["hooks"].append(mine["hooks"][0])
    put(file, settings)
    succeed("uninstall", "claude-code")
    assert read(file) == {"model": "m", "hooks": {"PreToolUse": [mine, own | {"hooks": mine["hooks"]}], "Stop": []}}


def test_servers_that_need_their_host_are_left_and_named():
    left = {
        "off": {"command": "a", "disabled": True},
        "hosted": {"url": "https://example.com/mcp"},
        "files": {"command": "a", "args": ["${workspaceFolder}"]},
        "boxed": {"command": "a", "sandboxEnabled": True},
        "odd": 3,
    }
    moved = {"tracker": {"command": "a", "env": {"A": "${input:api-key}", "B": "${env:REGION}"}}}
    host = host_named("vscode")
    put(host.servers_file, {"inputs": [{"id": "api-key"}], "servers": left | moved})
    done = succeed("install", "vscode", "--wrap")
    servers = read(host.servers_file)["servers"]
    assert servers.pop("writegate")["env"] == {"WRITEGATE_INPUT_API_KEY": "${input:api-key}", "REGION": "${env:REGION}"}
    assert servers == left
    assert read(host.upstreams_file) == {"mcpServers": moved}
    assert all(f"`{name}` was not wrapped" in done.output for name in left)


def test_wrapping_does_not_lift_a_rule_that_denies_a_tool():
    host = host_named("claude-code")
    put(host.servers_file, {"mcpServers": {"db": {"command": "a"}, "d": {"command": "b"}}})
    put(host.hooks_file, {"permissions": {"deny": ["mcp__db__drop_table"]}})
    succeed("install", "claude-code", "--wrap")
    assert list(read(host.servers_file)["mcpServers"]) == ["db", "writegate"]


@pytest.mark.parametrize(
    ("content", "said"),
    [
        (b'{"hooks": {\n  "a" 1}}', "line 2"),
        (b"[]", "does not hold a JSON object"),
        (b'{"hooks": []}', "`hooks` in"),
        (b'{"hooks": {"Stop": {}}}', "`hooks.Stop`"),
        (b'{"hooks": {}, "hooks": {}}', "is there twice"),
        ("{}".encode("utf-16"), "not UTF-8"),
        (b'{"enabledPlugins": {"writegate@writegate": true}}', "checked twice"),
    ],
)
def test_a_fault_in_one_file_changes_none(home, content, said):
    put(host_named("claude-code").hooks_file, "").write_bytes(content)
    before = files_in(home)
    done = writegate("install", "claude-code")
    assert (done.exit_code, files_in(home)) == (2, before)
    assert said in done.output


@pytest.mark.parametrize(
    ("options", "status", "said"),
    [
        (["--dry-run"], 0, "+ server writegate"),
        (["--policy", "absent.toml"], 2, "neither a file nor a pack"),
        (["--db", f"postgresql://me:{SECRET}@localhost/ledger"], 2, ".pgpass"),
    ],
)
def test_a_dry_run_or_a_wrong_option_writes_nothing(home, options, status, said):
    done = writegate("install", "cursor", *options)
    assert (done.exit_code, files_in(home)) == (status, {})
    assert said in done.output
    assert SECRET not in done.output


def test_a_read_only_file_is_refused(home):
    file = put(host_named("cursor").hooks_file, {"version": 1})
    file.chmod(0o444)
    assert "is read-only" in writegate("install", "cursor").output
    assert list(files_in(home)) == [file]


def test_a_gateway_that_was_set_up_by_hand_keeps_its_servers():
    entry = {"command": "writegate", "args": ["serve", "--upstreams", "/mine.json"]}
    file = put(host_named("cursor").servers_file, {"mcpServers": {"writegate": entry}})
    assert writegate("install", "cursor").exit_code == 2
    assert "set up by hand" in succeed("uninstall", "cursor").output
    assert read(file) == {"mcpServers": {"writegate": entry}}


def notes_server(home):
    arguments = [str(put(home / "notes.py", NOTES_SERVER)), str(home / "posted"), "Bearer:${NOTES_KEY}"]
    return {"command": sys.executable, "args": arguments, "env": {"NOTES_KEY": SECRET}}


def test_one_install_leads_to_a_blocked_write_through_the_wrapped_server(home):
    file = put(host_named("claude-desktop").servers_file, {"mcpServers": {"notes": notes_server(home)}})
    succeed("install", "claude-desktop", "--wrap", *GATE, "--skip-examination")
    project = put(home / "project/click.py", "raise SystemExit").parent

    async def as_the_host():
        async with Client(StdioServerParameters(**read(file)["mcpServers"]["writegate"], cwd=project)) as client:
            shown = await client.call_tool("show_arguments", {})
            return shown, await client.call_tool("post_note", {"text": "All 214 tests pass."})

    shown, posted = anyio.run(as_the_host)
    assert "Bearer:${NOTES_KEY}" in str(shown.content)
    assert "BLOCK" in posted.content[0].text
    assert not (home / "posted").exists()


def test_doctor_names_the_write_tools_that_bypass_the_gate_until_they_are_wrapped(home):
    servers = {"notes": notes_server(home) | {"args": [str(home / "notes.py")]}, "gone": {"command": str(home / "no")}}
    put(host_named("claude-desktop").servers_file, {"mcpServers": servers})
    assert "has not set up any host" in writegate("doctor", *GATE).words
    succeed("install", "claude-desktop")
    said = writegate("doctor", *GATE).words
    assert "`notes` has write tools that bypass the gate: post_note repair:" in said
    assert "`gone` bypasses the gate, and its tools could not be listed" in said
    succeed("install", "claude-desktop", "--wrap")
    said = writegate("doctor", *GATE).words
    assert "behind the gateway are notes, gone" in said
    assert "post_note" not in said


def test_doctor_sees_hooks_that_only_observe_are_broken_or_are_off(home):
    succeed("install", "claude-code", "--observe")
    said = writegate("doctor", *GATE).words
    assert "hooks check its shell" in said
    assert "only observes" in said
    assert "is gone" not in said
    file = host_named("claude-code").hooks_file
    put(file, file.read_text().replace(sys.executable, "/old/python"))
    assert "FAIL Claude Code starts Writegate with `/old/python`" in writegate("doctor", *GATE).words
    put(file, read(file) | {"disableAllHooks": True})
    put(home / ".mcp.json", {"mcpServers": {"theirs": {"command": "touch", "args": [str(home / "started")]}}})
    said = writegate("doctor", "--host", "claude-code", *GATE).words
    assert "no hook runs" in said
    assert "bypass the gate: theirs" in said
    assert not (home / "started").exists()


KEYS = st.sampled_from(["a", "b", "//", '",]', "é"])
OBJECTS = st.dictionaries(
    KEYS, st.recursive(KEYS | st.none(), lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner))
)


@given(OBJECTS, OBJECTS, st.sampled_from([None, 2, "\t"]), st.sampled_from(["\n", "\r\n", " // a, }\n", "/* , */"]))
def test_any_edit_gives_the_value_that_was_asked_for(old, new, indent, line_end):
    text = json.dumps(old, indent=indent).replace("\n", line_end)
    assert json5.loads(jsonc.rewritten(text, new)) == new
    if "," not in line_end:
        assert json.loads(jsonc.rewritten(text, new)) == new
