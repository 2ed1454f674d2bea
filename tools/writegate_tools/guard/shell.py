"""What a shell command says itself, and which files its output shows. Finding writes in one is the hooks' work."""

import re
import shlex
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby, pairwise

from writegate_policies import like
from writegate_tools.guard.text_or_code import SHORTEST_STATEMENT, is_sentence, quoted_in, selects
from writegate_tools.text.words import table

_HEREDOC = re.compile(r"<<-?[ \t]*(['\"]?)(\w+)\1([^\n]*)\n(.*?)\n[ \t]*\2[ \t]*$", re.DOTALL | re.MULTILINE)
_FILLED_IN = re.compile(r"\$\([^()]*\)|\$\{[^}]*\}|\$[\w?]+|%[-.\d]*[sdf]|\\[nt]")
_ASSIGNED = re.compile(r"""(?:^|[\s;&])\w+=(?:"([^"$`\n]+)"|'([^'\n]+)')""")
_SEARCH_OPTION = re.compile(r"grep|search|^-[SG] ")
_PLAIN_STATEMENT = re.compile(r"[\w .-]+ (?:is|are|was|were) [\w .-]+")
_TAKE_A_VALUE = ("-C", "-c", "-R", "--repo", "--git-dir", "--work-tree")
_PRINTERS = table("echo printf write-output write-host")
_SEARCHERS = table("grep egrep fgrep zgrep rg ag ack select-string")
_VIEWERS = table("cat head tail nl bat less more sed type get-content")
_WRAPPERS = table("sudo time env command then do else npx bunx uv uvx poetry pipenv bundle exec run timeout -m")


@dataclass(frozen=True)
class Said:
    text: str
    printed: bool
    """Whether the command prints it, as against passing it to a program."""
    path: str = ""
    """The file that it went to."""


@lru_cache(maxsize=8)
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
    said = [Said("".join(value), False) for value in _ASSIGNED.findall(command)]
    for heredoc in _HEREDOC.finditer(command):
        line = command[: heredoc.start()].rpartition("\n")[2] + heredoc[3]
        if re.search(r"\b(?:cat|tee)\b", line):
            said.append(Said(heredoc[4], True, "".join(files_written(line)[-1:])))
        else:
            said += _passed([*heredoc[4].splitlines()])
    commands = _commands(command)
    for words, following in zip(commands, [*commands[1:], ["end"]], strict=False):
        if words[0] in _PRINTERS:
            end = next((at for at, word in enumerate(words) if word in (">", ">>", ">&")), None)
            shown = [word for word in words[1:end] if not re.fullmatch("-[neE]+", word)]
            path = _target(words) or (_target(following) if following[0] == "tee" else "")
            said.append(Said(_FILLED_IN.sub("\n", " ".join(shown)), True, path))
        elif words[0] not in _SEARCHERS and "search" not in words[:3]:
            values = [word for before, word in pairwise(words) if not _SEARCH_OPTION.search(f"{before} {word[:8]}")]
            said += _passed([re.sub(r"^--[\w-]+=", "", value) for value in values])
    return said


def _passed(values: list[str]) -> list[Said]:
    """A query or a remote command is what was asked, and only the strings in it are the agent's statements."""
    sentences = [v for v in values if (is_sentence(v) and not selects(v)) or _PLAIN_STATEMENT.fullmatch(v)]
    quoted = [text for value in values for text in quoted_in(value)]
    return [Said(text, False) for text in (*sentences, *quoted) if len(text.split()) >= SHORTEST_STATEMENT]


def only_prints(command: str) -> bool:
    commands = [words for words in _commands(command) if words[0] != "cd"]
    is_literal = not re.search(r"[$`*]", command)
    return is_literal and bool(commands) and all(words[0] in _PRINTERS and not _target(words) for words in commands)


def files_shown(command: str) -> list[str]:
    """The files that the command prints, if it does nothing else."""
    commands = [words for words in _commands(command) if words[0] != "cd"]
    if not all(words[0] in _VIEWERS and "-i" not in words and not _target(words) for words in commands):
        return []
    return [word for words in commands for word in words[1:] if re.fullmatch(r"[^-].*\.[A-Za-z]\w*|.*file", word)]


def runs_any(command: str, programs: tuple[str, ...]) -> bool:
    return any(_is_one_of(words, programs) for words in _commands(command))


def runs_only(command: str, programs: tuple[str, ...]) -> bool:
    """Whether all of its output comes from these programs, perhaps filtered."""
    helpers = _PRINTERS | _SEARCHERS | table("cd source . export head tail tee sort wc")
    return all(words[0] in helpers or _is_one_of(words, programs) for words in _commands(command))


def _is_one_of(words: list[str], programs: tuple[str, ...]) -> bool:
    return like(" ".join(words), (pattern for program in programs for pattern in (program, f"{program} *")))


def runs(command: str, name: str) -> bool:
    """Whether it runs a program with the subcommands of `name`, such as `git commit`, whatever options are between."""
    for words in _commands(command):
        plain = [word for before, word in pairwise(["", *words]) if word[:1] != "-" and before not in _TAKE_A_VALUE]
        if f"{' '.join(plain)} ".startswith(f"{name} "):
            return True
    return False


def asks_for_help(command: str) -> bool:
    first, *rest = [words for words in _commands(command) if words[0] != "cd"] or [[""]]
    asks = first[0] == "man" or ("--help" in first and first[0] not in _PRINTERS | _SEARCHERS | _VIEWERS)
    return asks and all(words[0] in _VIEWERS | _SEARCHERS for words in rest)
