"""`writegate log` and `writegate show`."""

from __future__ import annotations

from typing import TYPE_CHECKING

import click

from writegate.cli.options import json_option, option, with_only
from writegate.cli.terminal import say, say_json, table, text
from writegate_tools import limits
from writegate_tools.errors import InvalidInput

if TYPE_CHECKING:
    from writegate_tools.ledger import Ledger, LoggedDecision
    from writegate_tools.settings import Settings


@click.command()
@option("--limit", type=click.IntRange(1, 1_000_000), default=20, metavar="N", help="How many to list; 20 by default.")
@option("--task", metavar="LABEL", help="List only this task's decisions.")
@json_option
@with_only("db")
def log(settings: Settings, limit: int, task: str | None, as_json: bool) -> None:
    """List the latest decisions, newest first."""
    from writegate.cli.verdicts import DECISION_STYLES
    from writegate_tools.text.shortening import shortened

    limits.require_within("`--task`", task or "", limits.TASK_BYTES)
    ledger = _existing_ledger(settings)
    decisions = ledger.decisions(limit, task) if ledger else []
    if as_json:
        say_json([_as_json(logged) for logged in decisions])
        return
    if not decisions:
        of_task = "" if task is None else f" of the task `{task}`"
        say(text(f"No decisions{of_task} in `{settings.db}`."))
        return
    listing = table("id", "made (UTC)", "decision", "score", "surface", "draft")
    for column in listing.columns[:4]:
        column.no_wrap = True
    for logged in decisions:
        result = logged.result
        listing.add_row(
            result.id,
            f"{logged.made_at:%Y-%m-%d %H:%M}",
            text(result.decision, DECISION_STYLES[result.decision]),
            str(result.score),
            text(result.surface),
            text(shortened(logged.text, 50)),
        )
    say(listing)


@click.command()
@click.argument("identifier", metavar="ID")
@json_option
@with_only("db")
def show(settings: Settings, identifier: str, as_json: bool) -> None:
    """Show a stored decision, as `check` prints one.

    ID is one that `writegate log` lists, such as v_12.
    """
    from writegate.cli.verdicts import decision_view, origins_in

    ledger = _existing_ledger(settings)
    if not ledger or not (logged := ledger.decision(identifier)):
        raise InvalidInput(f"no decision `{identifier[:80]}` in `{settings.db}`; `writegate log` lists their ids")
    if as_json:
        say_json(_as_json(logged))
        return
    task = f"the task `{logged.task}`" if logged.task else "the default task"
    say(
        text(f"Decided on {logged.made_at:%Y-%m-%d at %H:%M:%S} UTC, in {task}."),
        decision_view(logged.text, logged.result, origins_in(ledger, logged.result)),
        *map(text, _aftermath(ledger, identifier)),
    )


def _aftermath(ledger: Ledger, identifier: str) -> list[str]:
    from writegate_tools.ledger.writes import override_of, writes_after

    lines = []
    if override := override_of(ledger, identifier):
        used = "it has been used" if override.used_at else "it has not been used yet"
        lines.append(f"Overridden by {override.approver} on {override.made_at:%Y-%m-%d at %H:%M} UTC; {used}.")
    writes = writes_after(ledger, identifier)
    return lines + [f"Write with `{write.tool}`: {write.passage}, outcome {write.outcome}." for write in writes]


def _existing_ledger(settings: Settings) -> Ledger | None:
    """Looking must not leave a new ledger behind at a mistyped path."""
    from writegate_tools.ledger import Ledger
    from writegate_tools.ledger.session import NoLedger

    try:
        return Ledger(settings.db, create=False)
    except NoLedger:
        return None


def _as_json(logged: LoggedDecision) -> dict[str, object]:
    circumstances = {"made_at": logged.made_at.isoformat(), "task": logged.task, "text": logged.text}
    return logged.result.model_dump(mode="json") | circumstances
