"""`writegate token`."""

from __future__ import annotations

from datetime import UTC, datetime, timedelta
from typing import TYPE_CHECKING

import click

from writegate.cli.options import json_option, option, with_only
from writegate.cli.terminal import say, say_json, table, text
from writegate.service import tokens
from writegate.service.tokens import Role, Token
from writegate_tools.ledger import Ledger

if TYPE_CHECKING:
    from writegate_tools.settings import Settings


@click.group()
def token() -> None:
    """Issue, list and revoke the tokens of callers over HTTP."""


@token.command()
@click.argument("name")
@option(
    "--role",
    type=click.Choice([role.value for role in Role]),
    default=Role.AGENT.value,
    help="agent (the default) speaks MCP, approver reads and approves decisions, monitor reads metrics.",
)
@option("--team", metavar="NAME", help="Share tasks, sources and decisions with this team's other tokens.")
@option("--days", type=click.IntRange(1, 36_500), metavar="N", help="Let it expire after this many days.")
@json_option
@with_only("db")
def issue(settings: Settings, name: str, role: str, team: str | None, days: int | None, as_json: bool) -> None:
    """Print a new token for the caller NAME. Only its hash is kept, so it cannot be shown again."""
    now = datetime.now(UTC)
    expiry = now + timedelta(days=days) if days else None
    issued, secret = tokens.issue(Ledger(settings.db), name, Role(role), team, now, expiry)
    if as_json:
        say_json(_as_json(issued, now) | {"token": secret})
        return
    click.echo(f"Issued {issued.id} to {_described(issued)}. Keep the token now: it is not shown again.", err=True)
    click.echo(secret)


@token.command("list")
@json_option
@with_only("db")
def list_tokens(settings: Settings, as_json: bool) -> None:
    """List every token that was issued, without the tokens themselves."""
    now, issued = datetime.now(UTC), tokens.issued(Ledger(settings.db, create=False))
    if as_json:
        say_json([_as_json(each, now) for each in issued])
        return
    listing = table("id", "name", "role", "team", "issued", "expires", "state")
    for each in issued:
        dates = (f"{moment:%Y-%m-%d}" if moment else "never" for moment in (each.issued_at, each.expires_at))
        listing.add_row(each.id, text(each.name), each.role, text(each.team or ""), *dates, each.state(now))
    say(listing if issued else text(f"No tokens in `{settings.db}`."))


@token.command()
@click.argument("identifier", metavar="ID")
@with_only("db")
def revoke(settings: Settings, identifier: str) -> None:
    """Refuse a token from the next request on, on every replica.

    ID is one that `writegate token list` shows, such as t_3.
    """
    revoked = tokens.revoke(Ledger(settings.db, create=False), identifier, datetime.now(UTC))
    say(text(f"Revoked {revoked.id} of {_described(revoked)}."))


def _described(issued: Token) -> str:
    return f"{issued.name} ({issued.role}{f', team {issued.team}' if issued.team else ''})"


def _as_json(issued: Token, now: datetime) -> dict[str, object]:
    fields = {name: value.isoformat() if isinstance(value, datetime) else value for name, value in vars(issued).items()}
    return fields | {"state": issued.state(now)}
