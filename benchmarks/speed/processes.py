"""Writegate as the processes that a host starts."""

import json
import os
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median

import anyio
from mcp import Client, StdioServerParameters

from benchmarks.speed.checking import CASES
from benchmarks.speed.measuring import BASELINES, ROOT, WRITEGATE, Row, baseline_command, job_list, milliseconds
from writegate.evaluation.cases import load_cases, sampled

_READS, _STARTS, _HOOK_CALLS = 200, 9, 60
# Long enough for the model to load in the background.
_SETTLING_SECONDS = 10


def _client(*command: str) -> Client:
    return Client(StdioServerParameters(command=command[0], args=list(command[1:]), env=dict(os.environ)))


def _serve(folder: Path, *options: str) -> list[str]:
    return [WRITEGATE, "serve", "--db", str(folder / "ledger.db"), *options]


def gateway_read(folder: Path) -> Iterator[Row]:
    upstreams = folder / "upstreams.json"
    server = {"command": sys.executable, "args": [str(BASELINES), "jobs", job_list(100)]}
    upstreams.write_text(json.dumps({"mcpServers": {"jobs": server}}))

    async def timed(command: list[str]) -> float:
        async with _client(*command) as client:
            name = next(tool.name for tool in (await client.list_tools()).tools if tool.name.endswith("list_jobs"))
            await client.call_tool(name, {"batch": 0})
            await anyio.sleep(_SETTLING_SECONDS)
            times = []
            for batch in range(1, _READS):
                start = time.perf_counter()
                if (await client.call_tool(name, {"batch": batch})).is_error:
                    raise RuntimeError(f"a read through `{command[0]}` failed")
                times.append(1000 * (time.perf_counter() - start))
            return median(times)

    commands = _serve(folder, "--upstreams", str(upstreams)), baseline_command("libraries", "proxy", str(upstreams))
    yield Row("a read of 100 records through the gateway", *(anyio.run(timed, command) for command in commands), 1.5)


def start_to_tool_list(folder: Path) -> Iterator[Row]:
    async def timed(command: list[str]) -> float:
        start = time.perf_counter()
        async with _client(*command) as client:
            await client.list_tools()
            return 1000 * (time.perf_counter() - start)

    commands = _serve(folder), [sys.executable, str(BASELINES), "empty"]
    rounds = [[anyio.run(timed, command) for command in commands] for _ in range(_STARTS)]
    yield Row("start to tool list", *map(median, zip(*rounds, strict=True)), 1.3)


def hook_on_a_read(folder: Path) -> Iterator[Row]:
    call = {"session_id": "speed", "cwd": str(folder), "tool_name": "Bash", "tool_input": {"command": "jobs list"}}

    def timed(command: list[str], payload: dict) -> float:
        return milliseconds(
            lambda: subprocess.run(command, input=json.dumps(payload).encode(), capture_output=True, check=True)
        )

    def after(batch: int) -> dict:
        return call | {"hook_event_name": "PostToolUse", "tool_response": {"stdout": job_list(100, batch)}}

    hook = [WRITEGATE, "hook", "claude-code", "--db", str(folder / "ledger.db")]
    timed(hook, after(0))
    time.sleep(_SETTLING_SECONDS)
    payloads = {"before": lambda _: call | {"hook_event_name": "PreToolUse"}, "after": after}
    for when, payload in payloads.items():
        rounds = [(timed(hook, payload(n)), timed([sys.executable, "-c", "pass"], {})) for n in range(1, _HOOK_CALLS)]
        yield Row(f"a hook {when} a read", *map(median, zip(*rounds, strict=True)), 4)


def many_clients(_folder: Path) -> Iterator[str]:
    done = subprocess.run([sys.executable, "-m", "benchmarks.load"], stdout=subprocess.PIPE, text=True, check=False)
    yield f"\n{done.stdout}"
    done.check_returncode()


def memory_and_install(folder: Path) -> Iterator[Row]:
    async def peak_megabytes() -> float:
        async with _client(*_serve(folder)) as client:
            for case in sampled(load_cases([CASES]), 100):
                for source in case.sources:
                    given = source.model_dump(mode="json", include={"content", "provenance", "origin"})
                    await client.call_tool("register_source", given | {"task": case.id})
                await client.call_tool("verify_write", {"text": case.text, "surface": case.surface, "task": case.id})
            server = subprocess.check_output(["pgrep", "--newest", "--parent", str(os.getpid())], text=True).strip()
            status = dict(line.split(":", 1) for line in Path("/proc", server, "status").read_text().splitlines())
            return int(status["VmHWM"].split()[0]) * 1024 / 1e6

    yield Row("peak memory over 100 drafts, against the limit", anyio.run(peak_megabytes), 800, 1, "MB")
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", folder / "venv"], check=True)
    pip = [sys.executable, "-m", "pip", "--python", folder / "venv" / "bin" / "python"]
    subprocess.run([*pip, "install", "--quiet", "--constraint", ROOT / "constraints.txt", ROOT], check=True)
    size = sum(file.lstat().st_size for file in (folder / "venv").rglob("*"))
    yield Row("the install without the model, against the limit", size / 1e6, 600, 1, "MB")
