"""The graph, attribution, impact and replay, and their commands."""

import json
import webbrowser
from datetime import timedelta
from pathlib import Path
from urllib.parse import urlparse
from urllib.request import url2pathname

import pytest
from click.testing import CliRunner

from hook_hosts import TOLD
from ledgers import execute
from scripted_reviewers import NO_MODEL, program
from teams import LISTING, PENDING, PODS, ROW, SIGNED, as_task, delegated_write, run_of, through_three_agents
from writegate.cli import main
from writegate_policies import Outcome
from writegate_tools import lineage
from writegate_tools.ledger.upkeep import prune
from writegate_tools.ledger.writes import add_write, approve
from writegate_tools.lineage import NodeKind
from writegate_tools.policy_files import load_policy


@pytest.fixture
def writegate(tmp_path):
    def run(*arguments, status=0, db=tmp_path / "ledger.db"):
        done = CliRunner().invoke(main, [*map(str, arguments), "--db", str(db)], env={"COLUMNS": "120"})
        assert done.exit_code == status, done.output
        return done.stderr if status else done.stdout

    return run


@pytest.fixture
def policy_file(tmp_path):
    def written(text):
        (path := tmp_path / "tried.toml").write_text(f'extends = "default"\n{text}\n')
        return str(path)

    return written


def ids(nodes):
    return [node.id for node in nodes]


def test_a_decision_is_attributed_only_to_the_words_that_supported_it(gate):
    result = through_three_agents(gate).verify(f"{PENDING} [REF|a_5]. ledger-1 is Pending [REF|a_5].")
    found = lineage.attribution(lineage.graph_of_decision(gate.runtime.ledger, result.id))
    (path,) = found.paths
    assert ids(path.nodes) == ["d_1", "a_3", "a_4", "a_5", "v_1.1", "v_1"]
    assert (path.hop_count, path.quote, ids(found.sources)) == (5, ROW, ["d_1"])


def test_a_delegated_run_has_every_kind_of_node_and_leads_from_the_question_to_the_write(gate):
    graph = delegated_write(gate)
    assert {node.kind for node in graph.nodes} == set(NodeKind)
    assert {NodeKind.USER_INPUT, NodeKind.PROOF} <= {node.kind for node in graph.ancestors("w_1")}
    assert [ids(path.nodes) for path in lineage.attribution(graph, "w_1").paths] == [
        ["d_1", "a_2", "v_1.1", "v_1", "w_1"]
    ]
    outputs = {found.output.label: found for found in lineage.attributions(graph)}
    assert outputs.keys() == {"Output of reader", "ticket", "Output of Why is mail late?"}
    assert [node.id for node in outputs["Output of reader"].sources if node.kind == "source"] == ["d_1"]


def test_calls_side_by_side_do_not_make_the_paths_endless(gate):
    run = run_of(gate, "wide")
    run.user_input("Look everywhere.")
    for _ in range(25):
        run.model_request()
        run.model_response()
        for call in [run.tool_call("look", {}) for _ in range(2)]:
            run.tool_result(call, "look", "nothing")
    run.output("Nothing.")
    found = lineage.attribution(lineage.graph_of_task(gate.runtime.ledger, ""))
    assert (found.complete, [node.kind for node in found.sources]) == (False, ["user_input"])
    assert "left out" in found.summary()


def test_a_step_keeps_no_secret_and_takes_any_text(gate):
    secret, run = "ghp_" + "a1B2c3D4e5" * 3 + "F6g7H8", run_of(gate, "odd")
    run.user_input(f"\0 \ud800 use {secret} " + "x" * 50_000)
    run.tool_call("curl", {"header": f"Bearer {secret}", "bytes": b"\xff"})
    exported = lineage.render(lineage.graph_of_task(gate.runtime.ledger, ""), "json")
    assert secret[4:14] not in exported
    assert "use " in exported
    assert len(exported) < 15_000


def test_a_pruned_source_keeps_its_place_its_quote_and_its_impact(gate):
    result, ledger = through_three_agents(gate).verify(f"{PENDING} [REF|a_5]."), gate.runtime.ledger
    assert prune(ledger, gate.now + timedelta(days=1), gate.now) == 5
    (path,) = lineage.attribution(lineage.graph_of_decision(ledger, result.id)).paths
    assert (path.hop_count, path.quote, path.source.text, path.source.label) == (5, ROW, "", LISTING)
    assert [reliance.decision for reliance in lineage.impact(ledger, "d_1").written] == [result.id]


def test_a_decisions_whole_task_is_its_own_and_not_the_latest_default_one(gate):
    gate.register(PODS, "live", LISTING)
    gate.register(f"{SIGNED}.", "recorded")
    result = gate.verify(f"{PENDING}.")
    gate.wait(5 * 3600)
    gate.register(PODS, "live", LISTING)
    graph = lineage.graph_of_decision(gate.runtime.ledger, result.id, whole_task=True)
    assert ids(graph.of_kind(NodeKind.SOURCE)) == ["d_1", "d_2"]
    assert ids(lineage.graph_of_task(gate.runtime.ledger, "").nodes) == ["d_3"]


def test_impact_tells_what_was_cleared_from_what_was_refused(gate, writegate):
    ledger, bad = through_three_agents(gate).runtime.ledger, f"{PENDING} [REF|a_5]. It lost 4 orders [REF|d_9]."
    drafts = (f"{PENDING} [REF|a_5].", f"{SIGNED} [REF|a_5].", bad, bad, bad, "ledger-1 is Pending [REF|a_5].")
    allowed, other, refused, approved, observed, _contradicted = (gate.verify(draft).id for draft in drafts)
    add_write(ledger, refused, "comment", "refused", gate.now)
    approve(ledger, approved, "on-call", gate.now)
    add_write(ledger, observed, "comment", "observed", gate.now)
    found = json.loads(writegate("impact", "d_1", "--json"))
    assert [entry["decision"] for entry in found["written"]] == [allowed, approved, observed]
    assert (found["refused"], found["retraction"]) == ([refused], None)
    assert (found["written"][0]["claims"], found["written"][0]["via"]) == ([PENDING], ["a_3", "a_4", "a_5"])
    assert other in writegate("impact", "a_4")
    assert "sent with `comment` (observed" in writegate("impact", "d_1")


def test_retract_lists_the_writes_and_reaches_a_server_that_is_running(gate, writegate):
    draft = f"{PENDING} [REF|a_5]."
    assert through_three_agents(gate).verify(draft).decision == "allow"
    shown = writegate("retract", "a_3", "--reason", "wrong \x1b[2J cluster")
    assert all(part in shown for part in ("Retracted on", "wrong \\x1b[2J cluster", "1 cleared text", "v_1", PENDING))
    assert gate.verify(draft).decision == "block"
    assert "a_3 · retracted" in writegate("graph", "v_1")


def test_graph_prints_a_task_or_a_decision(gate, writegate):
    through_three_agents(gate).verify(f"{PENDING} [REF|a_5].")
    assert writegate("graph", "--task", "writer").startswith("flowchart LR\n")
    assert ids(lineage.Graph.model_validate_json(writegate("graph", "--task", "reader", "--format", "json")).nodes) == [
        "d_1",
        "d_2",
        "a_3",
    ]
    listed = writegate("graph", "v_1", "--format", "text")
    assert f"5 hops: d_1 ({LISTING}) → a_3 (reader) → a_4 (analyst) → a_5 (lead) → v_1.1" in listed
    assert "> mailer-2 Pending 4" in listed


@pytest.mark.parametrize(("has_browser", "said"), [(True, "Opened"), (False, "No browser")])
def test_open_hands_the_page_to_a_browser(gate, writegate, monkeypatch, has_browser, said):
    asked = []
    monkeypatch.setattr(webbrowser, "open", lambda address: asked.append(address) or has_browser)
    gate.register(PODS, "live", LISTING)
    shown = writegate("graph", "--open")
    page = Path(url2pathname(urlparse(asked[0]).path))
    assert page.read_text() == writegate("graph", "--format", "html")
    assert shown.startswith(said)
    assert str(page) in shown
    page.unlink()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("graph", "v_9"), "no decision `v_9`"),
        (("graph", "--task", "nobody"), "no task `nobody`"),
        (("graph", "v_1", "--task", "t"), "not both"),
        (("graph", "--format", "png"), "mermaid"),
        (("impact", "d_9"), "no source `d_9`"),
        (("retract", "a_1"), "no source `a_1`"),
        (("retract", "d_1", "--reason", "x" * 1001), "limit of 1 kB"),
        (("replay",), "--policy"),
        (("replay", "--policy", "nothing.toml"), "neither a file nor a pack"),
    ],
)
def test_a_wrong_call_names_its_cause(gate, writegate, arguments, cause):
    gate.register(PODS, "live", LISTING)
    assert cause in writegate(*arguments, status=2)


@pytest.mark.parametrize(
    "arguments", [("graph",), ("impact", "d_1"), ("retract", "d_1"), ("replay", "--policy", "rag")]
)
def test_a_mistyped_ledger_is_not_created(writegate, tmp_path, arguments):
    assert "no ledger" in writegate(*arguments, status=2, db=tmp_path / "typo.db")
    assert not (tmp_path / "typo.db").exists()


def history(agent):
    """v_1 rests on a reading 200 s old, v_2 on what the user said, v_3 is false and v_4 is stale."""
    through_three_agents(agent).wait(200)
    drafts = [f"{PENDING} [REF|a_5].", f"{SIGNED} [REF|a_5].", "ledger-1 is Pending [REF|a_5]."]
    decisions = [agent.verify(draft).decision for draft in drafts]
    agent.wait(200)
    assert [*decisions, agent.verify(drafts[0]).decision] == ["allow", "allow", "block", "block"]


def changes(agent, policy, task=None):
    found = lineage.replay(agent.runtime.ledger, load_policy(policy), task)
    return {change.decision: change.after for change in found.changes}


def test_replay_weighs_the_sources_again_as_they_stood_at_the_time(gate, policy_file):
    history(gate)
    gate.wait(10_000)
    assert changes(gate, "default") == {}
    assert changes(gate, "strict") == {"v_1": "block", "v_2": "block"}
    assert changes(gate, "strict", "reader") == {}
    assert changes(gate, policy_file("[freshness]\nseconds = 100")) == {"v_1": "block"}
    assert changes(gate, policy_file("[stakes.shared]\nthreshold = 75")) == {"v_2": "block"}


def test_replay_never_allows_what_nobody_checked(gate, policy_file, tmp_path):
    history(gate)
    laxer = policy_file("[freshness]\nseconds = 1000")
    assert changes(gate, laxer) == {"v_4": "allow"}
    # The release refused a stale source without reading it.
    unread = f"json_set(findings, '$[0].outcome', '{Outcome.TOO_WEAK.value}')"
    execute(tmp_path / "ledger.db", f"UPDATE decisions SET findings = {unread} WHERE id = 4")
    assert changes(gate, laxer) == {"v_4": "unverified"}
    assert gate.verify("Restart the mailer.", "scratch").decision == "allow"
    assert changes(gate, policy_file('[stakes.scratch]\nrecommendations = "supported"')) == {"v_5": "unverified"}


def test_replay_does_not_pass_a_step_that_a_language_model_was_not_asked_to_check(agent_with, policy_file, tmp_path):
    agent = agent_with(reviewer=program(tmp_path, TOLD, "no_claim", "nothing"))
    assert agent.verify("Restart the mailer.").decision == "allow"
    assert changes(agent, "default") == {}
    assert changes(agent, policy_file('[stakes.shared]\nrecommendations = "supported"')) == {"v_1": "unverified"}


def test_replay_frees_steps_that_the_policy_no_longer_checks(gate, policy_file):
    assert gate.verify("Restart `mailer-9`.").decision == "block"
    assert changes(gate, policy_file('[stakes.shared]\nrecommendations = "free"')) == {"v_1": "allow"}


def test_replay_keeps_to_whether_the_task_was_guarded_at_the_time(gate, policy_file):
    gate.register(PODS, "live", LISTING)
    assert gate.verify(f"{PENDING}.").decision == "allow"
    gate.runtime.ledger.guard(gate.runtime.task(""))
    assert gate.verify(f"{PENDING}.").decision == "block"
    assert changes(gate, "default") == {}


def test_replay_prints_each_change_and_stores_nothing(gate, agent_with, writegate, policy_file):
    history(gate)
    wiki = agent_with(policy=policy_file('[surfaces]\nwiki = "shared"'), model_dir=NO_MODEL)
    as_task(wiki, "writer").verify(f"{SIGNED} [REF|a_5].", "wiki")
    shown = writegate("replay", "--policy", "strict")
    assert all(part in shown for part in ("allow -> block", f"supported -> weak: {PENDING}", "2 of 4", "lacks: 1 more"))
    found = json.loads(writegate("replay", "--policy", "strict", "--json"))
    assert (found["replayed"], found["skipped"], found["changes"][0]["before"]) == (4, ["v_5"], "allow")
    assert len(gate.runtime.ledger.decisions(100)) == 5
