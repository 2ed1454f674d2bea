"""`writegate install` and `writegate uninstall`."""

from __future__ import annotations

from typing import TYPE_CHECKING

import click

from writegate.cli.options import option, with_only, with_settings
from writegate.cli.terminal import visible
from writegate.setup.hosts import HOSTS, host_named, own_folder

if TYPE_CHECKING:
    from writegate.setup.plans import Plan
    from writegate_tools.settings import Settings

_host_argument = click.argument("host", type=click.Choice([*HOSTS, "git"]))
_dry_run_option = option("--dry-run", is_flag=True, help="Show the change, and write nothing.")


@click.command()
@_host_argument
@option("--wrap", is_flag=True, help="Move the host's other servers behind the gateway.")
@option("--observe", is_flag=True, help="Record each decision, and stop no write.")
@option("--answers", is_flag=True, help="Also check the final message of an agent or a sub-agent.")
@_dry_run_option
@with_settings
def install(settings: Settings, host: str, wrap: bool, observe: bool, answers: bool, dry_run: bool) -> None:
    """Add Writegate to a host, or with `git` to this repository.

    It adds the server, and hooks where the host has them, with the options given here. Everything else in the
    host's files stays, and each file is backed up first.
    """
    from writegate.setup.git_hooks import git_installation
    from writegate.setup.launch import options_for
    from writegate.setup.plans import installation

    if host == "git" and wrap:
        raise click.UsageError("git has no servers to wrap.")
    if answers and (host == "git" or not host_named(host).hooks_file):
        raise click.UsageError(f"{host} has no hook for a final message, so --answers would check nothing.")
    options = options_for(settings)
    _require_usable(settings)
    plan = (
        git_installation(options, observe)
        if host == "git"
        else installation(host_named(host), options, wrap, observe, answers)
    )
    if observe:
        plan.notes.append("Writegate will only observe, and stop nothing, until you run this again without --observe.")
    if _carry_out(plan, host, dry_run, "Writegate is already set up like this.") and host != "git":
        click.echo(f"Restart {host_named(host).title}. `writegate doctor` tests the set-up and fetches the model.")


@click.command()
@_host_argument
@_dry_run_option
@with_only("db")
def uninstall(_settings: Settings, host: str, dry_run: bool) -> None:
    """Take Writegate out of a host, and put wrapped servers back. The ledger stays."""
    from writegate.setup.git_hooks import git_removal
    from writegate.setup.plans import removal

    plan = git_removal() if host == "git" else removal(host_named(host))
    if _carry_out(plan, host, dry_run, "There is nothing to take out.") and host != "git":
        click.echo(f"Restart {host_named(host).title}.")


def _require_usable(settings: Settings) -> None:
    """The hooks fail closed, so a mistyped option would otherwise stop every write after the restart."""
    import tempfile
    from dataclasses import replace
    from pathlib import Path

    from writegate_tools.runtime import Runtime

    with tempfile.TemporaryDirectory(prefix="writegate-install-") as scratch:
        Runtime(replace(settings, db=Path(scratch, "ledger.db"))).ledger.close()


def _carry_out(plan: Plan, host: str, dry_run: bool, if_nothing: str) -> bool:
    from writegate.setup.changes import apply

    backups = apply(plan.changes, own_folder(host)) if plan.changes and not dry_run else None
    for change in plan.changes:
        click.secho(visible(str(change.path)), bold=True)
        for line in change.summary:
            click.secho(f"  {visible(line)}", fg="green" if line.startswith("+") else "red")
    for note in plan.notes:
        click.secho(visible(note), fg="yellow")
    if backups:
        click.echo(visible(f"The files as they were are in `{backups}`."))
    if dry_run or not plan.changes:
        click.echo("Nothing was written, as --dry-run asks." if plan.changes else if_nothing)
    return bool(plan.changes) and not dry_run
