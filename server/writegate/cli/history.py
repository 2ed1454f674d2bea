"""`writegate log` and `writegate show`."""

from __future__ import annotations

from datetime import UTC, datetime
from typing import TYPE_CHECKING

import click

from writegate.cli.options import json_option, option, with_only
from writegate.cli.terminal import say, say_json, table, text
from writegate_tools import limits
from writegate_tools.errors import InvalidInput

if TYPE_CHECKING:
    from rich.table import Table

    from writegate_tools.ledger import Ledger, LoggedDecision
    from writegate_tools.settings import Settings


@click.command()
@option("--limit", type=click.IntRange(1, 1_000_000), default=20, metavar="N", help="How many to list; 20 by default.")
@option("--task", metavar="LABEL", help="List only this task's decisions.")
@option("--decision", type=click.Choice(["allow", "block", "unverified"]), multiple=True, help="List only these.")
@option("--surface", metavar="NAME", help="List only this surface's decisions.")
@option("--since", default="all", metavar="WHEN", help="An age such as 24h or 7d, or a date.")
@json_option
@with_only("db")
def log(
    settings: Settings,
    limit: int,
    task: str | None,
    decision: tuple[str, ...],
    surface: str | None,
    since: str,
    as_json: bool,
) -> None:
    """List the latest decisions, newest first, with the reason for each that did not pass."""
    from writegate.report.period import period_of
    from writegate_tools.ledger.unchecked import unchecked_writes

    limits.require_within("`--task`", task or "", limits.TASK_BYTES)
    in_period, bounds = period_of(since, None, datetime.now(UTC)).condition("made_at")
    wanted = {"label": [task] * (task is not None), "decision": decision, "surface": [surface] * bool(surface)}
    filters = [f"{column} IN ({', '.join('?' * len(values))})" for column, values in wanted.items() if values]
    arguments = [*bounds, *(value for values in wanted.values() for value in values)]
    ledger = existing_ledger(settings)
    decisions = ledger.decisions_where(" AND ".join([in_period, *filters]), arguments, limit) if ledger else []
    if as_json:
        say_json([_as_json(logged) for logged in decisions])
        return
    of_task = "" if task is None else f" of the task `{task}`"
    matching = " match" if decision or surface or bounds else ""
    say(_listing(decisions) if decisions else text(f"No decisions{of_task} in `{settings.db}`{matching}."))
    if ledger and task is None and (unchecked := unchecked_writes(ledger, in_period, *bounds)):
        say(text(f"Writes that could not be checked at all, which `writegate report` lists: {len(unchecked):,}."))


def _listing(decisions: list[LoggedDecision]) -> Table:
    from writegate.cli.verdicts import DECISION_STYLES
    from writegate.report.causes import reason_for, refused_claims
    from writegate_tools.text.shortening import shortened

    listing = table("id", "made (UTC)", "decision", "score", "surface", "draft, and why it did not pass")
    for column in listing.columns[:4]:
        column.no_wrap = True
    for logged in decisions:
        result, words = logged.result, text(shortened(logged.text, 50))
        for _, claim in refused_claims(result)[:1]:
            if shortened(claim.text) not in words.plain and not logged.text.startswith(claim.text):
                words += text(f"\n«{shortened(claim.text, 100)}»")
        if reason := reason_for(result):
            words += text(f"\n{shortened(reason, 200)}", "dim")
        listing.add_row(
            result.id,
            f"{logged.made_at:%Y-%m-%d %H:%M}",
            text(result.decision, DECISION_STYLES[result.decision]),
            str(result.score),
            text(result.surface),
            words,
        )
    return listing


@click.command()
@click.argument("identifier", metavar="ID")
@json_option
@with_only("db")
def show(settings: Settings, identifier: str, as_json: bool) -> None:
    """Show a stored decision, as `check --all` prints one.

    ID is one that `writegate log` lists, such as v_12.
    """
    from writegate.cli.verdicts import decision_view, origins_in

    ledger = existing_ledger(settings)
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


def existing_ledger(settings: Settings) -> Ledger | None:
    """Looking must not leave a new ledger behind at a mistyped path."""
    from writegate_tools.ledger import Ledger
    from writegate_tools.ledger.session import NoLedger

    try:
        return Ledger(settings.db, create=False)
    except NoLedger:
        return None


def _as_json(logged: LoggedDecision) -> dict[str, object]:
    from writegate.report.causes import reason_for

    circumstances = {"made_at": logged.made_at.isoformat(), "task": logged.task, "text": logged.text}
    return logged.result.model_dump(mode="json") | circumstances | {"reason": reason_for(logged.result)}
