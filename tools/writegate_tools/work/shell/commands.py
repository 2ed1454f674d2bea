"""The programs that a script names, in order, from its text alone. Nothing on disk is read."""

import re
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from pathlib import Path

from tree_sitter import Node

from writegate_policies import like
from writegate_tools.work.shell.effects import UNKNOWN, Shell, program_name
from writegate_tools.work.shell.syntax import Heredoc, descendants, parse, text_of
from writegate_tools.work.shell.words import Expander

PRINTERS = frozenset({"echo", "printf", "write-output", "write-host"})
SEARCHERS = frozenset({"grep", "egrep", "fgrep", "zgrep", "rg", "ag", "ack", "select-string"})
VIEWERS = frozenset({"cat", "head", "tail", "nl", "bat", "less", "more", "sed", "type", "get-content"})
_SETS_UP = frozenset({"cd", "pushd", "popd", "source", ".", "export", "set", "true", ":", "sleep", "set-location"})
_FILTERS = frozenset({"tee", "sort", "uniq", "wc", "cut", "tr", "awk", "jq", "select-object"})
_LAUNCHER = re.compile(
    r"""(?:sudo|time|env|command|nice|nohup|timeout|xvfb-run|npx|bunx|uvx|pnpx
    |rtk(?:\ (?:test|lint|err|proxy)(?=\ \w+\ ))?
    |(?:uv|poetry|pipenv|pdm|hatch|rye|pixi|conda)\ run|(?:bundle|pnpm|npm|yarn|mise)\ (?:exec|dlx)
    |(?:python[\d.]*|py|coverage\ run)\ -m)\ """,
    re.VERBOSE,
)
_BEFORE_THE_PROGRAM = re.compile(r"\w+=.*|-.*|[\d.]+[smh]?", re.DOTALL)
_LAUNCHER_VALUES = ("--with", "--extra", "--group", "--python", "--project", "--directory", "--package", "-u", "-e")
_TAKE_A_VALUE = ("-C", "-c", "-R", "--repo", "--git-dir", "--work-tree", "-x", "--exclude-task")
_SHELLS = ("sh", "bash", "zsh")


@dataclass(frozen=True)
class Command:
    words: tuple[str, ...]
    """From the program's name on, without launchers such as `uv run`. `UNKNOWN` stands for what is filled in."""
    followed_by: str = ""
    """`|`, `&&`, `||`, `&` or `;`, and empty for the last command."""
    saved_to: str = ""
    """The file that its output goes to."""
    given: str = ""
    """The text of its heredoc."""
    is_piped_into: bool = False

    def __str__(self) -> str:
        return " ".join(self.words).replace(UNKNOWN, "…")

    @property
    def program(self) -> str:
        return self.words[0]

    @property
    def operands(self) -> list[str]:
        """The program and its subcommands and arguments, without options."""
        pairs = pairwise(["", *self.words])
        return [word for before, word in pairs if word[:1] != "-" and before not in _TAKE_A_VALUE]

    def is_one_of(self, programs: tuple[str, ...]) -> bool:
        return like(" ".join(self.words), (pattern for program in programs for pattern in (program, f"{program} *")))

    def runs(self, name: str) -> bool:
        """`name` is a program with its subcommands, such as `git commit`, whatever options are between."""
        return f"{' '.join(self.operands)} ".startswith(f"{name} ")

    @property
    def is_helper(self) -> bool:
        """Whether it only prepares for another command or passes its output on."""
        is_filter = self.is_piped_into and self.program in SEARCHERS | VIEWERS | _FILTERS
        return is_filter or self.program in PRINTERS | _SETS_UP


@lru_cache(maxsize=512)
def commands_in(script: str) -> tuple[Command, ...]:
    root, heredocs = parse(script)
    found: list[Command] = []
    for node in descendants(root):
        if node.type == "command" and (command := _command(node, heredocs)):
            is_script = command.program in _SHELLS and len(command.words) > 2 and command.words[1].endswith("c")
            found += commands_in(command.words[2]) if is_script else [command]
    return tuple(found)


def assigned_in(script: str) -> list[str]:
    """The values that the script gives to variables."""
    assignments = (node for node in descendants(parse(script)[0]) if node.type == "variable_assignment")
    return [_expander().value(value) for node in assignments if (value := node.child_by_field_name("value"))]


def _expander() -> Expander:
    return Expander(Shell(Path(UNKNOWN)), lambda _: UNKNOWN, lambda _: UNKNOWN)


def _command(node: Node, heredocs: dict[str, Heredoc]) -> Command | None:
    # The grammar hangs a command's redirections on the outermost chain that it ends.
    statement, redirects = node, [child for child in node.children if child.type == "file_redirect"]
    while (parent := statement.parent) and _ends(statement, parent):
        redirects += [child for child in parent.children if child.type == "file_redirect"]
        statement = parent
    parts = [child for child in node.named_children if not child.type.endswith(("_redirect", "_assignment"))]
    saved_to = given = ""
    for redirect in redirects:
        target, *stray = redirect.children_by_field_name("destination") or [redirect]
        parts += stray
        name = _expander().value(target)
        if name in heredocs:
            given = heredocs[name].body
        elif re.match(r"[1&]?>(?!&)", text_of(redirect)) and not name.startswith("/dev/"):
            saved_to = name
    if not (words := _launched(_expander().words(parts))):
        return None
    if words[0] == "tee":
        saved_to = next((word for word in reversed(words[1:]) if word[:1] != "-"), saved_to)
    after = statement.next_sibling
    joiner = after.type.replace("|&", "|") if after and after.type in ("|", "|&", "&&", "||", "&") else ""
    return Command(tuple(words), joiner or ";" * bool(statement.next_named_sibling), saved_to, given, _is_piped(node))


def _ends(node: Node, parent: Node) -> bool:
    chains = ("list", "pipeline", "negated_command", "subshell", "compound_statement")
    return parent.type == "redirected_statement" or (parent.type in chains and not node.next_named_sibling)


def _is_piped(node: Node) -> bool:
    while not node.prev_sibling and node.parent:
        node = node.parent
    return bool(node.prev_sibling and node.prev_sibling.type in ("|", "|&"))


def _launched(words: list[str]) -> list[str]:
    while words:
        words = [program_name(words[0]) or words[0], *words[1:]]
        if not (launcher := _LAUNCHER.match(" ".join([*words[:4], ""]))) or words[1:2] == ["-v"]:
            break
        words = words[launcher[0].count(" ") :]
        while words and _BEFORE_THE_PROGRAM.fullmatch(words[0]):
            words = words[1 + (words[0] in _LAUNCHER_VALUES) :]
    return words
