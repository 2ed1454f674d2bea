"""While the ledger is locked, reads and code edits go on, and what they showed is never forgotten."""

import sqlite3
from contextlib import closing, contextmanager

import anyio
import pytest

from hook_hosts import LITERAL
from scripted_reviewers import program
from writegate_tools.guard import Guard, Prose, ToolCall
from writegate_tools.guard.backlog import backlog_of

PODS = ToolCall("Bash", {"command": "kubectl get pod web-7"})
RUNNING, FAILED = "web-7 is Running", "web-7 is Failed"


@pytest.fixture
def start(agent_with, tmp_path, monkeypatch):
    monkeypatch.setattr("writegate_tools.ledger.sqlite.BUSY_SECONDS", 0.2)
    monkeypatch.setattr("writegate_tools.guard.backlog.BUSY_SECONDS", 3)
    return lambda: agent_with(reviewer=program(tmp_path, LITERAL))


@contextmanager
def locked(agent):
    with closing(sqlite3.connect(agent.runtime.settings.db)) as other:
        other.execute("BEGIN IMMEDIATE")
        yield


def record(agent, call, output):
    return anyio.run(Guard(agent.runtime).record, call, "", output)


def passes(agent, text):
    return anyio.run(Guard(agent.runtime).check_prose, "gh issue comment", [Prose(text, "ticket")], "").passes


def test_a_reading_is_stored_when_the_lock_ends_with_the_time_that_it_was_seen(start):
    agent = start()
    record(agent, PODS, RUNNING)
    agent.wait(5)
    seen_at = agent.now
    with locked(agent):
        assert record(agent, PODS, FAILED) is None
        agent.wait(20)
    assert not passes(agent, f"{RUNNING}.")
    assert passes(agent, f"{FAILED}.")
    assert agent.runtime.ledger.sources(["d_2"])["d_2"].observed_at == seen_at
    assert start().runtime.ledger.latest_gap(agent.runtime.task("")) is None


def test_a_reading_that_was_never_stored_outdates_the_older_ones_in_every_process(start, monkeypatch):
    agent = start()
    record(agent, PODS, RUNNING)
    assert agent.verify(f"{RUNNING}.").decision == "allow"
    monkeypatch.setattr("writegate_tools.guard.backlog._MOST_WAITING", 0)
    with locked(agent):
        record(agent, PODS, FAILED)
    later = start()
    [claim] = later.verify(f"{RUNNING}.").claims
    assert claim.blocking
    assert "could not store" in claim.reason
    record(later, PODS, RUNNING)
    assert later.verify(f"{RUNNING}.").decision == "allow"


def test_code_is_edited_while_the_ledger_is_locked_and_prose_is_not(start, tmp_path):
    agent = start()
    guard = Guard(agent.runtime)
    code = ToolCall("Write", {"file_path": str(tmp_path / "app.py"), "content": "retries = 3\n"})
    runbook = ToolCall("Write", {"file_path": str(tmp_path / "runbooks/web.md"), "content": f"{RUNNING} again.\n"})
    with locked(agent):
        for _ in range(2):
            assert anyio.run(guard.check, code, "").passes
            record(agent, code, "ok")
        anyio.run(guard.note_edit, "", "app.py")
        assert not anyio.run(guard.check, runbook, "").passes
    backlog_of(agent.runtime).require_empty()
    assert "retries = 3" in agent.runtime.ledger.sources(["d_1"])["d_1"].content
