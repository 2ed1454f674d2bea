"""`writegate serve`."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

import click

from writegate.cli.options import FILE, option, with_settings

if TYPE_CHECKING:
    from writegate_tools.runtime import Settings


@click.command()
@option("--upstreams", type=FILE, help="Be a gateway to the servers in this `mcpServers` JSON file.")
@option("--observe", is_flag=True, help="With --upstreams: record each decision, and stop no write.")
@with_settings
def serve(settings: Settings, upstreams: Path | None, observe: bool) -> None:
    """Speak MCP on standard input and output."""
    if observe and not upstreams:
        raise click.UsageError("--observe needs --upstreams: without a gateway no write passes through this server.")

    import anyio

    anyio.run(_serve, settings, upstreams, observe)


async def _serve(settings: Settings, upstreams: Path | None, observe: bool) -> None:
    from writegate.mcp_server.server import build_server, serve_stdio
    from writegate_tools.runtime import Runtime

    runtime = Runtime(settings)
    if upstreams:
        from writegate.gateway import open_gateway

        async with open_gateway(runtime, upstreams, observe) as server:
            await serve_stdio(runtime, server)
    else:
        await serve_stdio(runtime, build_server(runtime))
