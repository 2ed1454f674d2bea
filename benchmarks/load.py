"""Many callers at once over HTTP, beside one caller alone: errors, losses, leaks and the time of each tool.

    python -m benchmarks.load 32 120
    python -m benchmarks.load 32 120 --db postgresql://… --replicas 2 --kill

Every client has a token of its own and the same task labels. In each round it registers a source, verifies a draft that
needs the reviewer, and asks for the source that another client registered last. Each request goes to the next replica.
Afterwards every source and decision that was acknowledged is looked up in the ledger. The exit status is 1 on a fault.
"""

import argparse
import itertools
import sys
import tempfile
import time
from collections import Counter, defaultdict
from contextlib import ExitStack, closing
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from statistics import quantiles

import anyio
import httpx2

from benchmarks.replica import HEADERS, Replica, answer_in, request
from writegate.service import tokens
from writegate_tools.ledger import Ledger
from writegate_tools.ledger.audit import audit

ROUNDS_IN_TASK = 20


@dataclass
class Run:
    seconds: dict = field(default_factory=lambda: defaultdict(list))
    sources: list = field(default_factory=list)
    """The owner, key and content of each that was acknowledged."""
    decisions: list = field(default_factory=list)
    faults: list = field(default_factory=list)
    killed: Replica | None = None
    decided_before_kill: int = 0
    retries: int = 0


class Caller:
    def __init__(self, number, token, secret, replicas, http, run):
        self.name, self.owner, self.http, self.run = token.name, token.owner, http, run
        self.headers = HEADERS | {"Authorization": f"Bearer {secret}"}
        self.replicas = itertools.islice(itertools.cycle(replicas), number, None)

    async def ask(self, method, **params):
        """As behind a load balancer: a request that the killed replica drops goes to the next."""
        for replica in self.replicas:
            try:
                body = request(method, **params)
                return answer_in(await self.http.post(f"{replica.url}/mcp", json=body, headers=self.headers))
            except httpx2.TransportError:
                if replica is not self.run.killed:
                    raise
                self.run.retries += 1
        return None

    async def call(self, tool, **arguments):
        start = time.perf_counter()
        answer = await self.ask("tools/call", name=tool, arguments=arguments)
        self.run.seconds[tool].append(time.perf_counter() - start)
        if "error" in answer or answer["result"].get("isError"):
            raise RuntimeError(answer)
        return answer["result"]["structuredContent"]

    async def round(self, number):
        task, boiler = f"task-{number // ROUNDS_IN_TASK}", f"{self.name}-{number}"
        content = f"The night shift replaced the cracked valve on boiler {boiler}."
        key = (await self.call("register_source", content=content, provenance="recorded", task=task))["key"]
        self.run.sources.append((self.owner, key, content))
        draft = f"A damaged valve on boiler {boiler} was swapped by the night shift [REF|{key}]."
        result = await self.call("verify_write", text=draft, surface="ticket", task=task)
        self.run.decisions.append((self.owner, result["id"], result["decision"]))
        if failed := [tier["detail"] for tier in result["tiers"] if tier["status"] == "failed"]:
            raise RuntimeError(failed[0])
        if any(self.name not in piece["quote"] for claim in result["claims"] for piece in claim["evidence"]):
            self.run.faults.append(f"leak: {result['id']} quotes another caller's source")
        other = next((key for owner, key, _ in reversed(self.run.sources) if owner != self.owner), None)
        if other and "result" in await self.ask("resources/read", uri=f"writegate://sources/{other}"):
            self.run.faults.append(f"leak: {self.name} read {other}")

    async def work(self, stop):
        for number in itertools.count():
            try:
                await self.round(number)
            except (RuntimeError, httpx2.HTTPError) as error:
                self.run.faults.append(f"error: {error!r}")
            if stop.is_set():
                return


async def load(ledger, replicas, clients, seconds, kill=False):
    run, stop, now = Run(), anyio.Event(), datetime.now(UTC)
    names = (f"c{clients}x{number}" for number in range(clients))
    issued = [tokens.issue(ledger, name, tokens.Role.AGENT, None, now) for name in names]
    limits = httpx2.Limits(max_connections=None, max_keepalive_connections=None)
    async with httpx2.AsyncClient(timeout=120, limits=limits, trust_env=False) as http:
        for replica in replicas:
            await wait_until_ready(http, replica, issued[0][1])
        async with anyio.create_task_group() as callers:
            for number, (token, secret) in enumerate(issued):
                callers.start_soon(Caller(number, token, secret, replicas, http, run).work, stop)
            await decided(run, clients, seconds / 2)
            if kill:
                run.killed, run.decided_before_kill = replicas[0], len(run.decisions)
                run.killed.process.kill()
            await decided(run, clients, seconds / 2)
            stop.set()
    run.faults += losses(ledger, run)
    return run


async def wait_until_ready(http, replica, secret):
    with anyio.fail_after(600):
        while (await http.get(f"{replica.url}/ready", headers={"Authorization": f"Bearer {secret}"})).is_error:
            await anyio.sleep(0.5)


async def decided(run, count, seconds):
    """Waits for the time and for this many more decisions, so that a slow machine also does work on both sides."""
    wanted = len(run.decisions) + count
    await anyio.sleep(seconds)
    while len(run.decisions) < wanted and not run.faults:
        await anyio.sleep(0.05)


def losses(ledger, run):
    for owner, key, content in run.sources:
        kept = ledger.owned_by(owner).sources([key]).get(key)
        if not kept or kept.content != content:
            yield f"lost: {key}"
    for owner, identifier, decision in run.decisions:
        kept = ledger.owned_by(owner).decision(identifier)
        if not kept or kept.result.decision != decision:
            yield f"lost: {identifier}"
    yield from (f"audit: {problem}" for problem in audit(ledger, None).problems)


def report(title, run):
    print(f"{title}: {len(run.sources)} sources, {dict(Counter(decision for *_, decision in run.decisions))}")
    for tool, seconds in run.seconds.items():
        cuts = quantiles(seconds * 2, n=20, method="inclusive")
        print(f"  {tool}: median {cuts[9] * 1000:.0f} ms, p95 {cuts[18] * 1000:.0f} ms, worst {max(seconds):.2f} s")
    if run.killed:
        print(f"  a replica was killed after {run.decided_before_kill} decisions; {run.retries} requests were resent")
    print(f"  {len(run.faults)} errors, losses or leaks", *run.faults[:10], sep="\n    ")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("clients", type=int, nargs="?", default=32)
    parser.add_argument("seconds", type=float, nargs="?", default=120)
    parser.add_argument("--db", help="an empty ledger to fill; a temporary file by default")
    parser.add_argument("--reviewer", default="local")
    parser.add_argument("--replicas", type=int, default=1)
    parser.add_argument("--kill", action="store_true", help="kill the first replica halfway")
    given = parser.parse_args()
    if given.kill and given.replicas < 2:
        parser.error("--kill needs two replicas or more")
    with ExitStack() as opened:
        db = given.db or Path(opened.enter_context(tempfile.TemporaryDirectory())) / "ledger.db"
        ledger = opened.enter_context(closing(Ledger(db)))
        options = ("--reviewer", given.reviewer, "--rate-limit", 10**6)
        replicas = [opened.enter_context(Replica(db, *options)) for _ in range(given.replicas)]
        alone = anyio.run(load, ledger, replicas, 1, min(given.seconds, 10))
        together = anyio.run(load, ledger, replicas, given.clients, given.seconds, given.kill)
    report("1 client", alone)
    report(f"{given.clients} clients", together)
    sys.exit(bool(alone.faults or together.faults))


if __name__ == "__main__":
    main()
