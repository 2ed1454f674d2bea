"""`writegate serve`."""

from __future__ import annotations

from typing import TYPE_CHECKING

import click

from writegate.cli.options import with_settings

if TYPE_CHECKING:
    from writegate_tools.runtime import Settings


@click.command()
@with_settings
def serve(settings: Settings) -> None:
    """Speak MCP on standard input and output."""
    import anyio

    from writegate.mcp_server.server import serve_stdio
    from writegate_tools.runtime import Runtime

    anyio.run(serve_stdio, Runtime(settings))
