"""`writegate approve`."""

from __future__ import annotations

import getpass
import os
import secrets
import sys
from datetime import UTC, datetime
from typing import TYPE_CHECKING

import click

from writegate.cli.options import with_only
from writegate.cli.status import Status
from writegate.cli.terminal import say, text
from writegate_tools.errors import InvalidInput

if TYPE_CHECKING:
    from writegate_tools.settings import Settings

# Hosts set these in the shells that they open for an agent, some of which are real terminals.
# `CLAUDECODE` is no such mark: Claude Code's editor extensions set it in the person's own terminal too.
_AGENT_MARKS = (
    *("CLAUDE_CODE_CHILD_SESSION", "COPILOT_CLI", "CURSOR_AGENT"),
    *("GEMINI_CLI", "CODEX_SANDBOX", "CODEX_THREAD_ID"),
)


@click.command()
@click.argument("identifier", metavar="ID")
@with_only("db")
def approve(settings: Settings, identifier: str) -> None:
    """Let one refused text through, once, as an override.

    ID is the decision that the refusal names, such as v_12. It needs a person at a terminal.
    """
    from writegate.cli.verdicts import decision_view, origins_in
    from writegate_tools.ledger import Ledger, writes
    from writegate_tools.ledger.held import require_held

    if not (sys.stdin.isatty() and sys.stdout.isatty()) or any(map(os.environ.get, _AGENT_MARKS)):
        raise InvalidInput("only a person can approve; run this in a terminal of your own, not in the agent's shell")
    ledger = Ledger(settings.db, create=False)
    if not (logged := ledger.decision(identifier)):
        raise InvalidInput(f"no decision `{identifier[:80]}` in `{settings.db}`; `writegate log` lists their ids")
    result = logged.result
    require_held(ledger, result.id)
    tools = ", ".join(dict.fromkeys(f"`{write.tool}`" for write in writes.writes_after(ledger, result.id)))
    say(
        text(f"Refused on {logged.made_at:%Y-%m-%d at %H:%M:%S} UTC" + (f", on its way to {tools}." if tools else ".")),
        decision_view(logged.text, result, origins_in(ledger, result)),
        text(f"\nIf you approve, this exact text may go to `{result.surface}` once, on record as your override."),
    )
    # A fixed answer could be piped in by a program that lends the command a terminal.
    code = f"{secrets.randbelow(10_000):04}"
    if click.prompt(f"Type {code} to approve, or press Enter to leave it", "", show_default=False).strip() != code:
        say(text("Not approved."))
        raise click.exceptions.Exit(Status.BLOCK)
    # The text may have gone out while the question waited.
    require_held(ledger, result.id)
    writes.approve(ledger, result.id, getpass.getuser(), datetime.now(UTC))
    say(text(f"Approved {result.id}. Tell the agent to repeat the call with the same text."))
