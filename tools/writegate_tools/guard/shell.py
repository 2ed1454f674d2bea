"""What a shell command says itself, and which files its output shows. Finding writes in one is the hooks' work."""

import re
import shlex
from dataclasses import dataclass
from itertools import groupby, pairwise

from writegate_policies import like
from writegate_tools.language.words import table

_HEREDOC = re.compile(r"<<-?[ \t]*(['\"]?)(\w+)\1([^\n]*)\n(.*?)\n[ \t]*\2[ \t]*$", re.DOTALL | re.MULTILINE)
_FILLED_IN = re.compile(r"\$\([^()]*\)|\$\{[^}]*\}|\$[\w?]+|%[-.\d]*[sdf]|\\[nt]")
_QUOTED = re.compile(r"'([^'\n]+)'|\"([^\"\n]+)\"")
_PRINTERS = table("echo printf write-output write-host")
_SEARCHERS = table("grep egrep fgrep zgrep rg ag ack select-string")
_VIEWERS = table("cat head tail nl bat less more sed type get-content")
_WRAPPERS = table("sudo time env command then do else npx bunx uv uvx poetry pipenv bundle exec run timeout -m")
_SHORTEST_STATEMENT = 3


@dataclass(frozen=True)
class Said:
    text: str
    printed: bool
    """Whether the command prints it, as against passing it to a program."""
    path: str = ""
    """The file that it went to."""


def _commands(command: str) -> list[list[str]]:
    lexer = shlex.shlex(_HEREDOC.sub(r"\3", command).replace("\\\n", " "), posix=True, punctuation_chars=";&|()<>\n")
    lexer.whitespace, lexer.whitespace_split, lexer.commenters = " \t\r", True, ""
    try:
        tokens = list(lexer)
    except ValueError:
        tokens = command.split()
    runs = groupby(tokens, lambda token: bool(token) and not token.strip(";&|()\n"))
    return [words for between, run in runs if not between and (words := _unwrapped(list(run)))]


def _unwrapped(words: list[str]) -> list[str]:
    for at, word in enumerate(words):
        name = word.rpartition("/")[2].lower()
        is_launcher = name.startswith("python") and words[at + 1 : at + 2] == ["-m"]
        if name not in _WRAPPERS and not is_launcher and not re.match(r"\w+=|\d+[sm]?$", word):
            return [name, *words[at + 1 :]]
    return []


def _target(words: list[str]) -> str:
    written = [after for word, after in pairwise(words) if word in (">", ">>") and not after.startswith("/dev/")]
    return "".join((written or [word for word in words[1:] if words[0] == "tee" and word[:1] != "-"])[-1:])


def files_written(command: str) -> list[str]:
    return [path for words in _commands(command) if (path := _target(words))]


def said_in(command: str) -> list[Said]:
    """The command's own sentences. What it searches for is not among them, since a line that matches is real."""
    said = [
        Said(found[4], True, "".join(files_written(_line_at(command, found))[-1:]))
        for found in _HEREDOC.finditer(command)
    ]
    commands = _commands(command)
    for words, following in zip(commands, [*commands[1:], ["end"]], strict=False):
        if words[0] in _PRINTERS:
            end = next((at for at, word in enumerate(words) if word in (">", ">>", ">&")), None)
            shown = [word for word in words[1:end] if not re.fullmatch("-[neE]+", word)]
            path = _target(words) or (_target(following) if following[0] == "tee" else "")
            said.append(Said(_FILLED_IN.sub("\n", " ".join(shown)), True, path))
        elif words[0] not in _SEARCHERS:
            values = [word for before, word in pairwise(words) if not re.search("grep|search", before + word[:8])]
            values += ["".join(inner) for value in values for inner in _QUOTED.findall(value)]
            statements = [value for value in values if len(value.split()) >= _SHORTEST_STATEMENT]
            said += [Said(re.sub(r"^--[\w-]+=", "", statement), False) for statement in statements]
    return said


def _line_at(command: str, heredoc: re.Match[str]) -> str:
    return command[: heredoc.start()].rpartition("\n")[2] + heredoc[3]


def files_shown(command: str) -> list[str]:
    """The files that the command prints, if it does nothing else."""
    commands = [words for words in _commands(command) if words[0] != "cd"]
    if not all(words[0] in _VIEWERS and "-i" not in words and not _target(words) for words in commands):
        return []
    return [word for words in commands for word in words[1:] if re.fullmatch(r"[^-].*\.[A-Za-z]\w*|.*file", word)]


def runs_any(command: str, programs: tuple[str, ...]) -> bool:
    patterns = [pattern for program in programs for pattern in (program, f"{program} *")]
    return any(like(" ".join(words), patterns) for words in _commands(command))


def asks_for_help(command: str) -> bool:
    first, *rest = [words for words in _commands(command) if words[0] != "cd"] or [[""]]
    asks = first[0] == "man" or ("--help" in first and first[0] not in _PRINTERS | _SEARCHERS | _VIEWERS)
    return asks and all(words[0] in _VIEWERS | _SEARCHERS for words in rest)
