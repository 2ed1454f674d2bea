"""The server as a process, driven by the official client on both revisions of the protocol."""

import hashlib
import json
import sys
from uuid import uuid4

import jsonschema
import pytest
from anyio.to_thread import run_sync
from mcp import Client, MCPError, StdioServerParameters

from scripted_reviewers import CLAIM, CREDULOUS, NOTE, QUOTE, endpoint_fixture, program  # noqa: F401

pytestmark = pytest.mark.anyio
MODES = {"2025-11-25": "legacy", "2026-07-28": "auto"}
PODS = "NAME       STATUS    RESTARTS\nbasket-1   Running   0\nbasket-2   Pending   17\nsearch-1   Running   41\n"
DOUBTS_TWO_CLAIMS = CREDULOUS.replace(
    '"supported"', '"contradicted" if "has 41" in c["claim"] else "unsure" if "vendor" in c["claim"] else "supported"'
)


@pytest.fixture(scope="module")
def anyio_backend():
    return "asyncio"


@pytest.fixture(scope="module", params=MODES)
def revision(request):
    return request.param


def connect(revision, *options, environment=None):
    arguments = ["-m", "writegate", "serve", *map(str, options)]
    server = StdioServerParameters(command=sys.executable, args=arguments, env=environment)
    return Client(server, mode=MODES[revision], read_timeout_seconds=120)


@pytest.fixture(scope="module")
async def client(revision, tmp_path_factory):
    folder = tmp_path_factory.mktemp("server")
    async with connect(
        revision, "--db", folder / "ledger.db", "--reviewer", program(folder, DOUBTS_TWO_CLAIMS)
    ) as client:
        yield client


@pytest.fixture
async def call(client):
    """Calls a tool in the test's own task, holds the result to the tool's schema, and gives it with its text."""
    task = uuid4().hex
    tools = {tool.name: tool for tool in (await client.list_tools()).tools}

    async def call(name, progress=None, **arguments):
        result = await client.call_tool(name, {"task": task, **arguments}, progress_callback=progress)
        (block,) = result.content
        assert not result.is_error, block.text
        jsonschema.validate(result.structured_content, tools[name].output_schema)
        return result.structured_content, block.text

    return call


async def test_the_revision_asked_for_is_spoken(client, revision):
    assert client.protocol_version == revision


async def test_the_three_tools_have_flat_typed_schemas(client):
    tools = (await client.list_tools()).tools
    required = {tool.name: tool.input_schema.get("required", []) for tool in tools}
    assert required == {"register_source": ["content", "provenance"], "cite": [], "verify_write": ["text", "surface"]}
    for tool in tools:
        for schema in (tool.input_schema, tool.output_schema):
            jsonschema.Draft202012Validator.check_schema(schema)
            assert not [word for word in ("$ref", "$defs", "anyOf", "oneOf", "allOf") if word in json.dumps(schema)]
        assert tool.input_schema["additionalProperties"] is False
        for argument in tool.input_schema["properties"].values():
            assert argument["description"]
            assert argument.get("items", argument)["type"] in ("string", "boolean")
    assert "incident_record" in tools[2].input_schema["properties"]["surface"]["enum"]


async def test_the_tools_say_that_they_add_to_the_ledger_and_destroy_nothing(client):
    hints = [tool.annotations for tool in (await client.list_tools()).tools]
    assert [(h.read_only_hint, h.destructive_hint, h.open_world_hint) for h in hints] == [(False, False, False)] * 3


async def test_what_teaches_the_agent_fits_in_2_kb(client):
    tools = (await client.list_tools()).tools
    assert all(tool.name in client.instructions for tool in tools)
    for text in (client.instructions, *(tool.description for tool in tools)):
        assert 0 < len(text.encode()) < 2000


async def test_a_registered_source_gives_its_key_freshness_and_tables(call):
    source, text = await call("register_source", content=PODS, provenance="live", origin="kubectl get pods")
    assert (source["provenance"], source["acquired"]) == ("live", "declared")
    assert source["fresh_until"]
    assert (source["tables"][0]["name"], source["tables"][0]["rows"]) == (source["key"], 3)
    assert f"[REF|{source['key']}]" in text
    assert "restarts" in text.lower()


async def test_a_grounded_draft_gets_clean_text_and_a_receipt_bound_to_it(call):
    source, _ = await call("register_source", content=PODS, provenance="live", origin="kubectl get pods")
    result, text = await call("verify_write", text=f"basket-2 is Pending [REF|{source['key']}].", surface="chat")
    assert (result["decision"], result["clean_text"]) == ("allow", "basket-2 is Pending.")
    assert result["receipt"]["digest"] == hashlib.sha256(b"chat\nbasket-2 is Pending.").hexdigest()
    assert result["receipt"]["expires_at"] == source["fresh_until"]
    assert text.startswith("ALLOW")
    assert text.endswith("\nbasket-2 is Pending.")


async def test_the_text_of_a_refusal_is_complete_alone(call):
    await call("register_source", content=PODS, provenance="live", origin="kubectl get pods")
    result, text = await call("verify_write", text="basket-2 has 41 restarts.", surface="ticket")
    (claim,) = result["claims"]
    assert (result["decision"], result["receipt"]) == ("block", None)
    assert text.startswith("BLOCK")
    assert all(claim[part] and claim[part] in text for part in ("text", "reason", "fix"))


async def test_an_unverified_draft_is_said_not_to_be_a_pass(call):
    await call("register_source", content=NOTE, provenance="recorded")
    result, text = await call("verify_write", text="The vendor refunded the invoice.", surface="ticket")
    assert result["decision"] == "unverified"
    assert "not a pass" in text


@pytest.mark.parametrize("encode", [list, json.dumps], ids=["lists", "lists as strings"])
async def test_one_cite_takes_many_claims(call, encode):
    source, _ = await call("register_source", content=NOTE, provenance="recorded")
    claims, quotes = [CLAIM, "The vendor refunded the invoice."], [QUOTE, "refund issued"]
    result, text = await call("cite", claims=encode(claims), quotes=encode(quotes), sources=source["key"])
    assert [entry["verdict"] for entry in result["results"]] == ["supported", "unsupported"]
    assert result["verdict"] == "unsupported"
    assert f"night shift [REF|{source['key']}]." in text
    assert "refund issued" in text


async def test_a_lone_claim_that_opens_with_a_bracket_is_not_taken_for_json(call):
    await call("register_source", content=NOTE, provenance="recorded")
    result, _ = await call("cite", claims=f"[Boilers] {CLAIM}")
    assert len(result["results"]) == 1


async def test_progress_rises_to_its_total(call):
    steps = []

    async def progress(done, total, _message):
        steps.append((done, total))

    await call("register_source", content=NOTE, provenance="recorded")
    await call("verify_write", progress, text=f"{CLAIM} The vendor refunded the invoice.", surface="ticket")
    await call("register_source", content="Lets the last notice arrive.", provenance="memory")
    assert (min(steps), max(steps), len(set(steps))) == ((1, 4), (4, 4), len(steps))


async def test_the_policy_and_the_sources_are_resources(client, call):
    content = "温度 21°C\r\n1.10"
    source, _ = await call("register_source", content=content, provenance="live", origin="cat sensor")
    uri = f"writegate://sources/{source['key']}"
    assert {"writegate://policy", uri} <= {str(entry.uri) for entry in (await client.list_resources()).resources}
    (template,) = (await client.list_resource_templates()).resource_templates
    assert template.uri_template.format(key=source["key"]) == uri
    assert (await client.read_resource(uri)).contents[0].text == content
    policy = json.loads((await client.read_resource("writegate://policy")).contents[0].text)
    assert policy["stakes"]["record"]["threshold"] == 70


async def test_the_prompt_walks_through_a_write_to_the_surface_given(client):
    assert [prompt.name for prompt in (await client.list_prompts()).prompts] == ["grounded_write"]
    (message,) = (
        await client.get_prompt("grounded_write", {"topic": "The {eu} outage", "surface": "runbook"})
    ).messages
    assert all(part in message.content.text for part in ("The {eu} outage", "`runbook`", "verify_write"))


async def test_what_does_not_exist_is_named_in_an_error(client):
    with pytest.raises(MCPError, match="d_99999"):
        await client.read_resource("writegate://sources/d_99999")
    with pytest.raises(MCPError, match="grounded_write"):
        await client.get_prompt("poem")
    with pytest.raises(MCPError, match="incident_record"):
        await client.get_prompt("grounded_write", {"surface": "billboard"})
    with pytest.raises(MCPError, match="verify_write"):
        await client.call_tool("publish", {})


@pytest.mark.parametrize(
    ("tool", "arguments", "message"),
    [
        ("verify_write", {"text": "Hi.", "surface": "chat", "force": True}, "`force`; the arguments are text, surface"),
        ("verify_write", {"text": "Hi."}, "`surface`"),
        ("verify_write", {"text": 7, "surface": "chat"}, "`text`"),
        ("verify_write", {"text": "Hi.", "surface": "billboard"}, "pull_request"),
        ("register_source", {"content": "x" * 4_000_001, "provenance": "live"}, "4 MB"),
        ("cite", {}, "either `claim`"),
        ("cite", {"claim": "A.", "claims": ["B."]}, "either `claim`"),
        ("cite", {"claims": ["A.", "B."], "quotes": ["a"]}, "one entry for each"),
        ("cite", {"claims": '["A.", "B.'}, "Invalid JSON"),
        ("cite", {"claims": '["A.", ' + "[" * 5000}, "`claims`"),
    ],
)
async def test_a_wrong_call_is_an_error_that_the_model_can_read(client, tool, arguments, message):
    result = await client.call_tool(tool, arguments)
    assert result.is_error
    assert message in result.content[0].text


async def test_the_server_answers_while_the_model_is_still_downloading(revision, endpoint, tmp_path):
    environment = {"HF_ENDPOINT": endpoint.url, "HF_HOME": str(tmp_path), "HF_HUB_ETAG_TIMEOUT": "600"}
    environment |= {"WRITEGATE_DB": str(tmp_path / "ledger.db"), "WRITEGATE_DEADLINE": "3"}
    async with connect(revision, environment=environment) as client:
        assert await run_sync(endpoint.download_asked.wait, 120)
        assert len((await client.list_tools()).tools) == 3
        await client.call_tool("register_source", {"content": NOTE, "provenance": "recorded"})
        result = (await client.call_tool("verify_write", {"text": CLAIM, "surface": "chat"})).structured_content
    assert result["decision"] == "unverified"
    assert "time limit of 3 s" in result["claims"][0]["reason"]
