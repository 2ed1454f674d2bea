"""Listening, and stopping without dropping a call that was begun."""

import math
import os
import socket
import sys
from dataclasses import replace
from types import FrameType
from typing import Any

import anyio
import uvicorn
from mcp.server import Server
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from sse_starlette.sse import AppStatus

from writegate.service import tokens
from writegate.service.app import build_app
from writegate.service.binding import Binding
from writegate_tools import limits
from writegate_tools.errors import InvalidInput
from writegate_tools.ledger import Ledger
from writegate_tools.runtime import Runtime

_GRACE_SECONDS = 10
"""How long a shutdown waits beyond the deadline of one verification."""
_KEEP_ALIVE_SECONDS = 75
"""Longer than clients and proxies keep an idle connection, so that none is closed under a new request."""


def open_listener(binding: Binding, ledger: Ledger) -> socket.socket:
    if not binding.is_private and not tokens.any_issued(ledger):
        raise InvalidInput(
            f"the ledger `{ledger.location}` has no token, and without tokens the service is for loopback alone,"
            " with no --allow-host or --allow-origin; run `writegate token issue NAME` first"
        )
    family = socket.AF_INET6 if binding.address.version == 6 else socket.AF_INET
    try:
        listener = socket.create_server((str(binding.address), binding.port), family=family)
    except OSError as error:
        raise InvalidInput(
            f"cannot listen on {binding.name}:{binding.port}: {os.strerror(error.errno or 0)}"
        ) from error
    # Connections inherit this. Without it, each small answer waits for a delayed acknowledgement.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


class _Server(uvicorn.Server):
    def __init__(self, config: uvicorn.Config, stopping: anyio.Event) -> None:
        super().__init__(config)
        self._stopping = stopping

    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        """uvicorn's own raises the signal again afterwards, which would leave a gateway's upstreams running."""
        self.force_exit, self.should_exit = self.should_exit, True

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        self._stopping.set()
        await super().shutdown(sockets)


async def serve_http(runtime: Runtime, server: Server[Any], binding: Binding, listener: socket.socket) -> None:
    binding, stopping = replace(binding, port=listener.getsockname()[1]), anyio.Event()
    # No sessions, so that any replica can answer any request.
    manager = StreamableHTTPSessionManager(server, stateless=True, max_request_body_size=limits.REQUEST_BYTES)
    # Left alone, the SDK's event streams are cut as a shutdown begins, before they carry their answers.
    AppStatus.disable_automatic_graceful_drain()  # type: ignore[no-untyped-call]
    config = uvicorn.Config(
        build_app(runtime, manager, binding, stopping),
        lifespan="off",
        ws="none",
        log_level="warning",
        proxy_headers=False,
        server_header=False,
        timeout_keep_alive=_KEEP_ALIVE_SECONDS,
        timeout_graceful_shutdown=math.ceil(min(runtime.settings.deadline, 3600)) + _GRACE_SECONDS,
    )
    access = "" if tokens.any_issued(runtime.ledger) else " (open to this machine's programs until a token is issued)"
    async with manager.run():
        print(f"Writegate is at http://{binding.name}:{binding.port}/mcp{access}", file=sys.stderr, flush=True)
        await _Server(config, stopping).serve([listener])
