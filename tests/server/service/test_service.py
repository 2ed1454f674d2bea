"""One service with several callers: the checks on each route, what each caller sees, and approvals."""

import json
from datetime import UTC, datetime, timedelta
from uuid import uuid4

import httpx2
import pytest
from mcp import MCPError
from prometheus_client.parser import text_string_to_metric_families

from benchmarks.replica import Replica, request
from http_service import MODES, bearer, call, connect, fetch, issue, run
from scripted_reviewers import CLAIM, CREDULOUS, NOTE, QUOTE, program
from writegate.service import tokens
from writegate_tools import limits
from writegate_tools.ledger import Ledger

pytestmark = pytest.mark.anyio
RATE = 100
SECRET = "NAME,STATUS\nzanzibar-1,Pending\nzanzibar-2,Running\n"
ROUTES = [
    ("POST", "/mcp"),
    ("GET", "/health"),
    ("GET", "/ready"),
    ("GET", "/metrics"),
    ("GET", "/decisions"),
    ("GET", "/decisions/v_1"),
    ("POST", "/decisions/v_1/approval"),
    ("GET", "/nothing"),
]


@pytest.fixture(scope="module")
def db(tmp_path_factory):
    path = tmp_path_factory.mktemp("service") / "ledger.db"
    issue(path, "first")
    return path


@pytest.fixture(scope="module")
def service(db):
    names = ("--allow-host", "gate.test", "--allow-origin", "https://chat.test")
    with Replica(db, "--reviewer", program(db.parent, CREDULOUS), "--rate-limit", RATE, *names) as service:
        yield service


@pytest.fixture
def token(db):
    """Issues a token to a new caller."""
    return lambda *options: issue(db, uuid4().hex, *options)


def refused_draft(service, agent):
    result = call(service, agent, "verify_write", text="The disk is full [REF|d_999999].", surface="ticket")
    assert result["structuredContent"]["decision"] == "block"
    return result["structuredContent"]["id"]


@pytest.mark.parametrize("revision", MODES)
async def test_the_official_client_gets_a_pass_with_progress(service, token, revision):
    heard = []

    async def progress(done, total, _message):
        heard.append((done, total))

    async with connect(service, token(), revision) as client:
        assert client.protocol_version == revision
        await client.call_tool("register_source", {"content": NOTE, "provenance": "recorded"})
        result = await client.call_tool("verify_write", {"text": CLAIM, "surface": "chat"}, progress_callback=progress)
    assert result.structured_content["decision"] == "allow"
    assert heard


@pytest.mark.parametrize(("method", "path"), ROUTES)
def test_every_route_checks_the_token_the_host_the_origin_and_the_size(service, token, method, path):
    good, large = token(), b" " * (limits.REQUEST_BYTES + 1)
    assert fetch(service, None, method, path).status_code == 401
    assert fetch(service, "wg_" + "0" * 64, method, path).status_code == 401
    assert fetch(service, good, method, path, {"Host": "gate.test.other.test"}).status_code == 421
    assert fetch(service, good, method, path, {"Origin": "https://other.test"}).status_code == 403
    too_large = fetch(service, good, method, path, content=large)
    assert too_large.status_code == 413 and "25 MB" in too_large.text
    assert fetch(service, good, method, path, content=iter([large])).status_code == 413


def test_the_host_and_origin_that_were_named_are_accepted(service, token):
    headers = {"Host": "Gate.test:443", "Origin": "https://chat.test"}
    assert fetch(service, token(), "GET", "/ready", headers).json() == {"status": "ready"}


def test_a_source_over_its_limit_gets_the_tools_own_error(service, token):
    result = call(service, token(), "register_source", content="\n" * 4_000_001, provenance="live")
    assert result["isError"] and "over the limit of 4 MB" in result["content"][0]["text"]


def test_a_revoked_or_expired_token_is_refused_at_once(service, db):
    issued = json.loads(run("token", "issue", "leaver", "--db", db, "--json").stdout)
    assert fetch(service, issued["token"], "GET", "/health").status_code == 200
    run("token", "revoke", issued["id"], "--db", db)
    assert fetch(service, issued["token"], "GET", "/health").json() == {"error": "the token is revoked"}
    then = datetime.now(UTC) - timedelta(days=2)
    _, old = tokens.issue(Ledger(db), "old", tokens.Role.AGENT, None, then, then + timedelta(days=1))
    assert fetch(service, old, "GET", "/health").json() == {"error": "the token is expired"}


@pytest.mark.parametrize("role", ["agent", "approver", "monitor"])
def test_each_role_opens_its_own_routes_and_no_other(service, token, role):
    held = token("--role", role)
    answers = {
        "agent": fetch(service, held, "POST", "/mcp", json=request("tools/list")),
        "approver": fetch(service, held, "GET", "/decisions"),
        "monitor": fetch(service, held, "GET", "/metrics"),
    }
    assert {name: a.status_code for name, a in answers.items()} == dict.fromkeys(answers, 403) | {role: 200}


@pytest.mark.parametrize("revision", MODES)
async def test_another_callers_source_is_like_one_that_does_not_exist(service, token, revision):
    owner, arguments = token(), {"content": SECRET, "provenance": "live", "origin": "cat xanadu.csv", "task": "shared"}
    key = call(service, owner, "register_source", **arguments)["structuredContent"]["key"]
    report = {"content": f"One pod is Pending [REF|{key}].", "provenance": "agent", "task": "shared"}
    report_key = call(service, owner, "register_source", **report)["structuredContent"]["key"]

    async def all_that_is_said(client, key):
        claim, query = "One pod is Pending.", f"SELECT * FROM {key} WHERE STATUS = 'Pending'"
        calls = [
            ("verify_write", {"text": claim, "surface": "scratch"}),
            ("verify_write", {"text": f"One pod is Pending [REF|{key}].", "surface": "scratch", "footnotes": True}),
            ("cite", {"claim": claim}),
            ("cite", {"claim": claim, "sources": [key]}),
            ("cite", {"claim": f"One pod is Pending [REF|{key}]."}),
            ("cite", {"claim": claim, "sources": [key], "quote": "Pending"}),
            ("cite", {"claim": claim, "query": query}),
            ("cite", {"claim": claim, "sources": [key], "query": query}),
        ]
        results = [await client.call_tool(tool, given | {"task": "shared"}) for tool, given in calls]
        relayed = {"content": f"One pod is Pending [REF|{key}].", "provenance": "agent", "task": key}
        results.append(relay := await client.call_tool("register_source", relayed))
        if not relay.is_error:
            text = f"One pod is Pending [REF|{relay.structured_content['key']}]."
            results.append(await client.call_tool("verify_write", {"text": text, "surface": "scratch", "task": key}))
        return [result.model_dump_json() for result in results]

    async with connect(service, token(), revision) as stranger:
        assert [r.name for r in (await stranger.list_resources()).resources] == ["policy"]
        for hidden in (key, report_key):
            with pytest.raises(MCPError, match="no resource"):
                await stranger.read_resource(f"writegate://sources/{hidden}")
            said = "".join(await all_that_is_said(stranger, hidden))
            assert not [word for word in ("zanzibar", "xanadu", '"allow"', '"supported"') if word in said]
    async with connect(service, owner, revision) as client:
        assert (await client.read_resource(f"writegate://sources/{key}")).contents[0].text == SECRET
        assert "zanzibar" in "".join(await all_that_is_said(client, key))


def test_a_team_shares_its_sources_but_not_with_a_caller_of_the_teams_name(service, db, token):
    first, second, namesake = token("--team", "boilers"), token("--team", "boilers"), issue(db, "boilers")
    call(service, first, "register_source", content=NOTE, provenance="recorded", task="valve")
    draft = {"text": QUOTE, "surface": "ticket", "task": "valve"}
    assert call(service, second, "verify_write", **draft)["structuredContent"]["decision"] == "allow"
    assert call(service, namesake, "verify_write", **draft)["structuredContent"]["decision"] != "allow"


def test_only_an_approver_of_the_same_team_approves_and_only_once(service, db, token):
    agent, approver = token("--team", "disks"), issue(db, "on-call", "--role", "approver", "--team", "disks")
    outsider = token("--role", "approver", "--team", "others")
    path = f"/decisions/{refused_draft(service, agent)}"
    assert fetch(service, agent, "POST", f"{path}/approval").status_code == 403
    assert fetch(service, outsider, "POST", f"{path}/approval").status_code == 404
    assert fetch(service, outsider, "GET", path).status_code == 404
    assert fetch(service, outsider, "GET", "/decisions").json() == []
    (waiting,) = fetch(service, approver, "GET", "/decisions").json()
    assert waiting["text"].startswith("The disk is full") and waiting["approval"] is None
    assert fetch(service, approver, "POST", f"{path}/approval").status_code == 201
    assert fetch(service, approver, "GET", path).json()["approval"]["approver"] == "on-call"
    assert fetch(service, approver, "POST", f"{path}/approval").status_code == 409


def test_a_caller_over_the_rate_is_told_to_wait_and_others_are_not(service, token):
    hasty = token()
    with httpx2.Client(base_url=service.url, headers=bearer(hasty), trust_env=False) as http:
        answers = (http.get("/health") for _ in range(10 * RATE))
        count, refused = next((count, answer) for count, answer in enumerate(answers) if answer.is_error)
    assert count >= RATE
    assert refused.status_code == 429 and int(refused.headers["Retry-After"]) >= 1
    assert fetch(service, token(), "GET", "/health").status_code == 200


def test_the_metrics_count_answers_calls_and_decisions_and_hold_no_callers_words(service, token):
    agent, monitor = token(), token("--role", "monitor")

    def scrape():
        text = fetch(service, monitor, "GET", "/metrics").text
        assert "private-words" not in text
        samples = [sample for family in text_string_to_metric_families(text) for sample in family.samples]
        return {(sample.name, *sample.labels.values()): sample.value for sample in samples}

    before = scrape()
    refused_draft(service, agent)
    fetch(service, None, "GET", "/private-words")
    fetch(service, agent, "POST", "/mcp", json=request("tools/call", name="private-words"))
    after = scrape()
    for series in (
        ("writegate_decisions_total", "block"),
        ("writegate_tool_seconds_count", "verify_write"),
        ("writegate_requests_total", "other", "401"),
    ):
        assert after[series] == before.get(series, 0) + 1
