"""Speaking MCP on standard input and output, with the slow part of the start behind the tool list."""

from __future__ import annotations

from collections.abc import Callable
from importlib import import_module
from typing import TYPE_CHECKING, Any, NoReturn

import anyio
from anyio.to_thread import run_sync
from mcp.server import Server
from mcp.server.stdio import stdio_server

from writegate.mcp_server.server import build_early_server
from writegate_tools.errors import WritegateError
from writegate_tools.policy_files import load_policy
from writegate_tools.settings import Settings

if TYPE_CHECKING:
    from writegate_tools.runtime import Runtime

_HEAD_START_SECONDS = 0.2
"""For the host's first requests, which an importing thread would slow by holding the interpreter."""


async def serve_stdio(server: Server[Any]) -> None:
    async with stdio_server() as (reading, writing):
        await server.run(reading, writing, server.create_initialization_options())


async def serve_early(settings: Settings, give_up: Callable[[WritegateError], NoReturn]) -> None:
    prepared: list[Runtime] = []
    ready = anyio.Event()

    async def runtime() -> Runtime:
        await ready.wait()
        return prepared[0]

    async def prepare() -> None:
        await anyio.sleep(_HEAD_START_SECONDS)
        prepared.append(await run_sync(_started, settings, give_up))
        ready.set()

    server = build_early_server(load_policy(settings.policy), runtime)
    async with anyio.create_task_group() as background:
        background.start_soon(prepare)
        await serve_stdio(server)


def _started(settings: Settings, give_up: Callable[[WritegateError], NoReturn]) -> Runtime:
    from writegate_tools.runtime import Runtime

    try:
        runtime = Runtime(settings)
    except WritegateError as error:
        give_up(error)
    for tool in ("register_source", "cite", "verify_write"):
        import_module(f"writegate_tools.{tool}")
    for reviewer in runtime.reviewers.values():
        reviewer.start()
    return runtime
