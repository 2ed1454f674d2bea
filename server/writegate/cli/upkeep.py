"""`writegate prune`, `writegate erase` and `writegate copy`."""

from __future__ import annotations

from contextlib import closing
from datetime import UTC, datetime, timedelta
from typing import TYPE_CHECKING

import click

from writegate.cli.options import LedgerLocation, option, with_only
from writegate.cli.terminal import say, text
from writegate.report.period import age_in

if TYPE_CHECKING:
    from writegate_tools.ledger import Location
    from writegate_tools.settings import Settings


def _an_age(_context: click.Context, _option: click.Parameter, value: str) -> timedelta:
    if (age := age_in(value)) is None:
        raise click.BadParameter("give up to 9999 hours, days or weeks, such as 12h, 90d or 4w.")
    return age


@click.command()
@option("--older-than", required=True, callback=_an_age, metavar="AGE", help="Such as 12h, 90d or 4w.")
@option("--dry-run", is_flag=True, help="Count the sources, and change nothing.")
@with_only("db")
def prune(settings: Settings, older_than: timedelta, dry_run: bool) -> None:
    """Drop the text of old sources, and keep the audit trail. This cannot be undone."""
    from writegate_tools.ledger import Ledger, upkeep

    now = datetime.now(UTC)
    limit = now - older_than
    with closing(Ledger(settings.db, create=False)) as ledger:
        count = upkeep.prunable(ledger, limit) if dry_run else upkeep.prune(ledger, limit, now)
    sources = f"{count:,} source{'' if count == 1 else 's'} observed before {limit:%Y-%m-%d %H:%M} UTC"
    say(
        text(f"{'Would drop' if dry_run else 'Dropped'} the text of {sources}."),
        text("Origins, pinned references, drafts, and the words that decisions and proofs quote are kept."),
        text("To remove all that is kept of one source, use `writegate erase`."),
    )


@click.command()
@click.argument("key")
@option("--dry-run", is_flag=True, help="List what would change, and change nothing.")
@with_only("db")
def erase(settings: Settings, key: str, dry_run: bool) -> None:
    """Erase a source's text and origin for good, and keep the audit trail. This cannot be undone.

    KEY is that of a source or a report, such as d_12 or a_3. Other sources with the same text lose it too. What drafts,
    quotes, proofs and steps repeat of it is blanked out, kept reviews are deleted, and the files are written anew.
    """
    from writegate_tools.ledger import Ledger, erasure

    with closing(Ledger(settings.db, create=False)) as ledger:
        erased = erasure.erase(ledger, key, datetime.now(UTC), dry_run)
    lines = [f"{'Would erase' if dry_run else 'Erased'} the text and origin of {key}."]
    if copies := [other for other in erased.sources if other != key]:
        lines.append(f"The same text {'would go' if dry_run else 'is gone'} from {', '.join(copies)}.")
    if erased.decisions:
        lines.append(f"{'Would blank' if dry_run else 'Blanked'} it out in {', '.join(erased.decisions)}.")
    if erased.also_in:
        lines.append(f"Some of its lines are also in {', '.join(erased.also_in)}; erase those too if they must go.")
    say(*map(text, lines), text("Backups and copies of the ledger are not changed."))


@click.command()
@option("--to", required=True, type=LedgerLocation(), help="A new file, or an empty PostgreSQL database.")
@with_only("db")
def copy(settings: Settings, to: Location) -> None:
    """Copy the ledger at --db into a new one, with every key and the audit trail as they are.

    Stop the servers first: what they write after the copy begins is not in it.
    """
    from writegate_tools.ledger import Ledger, upkeep

    with closing(Ledger(settings.db, create=False)) as source, closing(Ledger(to)) as target:
        counts = upkeep.copy(source, target)
    listed = ", ".join(f"{name} {count:,}" for name, count in counts.items() if count) or "no rows"
    say(text(f"Copied `{settings.db}` to `{to}`: {listed}."))
