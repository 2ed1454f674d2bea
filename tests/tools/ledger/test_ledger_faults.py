"""Whatever breaks, nothing that was acknowledged is lost and nothing is allowed unrecorded."""

import shutil
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import anyio
import pytest
from anyio.to_thread import run_sync

from ledgers import db_fixture, start_fixture  # noqa: F401
from postgres import Postgres
from scripted_reviewers import CLAIM, NOTE, QUOTE, endpoint_fixture, opinions  # noqa: F401
from writegate_tools.errors import LedgerError
from writegate_tools.ledger import Ledger
from writegate_tools.ledger.audit import audit
from writegate_tools.review.local.weights import base_folder
from writegate_tools.verify_write import verify_write

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="Windows has no SIGKILL or limit on a file's size")
sqlite_only = pytest.mark.parametrize("db", ["sqlite"], indirect=True)

# Prints each key and id as soon as it has it. What is put in the place of `{fault}` runs before each round.
WRITER = """
import anyio, os, resource, signal, sys
from writegate_tools.errors import LedgerError
from writegate_tools.ledger import chain
from writegate_tools.register_source import register_source
from writegate_tools.runtime import Runtime, Settings
from writegate_tools.verify_write import verify_write

from pathlib import Path
runtime = Runtime(Settings(db=sys.argv[1], model_dir=Path("/no-model")))
for number in range(int(sys.argv[2])):
    {fault}
    for call in ((register_source, f"Note {{number}}.", "recorded"), (verify_write, "Thanks!", "chat")):
        try:
            result = anyio.run(call[0], runtime, *call[1:])
            print(getattr(result, "key", None) or result.id, flush=True)
        except LedgerError:
            print("refused", flush=True)
"""


def writer(db, rounds, fault=""):
    command = [sys.executable, "-B", "-c", WRITER.format(fault=fault), db, str(rounds)]
    return subprocess.Popen(command, stdout=subprocess.PIPE, text=True)


def kept(author):
    """Every key and id in a ledger, which must be intact."""
    ledger = author.runtime.ledger
    assert audit(ledger).problems == []
    return {key for key, *_ in ledger.recent_sources(9999)} | {logged.result.id for logged in ledger.decisions(9999)}


@posix_only
def test_a_kill_between_a_decision_and_its_entry_leaves_neither(start, db):
    killed = writer(db, 3, "if number == 2: chain.append = lambda *_: os.kill(os.getpid(), signal.SIGKILL)")
    acknowledged = killed.communicate(timeout=120)[0].split()
    assert (killed.returncode, acknowledged) == (-signal.SIGKILL, ["d_1", "v_1", "d_2", "v_2", "d_3"])
    author = start()
    assert kept(author) == set(acknowledged)
    assert author.verify("Thanks!").id in kept(author) - set(acknowledged)


@posix_only
def test_busy_writers_that_are_killed_lose_nothing_that_they_acknowledged(start, db):
    writers = [writer(db, 900) for _ in range(2)]
    try:
        acknowledged = [each.stdout.readline().strip() for each in writers for _ in range(15)]
    finally:
        for each in writers:
            each.kill()
    acknowledged += [word for each in writers for word in each.stdout.read().split()]
    assert [each.wait() for each in writers] == [-signal.SIGKILL] * 2
    assert len(set(acknowledged)) == len(acknowledged)
    assert kept(start()) >= set(acknowledged)


@posix_only
@sqlite_only
def test_a_full_disk_refuses_calls_and_they_work_again_once_there_is_room(start, db):
    room = "os.path.getsize(sys.argv[1] + '-wal') + 5000 if number in (2, 3) else resource.RLIM_INFINITY"
    full = writer(db, 5, f"resource.setrlimit(resource.RLIMIT_FSIZE, ({room}, resource.RLIM_INFINITY))")
    answers = full.communicate(timeout=120)[0].split()
    assert answers == ["d_1", "v_1", "d_2", "v_2", *["refused"] * 4, "d_3", "v_3"]
    assert kept(start()) == set(answers) - {"refused"}


def test_a_locked_ledger_gives_errors_and_no_decision_until_it_is_free(start, db, monkeypatch):
    monkeypatch.setattr("writegate_tools.ledger.sqlite.BUSY_SECONDS", 0.2)
    monkeypatch.setattr("writegate_tools.ledger.postgres._SETTINGS", "SET lock_timeout = '200ms'")
    author = start()
    author.register(NOTE, "recorded")
    with closing(Ledger(db)) as other, other.writing(), ThreadPoolExecutor() as threads:
        for call in [threads.submit(author.verify, QUOTE) for _ in range(3)]:
            with pytest.raises(LedgerError, match=r"locked|lock timeout|busy"):
                call.result()
    assert kept(author) == {"d_1"}
    assert author.verify(QUOTE).decision == "allow"


def test_a_database_that_crashes_during_a_review_gives_no_pass_and_comes_back_whole(agent_with, endpoint):
    with Postgres() as server:
        author = agent_with(db=server.new_database(), reviewer="openai:scripted", deadline=120)
        acknowledged = {author.register(NOTE, "recorded").key, author.verify(QUOTE).id}
        endpoint.script = lambda material: server.stop() or opinions(material)
        for draft in (CLAIM, QUOTE):
            with pytest.raises(LedgerError, match="cannot use the ledger"):
                author.verify(draft)
        server.start()
        assert kept(author) == acknowledged

        # Now it restarts while nothing is asked of it, and the first call afterwards must not fail.
        server.stop()
        server.start()
        assert author.verify(QUOTE).decision == "allow"
        author.runtime.ledger.close()


@pytest.mark.anyio
async def test_a_cancelled_call_records_no_decision_and_the_next_one_works(start, endpoint):
    author = start(reviewer="openai:scripted", deadline=120)
    await run_sync(author.register, NOTE, "recorded")
    asked = threading.Event()

    def answer_when_released(material):
        asked.set()
        endpoint.released.wait()
        return opinions(material)

    endpoint.script = answer_when_released
    async with anyio.create_task_group() as calls:
        calls.start_soon(verify_write, author.runtime, CLAIM, "ticket")
        assert await run_sync(asked.wait, 120)
        calls.cancel_scope.cancel()
    assert kept(author) == {"d_1"}
    endpoint.released.set()
    assert (await verify_write(author.runtime, CLAIM, "ticket")).decision == "allow"
    assert (kept(author), len(endpoint.requests)) == ({"d_1", "v_1"}, 1)


def test_a_hanging_reviewer_is_recorded_as_a_failure(start):
    author = start(reviewer=f"command:'{sys.executable}' -c 'import threading; threading.Event().wait()'", deadline=0.5)
    author.register(NOTE, "recorded")
    stored = author.runtime.ledger.decision(author.verify(CLAIM).id).result
    assert (stored.decision, stored.receipt, kept(author)) == ("unverified", None, {"d_1", "v_1"})
    assert any("time limit" in tier.detail for tier in stored.tiers)


@sqlite_only
def test_weights_that_were_cut_short_pass_nothing_and_leave_no_model_behind(start, tmp_path, monkeypatch):
    real, half = base_folder(None), tmp_path / "model"
    half.mkdir()
    for name in ("config.json", "tokenizer.json"):
        shutil.copyfile(real / name, half / name)
    with (real / "model.safetensors").open("rb") as weights:
        (half / "model.safetensors").write_bytes(weights.read(1_000_000))
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    author = start(reviewer="local", model_dir=half, deadline=120)
    author.register(NOTE, "recorded")
    result = author.verify(CLAIM)
    assert (result.decision, kept(author)) == ("unverified", {"d_1", "v_1"})
    assert "could not be loaded" in result.claims[0].reason
    assert not list(tmp_path.rglob("*.onnx"))
