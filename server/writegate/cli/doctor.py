"""`writegate doctor`."""

from __future__ import annotations

import sys
from typing import TYPE_CHECKING

import click

from writegate.cli.options import option, with_settings
from writegate.cli.terminal import grid, say, text
from writegate.setup.hosts import HOSTS

if TYPE_CHECKING:
    from writegate_tools.runtime import Settings

_STYLES = {"ok": "green", "note": "yellow", "FAIL": "bold red"}


@click.command()
@option(
    "--host",
    "hosts",
    type=click.Choice(HOSTS),
    multiple=True,
    help="Look for writes that bypass the gate in this host, and not in those that `install` has set up.",
)
@with_settings
def doctor(settings: Settings, hosts: tuple[str, ...]) -> None:
    """Test your set-up on known true and false drafts.

    It exits 1, and says what to repair, if the ledger or the policy cannot be used or a reviewer cannot tell the
    drafts apart. It also times a language model on a draft of real size, and names
    a host's write tools that bypass the gate. No decision is added to your ledger.
    """
    import anyio

    from writegate.cli.diagnosis import diagnose

    async def report() -> bool:
        healthy = True
        async for finding in diagnose(settings, hosts):
            rows = grid()
            rows.add_row(text(f"{finding.status:4}", _STYLES[finding.status]), text(finding.message))
            if finding.repair:
                rows.add_row("", text(f"repair: {finding.repair}", "bold"))
            say(rows)
            healthy &= finding.status != "FAIL"
        return healthy

    if not anyio.run(report):
        say("", "Do not rely on this set-up until it is repaired.")
        sys.exit(1)
    say("", "This set-up tells the true drafts from the false ones.")
