"""The service under strain: queued reviews, a shutdown, a killed replica and a database that goes away."""

import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import anyio
import httpx2
import pytest
from anyio.to_thread import run_sync

from benchmarks.load import load
from benchmarks.replica import Replica, request
from http_service import call, fetch, issue, run, until
from postgres import Postgres
from scripted_reviewers import CLAIM, CREDULOUS, NOTE, program
from writegate.service.review_queue import queue_reviews
from writegate_tools.ledger import Ledger
from writegate_tools.register_source import register_source
from writegate_tools.runtime import Runtime, Settings
from writegate_tools.verify_write import verify_write

HELD = f"""
import pathlib, time
pathlib.Path(sys.argv[1], "asked").touch()
while not pathlib.Path(sys.argv[1], "released").exists():
    time.sleep(0.02)
{CREDULOUS}"""


class BusyModel:
    """Holds a thread for each review, as the local model does."""

    name = repair = "busy"

    def __init__(self):
        self.released = threading.Event()

    async def review(self, _submission, _found):
        await run_sync(self.released.wait)


@pytest.mark.anyio
async def test_register_source_answers_while_more_reviews_wait_than_there_are_threads(tmp_path):
    runtime = Runtime(Settings(db=tmp_path / "ledger.db", deadline=600))
    model = runtime.reviewers["local"] = BusyModel()
    (queue,) = queue_reviews(runtime)
    drafts = anyio.to_thread.current_default_thread_limiter().total_tokens + 5
    await register_source(runtime, NOTE, "recorded")
    async with anyio.create_task_group() as calls:
        try:
            with anyio.fail_after(120):
                for _ in range(drafts):
                    calls.start_soon(verify_write, runtime, CLAIM, "chat")
                while queue.waiting < drafts - 2:
                    await anyio.sleep(0.02)
                assert (await register_source(runtime, "The canteen is shut.", "live")).key == "d_2"
                assert queue.waiting == drafts - 2
        finally:
            model.released.set()


def refuses_connections(service):
    try:
        fetch(service, None, "GET", "/health")
    except httpx2.TransportError:
        return True
    return False


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no signal that asks a process to stop")
def test_a_shutdown_finishes_the_call_that_was_begun(tmp_path):
    options = ("--reviewer", program(tmp_path, HELD, tmp_path), "--deadline", 120)
    with Replica(tmp_path / "ledger.db", *options) as service, ThreadPoolExecutor() as threads:
        call(service, None, "register_source", content=NOTE, provenance="recorded")
        answer = threads.submit(call, service, None, "verify_write", text=CLAIM, surface="chat")
        until((tmp_path / "asked").exists)
        service.process.terminate()
        until(lambda: refuses_connections(service))
        (tmp_path / "released").touch()
        assert answer.result()["structuredContent"]["decision"] == "allow"
        assert service.process.wait(60) == 0


def test_without_tokens_nobody_approves_and_the_first_token_closes_the_service_for_good(tmp_path):
    db = tmp_path / "ledger.db"
    with Replica(db, "--model-dir", tmp_path / "no-model") as service:
        assert fetch(service, None, "POST", "/mcp", json=request("tools/list")).status_code == 200
        assert fetch(service, None, "POST", "/decisions/v_1/approval").status_code == 403
        token = issue(db, "first")
        assert fetch(service, token, "GET", "/health").status_code == 200
        assert fetch(service, token, "GET", "/ready").status_code == 503
        run("token", "revoke", "t_1", "--db", db)
        assert fetch(service, None, "POST", "/mcp", json=request("tools/list")).status_code == 401


def test_two_replicas_lose_nothing_when_one_is_killed_and_the_other_outlives_the_database(tmp_path):
    options = ("--reviewer", program(tmp_path, CREDULOUS), "--deadline", 120, "--rate-limit", 10**6)
    with Postgres() as postgres:
        url = postgres.new_database()
        with Replica(url, *options) as doomed, Replica(url, *options) as survivor, closing(Ledger(url)) as ledger:
            done = anyio.run(load, ledger, [doomed, survivor], 6, 2, True)
            assert done.faults == []
            assert doomed.process.wait(60) != 0 and done.retries
            assert 0 < done.decided_before_kill < len(done.decisions)
            assert {decision for *_, decision in done.decisions} == {"allow"}

            token = issue(url, "probe")
            postgres.stop()
            assert fetch(survivor, token, "GET", "/health").status_code == 200
            for method, path in (("GET", "/ready"), ("POST", "/mcp")):
                answer = fetch(survivor, token, method, path)
                assert answer.status_code == 503 and "postgresql" not in answer.text
            postgres.start()
            assert not call(survivor, token, "register_source", content=NOTE, provenance="recorded").get("isError")


def test_a_wrong_reviewer_stops_the_stdio_server_although_the_host_stays_connected(tmp_path):
    command = [sys.executable, "-m", "writegate", "serve", "--db", tmp_path / "ledger.db", "--reviewer", "nobody"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as server:
        assert server.wait(120) == 2
        assert "unknown reviewer `nobody`" in server.stderr.read()
