"""Expanding words: quotes, variables and substitutions."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

from tree_sitter import Node

from writegate_tools.work.shell.effects import SUBSTITUTION, UNKNOWN, Shell
from writegate_tools.work.shell.syntax import text_of, unescape_bare, unescape_c, unescape_quoted

_EXPANSIONS = ("simple_expansion", "expansion", "command_substitution", "arithmetic_expansion")
_VARIABLE = re.compile(r"\$(\w+)|\$\{(\w+)\}")
_IN_HEREDOC = re.compile(
    r"\\([$`\\\n])|`([^`]*)`|\$\(((?:[^()]|\((?:[^()]|\([^()]*\))*\))*)\)|\$(?:[A-Za-z_]\w*|\{[^}]*\}|[\d@*#?$!({])"
)
_BREAK = "\ud800"
"""Where an unquoted expansion splits a word. Scripts are valid UTF-8 by now, so they cannot hold this."""


@dataclass(frozen=True)
class Expander:
    shell: Shell
    output_of: Callable[[Node], str]
    output_of_script: Callable[[str], str]

    def words(self, nodes: Iterable[Node]) -> list[str]:
        joined: list[str] = []
        end = None
        for node in nodes:
            # The grammar splits a word at an escaped line break, and `$"text"` after its `$`.
            gap = _source(node, end, node.start_byte) if end is not None else " "
            value = self._expand(node, split=True)
            if gap.replace("\\\n", ""):
                joined.append(value)
            else:
                joined[-1] = joined[-1].removesuffix("$") + value
            end = node.end_byte
        return [part for word in joined for part in word.split(_BREAK) if part or _BREAK not in word]

    def value(self, node: Node) -> str:
        return self._expand(node, split=False)

    def heredoc(self, body: str) -> str:
        def replace(match: re.Match[str]) -> str:
            if match[1]:
                return match[1].strip("\n")
            script = match[2] or match[3]
            return self.output_of_script(script).rstrip("\n") if script else self._variable(match[0])

        return _IN_HEREDOC.sub(replace, body)

    def _expand(self, node: Node, *, split: bool) -> str:
        text = text_of(node)
        match node.type:
            case "word" | "number" | "$" | "variable_name" | "==" | "=~" | "regex" if not node.named_children:
                home = text == "~" or text.startswith("~/")
                return str(Path.home()) + unescape_bare(text[1:]) if home else unescape_bare(text)
            case "raw_string":
                return text[1:-1].replace("${WRITEGATE_UNKNOWN}", UNKNOWN)
            case "ansi_c_string":
                return unescape_c(text[2:-1])
            case "string":
                return self._quoted(node)
            case "concatenation" | "command_name" | "translated_string":
                parts = [self._expand(part, split=split) for part in node.children]
                braces = re.search(r"\{[^{}]*(,|\.\.)", "".join(text_of(n) for n in node.children if n.type == "word"))
                return UNKNOWN if braces else "".join(parts)
            case "process_substitution":
                name = f"/dev/fd/{SUBSTITUTION}{len(self.shell.files)}"
                self.shell.files[self.shell.path(name)] = self.output_of(node)
                return name
            case kind if kind in _EXPANSIONS:
                value = self._expansion(node)
                return re.sub(r"\s+", _BREAK, value) if split else value
        self.output_of(node)
        return UNKNOWN

    def _quoted(self, node: Node) -> str:
        parts, position = [], node.start_byte + 1
        for child in node.children:
            if child.type in _EXPANSIONS:
                text = child.text or b""
                start = child.start_byte + len(text) - len(text.lstrip())
                parts += [unescape_quoted(_source(node, position, start)), self._expansion(child)]
                position = child.end_byte
        return "".join(parts) + unescape_quoted(_source(node, position, node.end_byte - 1))

    def _expansion(self, node: Node) -> str:
        output = self.output_of(node)
        return output.rstrip("\n") if node.type == "command_substitution" else self._variable(text_of(node).strip())

    def _variable(self, text: str) -> str:
        plain = _VARIABLE.fullmatch(text)
        return self.shell.variable(plain[1] or plain[2]) if plain else UNKNOWN


def _source(node: Node, start: int, end: int) -> str:
    while node.parent and node.start_byte > start:
        node = node.parent
    return (node.text or b"")[start - node.start_byte : end - node.start_byte].decode(errors="replace")
