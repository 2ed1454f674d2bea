"""The everything server through the gateway, beside the same server reached directly."""

import base64
import gzip
from contextlib import AsyncExitStack

import pytest
from mcp import MCPError, StdioServerParameters, types

from gateways import MODES, Host, entry, gateway, text_of
from node_packages import command

pytestmark = [pytest.mark.anyio, pytest.mark.filterwarnings("ignore::mcp.shared.exceptions.MCPDeprecationWarning")]
PACKAGE = "@modelcontextprotocol/server-everything"
DOCUMENT = "demo://resource/static/document/architecture.md"


@pytest.fixture(scope="module")
def anyio_backend():
    return "asyncio"


@pytest.fixture(scope="module")
async def direct(tmp_path_factory):
    host = Host(StdioServerParameters(**entry(command(PACKAGE))), "2025-11-25", tmp_path_factory.mktemp("direct"))
    async with host.client:
        yield host


@pytest.fixture(scope="module", params=MODES)
async def running(request, direct, tmp_path_factory):
    """Opened after `direct`, since clients must be closed in the reverse order."""
    async with gateway(tmp_path_factory.mktemp("all"), {"all": entry(command(PACKAGE))}, request.param) as host:
        await host.up("all")
        yield host


@pytest.fixture
def host(running):
    return running.afresh()


async def test_the_revision_asked_for_is_spoken(host):
    assert host.client.protocol_version == host.revision


async def test_every_tool_is_offered_unchanged_but_the_one_that_needs_tasks(host, direct):
    def shapes(tools):
        # 2026-07-28 has no `execution`.
        return {name: tool.model_dump(exclude={"execution"}) for name, tool in tools.items()}

    theirs, ours = shapes(await direct.tools()), shapes(await host.tools())
    del theirs["simulate-research-query"]
    assert "trigger-elicitation-request" in theirs
    assert [ours.pop(name)["name"] for name in list(ours)[:3]] == ["register_source", "cite", "verify_write"]
    assert ours == theirs


@pytest.mark.parametrize(
    ("tool", "arguments"),
    [
        ("echo", {"message": "größer 😀\r\n\u2028"}),
        ("get-sum", {"a": 2, "b": 3.5}),
        ("get-sum", {"a": "two"}),
        ("get-tiny-image", {}),
        ("get-annotated-message", {"messageType": "error", "includeImage": True}),
        ("get-structured-content", {"location": "Chicago"}),
        ("get-resource-links", {"count": 4}),
    ],
)
async def test_a_result_comes_back_whole_with_one_note_after_it(host, direct, tool, arguments):
    theirs, ours = await direct.call(tool, **arguments), await host.call(tool, **arguments)
    assert (ours.content[:-1], ours.is_error) == (theirs.content, theirs.is_error)
    assert ours.structured_content == theirs.structured_content
    assert ours.content[-1].text.startswith("Writegate ")


async def test_structured_content_is_captured_once(host):
    result = await host.call("get-structured-content", location="Chicago")
    kept = await host.client.read_resource(f"writegate://sources/{result.meta['writegate/source']}")
    assert kept.contents[0].text == result.content[0].text


async def test_an_echo_is_no_evidence(host):
    claim = "The checkout service is healthy."
    await host.call("echo", message=claim)
    assert (await host.call("verify_write", text=claim, surface="chat")).structured_content["decision"] != "allow"


async def test_an_upstream_gets_the_environment_without_writegates_settings(host):
    variables = (await host.call("get-env")).content[0].text
    assert "XDG_STATE_HOME" in variables and "WRITEGATE_DEADLINE" not in variables


async def test_links_and_embedded_resources_can_be_followed(host):
    embedded = (await host.call("get-resource-reference", resourceType="Blob", resourceId=7)).content[1].resource
    assert b"Resource 7" in base64.b64decode(embedded.blob)
    assert b"Resource 7" in base64.b64decode((await host.client.read_resource(embedded.uri)).contents[0].blob)
    link = (await host.call("gzip-file-as-resource", name="a.gz", data="data:text/plain;base64,aGk=")).content[0]
    assert gzip.decompress(base64.b64decode((await host.client.read_resource(link.uri)).contents[0].blob)) == b"hi"


async def test_resources_pass_through_and_are_captured(host, direct):
    ours, theirs = (await host.client.list_resources()).resources, (await direct.client.list_resources()).resources
    assert theirs and all(resource in ours for resource in theirs)
    templates = (await host.client.list_resource_templates()).resource_templates
    assert templates[1:] == (await direct.client.list_resource_templates()).resource_templates

    read = await host.client.read_resource(DOCUMENT)
    assert read.contents == (await direct.client.read_resource(DOCUMENT)).contents
    kept = await host.client.read_resource(f"writegate://sources/{read.meta['writegate/source']}")
    assert kept.contents[0].text == read.contents[0].text
    with pytest.raises(MCPError, match="demo://nothing"):
        await host.client.read_resource("demo://nothing")


async def test_prompts_and_completions_pass_through(host, direct):
    assert (await host.client.list_prompts()).prompts[1:] == (await direct.client.list_prompts()).prompts
    ours, theirs = [await each.client.get_prompt("args-prompt", {"city": "Oslo"}) for each in (host, direct)]
    assert ours.messages == theirs.messages
    assert "verify_write" in (await host.client.get_prompt("grounded_write")).messages[0].content.text

    prompt = types.PromptReference(name="completable-prompt")
    template = types.ResourceTemplateReference(uri="demo://resource/dynamic/text/{resourceId}")
    for asked in [
        (prompt, {"name": "name", "value": ""}, {"department": "Sales"}),
        (template, {"name": "resourceId", "value": "3"}),
    ]:
        ours, theirs = [(await each.client.complete(*asked)).completion for each in (host, direct)]
        assert ours.values and ours == theirs


async def test_progress_passes_through(host):
    steps = []

    async def progress(done, total, _message):
        steps.append((done, total))

    result = await host.call("trigger-long-running-operation", progress, duration=0.3, steps=3)
    assert "completed" in text_of(result)
    # The last notice may be overtaken by the result.
    assert steps[:2] == [(1, 3), (2, 3)]


async def test_questions_reach_the_host_and_its_answers_the_server(host):
    host.answer = types.ElicitResult(action="accept", content={"name": "Danube"})
    assert "Danube" in text_of(await host.call("trigger-elicitation-request"))
    host.answer = types.ElicitResult(action="accept")
    assert "completed" in text_of(await host.call("trigger-url-elicitation", url="http://127.0.0.1/consent"))
    assert "Danube" in text_of(await host.call("trigger-sampling-request", prompt="river"))
    form, url, sampling = host.questions
    assert "name" in form.requested_schema["properties"] and url.url == "http://127.0.0.1/consent"
    assert "river" in sampling.messages[0].content.text


async def test_an_error_that_asks_for_a_page_to_be_opened_passes_through(host):
    with pytest.raises(MCPError) as raised:
        await host.call("trigger-url-elicitation", url="http://127.0.0.1/first", errorPath=True)
    assert raised.value.code == types.URL_ELICITATION_REQUIRED and raised.value.data["elicitations"]


async def test_a_subscription_brings_updates(host):
    async with AsyncExitStack() as stack:
        if host.revision == "2026-07-28":
            await stack.enter_async_context(host.client.listen(resource_subscriptions=[DOCUMENT]))
        else:
            await host.client.subscribe_resource(DOCUMENT)
        await host.call("toggle-subscriber-updates")
        stack.push_async_callback(host.call, "toggle-subscriber-updates")
        assert (await host.heard(types.ResourceUpdatedNotification)).params.uri == DOCUMENT


async def test_log_messages_reach_only_a_host_with_a_handshake(host):
    result = await host.call("toggle-simulated-logging")
    assert "Started" in text_of(result)
    if host.revision == "2025-11-25":
        assert (await host.heard(types.LoggingMessageNotification)).params.data
    await host.call("toggle-simulated-logging")
    logged = any(isinstance(notice, types.LoggingMessageNotification) for notice in host.notices)
    assert logged == (host.revision == "2025-11-25")
