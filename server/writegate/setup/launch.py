"""The command lines that are written into other programs' settings."""

import re
import sys
from pathlib import Path
from typing import Any

from writegate_tools import limits
from writegate_tools.errors import InvalidInput
from writegate_tools.ledger.location import as_argument
from writegate_tools.settings import Settings

# A host has another PATH than the shell. With -P, no file in the open project can stand in for one of our modules.
PROGRAM = (sys.executable, "-P", "-m", "writegate")
_PASSWORD = re.compile(r"^postgres\w*://[^@/]*:[^@/]*@|[?&]password=")


def options_for(settings: Settings) -> list[str]:
    """With absolute paths. The ledger is always named, so that the server and the hooks cannot pick different ones."""
    from writegate_policies import PACKS

    ledger = as_argument(settings.db)
    if _PASSWORD.search(ledger):
        raise InvalidInput(
            "the ledger's password would show in every list of processes; leave it out of --db and put it in ~/.pgpass"
        )
    chosen = {
        "--db": ledger,
        "--policy": settings.policy if settings.policy in PACKS else _absolute(Path(settings.policy)),
        "--reviewer": settings.reviewer,
        "--model-dir": _absolute(settings.model_dir),
        "--thresholds": _absolute(settings.thresholds),
        "--deadline": f"{settings.deadline:g}",
    }
    defaults = {("--policy", "default"), ("--reviewer", "local"), ("--deadline", f"{limits.VERIFICATION_SECONDS:g}")}
    return [word for pair in chosen.items() if pair[1] and pair not in defaults for word in pair]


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
