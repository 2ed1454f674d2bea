"""The command line. Each command imports what it needs when it runs, so that `--help` and a wrong call are quick."""

import pkgutil
import traceback
from typing import Any

import click

from writegate.cli.check import check
from writegate.cli.demo import demo
from writegate.cli.doctor import doctor
from writegate.cli.history import log, show
from writegate.cli.policy import policy
from writegate.cli.serve import serve
from writegate.cli.status import Status
from writegate.cli.terminal import visible
from writegate_tools.errors import WritegateError

# These modules import the whole pipeline, so they are loaded only when called.
_DEFERRED = {
    "eval": ("writegate.cli.eval:evaluate", "Measure the policy and the reviewer on labelled drafts."),
    "calibrate": (
        "writegate.cli.calibrate:calibrate",
        "Refit the local reviewer's thresholds on your labelled drafts.",
    ),
}


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return [*self.commands, *_DEFERRED]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return pkgutil.resolve_name(_DEFERRED[cmd_name][0]) if cmd_name in _DEFERRED else self.commands.get(cmd_name)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        rows = [(name, command.get_short_help_str(80)) for name, command in self.commands.items()]
        with formatter.section("Commands"):
            formatter.write_dl([*rows, *((name, summary) for name, (_, summary) in _DEFERRED.items())])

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


@click.group(cls=_Commands, commands=[serve, check, log, show, policy, doctor, demo])
@click.version_option(package_name="writegate")
def main() -> None:
    """Check an agent's claims against what it really saw, before it writes."""
