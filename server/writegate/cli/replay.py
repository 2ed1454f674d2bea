"""`writegate replay`."""

from __future__ import annotations

from typing import TYPE_CHECKING

import click

from writegate.cli.options import json_option, option, with_only
from writegate.cli.terminal import say, say_json, text
from writegate_tools import limits

if TYPE_CHECKING:
    from writegate_tools.runtime import Settings


@click.command()
@option("--policy", required=True, metavar="PACK_OR_FILE", help="The policy to try: a pack or a TOML file.")
@option("--task", metavar="LABEL", help="Replay only this task's decisions.")
@json_option
@with_only("db")
def replay(settings: Settings, policy: str, task: str | None, as_json: bool) -> None:
    """Show which past decisions another policy would change. Nothing is stored, and no reviewer is called."""
    from pydantic_core import to_jsonable_python

    from writegate.cli.verdicts import DECISION_STYLES
    from writegate_tools import lineage
    from writegate_tools.ledger import Ledger
    from writegate_tools.policy_files import load_policy
    from writegate_tools.text.shortening import shortened

    limits.require_within("`--task`", task or "", limits.TASK_BYTES)
    tried = load_policy(policy)
    found = lineage.replay(Ledger(settings.db, create=False), tried, task)
    if as_json:
        say_json(to_jsonable_python(found))
        return
    lines = []
    for change in found.changes:
        lines.append(
            text(f"{change.decision} {change.made_at:%Y-%m-%d %H:%M} UTC, {change.surface}: {change.before} -> ")
            + text(change.after, DECISION_STYLES[change.after])
            + text(f" (score {change.score}, threshold {change.threshold})")
        )
        lines += [
            text(f"  {claim.before or 'not checked'} -> {claim.after or 'not checked'}: {shortened(claim.text, 200)}")
            for claim in change.claims
        ]
    lines.append(text(f"`{policy}` would change {len(found.changes):,} of {found.replayed:,} decisions.", "bold"))
    if any(change.after == "unverified" for change in found.changes):
        lines.append(text("`unverified` means that this policy needs a check that was not made at the time."))
    if found.skipped:
        lines.append(text(f"Left out, for a surface that this policy lacks: {len(found.skipped):,} more."))
    say(*lines)
