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

_host_argument = click.argument("host", type=click.Choice([*HOSTS, "git", "plugin"]))
_dry_run_option = option("--dry-run", is_flag=True, help="Show the change, and write and send nothing.")


@click.command()
@_host_argument
@option("--wrap", is_flag=True, help="Move the host's other servers behind the gateway.")
@option("--observe", is_flag=True, help="Record each decision, and stop no write.")
@option("--answers", is_flag=True, help="Also check the final message of an agent or a sub-agent.")
@option("--skip-examination", is_flag=True, help="Save a reviewer that cannot be reached yet.")
@_dry_run_option
@with_settings
def install(
    settings: Settings, host: str, wrap: bool, observe: bool, answers: bool, skip_examination: bool, dry_run: bool
) -> None:
    """Add Writegate to a host, or with `git` to this repository.

    It adds the server, and hooks where the host has them. At a terminal it asks for a reviewer. The settings are saved
    for every other command; `plugin` only saves them, for the Claude Code plugin, the Claude Desktop bundle and
    pre-commit. Everything else in the host's files stays, and each file is backed up first.
    """
    from writegate.cli import reviewer_choice
    from writegate.setup.git_hooks import git_installation
    from writegate.setup.launch import options_for
    from writegate.setup.plans import Plan, installation
    from writegate.setup.reviewers import HOW_TO_CHOOSE, HOW_TO_WARN, LOCAL_LIMITS
    from writegate.setup.saving import saving

    if wrap and host not in HOSTS:
        raise click.UsageError(f"{host} has no servers to wrap.")
    if answers and not (host in HOSTS and host_named(host).hooks_file):
        raise click.UsageError(f"{host} has no hook for a final message, so --answers would check nothing.")
    if observe and host == "plugin":
        raise click.UsageError("--observe is not saved; set WRITEGATE_OBSERVE=1 in the plugin's host.")

    def plan_for(options: list[str]) -> Plan:
        if host in HOSTS:
            return installation(host_named(host), options, wrap, observe, answers)
        return git_installation(options, observe) if host == "git" else Plan()

    # A fault in the host's files is found before anything is asked or sent.
    plan_for(options_for(settings, reviewer_was_chosen=False))
    choice = reviewer_choice.choose(settings, may_ask=not dry_run, examine=not (dry_run or skip_examination))
    plan = plan_for(options_for(choice.settings, choice.was_chosen))
    saved = saving(choice.settings, choice.new, own_policy=host == "git")
    plan = Plan([*saved.changes, *plan.changes], [*saved.notes, *plan.notes])
    if choice.uses_local:
        plan.notes += [f"The reviewer is `local`. {LOCAL_LIMITS}", HOW_TO_CHOOSE, HOW_TO_WARN]
    if observe:
        plan.notes.append("Writegate will only observe, and stop nothing, until you run this again without --observe.")
    if _carry_out(plan, host, dry_run, "Writegate is already set up like this.") and host in HOSTS:
        fetches = " and fetches the model" * choice.uses_local
        click.echo(f"Restart {host_named(host).title}. `writegate doctor` tests the set-up{fetches}.")


@click.command()
@_host_argument
@_dry_run_option
@with_only("db")
def uninstall(settings: Settings, host: str, dry_run: bool) -> None:
    """Take Writegate out of a host, and put wrapped servers back. The ledger stays.

    `plugin` deletes the saved settings and keys.
    """
    from writegate.setup.git_hooks import git_removal
    from writegate.setup.plans import removal
    from writegate.setup.saving import forgetting

    saved = forgetting(settings)
    plan = removal(host_named(host)) if host in HOSTS else git_removal() if host == "git" else saved
    if saved.changes and plan is not saved:
        plan.notes.append("The saved settings and any keys stay. `writegate uninstall plugin` deletes them.")
    if _carry_out(plan, host, dry_run, "There is nothing to take out.") and host in HOSTS:
        click.echo(f"Restart {host_named(host).title}.")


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
