"""Who is calling, and so which part of the ledger a request may see."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from mcp.server import ServerRequestContext

if TYPE_CHECKING:
    from writegate_tools.runtime import Runtime

RUNTIME_IN_SCOPE = "writegate.runtime"
"""Where the HTTP service puts the caller's view of the runtime, once it has checked the token."""


def for_caller(runtime: Runtime, context: ServerRequestContext[Any, Any]) -> Runtime:
    """Over HTTP, a view that has only the caller's or their team's tasks. On stdio, the runtime itself."""
    if context.request is None:
        return runtime
    # An HTTP request that nobody admitted raises here, rather than getting the operator's view.
    view: Runtime = context.request.scope[RUNTIME_IN_SCOPE]
    return view
