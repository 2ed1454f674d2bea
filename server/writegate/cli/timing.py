"""How long a reviewer takes over a pull request of the usual size. Small drafts say little about that."""

import time
from dataclasses import replace

from writegate.setup.coverage import Finding
from writegate_tools import limits
from writegate_tools.register_source import register_source
from writegate_tools.runtime import Runtime
from writegate_tools.verify_write import verify_write

# Before a real agent's commit or pull request, the median conversation has 54 tool calls and 110 kB of results.
_RESULTS, _LINES = 54, 28
_SHARDS_IN_DRAFT = range(3, _RESULTS, 5)
_TASK = "timing"
_FASTER = "raise --deadline, or choose a faster model"


async def timing(runtime: Runtime, surface: str) -> Finding:
    runtime, deadline = runtime.for_caller(_TASK), runtime.settings.deadline
    runtime.settings = replace(runtime.settings, deadline=limits.REVIEW_SECONDS)
    reviewer, logs = runtime.reviewer_for(surface), [_log(shard) for shard in range(_RESULTS)]
    for shard, log in enumerate(logs):
        await register_source(runtime, log, "live", f"cat logs/reindex-{shard}.log", task=_TASK)
    steps = [
        f"- Shard {shard} was reindexed with {_rows(shard, _LINES)} rows in its last batch."
        for shard in _SHARDS_IN_DRAFT
    ]
    started = time.perf_counter()
    result = await verify_write(runtime, "\n".join(["## Summary", "", *steps]), surface, _TASK)
    seconds = time.perf_counter() - started
    size = f"a draft of {len(steps)} statements with {sum(map(len, logs)) // 1000} kB of evidence"
    if failed := [tier for tier in result.tiers if tier.status == "failed"]:
        cause = next((claim.reason for claim in result.claims), failed[0].detail)
        return Finding("FAIL", f"`{reviewer.name}` gave no verdict on {size}: {cause}", reviewer.repair)
    took = f"`{reviewer.name}` took {seconds:.1f} s over {size}"
    if seconds > deadline:
        late = f"{took}. Past the deadline of {deadline:g} s, `verify_write` and the gateway answer `unverified`"
        return Finding("note", f"{late}; a host's hooks wait longer unless --deadline is set", _FASTER)
    return Finding("ok", f"{took}; the deadline is {deadline:g} s")


def _log(shard: int) -> str:
    return "\n".join(
        f"2026-03-10T14:{shard:02}:{batch:02}Z INFO reindexed shard={shard} "
        f"batch={batch}/{_LINES} rows={_rows(shard, batch)} errors=0"
        for batch in range(1, _LINES + 1)
    )


def _rows(shard: int, batch: int) -> int:
    return 1000 + (shard * 37 + batch * 101) % 9000
