"""`writegate serve`."""

from __future__ import annotations

import os
from contextlib import AsyncExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Any, NoReturn

import click

from writegate.cli.options import FILE, option, with_settings
from writegate.cli.status import Status
from writegate.cli.terminal import visible
from writegate.service.binding import DEFAULT_ADDRESS, Binding
from writegate_tools import limits

if TYPE_CHECKING:
    from writegate_tools.settings import Settings


@click.command()
@option("--upstreams", type=FILE, help="Be a gateway to the servers in this `mcpServers` JSON file.")
@option("--observe", is_flag=True, help="With --upstreams: record each decision, and stop no write.")
@option("--http", is_flag=True, help="Speak streamable HTTP at /mcp, in place of standard input and output.")
@option("--listen", metavar="HOST:PORT", help=f"With --http: the address; {DEFAULT_ADDRESS} by default.")
@option("--allow-host", multiple=True, metavar="NAME", help="With --http: a name by which callers reach the service.")
@option("--allow-origin", multiple=True, metavar="ORIGIN", help="With --http: an Origin header to accept.")
@option(
    "--rate-limit",
    type=click.IntRange(1, 10**9),
    metavar="N",
    help=f"With --http: requests a minute for each caller; {limits.REQUESTS_A_MINUTE} by default.",
)
@with_settings
def serve(settings: Settings, upstreams: Path | None, observe: bool, http: bool, **for_http: Any) -> None:
    """Speak MCP on standard input and output, or over HTTP."""
    if observe and not upstreams:
        raise click.UsageError("--observe needs --upstreams: without a gateway no write passes through this server.")
    given = {name: value for name, value in for_http.items() if value}
    if given and not http:
        raise click.UsageError(f"--{next(iter(given)).replace('_', '-')} needs --http.")

    import anyio

    anyio.run(_serve, settings, upstreams, observe, Binding.from_options(**given) if http else None)


def _give_up(error: Exception) -> NoReturn:
    click.echo(visible(f"error: {error}"), err=True)
    # An exception would wait for the read of standard input, which cannot be cancelled. No call has run yet.
    os._exit(Status.WRONG_CALL)


async def _serve(settings: Settings, upstreams: Path | None, observe: bool, binding: Binding | None) -> None:
    from writegate.mcp_server.server import build_server
    from writegate.mcp_server.stdio import serve_early, serve_stdio

    if not upstreams and not binding:
        await serve_early(settings, _give_up)
        return

    from writegate_tools.runtime import Runtime

    runtime = Runtime(settings)
    async with AsyncExitStack() as opened:
        if binding:
            from writegate.service.serving import open_listener, serve_http

            # Before any upstream is started, since this is where a wrong address is refused.
            listener = opened.enter_context(open_listener(binding, runtime.ledger))
        if upstreams:
            from writegate.gateway import open_gateway

            server = await opened.enter_async_context(open_gateway(runtime, upstreams, observe))
        else:
            server = build_server(runtime)
        for reviewer in runtime.reviewers.values():
            reviewer.start()
        await (serve_http(runtime, server, binding, listener) if binding else serve_stdio(server))
