"""The first check of a draft after its reads were captured, so that the work which a capture puts off is counted."""

import json
import subprocess
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median

import anyio

from benchmarks.speed.conversations import USUAL_RESULTS, Conversation, conversation
from benchmarks.speed.measuring import CPU, INSTANT_REVIEWER, Row, baseline_command, cpu_milliseconds, peak_megabytes
from writegate_policies import Decision
from writegate_tools import limits
from writegate_tools.guard import Guard
from writegate_tools.results import Verification
from writegate_tools.runtime import Runtime
from writegate_tools.settings import Settings
from writegate_tools.verify_write import verify_write

SURFACE = "pull_request"
_ROUNDS = 5


class _Check:
    def __init__(self, runtime: Runtime, made: Conversation, tagged: bool = False) -> None:
        async def capture() -> list[str]:
            guard = Guard(runtime)
            return [(await guard.capture(r.content, r.provenance, r.origin, made.task)).key for r in made.results]

        keys = anyio.run(capture)
        self._arguments = runtime, made.draft(keys if tagged else None), SURFACE, made.task

    def decide(self) -> Verification:
        return anyio.run(verify_write, *self._arguments)

    def allow(self) -> None:
        """A check that broke off would be quick."""
        if (result := self.decide()).decision is not Decision.ALLOW:
            raise RuntimeError(f"the true draft was not allowed: {result.model_dump_json()[:2000]}")


def _warm(folder: Path, reviewer: str) -> Runtime:
    runtime = Runtime(Settings(db=folder / "ledger.db", reviewer=reviewer, deadline=600))
    anyio.run(runtime.reviewer_for(SURFACE).ready)
    # The first check also imports libraries.
    _Check(runtime, conversation(6, 2)).decide()
    return runtime


def _verify_citations(conversations: list[Conversation]) -> float:
    drafts = [
        {
            "text": made.draft([f"d_{number}" for number in range(1, len(made.results) + 1)]),
            "sources": [result.content for result in made.results],
        }
        for made in (conversation(6, 2), *conversations)
    ]
    command = baseline_command("provenance", "provenance")
    done = subprocess.run(command, input=json.dumps(drafts), stdout=subprocess.PIPE, text=True, check=True)
    return median(json.loads(done.stdout)[1:])


def with_a_language_model(folder: Path) -> Iterator[Row]:
    """The CPU time of this process leaves out that of the reviewer's program."""
    runtime, usual = _warm(folder, INSTANT_REVIEWER), [conversation(USUAL_RESULTS, 20) for _ in range(_ROUNDS)]
    own = median(cpu_milliseconds(_Check(runtime, made, tagged=True).allow) for made in usual)
    yield Row("20 tagged sentences over 110 kB, against `verify_citations`", own, _verify_citations(usual), 0.2, CPU)

    def checks(results: int, rounds: int) -> Iterator[_Check]:
        return (_Check(runtime, conversation(results, 20)) for _ in range(rounds))

    sizes = (10 * USUAL_RESULTS, USUAL_RESULTS)
    times = (median(cpu_milliseconds(check.allow) for check in checks(size, 3)) for size in sizes)
    yield Row("20 sentences over ten times the conversation: time", *times, 3, CPU)
    peaks = (peak_megabytes(check.allow) for size in sizes for check in checks(size, 1))
    yield Row("20 sentences over ten times the conversation: memory", *peaks, 2, "MB")


def with_local(folder: Path) -> Iterator[Row]:
    runtime = _warm(folder, "local")
    usual = cpu_milliseconds(_Check(runtime, conversation(100, 25)).decide)
    check = _Check(runtime, conversation(1_000, 25))
    start = time.perf_counter()
    long, waited = cpu_milliseconds(check.decide), time.perf_counter() - start
    yield Row("`local`, 25 sentences over 1,000 results, against 100", long, usual, 2, CPU)
    yield Row("the same over 1,000 results, against the deadline", waited, limits.VERIFICATION_SECONDS, 1, "s")
