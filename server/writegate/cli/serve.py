"""`writegate serve`."""

import anyio
import click

from writegate.cli.options import with_settings
from writegate_tools.runtime import Runtime, Settings


@click.command()
@with_settings
def serve(settings: Settings) -> None:
    """Speak MCP on standard input and output."""
    from writegate.mcp_server.server import serve_stdio

    anyio.run(serve_stdio, Runtime(settings))
