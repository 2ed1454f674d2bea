"""`writegate policy`."""

from __future__ import annotations

from typing import TYPE_CHECKING

import click

from writegate.cli.options import json_option, with_only
from writegate.cli.terminal import grid, say, say_json, table, text

if TYPE_CHECKING:
    from rich.table import Table

    from writegate_policies import Level, Policy
    from writegate_tools.runtime import Settings

_RECOMMENDATIONS = {"free": "free", "names": "names in it: {bar}", "supported": "{bar}"}
_KIND_LABELS = {"count_now": "count about now"}


@click.command()
@json_option
@with_only("db", "policy", "reviewer")
def policy(settings: Settings, as_json: bool) -> None:
    """Print what may be written where."""
    from writegate_tools.runtime import load_policy

    rules = load_policy(settings.policy)
    if as_json:
        say_json(rules.model_dump(mode="json"))
        return
    say(
        *(text(f"Policy `{rules.name}`", "bold"), ""),
        *(_stakes(rules, settings.reviewer), ""),
        *(_bars(rules), ""),
        *(_score(rules), ""),
        *(text("Sources", "bold"), _sources(rules)),
    )


def _stakes(rules: Policy, reviewer: str) -> Table:
    rows = table("stakes", "surfaces", "threshold", "labelled guesses", "reviewer", title="Surfaces")
    for stakes, level in rules.stakes.items():
        surfaces = ", ".join(name for name, its_stakes in rules.surfaces.items() if its_stakes is stakes) or "none"
        cells = (stakes, surfaces, str(level.threshold), _guesses(level), level.reviewer or reviewer)
        rows.add_row(*map(text, cells))
    return rows


def _guesses(level: Level) -> str:
    if level.guesses:
        return f"allowed, {level.guess_points} points each"
    headings = " or ".join(f'"{heading}"' for heading in level.guess_headings)
    return f"only under {headings}, {level.guess_points} points each" if headings else "blocked"


def _bars(rules: Policy) -> Table:
    rows = table("claim kind", *rules.stakes, title="The classes of source that a claim may rest on")
    levels = list(rules.stakes.values())
    alike: dict[tuple[str, ...], list[str]] = {}
    for kind, _ in levels[0].bars:
        alike.setdefault(tuple(_bar(level, kind) for level in levels), []).append(_KIND_LABELS.get(kind, kind))
    for bars, kinds in alike.items():
        rows.add_row(", ".join(kinds), *bars, end_section=True)
    return rows


def _bar(level: Level, kind: str) -> str:
    bar = ", ".join(getattr(level.bars, kind))
    return _RECOMMENDATIONS[level.recommendations].format(bar=bar) if kind == "recommendation" else bar


def _score(rules: Policy) -> Table:
    score = rules.score
    rows = table("verdict", "points", "blocks", title=f"The score starts at {score.start}")
    credits = f"live {score.live:+}, reference {score.reference:+}, recorded {score.recorded:+}"
    rows.add_row("supported", f"{credits}; at most {score.credit_cap:+} in all", "no")
    rows.add_row("guess", "by stakes, as above", "if the score is short")
    for verdict in ("weak", "unsupported", "contradicted"):
        rows.add_row(verdict, str(getattr(score, verdict)), "yes")
    rows.add_row("unverified", "0", "yes")
    return rows


def _sources(rules: Policy) -> Table:
    rows = grid()
    by_origin = [f"{seconds} s for an origin like `{like}`" for like, seconds in rules.freshness.by_origin.items()]
    rows.add_row("live for", text("\n".join([f"{rules.freshness.seconds} s", *by_origin])))
    rows.add_row("declared", f"a source that the agent hands in counts as {rules.declared_at_best} at best")
    rows.add_row("pinned", text("\n".join(rules.references) or "no references"))
    return rows
