"""`writegate console`."""

from __future__ import annotations

import getpass
import os
import secrets
import shlex
import socket
from contextlib import closing, suppress
from typing import TYPE_CHECKING

import click

from writegate.cli.options import option, with_only
from writegate.cli.terminal import visible
from writegate_tools.errors import InvalidInput

if TYPE_CHECKING:
    from writegate_tools.ledger import Ledger
    from writegate_tools.settings import Settings


@click.command()
@option("--port", type=click.IntRange(0, 65535), default=0, metavar="N", help="The port; a free one by default.")
@option("--cases", is_flag=True, help="Serve nothing, and print the marked decisions as cases for `writegate eval`.")
@with_only("db")
def console(settings: Settings, port: int, cases: bool) -> None:
    """Browse decisions and their evidence in a web page, on this machine only.

    Open the address that it prints. Whoever has that address can read the ledger and approve writes.
    """
    from writegate_tools.ledger import Ledger, default_path
    from writegate_tools.ledger.session import NoLedger

    # The console may be opened before the first decision, but must not leave a ledger behind at a mistyped path.
    try:
        ledger = Ledger(settings.db, create=settings.db == default_path())
    except NoLedger as error:
        first = f"writegate check DRAFT --surface ticket --db {shlex.quote(str(settings.db))}"
        advice = f"check the path, or leave out --db for the usual ledger. To start one there, run `{first}`"
        raise InvalidInput(f"{error}; {advice}") from error
    with closing(ledger):
        if cases:
            _print_cases(ledger)
        else:
            _serve(ledger, port)


def _print_cases(ledger: Ledger) -> None:
    from writegate.console.cases import export

    exported = export(ledger)
    for line in exported.lines:
        click.echo(line)
    for reason in exported.left_out if exported.lines or exported.left_out else ["no decision is marked"]:
        click.echo(f"warning: {reason}", err=True)


def _serve(ledger: Ledger, port: int) -> None:
    import uvicorn

    from writegate.console.app import console_app

    try:
        listener = socket.create_server(("127.0.0.1", port))
    except OSError as error:
        cause = os.strerror(error.errno or 0).lower()
        raise InvalidInput(f"cannot listen on port {port}: {cause}; choose another with --port") from error
    token = secrets.token_urlsafe()
    app = console_app(ledger, token, getpass.getuser())
    config = uvicorn.Config(app, log_level="warning", lifespan="off", ws="none", proxy_headers=False)
    with listener, suppress(KeyboardInterrupt):
        click.echo(visible(f"The console for `{ledger.location}` is at this address. Ctrl+C stops it."), err=True)
        # A browser keeps the fragment to itself, so the token is in no request line.
        click.echo(f"http://127.0.0.1:{listener.getsockname()[1]}/#token={token}")
        uvicorn.Server(config).run([listener])
