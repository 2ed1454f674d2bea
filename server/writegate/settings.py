"""The one set of settings. An option wins over its variable, and both over what `install` has saved."""

import json
import os
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from platformdirs import user_config_path

from writegate_tools.errors import InvalidInput
from writegate_tools.ledger.location import locate
from writegate_tools.settings import Settings

SETTINGS_FILE = "settings.json"
ACCESS_FILE = "access.json"
"""For each kind of reviewer, the variables that reach it. A host does not pass on the shell's keys or its PATH."""


def seconds(text: str) -> float:
    if not (value := float(text)) > 0:
        raise ValueError(f"{text} is not a time above 0")
    return value


_PARSERS: dict[str, Callable[[str], Any]] = {
    "db": locate,
    "policy": str,
    "reviewer": str,
    "model_dir": Path,
    "thresholds": Path,
    "deadline": seconds,
}


def default_folder() -> Path:
    return user_config_path("writegate", appauthor=False)


def with_saved(given: Mapping[str, Any], **defaults: Any) -> Settings:
    folder = Path(given.get("config_dir") or default_folder()).expanduser().absolute()
    chosen = {**defaults, **_saved(folder / SETTINGS_FILE), **given, "config_dir": folder}
    return Settings(**chosen, access=_access(folder / ACCESS_FILE))


def from_variables(**defaults: Any) -> Settings:
    """For a process that has no command line."""
    given = {name: variable(name, parse) for name, parse in (_PARSERS | {"config_dir": Path}).items()}
    return with_saved({name: value for name, value in given.items() if value is not None}, **defaults)


def variable(name: str, parse: Callable[[str], Any]) -> Any:
    text = os.environ.get(f"WRITEGATE_{name.upper()}")
    return _parsed(text, parse, f"--{name.replace('_', '-')}") if text else None


def _saved(file: Path) -> dict[str, Any]:
    saved = {}
    for name, value in _read(file).items():
        if name not in _PARSERS:
            raise InvalidInput(f"`{file}` has the unknown setting `{name}`; the settings are {', '.join(_PARSERS)}")
        if not isinstance(value, str | int | float):
            raise InvalidInput(f"`{name}` in `{file}` must be text or a number")
        saved[name] = _parsed(str(value), _PARSERS[name], f"`{name}` in `{file}`")
    return saved


def _access(file: Path) -> dict[str, dict[str, str]]:
    access = _read(file)
    for kind, variables in access.items():
        if not (isinstance(variables, dict) and all(isinstance(value, str) for value in variables.values())):
            raise InvalidInput(f"`{kind}` in `{file}` must be an object of variables; repair or delete the file")
    return access


def _parsed(text: str, parse: Callable[[str], Any], where: str) -> Any:
    try:
        return parse(text)
    except ValueError as error:
        raise InvalidInput(f"invalid value for {where}: {error}") from error


def _read(file: Path) -> dict[str, Any]:
    try:
        value = json.loads(file.read_bytes())
    except (FileNotFoundError, NotADirectoryError):
        return {}
    except OSError as error:
        raise InvalidInput(f"cannot read `{file}`: {error.strerror}") from error
    except ValueError as error:
        raise InvalidInput(f"`{file}` is not valid JSON: {error}; repair or delete it") from error
    if not isinstance(value, dict):
        raise InvalidInput(f"`{file}` does not hold a JSON object; repair or delete it")
    return value
