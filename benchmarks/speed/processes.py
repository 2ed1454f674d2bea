"""Writegate as the processes that a host starts."""

import json
import os
import subprocess
import sys
import time
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path
from statistics import median

import anyio
from mcp import Client, StdioServerParameters

from benchmarks.speed.checking import SURFACE
from benchmarks.speed.conversations import USUAL_RESULTS, conversation
from benchmarks.speed.measuring import (
    BASELINES,
    INSTANT_REVIEWER,
    ROOT,
    WRITEGATE,
    Row,
    baseline_command,
    job_list,
    milliseconds,
)

_READS, _STARTS, _HOOK_CALLS = 200, 5, 30
# Long enough for the reviewer to get ready in the background.
_SETTLING_SECONDS = 3
_WITH_API_CLIENT = "import pydantic_ai.models.openai, writegate.__main__ as program; program.main()"


def _client(*command: str) -> Client:
    return Client(StdioServerParameters(command=command[0], args=list(command[1:]), env=dict(os.environ)))


def _serve(folder: Path, *options: str) -> list[str]:
    return [WRITEGATE, "serve", "--db", str(folder / "ledger.db"), "--reviewer", INSTANT_REVIEWER, *options]


def gateway_read(folder: Path) -> Iterator[Row]:
    upstreams = folder / "upstreams.json"
    server = {"command": sys.executable, "args": [str(BASELINES), "jobs", job_list(100)]}
    upstreams.write_text(json.dumps({"mcpServers": {"jobs": server}}))

    async def read(client: Client, name: str, batch: int) -> float:
        start = time.perf_counter()
        result = await client.call_tool(name, {"batch": batch})
        if result.is_error or (client is gateway and "writegate/source" not in result.meta):
            raise RuntimeError(f"a read failed or was not captured: {result}")
        return 1000 * (time.perf_counter() - start)

    async def timed() -> list[list[float]]:
        async with gateway, proxy:
            names = []
            for client in (gateway, proxy):
                names += [(client, t.name) for t in (await client.list_tools()).tools if t.name.endswith("list_jobs")]
            await anyio.sleep(_SETTLING_SECONDS)
            # In turns, so that other work on the machine slows both alike.
            return [[await read(client, name, batch) for client, name in names] for batch in range(_READS)]

    gateway = _client(*_serve(folder, "--upstreams", str(upstreams)))
    proxy = _client(*baseline_command("fastmcp", "proxy", str(upstreams)))
    times = map(median, zip(*anyio.run(timed), strict=True))
    yield Row("a captured read of 100 rows through the gateway, against fastmcp's proxy", *times, 1.5)


def start_to_tool_list(folder: Path) -> Iterator[Row]:
    async def timed(command: list[str]) -> float:
        start = time.perf_counter()
        async with _client(*command) as client:
            await client.list_tools()
            return 1000 * (time.perf_counter() - start)

    commands = _serve(folder), [sys.executable, str(BASELINES), "empty"]
    rounds = [[anyio.run(timed, command) for command in commands] for _ in range(_STARTS)]
    yield Row("start to tool list, against an empty server", *map(median, zip(*rounds, strict=True)), 1.3)


def hook_on_a_read(folder: Path) -> Iterator[Row]:
    call = {"session_id": "speed", "cwd": str(folder), "tool_name": "Bash", "tool_input": {"command": "jobs list"}}

    def timed(command: list[str], payload: dict) -> float:
        return milliseconds(
            lambda: subprocess.run(command, input=json.dumps(payload).encode(), capture_output=True, check=True)
        )

    def after(batch: int) -> dict:
        return call | {"hook_event_name": "PostToolUse", "tool_response": {"stdout": job_list(100, batch)}}

    hook = [WRITEGATE, "hook", "claude-code", "--db", str(folder / "ledger.db"), "--reviewer", INSTANT_REVIEWER]
    timed(hook, after(0))
    time.sleep(_SETTLING_SECONDS)
    payloads = {"before": lambda _: call | {"hook_event_name": "PreToolUse"}, "after": after}
    for when, payload in payloads.items():
        rounds = [(timed(hook, payload(n)), timed([sys.executable, "-c", "pass"], {})) for n in range(1, _HOOK_CALLS)]
        yield Row(f"a hook {when} a read, against `python -c pass`", *map(median, zip(*rounds, strict=True)), 4)


def warm_process(folder: Path) -> Iterator[Row]:
    async def peak_megabytes(command: list[str]) -> float:
        async with _client(*command) as client:
            for made in (conversation(USUAL_RESULTS, 20) for _ in range(5)):
                for result in made.results:
                    await client.call_tool("register_source", asdict(result) | {"task": made.task})
                asked = {"text": made.draft(), "surface": SURFACE, "task": made.task}
                if (await client.call_tool("verify_write", asked)).structured_content["decision"] != "allow":
                    raise RuntimeError("the true draft was not allowed")
            server = subprocess.check_output(["pgrep", "--newest", "--parent", str(os.getpid())], text=True).strip()
            status = dict(line.split(":", 1) for line in Path("/proc", server, "status").read_text().splitlines())
            return int(status["VmHWM"].split()[0]) * 1024 / 1e6

    commands = {
        "with a `command:` reviewer": _serve(folder),
        "with the OpenAI client loaded too": [sys.executable, "-c", _WITH_API_CLIENT, *_serve(folder)[1:]],
    }
    for kind, command in commands.items():
        yield Row(f"peak memory over five conversations, {kind}", anyio.run(peak_megabytes, command), 250, 1, "MB")


def install_size(folder: Path) -> Iterator[Row]:
    """Without the model, which is downloaded only for `local`."""
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", folder / "venv"], check=True)
    pip = [sys.executable, "-m", "pip", "--python", folder / "venv" / "bin" / "python"]
    subprocess.run([*pip, "install", "--quiet", "--constraint", ROOT / "constraints.txt", ROOT], check=True)
    sizes = {file: file.lstat().st_size / 1e6 for file in (folder / "venv").rglob("*")}
    uncompiled = sum(size for file, size in sizes.items() if file.suffix != ".pyc")
    yield Row("the install without bytecode, as `scripts/run` makes it", uncompiled, 600, 1, "MB")
    yield Row("the install by a plain `pip install`", sum(sizes.values()), 600, 1, "MB")
