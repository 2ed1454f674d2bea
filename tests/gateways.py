"""The gateway as a process, the upstreams to put behind it, and a host to drive it."""

import json
import os
import socket
import subprocess
import sys
from contextlib import asynccontextmanager
from pathlib import Path
from uuid import uuid4

import anyio
from mcp import Client, StdioServerParameters, types

from writegate_tools.ledger import Ledger

MODES = {"2025-11-25": "legacy", "2026-07-28": "auto"}
SCRIPT = str(Path(__file__).with_name("scripted_upstream.py"))
PATIENCE = 120
"""Seconds before a wait counts as a hang."""


def entry(command):
    return {"command": str(command[0]), "args": [str(word) for word in command[1:]]}


def scripted(folder, name, *options):
    return entry([sys.executable, SCRIPT, folder / f"{name}.jsonl", *options])


def journal(folder, name):
    """What has reached a scripted upstream."""
    file = folder / f"{name}.jsonl"
    return [json.loads(line) for line in file.read_text().splitlines()] if file.exists() else []


class HttpUpstream:
    """The scripted upstream on loopback, which can be stopped and then started on the same port."""

    def __init__(self, folder, name, *options):
        self.command, self.port = [sys.executable, SCRIPT, folder / f"{name}.jsonl", *options], 0

    def start(self):
        with socket.create_server(("127.0.0.1", self.port)) as listener:
            self.port, number = listener.getsockname()[1], listener.fileno()
            self.process = subprocess.Popen([*self.command, "--http", str(number)], pass_fds=[number])
        self.url = f"http://127.0.0.1:{self.port}"
        return self

    def stop(self, *_exception):
        self.process.kill()
        self.process.wait()

    __enter__, __exit__ = start, stop


def upstreams_file(folder, servers):
    (file := folder / "upstreams.json").write_text(json.dumps({"mcpServers": servers}))
    return file


def environment(folder):
    own_folders = {"XDG_STATE_HOME": str(folder / "state"), "XDG_DATA_HOME": str(folder / "data")}
    return {**os.environ, **own_folders, "NO_PROXY": "127.0.0.1", "no_proxy": "127.0.0.1"}


async def until(condition):
    with anyio.fail_after(PATIENCE):
        while not (found := await condition()):
            await anyio.sleep(0.05)
    return found


class Host:
    """The official client, which answers questions as it is told to and keeps the notices that it gets."""

    def __init__(self, server, revision, folder, answers=True):
        self.folder, self.revision, self.notices = folder, revision, []
        callbacks = {"elicitation_callback": self._elicit, "sampling_callback": self._sample} if answers else {}
        self.client = Client(
            server, mode=MODES[revision], read_timeout_seconds=PATIENCE, message_handler=self._hear, **callbacks
        )
        self.afresh()

    def afresh(self):
        self.task, self.questions, self.answer = uuid4().hex, [], types.ElicitResult(action="decline")
        self.notices.clear()
        return self

    async def _elicit(self, _context, question):
        self.questions.append(question)
        return self.answer

    async def _sample(self, _context, question):
        self.questions.append(question)
        return types.CreateMessageResult(role="assistant", model="scripted", content=types.TextContent(text="Danube"))

    async def _hear(self, message):
        self.notices.append(message)

    async def heard(self, kind):
        async def found():
            return next((notice for notice in self.notices if isinstance(notice, kind)), None)

        return await until(found)

    async def call(self, tool, progress=None, /, **arguments):
        return await self.client.call_tool(tool, arguments, None, progress, meta={"writegate/task": self.task})

    async def tools(self):
        return {tool.name: tool for tool in (await self.client.list_tools()).tools}

    async def status(self):
        return (await self.client.read_resource("writegate://upstreams")).contents[0].text

    async def up(self, *names):
        async def all_up():
            status = await self.status()
            return all(f"`{name}` is up" in status for name in names)

        await until(all_up)

    def last_write(self):
        with Ledger(self.folder / "ledger.db").reading() as db:
            return tuple(db.rows("SELECT passage, outcome FROM writes ORDER BY id DESC LIMIT 1")[0])


@asynccontextmanager
async def gateway(folder, servers, revision, *options, policy="", reviewer=None, answers=True):
    (folder / "policy.toml").write_text(f'format = 1\nextends = "default"\n{policy}')
    arguments = ["-m", "writegate", "serve", "--upstreams", upstreams_file(folder, servers), *options]
    arguments += ["--db", folder / "ledger.db", "--policy", folder / "policy.toml"]
    arguments += ["--reviewer", reviewer] if reviewer else ["--model-dir", "/no-model"]
    variables = {**environment(folder), "WRITEGATE_DEADLINE": str(PATIENCE)}
    server = StdioServerParameters(command=sys.executable, args=list(map(str, arguments)), env=variables)
    host = Host(server, revision, folder, answers)
    async with host.client:
        yield host


def text_of(result):
    return "\n".join(part.text for part in result.content if isinstance(part, types.TextContent))
