"""Following a script: chains, pipes, redirections and branches."""

import os
import re
from collections.abc import Container, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from tree_sitter import Node

from writegate_tools.work.shell.effects import UNKNOWN, Effects, Shell, program_name
from writegate_tools.work.shell.powershell import as_bash
from writegate_tools.work.shell.programs import Runner, may_write
from writegate_tools.work.shell.syntax import descendants, parse, text_of
from writegate_tools.work.shell.words import Expander

COMMAND_BYTES = 1_000_000
_DEEPEST = 10
_REDIRECTS = ("file_redirect", "herestring_redirect", "heredoc_redirect")
_SEQUENCES = ("program", "compound_statement", "negated_command", "do_group")
_SUBSHELLS = ("subshell", "command_substitution", "process_substitution")
_LOOPS = ("for_statement", "c_style_for_statement", "while_statement", "function_definition")
_RARELY_FAIL = {"cd", "mkdir", "cat", "echo", "printf", "tee", "touch", "true", "git", "set"}


def effects_of(command: str, folder: Path, *, tool: str = "Bash", own_files: Container[Path] = ()) -> Effects:
    """`own_files` are those that the agent wrote. A script among them is held to the same rules as a command."""
    shell = Shell(folder)
    # On Windows, Cursor's and VS Code's terminals are PowerShell unless the user chose another.
    powershell = tool.lower() == "powershell" or (os.name == "nt" and tool.lower() not in ("bash", "monitor"))
    if len(command) > COMMAND_BYTES:
        shell.effects.refusals.append("the command is over the limit of 1 MB. Split it up.")
        return shell.effects
    try:
        _Script(shell, own_files).run(as_bash(command) if powershell else command, UNKNOWN)
    except RecursionError:
        shell.undetermined("this command", "It is nested too deeply; run its parts one at a time.")
    if shell.effects.runs_unknown_script and may_write(command) and not (shell.effects.posts or shell.effects.refusals):
        shell.undetermined("this command", "Run the write directly, not through `eval` or a pipe into a shell.")
    return shell.effects


class _Script:
    def __init__(self, shell: Shell, own_files: Container[Path], depth: int = 0) -> None:
        self.shell, self.own_files, self.depth = shell, own_files, depth
        self.expander = Expander(
            shell, lambda node: self._walk(node, UNKNOWN), lambda text: self._nested(text, UNKNOWN)
        )
        self.runner = Runner(shell, self._nested, own_files)

    def run(self, script: str, stdin: str) -> str:
        if self.depth > _DEEPEST:
            raise RecursionError
        root, self.heredocs = parse(script)
        if root.has_error and may_write(script):
            advice = "It cannot be parsed; run the write as a plain command of its own, with balanced quotes."
            self.shell.undetermined("this command", advice)
        return self._walk(root, stdin)

    def _nested(self, script: str, stdin: str) -> str:
        return _Script(self.shell, self.own_files, self.depth + 1).run(script, stdin)

    def _walk(self, node: Node, stdin: str, redirects: Sequence[Node] = ()) -> str:
        """Returns what the node prints. The grammar hangs a chain's last redirections on the whole chain."""
        parts = [child for child in node.named_children if child.type != "comment"]
        own = [child for child in parts if child.type in _REDIRECTS]
        rest = [child for child in parts if child.type not in _REDIRECTS]
        if node.type == "redirected_statement" and rest:
            return self._walk(rest[0], stdin, [*own, *redirects])
        if node.type == "pipeline":
            for stage in parts:
                with self._subshell():
                    stdin = self._walk(stage, stdin, redirects if stage == parts[-1] else ())
            return stdin
        if node.type == "list":
            return self._chain(node, stdin, redirects)
        redirects = [*own, *redirects]
        stdin, targets, stray = self._open(redirects, stdin)
        if node.type == "command":
            output = self._command(rest, stray, stdin)
        elif node.type == "command_substitution" and not rest:
            output = stdin
        else:
            output = self._compound(node, rest, stdin)
        for target, append, descriptor in targets:
            self.shell.write(target, output if descriptor == "1" else UNKNOWN, append=append)
        return "" if any(descriptor == "1" for _, _, descriptor in targets) else output

    def _command(self, parts: list[Node], stray: list[Node], stdin: str) -> str:
        prefixes = [part for part in parts if part.type == "variable_assignment"]
        words = self.expander.words([*(part for part in parts if part not in prefixes), *stray])
        outer = dict(self.shell.variables)
        names = [self._assign(prefix) for prefix in prefixes]
        output = self.runner.run(words, stdin) if words else ""
        self.shell.variables |= {name: outer.get(name, UNKNOWN) for name in names}
        return output

    def _compound(self, node: Node, parts: list[Node], stdin: str) -> str:
        if node.type == "variable_assignment":
            self._assign(node)
            return ""
        if node.type in (*_SEQUENCES, "declaration_command", "variable_assignments", "redirected_statement"):
            return "".join(self._walk(part, stdin) for part in parts if part.type not in ("word", "variable_name"))
        if node.type in _SUBSHELLS:
            with self._subshell():
                return "".join(self._walk(part, stdin) for part in parts)
        if node.type in (*_LOOPS, "unset_command"):
            # A loop comes round again, and a function runs later, with whatever its variables hold by then.
            names = self.shell.variables if node.type == "function_definition" else _assigned_in(node)
            self.shell.variables |= dict.fromkeys(names, UNKNOWN)
        if node.type == "function_definition":
            self.runner.functions.add(text_of(parts[0]))
        for part in parts:
            with self._perhaps():
                self._walk(part, stdin)
        return UNKNOWN

    def _chain(self, node: Node, stdin: str, redirects: Sequence[Node]) -> str:
        links: list[tuple[str, Node]] = []
        while node.type == "list":
            left, *_, right = node.named_children
            links.insert(0, ("||" if any(child.type == "||" for child in node.children) else "&&", right))
            node = left
        return self._links([("&&", node), *links], stdin, redirects)

    def _links(self, links: list[tuple[str, Node]], stdin: str, redirects: Sequence[Node]) -> str:
        output = ""
        for position, (operator, link) in enumerate(links):
            last = redirects if position == len(links) - 1 else ()
            if operator == "||":
                with self._perhaps():
                    self._walk(link, stdin, last)
                output += UNKNOWN
                continue
            output += self._walk(link, stdin, last)
            if links[position + 1 :] and not _rarely_fails(link):
                with self._perhaps():
                    self._links(links[position + 1 :], stdin, redirects)
                return output + UNKNOWN
        return output

    def _open(self, redirects: Sequence[Node], stdin: str) -> tuple[str, list[tuple[str, bool, str]], list[Node]]:
        """The input, the files written, and the arguments that the grammar took for part of a redirection."""
        targets, stray = [], []
        for redirect in redirects:
            operator = next((child.type for child in redirect.children if not child.is_named), "")
            descriptor = redirect.child_by_field_name("descriptor")
            nodes = [child for child in redirect.named_children if child != descriptor]
            word = self.expander.value(nodes[0]) if nodes else ""
            stray += nodes[1:]
            number = text_of(descriptor) if descriptor else "1" if ">" in operator else "0"
            if ">" in operator:
                if not (operator.startswith(">&") and re.fullmatch(r"\d*-?", word)):
                    targets.append((word, ">>" in operator, number))
            elif heredoc := self.heredocs.get(word):
                body = self.expander.heredoc(heredoc.body) if heredoc.expands else heredoc.body
                stdin = body if number == "0" else stdin
            elif number == "0":
                stdin = {"<<<": word + "\n", "<": self.shell.read(word)}.get(operator, UNKNOWN)
        return stdin, targets, stray

    def _assign(self, node: Node) -> str:
        target, value = node.named_children[0], node.child_by_field_name("value")
        name, text = text_of(target).partition("[")[0], self.expander.value(value) if value else ""
        if any(child.type == "+=" for child in node.children):
            text = self.shell.variable(name) + text
        self.shell.variables[name] = text if target.type == "variable_name" else UNKNOWN
        return name

    @contextmanager
    def _subshell(self) -> Iterator[None]:
        folder, variables = self.shell.folder, dict(self.shell.variables)
        yield
        self.shell.folder, self.shell.variables = folder, variables

    @contextmanager
    def _perhaps(self) -> Iterator[None]:
        """What a branch sets is known inside it, and unknown afterwards."""
        shell = self.shell
        folder, variables, files = shell.folder, dict(shell.variables), dict(shell.files)
        yield
        shell.folder = folder if shell.folder == folder else Path(UNKNOWN)
        shell.variables = {
            name: text if variables.get(name) == text else UNKNOWN for name, text in shell.variables.items()
        }
        shell.files = {path: text if files.get(path) == text else UNKNOWN for path, text in shell.files.items()}


def _assigned_in(node: Node) -> list[str]:
    names = (name for name in descendants(node) if name.type == "variable_name")
    return [text_of(name) for name in names if name.parent and "expansion" not in name.parent.type]


def _rarely_fails(node: Node) -> bool:
    parts = list(descendants(node))
    programs = {program_name(text_of(part)) for part in parts if part.type == "command_name"}
    return programs <= _RARELY_FAIL and not any(part.type in ("test_command", "negated_command") for part in parts)
