"""The sentences that a shell command puts forward itself."""

import re
from dataclasses import dataclass
from itertools import pairwise

from writegate_tools.guard.text_or_code import SHORTEST_STATEMENT, is_sentence, quoted_in, selects
from writegate_tools.work.shell import UNKNOWN
from writegate_tools.work.shell.commands import PRINTERS, SEARCHERS, assigned_in, commands_in

_FILLED_IN = re.compile(rf"{UNKNOWN}|%[-.\d]*[sdf]|\\[nt]")
_SEARCH_OPTION = re.compile(r"grep|search|^-[SG] ")
_PLAIN_STATEMENT = re.compile(r"[\w .-]+ (?:is|are|was|were) [\w .-]+")


@dataclass(frozen=True)
class Said:
    text: str
    printed: bool
    """Whether the command prints it, as against passing it to a program."""
    path: str = ""
    """The file that it went to."""


def said_in(script: str) -> list[Said]:
    """What it searches for is not among them, since a line that matches is real."""
    said = [Said(value, False) for value in assigned_in(script) if " " in value and UNKNOWN not in value]
    commands = commands_in(script)
    for command, following in zip(commands, [*commands[1:], None], strict=False):
        path = command.saved_to or (following.saved_to if following and following.program == "tee" else "")
        if command.given and command.program in ("cat", "tee"):
            said.append(Said(command.given, True, path))
        else:
            said += _passed(command.given.splitlines())
        if command.program in PRINTERS:
            shown = [word for word in command.words[1:] if not re.fullmatch("-[neE]+", word)]
            said.append(Said(_FILLED_IN.sub("\n", " ".join(shown)), True, path))
        elif command.program not in SEARCHERS and "search" not in command.words[:3]:
            pairs = pairwise(command.words)
            values = [word for before, word in pairs if not _SEARCH_OPTION.search(f"{before} {word[:8]}")]
            said += _passed([re.sub(r"^--[\w-]+=", "", value).replace(UNKNOWN, "\n") for value in values])
    return said


def _passed(values: list[str]) -> list[Said]:
    """A query or a remote command is what was asked, and only the strings in it are the agent's statements."""
    sentences = [v for v in values if (is_sentence(v) and not selects(v)) or _PLAIN_STATEMENT.fullmatch(v)]
    quoted = [text for value in values for text in quoted_in(value)]
    return [Said(text, False) for text in (*sentences, *quoted) if len(text.split()) >= SHORTEST_STATEMENT]
