"""The command lines that are written into other programs' settings."""

import os
import re
import shlex
import subprocess
import sys
from pathlib import Path
from typing import Any

from writegate.settings import default_folder
from writegate_tools.errors import InvalidInput
from writegate_tools.ledger.location import as_argument
from writegate_tools.settings import Settings

# A host has another PATH than the shell. With -P, no file in the open project can stand in for one of our modules.
PROGRAM = (sys.executable, "-P", "-m", "writegate")
_PASSWORD = re.compile(r"^postgres\w*://[^@/]*:[^@/]*@|[?&]password=")


def options_for(settings: Settings, reviewer_was_chosen: bool) -> list[str]:
    """The ledger is always named, so that the server and the hooks cannot pick different ones."""
    chosen = {"db": as_argument(settings.db)} | chosen_in(settings)
    if reviewer_was_chosen:
        # `local` too, so that a reviewer which is saved later does not get this host's drafts.
        chosen["reviewer"] = settings.reviewer
    # A host may not pass on the variable that has moved the folder.
    if settings.config_dir and (settings.config_dir != default_folder() or os.environ.get("XDG_CONFIG_HOME")):
        chosen["config_dir"] = str(settings.config_dir)
    return [word for name, value in chosen.items() for word in (f"--{name.replace('_', '-')}", value)]


def chosen_in(settings: Settings) -> dict[str, str]:
    """What differs from the defaults, with absolute paths."""
    chosen, defaults = as_text(settings), as_text(Settings())
    if _PASSWORD.search(chosen["db"]):
        raise InvalidInput(
            "the ledger's password would show in every list of processes; leave it out of --db and put it in ~/.pgpass"
        )
    return {name: value for name, value in chosen.items() if value != defaults[name]}


def as_text(settings: Settings) -> dict[str, str]:
    from writegate_policies import PACKS

    return {
        "db": as_argument(settings.db),
        "policy": settings.policy if settings.policy in PACKS else _absolute(Path(settings.policy)),
        "reviewer": settings.reviewer,
        "model_dir": _absolute(settings.model_dir),
        "thresholds": _absolute(settings.thresholds),
        "deadline": f"{settings.deadline:g}",
    }


def for_any_folder(reviewer: str) -> str:
    """A `command:` with the files that it names in full, since a hook runs it in another folder."""
    if not reviewer.startswith("command:"):
        return reviewer
    from writegate_tools.review.llm.program import split_command

    program, *rest = words = split_command(reviewer.removeprefix("command:"))
    full = [program if Path(program).name == program else _in_full(program), *map(_in_full, rest)]
    join = subprocess.list2cmdline if os.name == "nt" else shlex.join
    return reviewer if full == words else f"command:{join(full)}"


def _in_full(word: str) -> str:
    return str(Path(word).absolute()) if os.path.isfile(word) else word  # noqa: PTH113


def command_line(entry: Any) -> str:
    """Of a server's or a hook's entry, for recognising it."""
    if not isinstance(entry, dict):
        return ""
    arguments = entry.get("args")
    return " ".join(
        map(str, [entry.get("command", entry.get("bash", "")), *(arguments if isinstance(arguments, list) else [])])
    )


def runs(entry: Any, subcommand: str) -> bool:
    return bool(re.search(rf"""(?:^|[\\/ '"])writegate(?:\.exe)?['"]? {subcommand}\b""", command_line(entry)))


def _absolute(path: Path | None) -> str:
    return str(path.expanduser().absolute()) if path else ""
