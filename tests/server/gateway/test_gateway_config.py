"""The upstreams file, signing in, and starting with servers that are slow or down."""

import json
import os
import signal
import sys
import urllib.request
import webbrowser

import anyio
import pytest
from click.testing import CliRunner

from gateways import (
    PATIENCE,
    HttpUpstream,
    entry,
    environment,
    gateway,
    journal,
    scripted,
    text_of,
    until,
    upstreams_file,
)
from writegate.cli import main
from writegate.gateway import list_upstream_tools

pytestmark = pytest.mark.anyio
SILENT = entry([sys.executable, "-c", "import sys; sys.stdin.read()"])


@pytest.fixture(autouse=True)
def own_folders(tmp_path, monkeypatch):
    for name, value in environment(tmp_path).items():
        monkeypatch.setenv(name, value)


async def listed(file, seconds=PATIENCE):
    return {listing.server: listing for listing in await list_upstream_tools(file, seconds)}


async def test_a_hosts_own_file_is_read_with_its_comments_variables_and_filters(tmp_path, monkeypatch):
    monkeypatch.setenv("BOARD_PYTHON", sys.executable)
    board = {**scripted(tmp_path, "board"), "command": "${env:BOARD_PYTHON}", "includeTools": ["look", "post", "cite"]}
    servers = {
        "board": {**board, "excludeTools": ["post"], "autoApprove": []},
        "off": {**SILENT, "disabled": True},
        "itself": {"command": "uvx", "args": ["writegate", "serve"]},
    }
    file = tmp_path / "mcp.json"
    file.write_bytes(f'\ufeff{{\r\n// mine\r\n"servers": {json.dumps(servers)},\r\n}}'.encode())
    [listing] = (await listed(file)).values()
    offered = {name: (call.server, call.name, call.read_only) for name, call in listing.tools.items()}
    assert offered == {"look": ("board", "look", True), "board_cite": ("board", "cite", True)}
    assert listing.trouble == ""


async def test_each_broken_entry_is_named_with_its_cause(tmp_path):
    broken = {
        "not a JSON object": "npx board",
        "either `command` or `url`": {"args": []},
        "`args`": {"command": "board", "args": "--all"},
        "http://": {"url": "board"},
        "BOARD_UNSET is not set": {"command": "${BOARD_UNSET}"},
        "no-such-program": {"command": str(tmp_path / "no-such-program")},
        "no.env": {"command": "board", "envFile": str(tmp_path / "no.env")},
        "closed": entry([sys.executable, "-c", "pass"]),
    }
    found = await listed(upstreams_file(tmp_path, broken))
    assert {cause: found[cause].trouble for cause in broken if cause not in found[cause].trouble} == {}


async def test_a_server_that_never_answers_is_not_taken_for_one_without_tools(tmp_path):
    assert (await listed(upstreams_file(tmp_path, {"mute": SILENT}), 0.2))["mute"].trouble == "it is still starting"


@pytest.mark.parametrize(("content", "cause"), [('{"mcpServers": {', "is not JSON"), ("[]", "has no `mcpServers`")])
def test_a_wrong_file_stops_the_start_with_one_line(tmp_path, content, cause):
    (file := tmp_path / "mcp.json").write_text(content)
    arguments = ["serve", "--upstreams", str(file), "--db", str(tmp_path / "ledger.db"), "--reviewer", "command:false"]
    result = CliRunner().invoke(main, arguments)
    assert result.exit_code == 2 and cause in result.stderr and len(result.stderr.splitlines()) == 1


async def test_the_older_event_stream_works_and_a_wrong_token_is_reported_without_secrets(tmp_path):
    with HttpUpstream(tmp_path, "board", "--token", "sesame") as upstream:
        servers = {
            "events": {"url": f"{upstream.url}/sse", "headers": {"Authorization": "Bearer sesame"}},
            "locked": {"url": f"{upstream.url}/mcp?key=hush", "headers": {"Authorization": "Bearer hush"}},
        }
        found = await listed(upstreams_file(tmp_path, servers))
    assert "look" in found["events"].tools
    assert "HTTP 401" in found["locked"].trouble and "hush" not in found["locked"].trouble


async def test_one_sign_in_lasts_across_runs_and_is_refreshed(tmp_path, monkeypatch):
    browser = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    monkeypatch.setattr(webbrowser, "open", lambda url: browser.open(url).close())
    with HttpUpstream(tmp_path, "board", "--oauth") as upstream:
        file = upstreams_file(tmp_path, {"board": {"url": f"{upstream.url}/mcp"}})
        assert "look" in (await listed(file))["board"].tools
        browser.open(f"{upstream.url}/token", b"grant_type=void_the_last_token").close()
        assert "look" in (await listed(file))["board"].tools
    grants = [line["grant"] for line in journal(tmp_path, "board")]
    assert grants == ["authorization_code", "void_the_last_token", "refresh_token"]


async def test_a_server_that_is_down_is_remembered_and_a_signal_leaves_none_running(tmp_path):
    (script := tmp_path / "start.sh").write_text('exec "$@"')
    (tmp_path / "board.env").write_text("GREETING=hello\n")
    board = scripted(tmp_path, "board")
    servers = {"board": {**entry(["sh", script, board["command"], *board["args"]]), "envFile": f"{tmp_path}/board.env"}}
    async with gateway(tmp_path, servers, "2025-11-25") as host:
        await host.up("board")
        assert (await host.call("look")).content[0].text.endswith("hello")
    script.write_text("exit 1")
    # This one never answers, and does not end with its input. It notes its own process and the gateway's.
    deaf = entry(["sh", "-c", 'echo $$ $PPID > "$0"; exec sleep 600', tmp_path / "pids"])
    async with gateway(tmp_path, {**servers, "deaf": deaf}, "2026-07-28") as host:
        assert "Rooms are named after rivers." in host.client.instructions
        result = await host.call("look")
        assert result.is_error and "`board` is not available" in text_of(result)

        await until(anyio.Path(tmp_path / "pids").exists)
        upstream, itself = map(int, (tmp_path / "pids").read_text().split())
        os.kill(itself, signal.SIGTERM)
        assert await until(lambda: is_gone(itself)) and await is_gone(upstream)


async def is_gone(process):
    try:
        os.kill(process, 0)
    except ProcessLookupError:
        return True
    return False
