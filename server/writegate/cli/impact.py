"""`writegate impact` and `writegate retract`."""

from __future__ import annotations

from datetime import UTC, datetime
from typing import TYPE_CHECKING

import click

from writegate.cli.options import json_option, option, with_only
from writegate.cli.terminal import say, say_json, text

if TYPE_CHECKING:
    from writegate_tools.lineage import Impact
    from writegate_tools.runtime import Settings


@click.command()
@click.argument("key")
@json_option
@with_only("db")
def impact(settings: Settings, key: str, as_json: bool) -> None:
    """List every write that rested on a source.

    KEY is that of a source or a report, such as d_12 or a_3.
    """
    from writegate_tools import lineage
    from writegate_tools.ledger import Ledger

    _show(lineage.impact(Ledger(settings.db, create=False), key), as_json)


@click.command()
@click.argument("key")
@option("--reason", default="", metavar="TEXT", help="Why. An agent that cites the source is told this.")
@json_option
@with_only("db")
def retract(settings: Settings, key: str, reason: str, as_json: bool) -> None:
    """Withdraw a source or a report for good, and list what already rested on it."""
    from writegate_tools import lineage
    from writegate_tools.ledger import Ledger

    ledger = Ledger(settings.db, create=False)
    lineage.retract(ledger, key, reason, datetime.now(UTC))
    _show(lineage.impact(ledger, key), as_json)


def _show(found: Impact, as_json: bool) -> None:
    from pydantic_core import to_jsonable_python

    from writegate_tools.text.shortening import shortened

    if as_json:
        say_json(to_jsonable_python(found))
        return
    lines = [text(f"{found.key} {shortened(found.origin, 200)}", "bold")]
    if retraction := found.retraction:
        why = f": {retraction.reason}" if retraction.reason else "."
        lines.append(text(f"Retracted on {retraction.made_at:%Y-%m-%d at %H:%M} UTC{why}", "red"))
    number = len(found.written)
    lines.append(text(f"{number or 'No'} cleared text{'s' * (number > 1)} rested on it."))
    for reliance in found.written:
        task = f", task `{reliance.task}`" if reliance.task else ""
        via = f", via {', '.join(reliance.via)}" if reliance.via else ""
        heading = f"\n{reliance.decision} {reliance.made_at:%Y-%m-%d %H:%M} UTC, {reliance.surface}{task}{via}"
        lines += [text(heading, "bold"), *(text(f"  > {shortened(claim, 400)}") for claim in reliance.claims)]
        for write in reliance.writes:
            answer = f"; its answer is {write.result}" if write.result else ""
            lines.append(text(f"  sent with `{write.tool}` ({write.passage}, outcome {write.outcome}){answer}"))
        lines += [text("  Writegate did not see whether it was written.", "dim")] * (not reliance.writes)
    lines += [text(f"\nRefused drafts that rested on it: {', '.join(found.refused)}.")] * bool(found.refused)
    say(*lines)
