"""Sub-agents' reports, and sources that were retracted."""

import json
import sys

import pytest
from mcp import Client, StdioServerParameters

from conftest import Agent
from hook_hosts import LITERAL
from scripted_reviewers import NO_MODEL, program
from teams import LISTING, PENDING, PODS, ROW, SIGNED, as_task, report, through_three_agents
from writegate_tools import lineage
from writegate_tools.errors import InvalidInput
from writegate_tools.ledger.watches import outdate, watch


def only_claim(result):
    (claim,) = result.claims
    return claim


def test_a_claim_through_three_agents_has_its_whole_path_and_its_original_quote(gate):
    result = through_three_agents(gate).verify(f"{PENDING} [REF|a_5].")
    claim = only_claim(result)
    assert (result.decision, claim.provenance, claim.sources) == ("allow", "live", ["d_1"])
    assert [(piece.quote, piece.via) for piece in claim.evidence] == [(ROW, ("a_3", "a_4", "a_5"))]
    assert result.receipt.expires_at > gate.now


def test_registering_a_report_names_its_sources_and_its_dead_tags(gate):
    registered = through_three_agents(gate).register("Two things [REF|a_5|d_99|a_1].", "agent")
    assert (registered.key, registered.provenance) == ("a_6", "agent")
    assert (registered.cites, registered.dead_tags) == (["d_1", "d_2"], ["d_99", "a_1"])


def test_an_empty_report_is_refused(gate):
    with pytest.raises(InvalidInput, match="report is empty"):
        gate.register(" \n", "agent", "reader")


def test_a_long_chain_of_reports_resolves(gate):
    key = as_task(gate, "reader").register(PODS, "live", LISTING).key
    for depth in range(40):
        key = report(gate, f"relay {depth}", f"As it was passed to me [REF|{key}].")
    claim = only_claim(as_task(gate, "writer").verify(f"{PENDING} [REF|{key}]."))
    assert (claim.verdict, len(claim.evidence[0].via)) == ("supported", 40)


def test_an_untagged_claim_or_a_copied_tag_rests_on_the_tasks_own_reports(gate):
    through_three_agents(gate).register("The lead says so [REF|a_5].", "agent")
    for draft in (f"{PENDING}.", f"{PENDING} [REF|d_1]."):
        claim = only_claim(gate.verify(draft))
        assert (claim.verdict, claim.evidence[0].via) == ("supported", ("a_3", "a_4", "a_5", "a_6"))


def test_without_a_report_another_tasks_source_is_still_memory(gate):
    claim = only_claim(through_three_agents(gate).verify(f"{PENDING} [REF|d_1]."))
    assert (claim.verdict, claim.provenance) == ("weak", "memory")


def test_a_report_cannot_launder_a_misquote(gate):
    as_task(gate, "reader").register(PODS, "live", LISTING)
    inner = report(gate, "reader", "ledger-1 is Pending [REF|d_1].")
    outer = report(gate, "lead", f"ledger-1 is Pending [REF|{inner}].")
    claim = only_claim(as_task(gate, "writer").verify(f"ledger-1 is Pending [REF|{outer}]."))
    assert (claim.verdict, claim.evidence[0].key, claim.evidence[0].via) == ("contradicted", "d_1", (inner, outer))


QUOTES_THE_REPORT = LITERAL.replace('material["sources"]', '[{"key": "a_2", "content": words}]')


@pytest.mark.parametrize("reviewer", [LITERAL, QUOTES_THE_REPORT], ids=["reads", "quotes the report"])
@pytest.mark.parametrize("in_report", ["", " [REF|d_1]", " [REF|d_77]", " [REF|a_2]"])
@pytest.mark.parametrize("in_draft", ["", " [REF|a_2]"])
def test_a_report_cannot_launder_an_invention(agent_with, tmp_path, reviewer, in_report, in_draft):
    agent, invention = agent_with(reviewer=program(tmp_path, reviewer)), "The failover lost 412 orders"
    as_task(agent, "reader").register(PODS, "live", LISTING)
    report(agent, "writer", f"{invention}{in_report}.")
    result = agent.verify(f"{invention}{in_draft}.")
    assert result.decision != "allow"
    assert "a_2" not in {piece.key for piece in only_claim(result).evidence}


def test_a_reports_own_words_are_no_proof(gate):
    citation = through_three_agents(gate).cite("The audit is done.", ["a_5"], quote="the audit is done")
    assert (citation.verdict, citation.cited) == ("unsupported", "The audit is done.")


def test_a_report_cannot_cite_what_is_stored_after_it(gate):
    key = report(gate, "reader", f"{PENDING} [REF|d_2].")
    gate.register(PODS, "live", LISTING)
    claim = only_claim(as_task(gate, "writer").verify(f"{PENDING} [REF|{key}]."))
    assert claim.verdict == "unsupported"
    assert "own words are not evidence" in claim.reason


def test_each_claim_takes_the_class_that_it_needs_and_no_other(gate):
    result = through_three_agents(gate).verify(f"{PENDING} [REF|a_5]. {SIGNED} [REF|a_5].")
    assert [claim.provenance for claim in result.claims] == ["live", "recorded"]


@pytest.mark.parametrize(("provenance", "age", "counted"), [("memory", 0, "memory"), ("live", 400, "recorded")])
def test_a_fresh_report_does_not_strengthen_its_source(gate, provenance, age, counted):
    as_task(gate, "reader").register(PODS, provenance, LISTING, age)
    key = report(gate, "lead", f"{PENDING} [REF|d_1].")
    claim = only_claim(as_task(gate, "writer").verify(f"{PENDING} [REF|{key}]."))
    assert (claim.verdict, claim.provenance) == ("weak", counted)


@pytest.mark.parametrize("reads_again", ["reader", "analyst", "writer"])
def test_a_later_reading_by_any_agent_on_the_path_decides(gate, reads_again):
    through_three_agents(gate).wait(30)
    later = as_task(gate, reads_again).register(PODS.replace("Pending", "Running"), "live", f"{LISTING} (again)").key
    claim = only_claim(as_task(gate, "writer").verify(f"{PENDING} [REF|a_5]."))
    assert (claim.verdict, claim.evidence[0].key) == ("contradicted", later)
    cited = gate.cite("mailer-2 is Running.", ["a_5"]).cited
    assert gate.verify(cited).decision == "allow"


def test_a_reading_that_the_sub_agents_own_edit_made_stale_stays_stale(gate):
    ledger, task = through_three_agents(gate).runtime.ledger, gate.runtime.task("reader")
    watch(ledger, task, "d_1", ["pods.txt"], edits_seen=True)
    assert gate.verify(f"{PENDING} [REF|a_5].").decision == "allow"
    outdate(ledger, task, "pods.txt", False, gate.now)
    assert only_claim(gate.verify(f"{PENDING} [REF|a_5].")).verdict == "weak"


def test_cite_tags_with_the_report_and_takes_a_quote_of_the_original(gate):
    citation = through_three_agents(gate).cite(f"{PENDING}.", ["a_5"], quote=ROW)
    assert citation.cited == f"{PENDING} [REF|a_5]."
    assert gate.verify(citation.cited).decision == "allow"


def test_a_sub_agents_query_reaches_the_reviewer_of_whoever_repeats_the_claim(agent_with, tmp_path):
    prompt, claim = tmp_path / "prompt.txt", "The pods needed 4 restarts between them"
    answered = '"query":"SELECT sum(RESTARTS) FROM d_1","answer":[[4]]'
    agent = agent_with(reviewer=program(tmp_path, "open(sys.argv[1], 'w').write(sys.stdin.read())", prompt))
    as_task(agent, "reader").register(PODS.replace("   0", "   1").replace("   4", "   3"), "live", LISTING)
    agent.verify(f"{claim}.")
    assert answered not in prompt.read_text()
    agent.cite(f"{claim}.", query="SELECT sum(RESTARTS) FROM d_1")
    key = report(agent, "reader", f"{claim} [REF|d_1].")
    prompt.unlink()
    as_task(agent, "writer").verify(f"{claim} [REF|{key}].")
    assert answered in prompt.read_text()


def test_a_report_never_reaches_another_callers_data(gate):
    red, blue = (Agent(gate.runtime.for_caller(team)) for team in ("red", "blue"))
    through_three_agents(red)
    registered = as_task(blue, "writer").register("Theirs [REF|d_1|a_5].", "agent")
    assert (registered.cites, registered.dead_tags) == ([], ["d_1", "a_5"])
    results = [blue.verify(f"{PENDING} [REF|{key}].") for key in ("a_5", registered.key)]
    assert [(r.decision, only_claim(r).evidence) for r in results] == [("block", [])] * 2
    theirs = red.verify(f"{PENDING} [REF|a_5].")
    assert theirs.decision == "allow"
    ledger = blue.runtime.ledger
    assert LISTING not in lineage.render(lineage.graph_of_task(ledger, "writer"), "json")
    assert lineage.replay(ledger, gate.runtime.policy).replayed == 2
    for attempt in (
        lambda: lineage.impact(ledger, "d_1"),
        lambda: lineage.retract(ledger, "d_1", "", blue.now),
        lambda: lineage.graph_of_task(ledger, "reader"),
        lambda: lineage.graph_of_decision(ledger, theirs.id),
    ):
        with pytest.raises(InvalidInput, match=r"^no (source|task|decision)"):
            attempt()


@pytest.mark.parametrize("key", ["d_1", "a_3", "a_5"])
def test_a_retraction_anywhere_on_the_path_ends_its_support(gate, key):
    through_three_agents(gate).register("The lead says so [REF|a_5].", "agent")
    drafts = (f"{PENDING} [REF|a_5].", f"{PENDING}.")
    assert [gate.verify(draft).decision for draft in drafts] == ["allow"] * 2
    lineage.retract(gate.runtime.ledger, key, "the wrong cluster", gate.now)
    for claim in (only_claim(gate.verify(draft)) for draft in drafts):
        assert (claim.blocking, claim.sources) == (True, [])
        assert "retracted" in claim.reason
        assert key in claim.reason


def test_a_retracted_source_is_refused_with_the_first_reason_given(gate):
    gate.register(PODS, "live", LISTING)
    for reason in ("the wrong cluster", "another"):
        lineage.retract(gate.runtime.ledger, "d_1", reason, gate.now)
    assert only_claim(gate.verify(f"{PENDING} [REF|d_1].")).reason.endswith("retracted: the wrong cluster")
    assert "retracted" in only_claim(gate.verify(f"{PENDING}.")).reason
    assert gate.cite(f"{PENDING}.", quote=ROW).verdict == "unsupported"
    gate.register(PODS, "live", LISTING)
    assert gate.verify(f"{PENDING}.").decision == "allow"


def test_only_the_operator_retracts_a_pinned_reference(agent_with, tmp_path):
    (tmp_path / "notes.md").write_text(f"{SIGNED}.")
    (tmp_path / "team.toml").write_text('extends = "default"\nreferences = ["notes.md"]\n')
    agent = agent_with(policy=str(tmp_path / "team.toml"), model_dir=NO_MODEL)
    with pytest.raises(InvalidInput, match="only the operator"):
        lineage.retract(agent.runtime.ledger.owned_by("red"), "d_1", "", agent.now)
    assert agent.verify(f"{SIGNED}.").decision == "allow"
    lineage.retract(agent.runtime.ledger, "d_1", "", agent.now)
    assert agent.verify(f"{SIGNED}.").decision == "block"


@pytest.mark.anyio
async def test_a_report_and_its_footnote_cross_two_server_processes(tmp_path):
    arguments = ["-m", "writegate", "serve", "--db", str(tmp_path / "ledger.db"), "--model-dir", "/no-model"]
    server = StdioServerParameters(command=sys.executable, args=arguments)
    async with Client(server) as child, Client(server) as parent:
        schema = (await parent.list_tools()).tools[0].input_schema
        assert "agent" in schema["properties"]["provenance"]["enum"]
        source = {"content": PODS, "provenance": "live", "origin": LISTING, "task": "child"}
        await child.call_tool("register_source", source)
        said = {"content": f"{PENDING} [REF|d_1].", "provenance": "agent", "task": "child"}
        assert "[REF|a_2]" in (await child.call_tool("register_source", said)).content[0].text
        draft = {"text": f"{PENDING} [REF|a_2].", "surface": "ticket", "task": "parent", "footnotes": True}
        reply = await parent.call_tool("verify_write", draft)
    result = reply.structured_content
    assert result["decision"] == "allow", json.dumps(result)
    assert result["claims"][0]["evidence"][0]["via"] == ["a_2"]
    assert result["clean_text"].startswith(f"{PENDING}.[^1]\n\n[^1]: `{LISTING}`")
    assert "d_1 (live, declared, via a_2)" in reply.content[0].text
    assert reply.content[0].text.endswith(result["clean_text"])
