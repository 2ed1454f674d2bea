"""Wrong input gets an error that names the cause, and stores nothing."""

from datetime import UTC, datetime, timedelta, timezone

import anyio
import pytest

from writegate_policies import Provenance
from writegate_tools.cite import Request, cite
from writegate_tools.errors import InvalidInput
from writegate_tools.register_source import register_source

SOURCE = {"content": "disk: 71%", "provenance": "live", "origin": "", "observed_at": "", "task": ""}


def register(agent, **changes):
    return anyio.run(register_source, agent.runtime, *(SOURCE | changes).values())


def nested(depth):
    return '{"a":' * depth + "1" + "}" * depth


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"provenance": "gossip"}, "`gossip`.*live, reference, recorded, memory"),
        ({"provenance": "knowledge"}, "`knowledge`.*live, reference, recorded, memory"),
        ({"observed_at": "2999-01-01T00:00:00Z"}, "in the future"),
        ({"observed_at": "yesterday"}, "not an ISO 8601 time"),
        ({"observed_at": "0001-01-01T00:00:00+14:00"}, "not an ISO 8601 time"),
        ({"content": " \n"}, "empty and has no `origin`"),
        ({"content": "half \ud83d"}, "not valid Unicode"),
        ({"content": "é" * 2_000_001}, "limit of 4 MB"),
        ({"origin": "x" * 100_001}, "`origin`.*limit of 100 kB"),
        ({"task": "x" * 201}, "`task`.*limit of 200 bytes"),
        ({"content": nested(201)}, "limit of 200 levels"),
        ({"content": nested(100_000)}, "limit of 200 levels"),
    ],
)
def test_a_refused_source_is_not_stored_and_the_others_are_kept(gate, changes, message):
    register(gate)
    with pytest.raises(InvalidInput, match=message):
        register(gate, **changes)
    assert gate.runtime.ledger.recent_sources(10) == [("d_1", "live", "")]


@pytest.mark.parametrize(
    "changes",
    [
        {"content": "", "origin": "grep ERROR app.log"},
        {"content": nested(200)},
        {"content": "a\0b"},
        {"task": "x" * 200},
    ],
    ids=["empty with an origin", "200 deep", "a null character", "longest task"],
)
def test_an_odd_but_valid_source_is_stored_as_given(gate, changes):
    key = register(gate, **changes).key
    assert gate.runtime.ledger.sources([key])[key].content == (SOURCE | changes)["content"]


def test_a_clock_that_runs_a_little_fast_buys_no_freshness(gate):
    ahead = (gate.now + timedelta(seconds=45)).astimezone(timezone(timedelta(hours=9)))
    assert register(gate, observed_at=ahead.isoformat()).fresh_until == gate.now + timedelta(seconds=300)


def test_a_time_without_a_zone_is_utc(gate):
    source = register(gate, observed_at="2020-05-01T10:00:00")
    assert (source.fresh_until, source.provenance) == (datetime(2020, 5, 1, 10, 5, tzinfo=UTC), "recorded")


def test_a_task_holds_2000_sources(gate):
    task = gate.runtime.task("")
    for number in range(1999):
        gate.runtime.ledger.add_source(task, str(number), Provenance.RECORDED, "", gate.now)
    assert register(gate).key == "d_2000"
    with pytest.raises(InvalidInput, match="limit of 2,000 sources"):
        register(gate)
    assert register(gate, task="next").key == "d_2001"


@pytest.mark.parametrize(
    ("text", "surface", "message"),
    [
        ("Hi.", "billboard", "`billboard`.*scratch, chat, ticket, pull_request, commit, incident_record, runbook"),
        ("", "chat", "empty"),
        ("\ufeff \r\n", "chat", "empty"),
        ("half \ud83d", "chat", "not valid Unicode"),
        ("x" * 100_001, "chat", "limit of 100 kB"),
        ("".join(f"- Job {number} failed.\n" for number in range(1001)), "chat", "limit of 1,000 claims"),
    ],
    ids=["surface", "empty", "blank", "surrogate", "too long", "too many claims"],
)
def test_a_refused_draft_gets_no_decision(gate, text, surface, message):
    with pytest.raises(InvalidInput, match=message):
        gate.verify(text, surface)
    assert gate.runtime.ledger.decisions(10) == []


@pytest.mark.parametrize(
    ("requests", "surface", "message"),
    [
        ([], "", "at least one claim"),
        ([Request(" ")], "", "a claim is empty"),
        ([Request("The disk is full.")], "billboard", "the surfaces are"),
        ([Request("The disk is full.")] * 101, "", "limit of 100"),
        ([Request("x" * 60_000)] * 2, "", "limit of 100 kB"),
        ([Request("The disk is full.", quote="x" * 10_001)], "", "limit of 10 kB"),
        ([Request("The disk is full.", query="x" * 10_001)], "", "limit of 10 kB"),
    ],
)
def test_a_wrong_cite_is_refused(gate, requests, surface, message):
    with pytest.raises(InvalidInput, match=message):
        anyio.run(cite, gate.runtime, requests, surface)


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ("SELECT * FROM d_1", "limit of 200 rows"),
        ("SELECT count(*) FROM d_1 a, d_1 b, d_1 c, d_1 d, d_1 e", "limit of 2 s"),
    ],
)
def test_a_query_past_a_limit_proves_nothing(gate, query, message):
    gate.register("job,state\n" + "".join(f"job-{number},done\n" for number in range(201)))
    citation = gate.cite("There are 201 jobs.", query=query)
    assert citation.verdict == "unverified"
    assert message in citation.reason


@pytest.mark.parametrize("key", ["d_0", "d_2", "a_1", "d_" + "9" * 30])
def test_a_key_that_names_no_source_blocks(gate, key):
    register(gate)
    assert gate.verify(f"The disk is at 71% [REF|{key}].").decision == "block"
    assert gate.cite("The disk is at 71%.", [key]).verdict == "unsupported"


def test_a_byte_order_mark_and_crlf_change_no_verdict(gate):
    def verdicts(written):
        gate.task = written("task\n")
        gate.register(written("host,state\nweb-1,up\nweb-2,down\n"))
        text = written("# Hosts\n\n- web-1 is up.\n- web-2 is up.\n")
        claims = gate.verify(text).claims
        return [(text[claim.start : claim.end], claim.verdict) for claim in claims]

    clean = verdicts(str)
    assert ("web-2 is up.", "contradicted") in clean
    assert verdicts(lambda text: "\ufeff" + text.replace("\n", "\r\n")) == clean


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"reviewer": "gpt"}, "`local`, .* `PROVIDER:MODEL` or `command:PROGRAM`"),
        ({"reviewer": "command: "}, "needs a program"),
        ({"reviewer": "command:ask 'unclosed"}, "cannot be read"),
        ({"policy": "lenient"}, "default, strict, rag"),
    ],
)
def test_a_wrong_setting_stops_the_start(agent_with, settings, message):
    with pytest.raises(InvalidInput, match=message):
        agent_with(**settings)
