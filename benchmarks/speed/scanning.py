"""A scan of a saved conversation, against the checks of its writes alone. In CPU time, so other work does not count."""

import json
import time
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any
from unittest.mock import patch

import anyio

from benchmarks.speed.measuring import Row
from writegate.scan.scanning import read_conversations, scan
from writegate_tools.runtime import Runtime
from writegate_tools.settings import Settings
from writegate_tools.verify_write import verify_write

_BYTES = 500_000
_CALLS_BETWEEN_WRITES = 25
_CALLERS = ("writegate_tools.guard.guard", "writegate.hooks.final_answer")


def saved_conversation(folder: Path) -> Iterator[Row]:
    yield measured(_transcript(folder / "conversation.jsonl"), folder, "`scan` of a 500 kB transcript, with `local`")


def measured(transcript: Path, folder: Path, work: str) -> Row:
    runtime = Runtime(Settings(db=folder / f"{transcript.stem}.db", deadline=600))
    anyio.run(runtime.reviewer_for("commit").ready)
    checking = 0.0

    async def timed(*arguments: Any, **named: Any) -> Any:
        nonlocal checking
        start = time.process_time()
        result = await verify_write(*arguments, **named)
        checking += time.process_time() - start
        return result

    with patch(f"{_CALLERS[0]}.verify_write", timed), patch(f"{_CALLERS[1]}.verify_write", timed):
        start = time.process_time()
        conversations, _ = read_conversations([transcript])
        anyio.run(scan, runtime, conversations, dict.fromkeys(conversations, 0), lambda *_: None)
        return Row(work, 1000 * (time.process_time() - start), 1000 * checking, 2, "ms of CPU")


def _transcript(path: Path) -> Path:
    """In Claude Code's form, which saves each result twice."""
    lines: list[str] = []

    def add(role: str, content: object, **more: object) -> None:
        at = (datetime(2026, 3, 2, tzinfo=UTC) + timedelta(seconds=5 * len(lines))).isoformat()
        lines.append(
            json.dumps({"type": role, "timestamp": at, "cwd": "/shop", "message": {"content": content}, **more})
        )

    def run(command: str, output: str) -> None:
        call = f"call-{len(lines)}"
        add("assistant", [{"type": "tool_use", "id": call, "name": "Bash", "input": {"command": command}}])
        add("user", [{"type": "tool_result", "tool_use_id": call, "content": output}], toolUseResult={"stdout": output})

    calls = 0
    while sum(map(len, lines)) < _BYTES:
        add("user", f"Round the totals of the invoices in batch {calls}.")
        for number in range(calls, calls := calls + _CALLS_BETWEEN_WRITES):
            steps = (f"def total_{number}_{n}(lines):\n    return round(sum(lines) * {n}, 2)\n" for n in range(40))
            run(f"cat src/invoice_{number}.py", "\n".join(steps))
        run("pytest -q", f"{calls} passed in 1.20s")
        said = f"Totals in `invoice_{calls - 1}.py` are rounded to two places.\n\nAll {calls} tests pass."
        run(f"git commit -am 'Round invoice totals\n\n{said}'", "[main 1a2b3c4] Round invoice totals")
        add(
            "assistant", [{"type": "text", "text": f"I committed the change. {said} Refunds are rounded the same way."}]
        )
    path.write_text("\n".join(lines), encoding="utf-8")
    return path
