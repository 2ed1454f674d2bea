"""A person's yes or no to a refused write, and a gateway that only observes."""

import re
from datetime import UTC, datetime

import pytest
from mcp import MCPError, types

from benchmarks.replica import Replica
from gateways import MODES, Host, environment, gateway, journal, scripted, text_of, upstreams_file
from scripted_reviewers import NO_MODEL
from writegate.hooks.handover import announce
from writegate_tools.guard import OBSERVING
from writegate_tools.ledger import Ledger
from writegate_tools.ledger.writes import approve
from writegate_tools.runtime import Runtime, Settings

pytestmark = pytest.mark.anyio
ASKING = '[guard]\non_unverified = "ask"'
SEEN = "The night shift replaced the cracked valve on boiler seven."
# Only a reviewer could confirm this, and the one in these tests always fails.
DOUBTFUL = "A damaged valve on boiler seven was swapped by the night shift."
FALSE = f"{SEEN} [REF|d_9999]"
YES = types.ElicitResult(action="accept", content={"send": True})


@pytest.fixture(scope="module")
def anyio_backend():
    return "asyncio"


@pytest.fixture(scope="module", params=MODES)
async def running(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("approval")
    async with gateway(folder, {"board": scripted(folder, "board")}, request.param, policy=ASKING) as host:
        await host.up("board")
        yield host


async def informed(host):
    (host.folder / "board.jsonl").unlink(missing_ok=True)
    registered = await host.afresh().call("register_source", content=SEEN, provenance="recorded")
    host.key = registered.structured_content["key"]
    return host


@pytest.fixture
async def host(running):
    return await informed(running)


def posted(host):
    return [call["text"] for call in journal(host.folder, "board") if call["tool"] == "post"]


async def test_a_yes_sends_the_text_once_as_an_override(host):
    host.answer = YES
    result = await host.call("post", text=DOUBTFUL)
    assert not result.is_error and "override" in text_of(result) and "allowed" not in text_of(result)
    assert host.questions[0].message.endswith(DOUBTFUL) and "unverified" in host.questions[0].message
    assert host.last_write() == ("overridden", "done")

    host.answer = types.ElicitResult(action="decline")
    assert (await host.call("post", text=DOUBTFUL)).is_error
    assert posted(host) == [DOUBTFUL] and len(host.questions) == 2


@pytest.mark.parametrize(
    "answer",
    [
        types.ElicitResult(action="decline", content={"send": True}),
        types.ElicitResult(action="cancel"),
        types.ElicitResult(action="accept"),
        types.ElicitResult(action="accept", content={"send": False}),
        types.ElicitResult(action="accept", content={"send": "false"}),
    ],
)
async def test_anything_but_a_yes_refuses(host, answer):
    host.answer = answer
    result = await host.call("post", text=DOUBTFUL)
    assert result.is_error and "did not approve" in text_of(result) and posted(host) == []


async def test_a_block_is_not_put_to_the_person_unless_the_policy_says_so(host):
    host.answer = YES
    assert (await host.call("post", text=FALSE)).is_error
    assert host.questions == posted(host) == []


@pytest.mark.parametrize(("then", "outcome"), [("crash", "unknown"), ("fail", "failed")])
async def test_the_ledger_has_the_outcome(host, then, outcome):
    host.answer = YES
    assert (await host.call("post", text=DOUBTFUL, then=then)).is_error
    assert host.last_write() == ("overridden", outcome)


@pytest.mark.parametrize("running", ["2026-07-28"], indirect=True)
async def test_an_answer_is_good_for_its_own_request_once(host):
    async def send(text, **answer):
        meta = {"writegate/task": host.task}
        return await host.client.session.call_tool(
            "post", {"text": text}, meta=meta, allow_input_required=True, **answer
        )

    asked = await send(DOUBTFUL)
    answer = {"request_state": asked.request_state, "input_responses": dict.fromkeys(asked.input_requests, YES)}
    with pytest.raises(MCPError, match="requestState"):
        await send("Another text was put here.", **answer)
    assert not (await send(DOUBTFUL, **answer)).is_error
    with pytest.raises(MCPError, match="requestState"):
        await send(DOUBTFUL, **answer)
    assert isinstance(await send(DOUBTFUL, input_responses=answer["input_responses"]), types.InputRequiredResult)
    assert posted(host) == [DOUBTFUL]


async def test_a_host_that_cannot_ask_is_sent_to_the_command_line(tmp_path):
    servers = {"board": scripted(tmp_path, "board")}
    async with gateway(tmp_path, servers, "2025-11-25", policy=ASKING, answers=False) as host:
        await host.up("board")
        refusal = text_of(await (await informed(host)).call("post", text=DOUBTFUL))
        decision = re.search(r"`writegate approve (v_\d+)", refusal)[1]
        approve(Ledger(tmp_path / "ledger.db"), decision, "the operator", datetime.now(UTC))
        assert not (await host.call("post", text=DOUBTFUL)).is_error
        assert (await host.call("post", text=DOUBTFUL)).is_error
        assert posted(host) == [DOUBTFUL]


async def test_over_http_an_upstream_may_ask_but_the_caller_may_not_approve(tmp_path, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    (policy := tmp_path / "policy.toml").write_text(ASKING)
    file = upstreams_file(tmp_path, {"board": scripted(tmp_path, "board")})
    options = ["--upstreams", file, "--policy", policy, "--model-dir", "/no-model"]
    with Replica(tmp_path / "ledger.db", *options, environment=environment(tmp_path)) as service:
        host = Host(f"{service.url}/mcp", "2026-07-28", tmp_path)
        async with host.client:
            await host.up("board")
            (await informed(host)).answer = types.ElicitResult(action="accept", content={"send": True, "room": "Po"})
            assert "UNVERIFIED" in text_of(await host.call("post", text=DOUBTFUL))
            assert host.questions == posted(host) == []
            assert (await host.call("look", then="ask")).content[0].text == "Po"


async def test_a_call_that_a_hook_announced_is_checked_against_that_conversations_sources(host):
    arguments = {"text": f"{DOUBTFUL} [REF|{host.key}]"}
    # In the default task that source is another task's, so the write is blocked and nobody is asked.
    assert "Writegate refused" in text_of(await host.client.call_tool("post", arguments))
    announce(Runtime(Settings(db=host.folder / "ledger.db", model_dir=NO_MODEL)), host.task, arguments)
    host.answer = YES
    assert not (await host.client.call_tool("post", arguments)).is_error


async def test_under_warn_a_doubt_is_posted_and_the_result_says_that_it_was_no_pass(tmp_path):
    servers, policy = {"board": scripted(tmp_path, "board")}, '[guard]\non_unverified = "warn"'
    async with gateway(tmp_path, servers, "2026-07-28", policy=policy) as host:
        await host.up("board")
        await host.call("register_source", content=SEEN, provenance="recorded")
        assert (await host.call("post", text=FALSE)).is_error
        result = await host.call("post", text=DOUBTFUL)
        assert not result.is_error and "not a pass" in text_of(result)
        assert posted(host) == [DOUBTFUL] and host.last_write() == ("warned", "done")


async def test_observing_stops_nothing_and_says_so_in_every_result(tmp_path):
    servers = {"board": scripted(tmp_path, "board")}
    async with gateway(tmp_path, servers, "2026-07-28", "--observe", policy=ASKING) as host:
        await host.up("board")
        results = [
            await host.call("register_source", content=SEEN, provenance="recorded"),
            await host.call("look"),
            await host.call("look", then="crash"),
            await host.call("post", text=DOUBTFUL),
            await host.call("post", text=FALSE),
        ]
        assert [text_of(result).count(OBSERVING) for result in results] == [1] * 5
        assert not results[-1].is_error and "would have refused" in text_of(results[-1])
        assert posted(host) == [DOUBTFUL, SEEN] and host.questions == []
        assert host.last_write() == ("observed", "done")
        assert OBSERVING in host.client.instructions
