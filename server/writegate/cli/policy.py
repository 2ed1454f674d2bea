"""`writegate policy`."""

from __future__ import annotations

from itertools import takewhile
from pathlib import Path
from typing import TYPE_CHECKING

import click

from writegate.cli.options import FILE, json_option, option, with_only
from writegate.cli.terminal import grid, say, say_json, table, text

if TYPE_CHECKING:
    from rich.console import RenderableType
    from rich.table import Table

    from writegate.gateway.listing import Listing
    from writegate_policies import Level, Policy, ToolRule
    from writegate_tools.guard import ToolCall, Treatment
    from writegate_tools.runtime import Settings

_RECOMMENDATIONS = {"free": "free", "names": "names in it: {bar}", "supported": "{bar}"}
_KIND_LABELS = {"count_now": "count about now"}


@click.command()
@option(
    "--upstreams", type=FILE, help="Start the servers of this `mcpServers` file, and show how each tool is treated."
)
@json_option
@with_only("db", "policy", "reviewer")
def policy(settings: Settings, upstreams: Path | None, as_json: bool) -> None:
    """Print what may be written where."""
    from writegate_tools.policy_files import load_policy

    rules = load_policy(settings.policy)
    listings = _listings(upstreams) if upstreams else []
    if as_json:
        calls = {
            "files": rules.files.model_dump(mode="json"),
            "tools": [rule.model_dump(mode="json", exclude_unset=True) for rule in rules.tools],
        }
        asked = {"upstreams": [_described(listing, rules) for listing in listings]} if upstreams else {}
        say_json(rules.model_dump(mode="json") | calls | asked)
        return
    say(
        *(text(f"Policy `{rules.name}`", "bold"), ""),
        *(_stakes(rules, settings.reviewer), ""),
        *(_bars(rules), ""),
        *(_score(rules), ""),
        *(text("Sources", "bold"), _sources(rules), ""),
        *(text("Behind the gateway or the hooks", "bold"), _guarding(rules)),
        *(part for listing in listings for part in ("", _tools(listing, rules))),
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


def _guarding(rules: Policy) -> Table:
    rows = grid()
    responses = {
        "refuse": "the write is refused",
        "ask": "a person is asked, where the host can ask",
        "warn": "the write goes out, on record as unverified, with a warning",
    }
    rows.add_row("declared", f"counts as {rules.guarded().declared_at_best} at best")
    rows.add_row("on block", responses[rules.guard.on_block])
    rows.add_row("on unverified", responses[rules.guard.on_unverified])
    for moment, surfaces in (("on edit", rules.files.on_edit), ("on commit", rules.files.on_commit)):
        for surface in dict.fromkeys(surfaces.values()):
            patterns = ", ".join(pattern for pattern, its_surface in surfaces.items() if its_surface == surface)
            rows.add_row(moment, text(f"checked as {surface}: {patterns}"))
    return rows


def _listings(file: Path) -> list[Listing]:
    import anyio

    from writegate.gateway import list_upstream_tools

    return anyio.run(list_upstream_tools, file)


def _tools(listing: Listing, rules: Policy) -> RenderableType:
    if listing.trouble:
        return text(f"The tools of `{listing.server}` are not known: {listing.trouble}", "yellow")
    rows = table("tool", "treated as", "what is checked", "decided by", title=f"The tools of `{listing.server}`")
    for name, call in listing.tools.items():
        treatments = _treatments(call, rules)
        for at, (condition, treatment) in enumerate(treatments):
            label = f"{name}, when {condition}" if condition else f"{name}, otherwise" if at else name
            hint = "its read-only hint" if call.read_only else "no entry, no hint"
            rows.add_row(*map(text, (label, *_effect(treatment), "the policy" if treatment.listed else hint)))
    return rows


def _treatments(call: ToolCall, rules: Policy) -> list[tuple[str, Treatment]]:
    """The entries that depend on a call's arguments, and then the one for every other call."""
    from writegate_tools.guard import Treatment, treatment_of

    always = rules.model_copy(update={"tools": tuple(rule for rule in rules.tools if not rule.when)})
    usual = treatment_of(call, always)
    earlier = takewhile(lambda rule: rule is not usual.rule, rules.tools)
    conditional = [rule for rule in earlier if rule.is_for(call.name, call.server)]
    return [*((_condition(rule), Treatment(rule, listed=True)) for rule in conditional), ("", usual)]


def _condition(rule: ToolRule) -> str:
    words = {"": "unset", "?*": "set"}
    return " and ".join(f"{key} is {' or '.join(words.get(v, v) for v in values)}" for key, values in rule.when.items())


def _effect(treatment: Treatment) -> tuple[str, str]:
    rule = treatment.rule
    if treatment.kind == "write":
        unlisted = "nothing" if "*" in rule.not_prose else "every string that is prose"
        parts = [", ".join(rule.prose) or unlisted, *["changed documents"] * bool(rule.new)]
        return f"write to {rule.surface}", "; ".join(parts)
    return {
        "read": (f"read, {rule.provenance}", ""),
        "edit": ("edit", "changed runbooks and skills"),
        "skip": ("neither checked nor captured", ""),
    }[treatment.kind]


def _described(listing: Listing, rules: Policy) -> dict[str, object]:
    tools = {
        name: [
            treatment.rule.model_dump(mode="json", exclude={"names", "server"}) | {"listed": treatment.listed}
            for _, treatment in _treatments(call, rules)
        ]
        for name, call in listing.tools.items()
    }
    return {"server": listing.server, "trouble": listing.trouble, "tools": tools}
