"""`writegate hook`. A well-formed call never gets this far: `writegate.__main__` answers it without click."""

import sys
from typing import Any

import click

from writegate.cli.options import option, with_settings
from writegate.hooks import client
from writegate_tools import limits

observe_option = option("--observe", is_flag=True, help="Record each decision, and stop no write.")
answers_option = option("--answers", is_flag=True, help="Also check the final message of an agent or a sub-agent.")
idle_option = option(
    "--idle",
    type=click.FloatRange(0, min_open=True),
    default=limits.IDLE_HOOK_SECONDS,
    metavar="SECONDS",
    help=f"How long the model stays loaded after the last call; {limits.IDLE_HOOK_SECONDS} by default.",
)


@click.command()
@click.argument("host", type=click.Choice(client.HOSTS))
@observe_option
@answers_option
@idle_option
@click.option(
    "--timeout",
    type=click.IntRange(client.SHORTEST_TIMEOUT_SECONDS),
    metavar="SECONDS",
    help=f"The time-out of the host's entry for this hook; {client.DEFAULT_TIMEOUT_SECONDS} by default.",
)
@with_settings
def hook(_settings: object, host: str, **_own: object) -> None:
    """Answer one of HOST's hooks: its payload on standard input, the answer on standard output."""
    from writegate_tools.ledger.location import as_argument

    context = click.get_current_context()
    given: dict[str, Any] = {
        name: value
        for name, value in context.params.items()
        if name != "host" and context.get_parameter_source(name) is click.core.ParameterSource.COMMANDLINE
    }
    texts = {name: as_argument(value) if name == "db" else str(value) for name, value in given.items()}
    sys.exit(client.run(host, {f"WRITEGATE_{name.upper()}": text for name, text in texts.items()}))
