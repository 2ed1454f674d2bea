"""Which task a call belongs to, since an upstream's tool has no `task` argument."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from anyio.to_thread import run_sync
from mcp import MCPError, types

from writegate.hooks.handover import announced_task
from writegate.mcp_server.server import Context
from writegate_tools import limits
from writegate_tools.errors import LedgerError
from writegate_tools.runtime import Runtime

TASK_IN_META = "writegate/task"


def task_in_meta(context: Context) -> str:
    label = dict(context.meta or {}).get(TASK_IN_META, "")
    if not isinstance(label, str) or len(label.encode(errors="replace")) > limits.TASK_BYTES:
        raise MCPError(types.INVALID_PARAMS, f"`{TASK_IN_META}` must be a string of at most {limits.TASK_BYTES} bytes")
    return label


async def task_of(runtime: Runtime, context: Context, arguments: Mapping[str, Any] | None) -> str:
    """The one that the host names, else that of the conversation in which a hook saw this call, else the default."""
    # Without a ledger a read still goes ahead, and a write is refused by its check.
    with suppress(LedgerError):
        return task_in_meta(context) or await run_sync(announced_task, runtime, arguments)
    return ""
