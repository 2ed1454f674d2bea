"""Stopping the upstreams before the gateway goes. Each is in a process group of its own, which no host will signal."""

import asyncio
import signal
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import anyio
from anyio.abc import TaskGroup, TaskStatus

from writegate_tools.errors import WritegateError


@asynccontextmanager
async def background() -> AsyncIterator[TaskGroup]:
    """Its tasks are cancelled on the way out, and before a SIGTERM takes effect."""
    try:
        async with anyio.create_task_group() as holder:
            yield await holder.start(_hold)
            holder.cancel_scope.cancel()
    except* WritegateError as errors:
        # The command line prints such an error as one line, if it is not in a group.
        raise errors.exceptions[0] from None


async def _hold(task_status: TaskStatus[TaskGroup]) -> None:
    loop, tasks, terminated = asyncio.get_running_loop(), anyio.create_task_group(), False

    def on_signal(*_signal: object) -> None:
        nonlocal terminated
        terminated = True
        loop.call_soon_threadsafe(tasks.cancel_scope.cancel)

    # Not the loop's own kind of handler, which would also fire while the HTTP service is finishing its calls.
    before = signal.signal(signal.SIGTERM, on_signal)
    try:
        async with tasks:
            task_status.started(tasks)
            await anyio.sleep_forever()
    finally:
        signal.signal(signal.SIGTERM, before)
        if terminated:
            signal.raise_signal(signal.SIGTERM)
