"""Upstreams of both revisions and every transport that clash, change, hang and die."""

import re
from contextlib import AsyncExitStack

import anyio
import pytest
from mcp import MCPError, types

from gateways import MODES, HttpUpstream, gateway, journal, scripted, text_of, until

pytestmark = [pytest.mark.anyio, pytest.mark.filterwarnings("ignore::mcp.shared.exceptions.MCPDeprecationWarning")]
BOTH = pytest.mark.parametrize("name", ["new", "old"])
REVISIONS = {"new": "2026-07-28", "old": "2025-11-25"}


@pytest.fixture(scope="module")
def anyio_backend():
    return "asyncio"


@pytest.fixture(scope="module", params=MODES)
async def running(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("upstreams")
    servers = {
        "new": scripted(folder, "new"),
        "old": scripted(folder, "old", "--handshake-only"),
        "missing": {"command": str(folder / "no-such-program")},
    }
    async with gateway(folder, servers, request.param) as host:
        yield host


@pytest.fixture
async def host(running):
    await running.up("new", "old")
    for name in REVISIONS:
        (running.folder / f"{name}.jsonl").unlink(missing_ok=True)
    return running.afresh()


async def test_all_pages_are_listed_under_names_that_fit_and_differ(host):
    names = [tool.name for tool in (await host.client.list_tools()).tools]
    assert len(set(names)) == len(names) == 3 + 2 * 5
    assert all(re.fullmatch(r"[A-Za-z0-9_-]{1,48}", name) for name in names)
    reached = {(await host.call(name)).content[0].text for name in names[3:]}
    assert len(reached) == 10
    assert {"new odd:name/v1 2026-07-28", "old cite 2025-11-25"} <= reached


async def test_an_unknown_name_says_what_is_offered_and_what_is_down(host):
    with pytest.raises(MCPError, match=r"offered as `new_look`.*`missing` is not available.*no-such-program"):
        await host.call("look")


@BOTH
async def test_meta_passes_both_ways(host, name):
    result = await host.client.call_tool(f"{name}_look", {}, meta={"board/trace": "t-7"})
    assert result.meta["board/trace"] == "t-7"
    assert result.meta.get(types.SERVER_INFO_META_KEY, {"name": "writegate"})["name"] == "writegate"


async def test_resources_of_one_uri_are_both_reachable(host):
    listed = [item for item in (await host.client.list_resources()).resources if item.name in REVISIONS]
    read = [(await host.client.read_resource(item.uri)).contents[0] for item in listed]
    assert [part.text for part in read] == ["notes of new", "notes of old"]
    assert [part.uri for part in read] == [item.uri for item in listed]


@BOTH
async def test_a_resources_updates_come_under_its_offered_uri(host, name):
    [uri] = [item.uri for item in (await host.client.list_resources()).resources if item.name == name]
    async with AsyncExitStack() as stack:
        if host.revision == "2026-07-28":
            await stack.enter_async_context(host.client.listen(resource_subscriptions=[uri]))
        else:
            await host.client.subscribe_resource(uri)
            stack.push_async_callback(host.client.unsubscribe_resource, uri)
        await host.call(f"{name}_look", then="touch")
        assert (await host.heard(types.ResourceUpdatedNotification)).params.uri == uri


async def test_an_unknown_tool_without_a_hint_is_checked_as_a_ticket(host):
    refused = await host.call("new_post", room="r-1", remarks="The migration finished without any errors.")
    assert refused.is_error and "`ticket`" in text_of(refused)
    assert journal(host.folder, "new") == []


@BOTH
async def test_a_question_during_a_write_does_not_repeat_the_write(host, name):
    host.answer = types.ElicitResult(action="accept", content={"room": "Danube"})
    assert (await host.call(f"{name}_post", then="ask")).content[0].text == "Danube"
    assert len(host.questions) == len(journal(host.folder, name)) == 1


@BOTH
async def test_a_hanging_call_holds_up_no_other_and_its_cancellation_arrives(host, name):
    begun = anyio.Event()

    async def progress(*_step):
        begun.set()

    async def cancelled():
        return {"cancelled": "post"} in journal(host.folder, name)

    async with anyio.create_task_group() as tasks:
        tasks.start_soon(lambda: host.call(f"{name}_post", progress, then="hang"))
        await begun.wait()
        assert not (await host.call(f"{name}_look")).is_error
        tasks.cancel_scope.cancel()
    assert await until(cancelled)


async def test_an_upstreams_own_refusals_pass_through(host):
    failed = await host.call("new_post", then="fail")
    assert failed.is_error and failed.content[0].text == "the room is locked"
    with pytest.raises(MCPError, match="no such room"):
        await host.call("new_post", then="reject")


async def test_an_internal_error_leaves_a_write_unknown_and_a_read_failed(host):
    write, read = await host.call("new_post", then="crash"), await host.call("new_look", then="crash")
    assert write.is_error and re.match(r"OUTCOME UNKNOWN.*the backend timed out", text_of(write))
    assert read.is_error and text_of(read) == "`new__look` failed: the backend timed out"
    assert len(journal(host.folder, "new")) == 2


@BOTH
async def test_a_new_tool_is_announced_and_can_be_called(host, name):
    async with AsyncExitStack() as stack:
        if host.revision == "2026-07-28":
            await stack.enter_async_context(host.client.listen(tools_list_changed=True))
        await host.call(f"{name}_look", then="grow", name=f"{name}born")
        await host.heard(types.ToolListChangedNotification)
    assert (await host.call(f"{name}born")).content[0].text == f"{name} {name}born {REVISIONS[name]}"


async def test_a_death_in_mid_write_is_unknown_and_the_server_comes_back(host):
    result = await host.call("new_post", then="die")
    assert result.is_error and text_of(result).startswith("OUTCOME UNKNOWN")
    assert not (await host.call("old_look")).is_error
    assert "new_post" in await host.tools()
    await host.up("new")
    assert not (await host.call("new_look")).is_error
    assert [call["tool"] for call in journal(host.folder, "new")] == ["post", "look"]


@pytest.mark.parametrize(("revision", "name"), [("2025-11-25", "new"), ("2026-07-28", "old")])
async def test_an_http_upstream_through_a_death_and_a_restart(tmp_path, revision, name):
    options = ["--handshake-only"] * (name == "old")
    with HttpUpstream(tmp_path, name, "--token", "sesame", *options) as upstream:
        servers = {name: {"url": f"{upstream.url}/mcp", "headers": {"Authorization": "Bearer sesame"}}}
        async with gateway(tmp_path, servers, revision) as host:
            await host.up(name)
            assert (await host.call("look")).content[0].text == f"{name} look {REVISIONS[name]}"
            # Over the SDK's default limit for one event.
            assert len((await host.call("look", then="repeat", times=100_000)).content[0].text) == 1_100_000
            host.answer = types.ElicitResult(action="accept", content={"room": "Danube"})
            assert (await host.call("look", then="ask")).content[0].text == "Danube"

            assert text_of(await host.call("post", then="die")).startswith("OUTCOME UNKNOWN")
            upstream.stop()
            down = await host.call("post")
            assert down.is_error and "was not carried out" in text_of(down)
            assert f"`{name}` is not available" in await host.status()

            upstream.start()
            await host.up(name)
            assert not (await host.call("post")).is_error
    assert [call.get("then") for call in journal(tmp_path, name) if call["tool"] == "post"] == ["die", None]
