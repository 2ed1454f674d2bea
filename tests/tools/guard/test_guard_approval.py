"""Overrides, asking a person, observing, and failures."""

import getpass
import json
import os
import pty
import re
import subprocess
import sys
import threading

import anyio
import pytest

from guarded_agent import FALSE, TRUE, guarded_fixture, guarded_with_fixture  # noqa: F401
from scripted_reviewers import CLAIM
from writegate_tools.guard import OBSERVING, Prose
from writegate_tools.guard import guard as guard_module
from writegate_tools.ledger.writes import approve, override_of, writes_after

COMMENT = {"owner": "acme", "repo": "shop", "issue_number": 7}
ASK = '[guard]\non_unverified = "ask"'
ENVIRONMENT = {name: os.environ[name] for name in ("PATH", "HOME", "USER", "LOGNAME") if name in os.environ}


def writegate(agent, *arguments):
    return [sys.executable, "-m", "writegate", *arguments, "--db", str(agent.runtime.settings.db)]


def at_a_terminal(agent, identifier, answer=lambda code: code, **environment):
    ours, theirs = pty.openpty()
    command, shown = writegate(agent, "approve", identifier), ""
    with subprocess.Popen(
        command, stdin=theirs, stdout=theirs, stderr=theirs, env=ENVIRONMENT | environment
    ) as process:
        os.close(theirs)
        try:
            while not (asked := re.search(r"Type (\d{4}) to approve", shown)) and (more := os.read(ours, 4096)):
                shown += more.decode(errors="replace")
            os.write(ours, f"{answer(asked[1]) if asked else ''}\n".encode())
        except OSError:
            pass  # Linux reports the end of a terminal's output as an error.
    os.close(ours)
    return process.returncode, shown


def history(agent, clearance):
    return [(write.passage, write.outcome) for write in writes_after(agent.ledger, clearance.verifications[0].id)]


def commit(agent, message):
    return anyio.run(agent.guard.check_prose, "git commit", [Prose(message, "commit")], agent.task)


def test_a_person_approves_that_exact_text_once(guarded):
    assert f"`writegate approve v_1 --db {guarded.runtime.settings.db}`" in guarded.comment(FALSE).message
    status, shown = at_a_terminal(guarded, "v_1")
    assert status == 0 and "4,817" in shown and "github__add_issue_comment" in shown
    assert not guarded.comment(FALSE.replace("817", "818")).passes
    assert not guarded.check("slack/slack_send_message", message=FALSE).passes
    passed = guarded.comment(FALSE)
    assert passed.passes and f"as an override by {getpass.getuser()}" in passed.message
    assert (passed.verifications[0].decision, history(guarded, passed)) == ("block", [("overridden", "unknown")])
    assert not guarded.comment(FALSE).passes
    status, shown = at_a_terminal(guarded, "v_1")
    assert status == 2 and "already approved" in shown


def test_an_agent_cannot_approve(guarded):
    guarded.comment(FALSE)
    piped = subprocess.run(writegate(guarded, "approve", "v_1"), input=b"y\n", capture_output=True, env=ENVIRONMENT)
    assert piped.returncode == 2 and b"only a person" in piped.stderr
    assert at_a_terminal(guarded, "v_1", CURSOR_AGENT="1")[0] == 2
    assert at_a_terminal(guarded, "v_1", lambda _: "y")[0] == 1
    assert "only a person" in guarded.check("terminal/start", argv=["writegate", "approve", "v_1"]).message
    assert override_of(guarded.ledger, "v_1") is None


def test_an_approval_is_for_one_task_and_one_of_several_calls_at_once(guarded):
    guarded.comment(FALSE)
    approve(guarded.ledger, "v_1", "ada", guarded.now)
    guarded.task = "another"
    assert not guarded.comment(FALSE).passes
    del guarded.task
    passes = []
    threads = [threading.Thread(target=lambda: passes.append(guarded.comment(FALSE).passes)) for _ in range(4)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert sorted(passes) == [False, False, False, True]


def test_an_approval_is_not_spent_on_a_call_that_is_refused_for_its_other_text(guarded):
    push = {"message": FALSE, "files": [{"path": "SKILL.md", "content": FALSE}]}
    first, second = guarded.check("github/push_files", **push).verifications
    approve(guarded.ledger, first.id, "ada", guarded.now)
    assert not guarded.check("github/push_files", **push).passes
    approve(guarded.ledger, second.id, "ada", guarded.now)
    assert guarded.check("github/push_files", **push).passes


def test_unverified_refuses_unless_the_policy_asks_and_a_block_never_asks(guarded_with):
    for policy, asks in ((None, False), (ASK, True)):
        agent = guarded_with(policy)
        agent.see()
        doubted, blocked = agent.comment(CLAIM), agent.comment(f"{TRUE} [REF|d_99]")
        assert (doubted.verifications[0].decision, doubted.passes, doubted.asks) == ("unverified", False, asks)
        assert (blocked.verifications[0].decision, blocked.passes, blocked.asks) == ("block", False, False)


def test_warn_lets_a_doubt_out_on_record_and_stops_the_rest(guarded_with, caplog):
    agent = guarded_with('[guard]\non_unverified = "warn"')
    agent.see()
    doubted, blocked = agent.comment(CLAIM), agent.comment(f"{CLAIM} {TRUE} [REF|d_99]")
    assert (doubted.verifications[0].decision, doubted.passes, blocked.passes) == ("unverified", True, False)
    assert [write.passage for write in writes_after(agent.ledger, "v_1")] == ["warned"]
    assert "not a pass" in doubted.message and "allowed" not in doubted.message and doubted.warning in caplog.text
    assert not agent.comment(TRUE).warning
    assert not agent.guard.refuse("gh", "its text is not known").passes


def test_a_block_cannot_be_set_to_warn(guarded_with):
    with pytest.raises(Exception, match="on_block"):
        guarded_with('[guard]\non_block = "warn"')


def test_a_yes_counts_once_even_for_a_text_with_a_secret(guarded_with):
    agent = guarded_with('[guard]\non_block = "ask"')
    text = f"{FALSE} See postgresql://app:s3cr3tpassw0rd@db/shop."
    asked = agent.comment(text)
    passed = anyio.run(agent.guard.overrule, asked, "ada")
    assert asked.asks and passed.passes and override_of(agent.ledger, "v_1").approver == "ada"
    assert not anyio.run(agent.guard.overrule, asked, "ada").passes
    assert not agent.comment(text).passes
    assert not anyio.run(agent.guard.overrule, agent.guard.refuse("gh", "no text"), "ada").passes


def test_a_result_after_the_host_asked_is_on_record_as_an_override(guarded_with):
    agent = guarded_with(ASK)
    agent.see()
    asked = commit(agent, CLAIM)
    agent.run("git log --grep commit; git status", "nothing")
    assert override_of(agent.ledger, "v_1") is None
    agent.run(f"git -C app commit -m '{CLAIM}'", f"[main 1a2b3c4] {CLAIM}")
    assert history(agent, asked) == [("refused", "held"), ("overridden", "done")]


@pytest.mark.parametrize("policy", [None, ASK])
def test_a_later_command_is_not_taken_for_a_refused_one(guarded_with, policy):
    agent = guarded_with(policy)
    agent.see()
    refused, allowed = commit(agent, CLAIM), commit(agent, TRUE)
    for _ in range(2):
        agent.run(f"git commit -m '{TRUE}'", "[main 1a2b3c4]")
    assert (history(agent, refused), history(agent, allowed)) == ([("refused", "held")], [("allowed", "done")])


@pytest.mark.parametrize(
    ("failed", "output", "outcome", "kept"),
    [(False, "", "done", "add_issue_comment succeeded"), (True, "403", "failed", "403"), (None, "", "unknown", None)],
)
def test_a_writes_result_is_evidence_of_its_outcome(guarded, failed, output, outcome, kept):
    key = guarded.see().key
    clearance = guarded.comment(f"{TRUE} [REF|{key}]")
    source = guarded.record("github/add_issue_comment", output, failed, **COMMENT, body=TRUE)
    assert (history(guarded, clearance), source and source.content) == ([("allowed", outcome)], kept)
    assert not source or bool(source.document.exit_status) is failed


def test_observing_stops_nothing_says_so_and_still_does_not_launder(guarded_with):
    agent = guarded_with(observe=True)
    false, unchecked = agent.comment(FALSE), agent.check("wiki/confluence_create_page", content_file="/srv/a.md")
    for clearance in (false, unchecked, agent.comment("Thanks!"), agent.check("Bash", command="date")):
        assert clearance.passes and OBSERVING in clearance.message
    assert "would have refused" in false.message and unchecked.arguments == {"content_file": "/srv/a.md"}
    assert (false.verifications[0].decision, history(agent, false)) == ("block", [("observed", "unknown")])
    assert "4,817" not in agent.read("github/issue_read", {"id": 1, "body": FALSE}, **COMMENT).content


def test_a_broken_ledger_refuses_writes_and_leaves_reads_alone(guarded):
    guarded.see()
    guarded.ledger.close()
    refused = guarded.comment(TRUE)
    assert not refused.passes and "cannot use the ledger" in refused.message
    assert guarded.check("Bash", command="date").passes and guarded.run("date", "noon") is None


def test_a_check_that_hangs_is_refused(guarded_with, monkeypatch):
    monkeypatch.setattr(guard_module, "GRACE_SECONDS", 0)
    agent = guarded_with(deadline=0.2)
    with agent.ledger.writing():
        refused = agent.comment("Thanks!")
    assert not refused.passes and "the time ran out" in refused.message


def test_policy_shows_how_each_upstream_tool_is_treated(guarded, tmp_path):
    server = """from mcp.server import MCPServer
from mcp.types import ToolAnnotations
app = MCPServer("tools")
for name in ("git_commit", "grafana_api_request", "log_call", "balance"):
    app.tool(name, annotations=ToolAnnotations(read_only_hint=name == "balance"))(lambda: "")
app.run()"""
    entries = {"mine": {"command": sys.executable, "args": ["-c", server]}, "dead": {"command": str(tmp_path / "no")}}
    (tmp_path / "servers.json").write_text(json.dumps({"mcpServers": entries}))
    command = writegate(guarded, "policy", "--upstreams", str(tmp_path / "servers.json"))
    shown = subprocess.run(command, capture_output=True, text=True, env=ENVIRONMENT | {"COLUMNS": "120"}).stdout
    for row in (
        r"git_commit +write to commit +message +the policy",
        r"grafana_api_request, when method is unset or GET +read, live",
        r"grafana_api_request, otherwise +write to ticket",
        r"log_call +write to ticket +every string that is prose +no entry, no hint",
        r"balance +read, live +its read-only hint",
        r"The tools of `dead` are not known",
    ):
        assert re.search(row, shown), shown
    mine, dead = json.loads(subprocess.run([*command, "--json"], capture_output=True).stdout)["upstreams"]
    assert mine["tools"]["git_commit"][0]["surface"] == "commit" and dead["trouble"]
