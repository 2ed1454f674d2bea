"""What the upstreams offer, for commands that only look."""

from dataclasses import dataclass
from pathlib import Path

import anyio

from writegate.gateway.config import read_entries
from writegate.gateway.exchange import ANY_HOST
from writegate.gateway.forwarding import guarded_call
from writegate.gateway.upstream import CALL_WAIT_SECONDS, Upstream
from writegate.gateway.upstreams import Upstreams
from writegate_tools.guard import ToolCall


@dataclass(frozen=True)
class Listing:
    server: str
    tools: dict[str, ToolCall]
    """By the name that the gateway offers. Each call has no arguments, and is ready for `treatment_of`."""
    trouble: str = ""
    """Why the server could not be asked. Its tools are then unknown, which is not the same as having none."""


async def list_upstream_tools(file: Path, seconds: float = CALL_WAIT_SECONDS) -> list[Listing]:
    """Starts the file's servers, asks each for its tools, and stops them."""
    members = [Upstream(entry, None, _ignore) for entry in read_entries(file)]
    async with anyio.create_task_group() as tasks:
        upstreams = Upstreams(members, tasks)
        upstreams.start(ANY_HOST)
        with anyio.move_on_after(seconds):
            for upstream in members:
                await upstream.tried.wait()
        offers = upstreams.named("tools").items()
        listings = [
            Listing(up.name, {name: guarded_call(up, tool, {}) for name, (by, tool) in offers if by is up}, up.trouble)
            for up in members
        ]
        tasks.cancel_scope.cancel()
    return listings


async def _ignore(*_notice: object) -> None:
    """Nobody is listening."""
