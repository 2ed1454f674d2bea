"""`writegate demo`."""

from __future__ import annotations

import sys
import tempfile
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import click
from click.core import ParameterSource

from writegate.cli.options import with_settings
from writegate.cli.terminal import visible

if TYPE_CHECKING:
    from writegate_tools.runtime import Settings


@click.command()
@with_settings
def demo(settings: Settings) -> None:
    """Play one short incident through the real server.

    A confident draft is blocked, the agent looks again, and the corrected draft is allowed. It exits 1 if that is
    not what happens. The ledger is a temporary one unless --db is on the command line.
    """
    import anyio

    from writegate.cli.incident import tell

    with tempfile.TemporaryDirectory(prefix="writegate-demo-") as scratch:
        # WRITEGATE_DB names the ledger of real decisions, which a made-up incident must stay out of.
        if click.get_current_context().get_parameter_source("db") is not ParameterSource.COMMANDLINE:
            settings = replace(settings, db=Path(scratch, "ledger.db"))
        problem = anyio.run(tell, settings)
    if problem:
        click.echo(visible(f"error: {problem}; run `writegate doctor` with the same options"), err=True)
        sys.exit(1)
