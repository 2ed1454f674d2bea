"""The command line. Each command imports what it needs when it runs, so that `--help` and a wrong call are quick."""

import traceback
from importlib import import_module
from typing import Any

import click

from writegate.cli.status import Status
from writegate.cli.terminal import visible
from writegate_tools.errors import WritegateError

# Each command's module, and its line in `--help`. A module is loaded only when its command is called.
_COMMANDS = {
    "scan": ("scan", "Find what agents claimed without having seen it, in saved conversations."),
    "serve": ("serve", "Speak MCP, alone or as a gateway to other servers."),
    "check": ("check", "Check a draft against its sources."),
    "install": ("install", "Add Writegate to a host."),
    "uninstall": ("install", "Take Writegate out of a host."),
    "hook": ("hook", "Answer a host's hook."),
    "git-hook": ("git_hook", "Check a commit's message and changed documents."),
    "pull-request": ("pull_request", "Check a pull request's description and changed runbooks."),
    "approve": ("approve", "Let one refused text through, once, as an override."),
    "report": ("report", "Sum up a period: what was checked and caught, and what it cost."),
    "log": ("history", "List the latest decisions."),
    "show": ("history", "Show a stored decision."),
    "console": ("console", "Browse decisions and their evidence in a web page."),
    "graph": ("graph", "Print the lineage of a task or a decision."),
    "impact": ("impact", "List every write that rested on a source."),
    "retract": ("impact", "Withdraw a source, so that it supports nothing more."),
    "policy": ("policy", "Print what may be written where."),
    "replay": ("replay", "Show which past decisions another policy would change."),
    "eval": ("eval", "Measure the policy and the reviewer on labelled drafts."),
    "calibrate": ("calibrate", "Refit the local reviewer's thresholds on your labelled drafts."),
    "token": ("token", "Issue, list and revoke the tokens of callers over HTTP."),
    "audit": ("audit", "Check that no decision or override was edited, removed or reordered."),
    "prune": ("upkeep", "Drop the text of old sources, and keep the audit trail."),
    "erase": ("upkeep", "Erase a source's text and origin for good, and keep the audit trail."),
    "copy": ("upkeep", "Copy a ledger between SQLite and PostgreSQL."),
    "doctor": ("doctor", "Test your set-up on known true and false drafts."),
    "demo": ("demo", "Play one short incident through the real server."),
}


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            return None
        members = vars(import_module(f"writegate.cli.{_COMMANDS[cmd_name][0]}")).values()
        return next(member for member in members if isinstance(member, click.Command) and member.name == cmd_name)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl([(name, summary) for name, (_, summary) in _COMMANDS.items()])

    def invoke(self, ctx: click.Context) -> Any:
        # Left alone, Python and click end both a crash and an interrupt with 1, which here means `block`.
        try:
            return super().invoke(ctx)
        except (click.ClickException, click.exceptions.Exit):
            raise
        except WritegateError as error:
            click.echo(visible(f"error: {error}"), err=True)
            ctx.exit(Status.WRONG_CALL)
        except (KeyboardInterrupt, click.Abort):
            click.echo("interrupted", err=True)
            ctx.exit(Status.INTERRUPTED)
        except Exception:
            click.echo(visible(traceback.format_exc()), err=True)
            click.echo("error: Writegate failed unexpectedly, as shown above; this is not a pass", err=True)
            ctx.exit(Status.UNVERIFIED)


@click.group(cls=_Commands)
@click.version_option(package_name="writegate")
def main() -> None:
    """Check an agent's claims against what it really saw, before it writes."""
