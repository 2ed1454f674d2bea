"""What the ledger keeps, for whom, and what it refuses to touch."""

import sqlite3
import stat
import subprocess
import sys
from contextlib import closing

import pytest

from scripted_reviewers import CLAIM, CREDULOUS, NOTE, QUOTE, program
from writegate_tools.errors import InvalidInput, LedgerError

HOUR = 3600
posix_only = pytest.mark.skipif(sys.platform == "win32", reason="Windows has no file modes")


@pytest.fixture
def start(agent_with, tmp_path):
    return lambda **settings: agent_with(reviewer=program(tmp_path, CREDULOUS), **settings)


def execute(path, statement):
    with closing(sqlite3.connect(path)) as db, db:
        db.execute(statement)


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
from pathlib import Path
from writegate_tools.register_source import register_source
from writegate_tools.runtime import Runtime, Settings
from writegate_tools.verify_write import verify_write

print("ready", flush=True)
sys.stdin.readline()
runtime = Runtime(Settings(db=Path(sys.argv[1]), reviewer="command:false"))
for number in range(15):
    content = f"{sys.argv[2]}-{number}"
    key = anyio.run(register_source, runtime, content, "recorded").key
    print(key, content, anyio.run(verify_write, runtime, "Thanks!", "chat").id)
"""


def test_processes_that_start_together_share_one_new_ledger(start, tmp_path):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    writers = [subprocess.Popen([sys.executable, "-c", WRITER, tmp_path / "ledger.db", n], **pipes) for n in "abc"]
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


@posix_only
def test_only_the_user_can_read_the_ledger_and_its_journal(start, tmp_path):
    folder = tmp_path / "data"
    author = start(db=folder / "ledger.db")
    author.register(NOTE, "recorded")
    modes = {path.name: stat.S_IMODE(path.stat().st_mode) for path in (folder, *folder.iterdir())}
    assert {"data", "ledger.db", "ledger.db-wal"} <= modes.keys()
    assert {name: mode for name, mode in modes.items() if mode & 0o077} == {}


@posix_only
def test_an_empty_file_made_beforehand_becomes_private(start, tmp_path):
    path = tmp_path / "ledger.db"
    path.touch()
    path.chmod(0o644)
    start()
    assert stat.S_IMODE(path.stat().st_mode) == 0o600


def cut_short(path):
    path.write_bytes(path.read_bytes()[:5000])


def overwrite(path):
    path.write_bytes(b"my shopping list\n" * 100)


def swap_for_another_database(path):
    path.unlink()
    execute(path, "CREATE TABLE recipes (name TEXT)")


def upgrade(path):
    execute(path, "INSERT INTO writegate_migrations VALUES ('999_new')")


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (cut_short, "damaged"),
        (overwrite, "damaged"),
        (swap_for_another_database, "another program"),
        (upgrade, "newer"),
    ],
)
def test_a_file_that_cannot_be_used_is_named_and_left_untouched(start, tmp_path, change, message):
    path, author = tmp_path / "ledger.db", start()
    author.register(NOTE, "recorded")
    author.runtime.ledger.close()
    change(path)
    before = path.read_bytes()
    with pytest.raises(LedgerError, match=message) as error:
        start()
    assert str(path) in str(error.value)
    assert path.read_bytes() == before


def test_a_place_that_cannot_hold_a_ledger_is_named(start, tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(LedgerError, match="cannot use the ledger"):
        start(db=tmp_path / "file" / "ledger.db")


def test_a_decision_that_cannot_be_recorded_is_not_given(start, tmp_path):
    author = start()
    author.register(NOTE, "recorded")
    execute(tmp_path / "ledger.db", "DROP TABLE reviews")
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
    [(None, "cannot read"), (b"\xff\xfe", "not UTF-8"), (b"x" * 4_000_001, "4 MB")],
    ids=["missing", "binary", "too large"],
)
def test_a_reference_that_cannot_be_pinned_stops_the_start(start, policy, tmp_path, content, message):
    handbook = tmp_path / "handbook.md"
    handbook.write_bytes(content) if content else handbook.unlink()
    with pytest.raises(InvalidInput, match=message) as error:
        start(policy=policy)
    assert "handbook.md" in str(error.value)
