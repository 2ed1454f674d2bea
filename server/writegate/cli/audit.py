"""`writegate audit`."""

from __future__ import annotations

import sys
from typing import TYPE_CHECKING

import click

from writegate.cli.options import json_option, option, with_only
from writegate.cli.status import Status
from writegate.cli.terminal import say_json, visible

if TYPE_CHECKING:
    from writegate_tools.settings import Settings

_PROBLEMS_SHOWN = 50


@click.command()
@option(
    "--head", metavar="POSITION:HASH", help="A head that an earlier audit printed, which must still be in the chain."
)
@json_option
@with_only("db")
def audit(settings: Settings, head: str | None, as_json: bool) -> None:
    """Check that no decision or override was edited, removed or reordered.

    Keep the head where those who can write to the ledger cannot, and give it to the next audit: without it, a chain
    that was cut short or made anew looks whole. The exit status is 0 if the trail is intact, 1 if it is not, and 2 if
    it could not be read.
    """
    from writegate_tools.ledger import Ledger
    from writegate_tools.ledger.audit import audit as audited

    found = audited(Ledger(settings.db, create=False), head)
    if as_json:
        kept = {"kept_head": head, "problems": found.problems}
        say_json({"intact": found.intact, "entries": found.entries, "head": found.head, **kept})
    elif found.intact:
        ending = "It holds the kept head." if head else "Without --head, entries cut from its end would not show."
        click.echo(f"INTACT: the chain's {found.entries:,} entries match the ledger. {ending}\nhead: {found.head}")
    else:
        more = len(found.problems) - _PROBLEMS_SHOWN
        lines = found.problems[:_PROBLEMS_SHOWN] + ([f"and {more:,} more, which --json lists"] if more > 0 else [])
        click.echo(visible("\n  ".join(["BROKEN: the ledger was changed by something other than Writegate.", *lines])))
    sys.exit(Status.ALLOW if found.intact else Status.BLOCK)
