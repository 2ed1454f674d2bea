"""`--http` with `--upstreams`: callers share the upstream servers and nothing else."""

import os
import sys

import pytest
from mcp import MCPError

from benchmarks.replica import Replica
from gateways import journal, scripted, upstreams_file
from http_service import MODES, connect, fetch, issue

pytestmark = pytest.mark.anyio


def gateway(folder, db):
    board = scripted(folder, "board")
    # The upstream notes its process id, and then becomes the scripted one.
    noting = "import os, sys; open(sys.argv[1], 'w').write(str(os.getpid())); os.execv(sys.argv[2], sys.argv[2:])"
    board["args"] = ["-c", noting, str(folder / "pid"), board["command"], *board["args"]]
    options = ("--upstreams", upstreams_file(folder, {"board": board}), "--model-dir", "/no-model")
    return Replica(db, *options, "--deadline", 600, environment={"HOME": folder})


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("shared-gateway")


@pytest.fixture(scope="module")
def service(folder):
    with gateway(folder, folder / "ledger.db") as service:
        yield service


@pytest.mark.parametrize("revision", MODES)
async def test_a_captured_read_is_its_callers_alone(service, folder, revision):
    reader, stranger = (issue(folder / "ledger.db", f"{name}-{revision}") for name in ("reader", "stranger"))
    async with connect(service, reader, revision) as client:
        await client.call_tool("look", {})
        (source,) = [r.uri for r in (await client.list_resources()).resources if "sources/" in r.uri]
    async with connect(service, stranger, revision) as client:
        assert source not in [r.uri for r in (await client.list_resources()).resources]
        with pytest.raises(MCPError):
            await client.read_resource(source)


@pytest.mark.parametrize("revision", MODES)
async def test_an_approval_lets_the_teams_refused_write_through_once(service, folder, revision):
    db, draft = folder / "ledger.db", {"text": f"The disk of {revision} is full."}
    agent, stranger = issue(db, "bot", "--team", revision), issue(db, "bot")
    approver = issue(db, "on-call", "--team", revision, "--role", "approver")

    async def posted(token):
        async with connect(service, token, revision) as client:
            return not (await client.call_tool("post", draft)).is_error

    assert not await posted(agent)
    (refused,) = fetch(service, approver, "GET", "/decisions").json()
    assert fetch(service, approver, "POST", f"/decisions/{refused['id']}/approval").status_code == 201
    assert [await posted(stranger), await posted(agent), await posted(agent)] == [False, True, False]
    assert journal(folder, "board").count({"tool": "post", **draft}) == 1


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no signal that asks a process to stop")
async def test_a_shutdown_waits_for_no_stream_of_notices_and_stops_the_upstreams(tmp_path):
    with gateway(tmp_path, tmp_path / "ledger.db") as service:
        async with connect(service, None, "2026-07-28") as client:
            await client.call_tool("look", {})
            async with client.listen(tools_list_changed=True):
                service.process.terminate()
                assert service.process.wait(60) == 0
        assert "Traceback" not in service.log
    with pytest.raises(ProcessLookupError):
        os.kill(int((tmp_path / "pid").read_text()), 0)
