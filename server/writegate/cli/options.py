"""Options that several commands share. Each can also be set as WRITEGATE_NAME, or saved by `install`."""

import math
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any

import click

from writegate_tools import limits

Command = Callable[..., Any]
FILE = click.Path(dir_okay=False, path_type=Path)


def option(flag: str, *names: str, **attributes: Any) -> Callable[[Command], Command]:
    variable = "WRITEGATE_" + flag.removeprefix("--").replace("-", "_").upper()
    return click.option(flag, *names, envvar=variable, show_envvar=True, **attributes)


def _a_number(_context: click.Context, _option: click.Parameter, value: float | None) -> float | None:
    """A range lets `nan` through, since it compares false with every bound."""
    if value is not None and math.isnan(value):
        raise click.BadParameter("nan is not a number.")
    return value


class LedgerLocation(click.ParamType[Any]):
    name = "FILE_OR_URL"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        from writegate_tools.ledger.location import locate

        location = locate(value)
        return FILE.convert(location, param, ctx) if isinstance(location, Path) else location


_SHARED = {
    "db": option(
        "--db",
        type=LedgerLocation(),
        help="The ledger: a file, or postgresql://… By default it is in your data folder.",
    ),
    "policy": option("--policy", metavar="PACK_OR_FILE", help="default, strict, rag or a TOML file."),
    "reviewer": option(
        "--reviewer",
        metavar="NAME",
        help="local, claude-code[:MODEL], codex[:MODEL], PROVIDER:MODEL or command:PROGRAM.",
    ),
    "model_dir": option(
        "--model-dir", type=click.Path(path_type=Path), help="A folder with the local model, in place of a download."
    ),
    "thresholds": option(
        "--thresholds", type=FILE, help="The local reviewer's thresholds, from `writegate calibrate`."
    ),
    "deadline": option(
        "--deadline",
        type=click.FloatRange(0, min_open=True),
        callback=_a_number,
        metavar="SECONDS",
        help=(
            f"The time for one verification: by default {limits.VERIFICATION_SECONDS:g} in a server, "
            f"and {limits.REVIEW_SECONDS:g} for a command that checks once."
        ),
    ),
    "config_dir": option(
        "--config-dir",
        type=click.Path(file_okay=False, path_type=Path),
        help="The folder of the settings that `install` saves. By default it is in your configuration folder.",
    ),
}


def with_only(*names: str, **defaults: Any) -> Callable[[Command], Command]:
    """Give a command these of the shared options, gathered into its `settings` argument."""
    names = tuple(dict.fromkeys((*names, "config_dir")))

    def decorate(command: Command) -> Command:
        @wraps(command)
        def gathered(**given: Any) -> Any:
            from writegate.settings import with_saved

            chosen = {name: value for name in names if (value := given.pop(name)) is not None}
            return command(with_saved(chosen, **defaults), **given)

        decorated: Command = gathered
        for name in reversed(names):
            decorated = _SHARED[name](decorated)
        return decorated

    return decorate


with_settings = with_only(*_SHARED)
with_settings_for_one_run = with_only(*_SHARED, deadline=limits.REVIEW_SECONDS)
"""A review ends with its process, so a command that checks once and exits must wait for all of it."""
json_option = option("--json", "as_json", is_flag=True, help="Print JSON, for a program to read.")
