"""Where a command's output comes from: its own text, files, or a program's help."""

import re

from writegate_tools.work.shell.commands import PRINTERS, SEARCHERS, VIEWERS, Command, commands_in


def _without_cd(script: str) -> list[Command]:
    return [command for command in commands_in(script) if command.program != "cd"]


def only_prints(script: str) -> bool:
    commands, is_literal = _without_cd(script), not re.search(r"[$`*]", script)
    return is_literal and bool(commands) and all(c.program in PRINTERS and not c.saved_to for c in commands)


def files_shown(script: str) -> list[str]:
    """The files that the script prints, if it does nothing else."""
    commands = _without_cd(script)
    if not all(c.program in VIEWERS and "-i" not in c.words and not c.saved_to for c in commands):
        return []
    return [word for c in commands for word in c.words[1:] if re.fullmatch(r"[^-].*\.[A-Za-z]\w*|.*file", word)]


def asks_for_help(script: str) -> bool:
    first, *rest = _without_cd(script) or [Command(("",))]
    asks = first.program == "man" or ("--help" in first.words and first.program not in PRINTERS | SEARCHERS | VIEWERS)
    return asks and all(command.program in VIEWERS | SEARCHERS for command in rest)
