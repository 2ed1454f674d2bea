"""`writegate report`."""

from __future__ import annotations

from datetime import UTC, datetime
from typing import TYPE_CHECKING

import click

from writegate.cli.history import existing_ledger
from writegate.cli.options import json_option, option, with_only
from writegate.cli.terminal import say, say_json

if TYPE_CHECKING:
    from writegate_tools.settings import Settings


@click.command()
@option("--since", default="7d", metavar="WHEN", help="An age such as 24h or 4w, a date, or all; 7d by default.")
@option("--until", metavar="WHEN", help="An age, or the last date to count; now by default.")
@option("--limit", type=click.IntRange(0), default=10, metavar="N", help="How many catches to print; 10 by default.")
@json_option
@with_only("db")
def report(settings: Settings, since: str, until: str | None, limit: int, as_json: bool) -> None:
    """Sum up a period: what was checked, what was caught, and what it cost.

    Days are in UTC. With --json, every catch is listed.
    """
    from writegate.cli.report_view import report_view
    from writegate.report.period import period_of
    from writegate.report.summary import summarise

    now = datetime.now(UTC)
    period = period_of(since, until, now)
    summary = summarise(existing_ledger(settings), period, now)
    if as_json:
        say_json(summary.model_dump(mode="json"))
    else:
        say(*report_view(summary, str(settings.db), limit))
