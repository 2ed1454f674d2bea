"""Options that several commands share. Each can also be set as WRITEGATE_NAME."""

from collections.abc import Callable
from dataclasses import fields
from functools import wraps
from pathlib import Path
from typing import Any

import click

from writegate_tools import limits
from writegate_tools.runtime import Settings

Command = Callable[..., Any]
FILE = click.Path(dir_okay=False, path_type=Path)


def option(flag: str, *names: str, **attributes: Any) -> Callable[[Command], Command]:
    variable = "WRITEGATE_" + flag.removeprefix("--").replace("-", "_").upper()
    return click.option(flag, *names, envvar=variable, show_envvar=True, **attributes)


_SHARED = (
    option("--db", type=FILE, help="The ledger. By default it is in your data folder."),
    option("--policy", metavar="PACK_OR_FILE", help="default, strict, rag or a TOML file."),
    option("--reviewer", metavar="NAME", help="local (the default), a pydantic-ai model, or command:PROGRAM."),
    option(
        "--model-dir", type=click.Path(path_type=Path), help="A folder with the local model, in place of a download."
    ),
    option("--thresholds", type=FILE, help="The local reviewer's thresholds, from `writegate calibrate`."),
    option(
        "--deadline",
        type=click.FloatRange(0, min_open=True),
        metavar="SECONDS",
        help=f"The time for one verification; {limits.VERIFICATION_SECONDS:g} by default.",
    ),
)


def with_settings(command: Command) -> Command:
    """Give a command the shared options, gathered into its `settings` argument."""

    @wraps(command)
    def gathered(**given: Any) -> Any:
        chosen = {field.name: given.pop(field.name) for field in fields(Settings)}
        return command(Settings(**{name: value for name, value in chosen.items() if value is not None}), **given)

    decorated: Command = gathered
    for shared in reversed(_SHARED):
        decorated = shared(decorated)
    return decorated
