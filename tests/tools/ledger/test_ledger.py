"""What the ledger keeps, and for whom. Each test runs on SQLite and on PostgreSQL."""

import subprocess
import sys

import pytest

from conftest import Agent
from ledgers import db_fixture, execute, start_fixture  # noqa: F401
from scripted_reviewers import CLAIM, NOTE, QUOTE
from writegate_tools.errors import InvalidInput, LedgerError
from writegate_tools.ledger.audit import audit

HOUR = 3600


def test_sources_proofs_and_decisions_outlive_a_restart(start):
    before = start()
    key = before.register(NOTE, "recorded", "cat handover.txt").key
    before.cite(CLAIM, [key], quote=QUOTE)
    decision = before.verify(CLAIM)
    before.runtime.ledger.close()

    after = start()
    ledger = after.runtime.ledger
    assert ledger.decision(decision.id).result == decision
    assert [proof.quote for proof in ledger.proofs_of(after.runtime.task(""))] == [QUOTE]
    again = after.verify(f"{CLAIM} [REF|{key}]")
    assert again.decision == "allow"
    assert [entry.result.id for entry in ledger.decisions(10)] == ["v_2", "v_1"]
    assert after.register("Another note.", "recorded").key == "d_2"


def test_a_source_from_another_running_server_is_seen_at_once(start):
    one, other = start(), start()
    assert other.verify(QUOTE).decision != "allow"
    one.register(NOTE, "recorded")
    assert other.verify(QUOTE).decision == "allow"


WRITER = """
import sys, anyio
from writegate_tools.register_source import register_source
from writegate_tools.runtime import Runtime, Settings
from writegate_tools.verify_write import verify_write

print("ready", flush=True)
sys.stdin.readline()
from pathlib import Path
runtime = Runtime(Settings(db=sys.argv[1], model_dir=Path("/no-model")))
for number in range(15):
    content = f"{sys.argv[2]}-{number}"
    key = anyio.run(register_source, runtime, content, "recorded").key
    print(key, content, anyio.run(verify_write, runtime, "Thanks!", "chat").id)
"""


def test_processes_that_start_together_share_one_new_ledger(start, db):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    writers = [subprocess.Popen([sys.executable, "-c", WRITER, db, n], **pipes) for n in "abc"]
    assert [writer.stdout.readline() for writer in writers] == ["ready\n"] * 3
    for writer in writers:
        print(file=writer.stdin, flush=True)
    written = [line.split() for writer in writers for line in writer.communicate(timeout=120)[0].splitlines()]
    assert [writer.returncode for writer in writers] == [0, 0, 0]

    runtime = start().runtime
    stored = {source.key: source.content for source in runtime.ledger.sources_of(runtime.task(""))}
    assert len(stored) == 45
    assert stored == {key: content for key, content, _ in written}
    assert len({decision for *_, decision in written}) == 45
    trail = audit(runtime.ledger)
    assert (trail.entries, trail.problems) == (45, [])


def test_any_text_comes_back_as_it_was_given(start):
    content = "nul \0, \uffff0, 100% ? $1 '; DROP TABLE sources; --\r\n😀"
    author = start()
    author.task = "it's 100% ?"
    key = author.register(content, "recorded", content).key
    author.verify("Thanks!")
    ledger = start().runtime.ledger
    source = ledger.sources([key])[key]
    assert (source.content, source.origin) == (content, content)
    assert [logged.task for logged in ledger.decisions(5, author.task)] == [author.task]


def test_a_caller_sees_only_their_own_sources_and_decisions(start):
    runtime = start().runtime
    ours, theirs = Agent(runtime.for_caller("ours"), "deploy"), Agent(runtime.for_caller("theirs"), "deploy")
    key = ours.register(NOTE, "reference").key
    decision = ours.verify(QUOTE)
    other = theirs.runtime.ledger
    assert (other.sources([key]), other.recent_sources(5), other.decision(decision.id)) == ({}, [], None)
    assert (decision.decision, theirs.verify(f"{QUOTE} [REF|{key}]").decision) == ("allow", "block")
    assert len(runtime.ledger.decisions(5)) == 2


def test_a_key_beyond_any_integer_names_nothing(start):
    ledger = start().runtime.ledger
    assert (ledger.sources([f"d_{10**30}", f"d_{2**40}"]), ledger.decision(f"v_{10**30}")) == ({}, None)


def test_a_ledger_from_a_newer_version_is_refused(start, db):
    start()
    execute(db, "INSERT INTO _sqlite_migrations (migration_set, name) VALUES ('writegate', '999_new')")
    with pytest.raises(LedgerError, match="newer Writegate"):
        start()


def test_another_programs_database_is_refused(start, db):
    execute(db, "CREATE TABLE recipes (name TEXT)")
    with pytest.raises(LedgerError, match="another program"):
        start()


def test_a_decision_that_cannot_be_recorded_is_not_given(start, db):
    author = start()
    author.register(NOTE, "recorded")
    execute(db, "DROP TABLE reviews")
    with pytest.raises(LedgerError):
        author.verify("Thanks!")
    assert author.runtime.ledger.decisions(10) == []


def test_the_default_task_lasts_while_it_is_used_and_ends_after_four_idle_hours(start):
    author = start()
    key = author.register(NOTE, "recorded").key
    for _ in range(2):
        author.wait(4 * HOUR - 1)
        assert author.verify(QUOTE).decision == "allow"
    author.wait(4 * HOUR)
    assert author.verify(QUOTE).decision != "allow"
    assert author.verify(f"{QUOTE} [REF|{key}]").claims[0].provenance == "memory"


def test_a_named_task_does_not_end(start):
    author = start()
    author.task = "boilers"
    author.register(NOTE, "recorded")
    author.wait(100 * HOUR)
    assert author.verify(QUOTE).decision == "allow"


@pytest.mark.parametrize(
    ("registered", "provenance", "verdict"),
    [("live", "memory", "weak"), ("recorded", "memory", "weak"), ("reference", "reference", "supported")],
)
def test_an_observation_from_another_task_is_memory(start, registered, provenance, verdict):
    author = start()
    key = author.register(NOTE, registered).key
    author.task = "other"
    assert author.verify(QUOTE).decision != "allow"
    (claim,) = author.verify(f"{QUOTE} [REF|{key}]").claims
    assert (claim.provenance, claim.verdict) == (provenance, verdict)


@pytest.fixture
def policy(tmp_path):
    (tmp_path / "handbook.md").write_text(NOTE)
    (tmp_path / "team.toml").write_text('extends = "strict"\nreferences = ["handbook.md"]\n')
    return str(tmp_path / "team.toml")


def test_a_pinned_reference_serves_every_task_under_one_key(start, policy):
    for task in ("first", "second"):
        author = start(policy=policy)
        author.task = task
        result = author.verify(QUOTE)
        evidence = result.claims[0].evidence[0]
        assert (result.decision, evidence.key, evidence.acquired) == ("allow", "d_1", "pinned")


def test_the_old_text_of_an_edited_reference_no_longer_counts(start, policy, tmp_path):
    assert start(policy=policy).verify(f"{QUOTE} [REF|d_1]").decision == "allow"
    (tmp_path / "handbook.md").write_text("Boiler seven was retired.")
    author = start(policy=policy)
    assert author.verify(f"{QUOTE} [REF|d_1]").claims[0].verdict == "weak"
    assert author.verify("Boiler seven was retired [REF|d_2].").decision == "allow"


def test_a_pinned_file_with_a_byte_order_mark_and_crlf_is_the_same_reference(start, policy, tmp_path):
    start(policy=policy)
    for path in (tmp_path / "handbook.md", tmp_path / "team.toml"):
        path.write_text(path.read_text(), encoding="utf-8-sig", newline="\r\n")
    assert start(policy=policy).verify(QUOTE).claims[0].sources == ["d_1"]


@pytest.mark.parametrize(
    ("content", "message"),
    [(None, "cannot read"), (b"\x89PNG\0\0", "not UTF-8"), (b"x" * 4_000_001, "4 MB")],
    ids=["missing", "binary", "too large"],
)
def test_a_reference_that_cannot_be_pinned_stops_the_start(start, policy, tmp_path, content, message):
    handbook = tmp_path / "handbook.md"
    handbook.write_bytes(content) if content else handbook.unlink()
    with pytest.raises(InvalidInput, match=message) as error:
        start(policy=policy)
    assert "handbook.md" in str(error.value)
