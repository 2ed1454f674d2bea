"""Parsing Bash, and the escapes in its quotes."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

import tree_sitter_bash
from tree_sitter import Language, Node, Parser

from writegate_tools.work.shell.effects import UNKNOWN

HEREDOC = "writegate-heredoc-"
_BASH = Language(tree_sitter_bash.language())
_MOST_HEREDOCS = 200
_OPENER = re.compile(rb"""<<(-?)[ \t]*((?:'[^'\n]*'|"[^"\n]*"|\\.|[^\s;&|<>()'"\\])+)""")
_C_ESCAPE = re.compile(r"\\(x[0-9a-fA-F]{1,2}|u[0-9a-fA-F]{1,4}|U000[0-9a-fA-F]{5}|[0-7]{1,3}|.)", re.DOTALL)
_C_LETTERS = dict(zip("abefnrtv\\'\"", "\a\b\x1b\f\n\r\t\v\\'\"", strict=True))


@dataclass(frozen=True)
class Heredoc:
    body: str
    expands: bool


def parse(script: str) -> tuple[Node, dict[str, Heredoc]]:
    """Each heredoc becomes a redirection from a made-up name, since the grammar misreads much of what is near one."""
    source = script.encode(errors="replace").replace(b"\0", b"${WRITEGATE_UNKNOWN}")
    heredocs: dict[str, Heredoc] = {}
    while True:
        root = Parser(_BASH).parse(source).root_node
        start = next((node for node in descendants(root) if node.type == "heredoc_start"), None)
        opener = start and _OPENER.match(source, source.rfind(b"<<", 0, start.start_byte))
        if not start or not opener or len(heredocs) == _MOST_HEREDOCS:
            return root, heredocs
        name = f"{HEREDOC}{len(heredocs)}"
        line_end = _end_of_line(source, start, opener.end())
        delimiter, indent = re.sub(rb"""['"\\]""", b"", opener[2]), rb"\t*" if opener[1] else b""
        closer = re.compile(rb"(?m)^%b%b(?:\r?$\n?|(?=\)))|\Z" % (indent, re.escape(delimiter))).search(
            source, line_end
        )
        assert closer
        body = re.sub(rb"(?m)^%b" % indent, b"", source[line_end : closer.start()]).decode(errors="replace")
        heredocs[name] = Heredoc(body.replace("${WRITEGATE_UNKNOWN}", UNKNOWN), delimiter == opener[2])
        source = b"%b< %b %b%b" % (
            source[: opener.start()],
            name.encode(),
            source[opener.end() : line_end],
            source[closer.end() :],
        )


def _end_of_line(source: bytes, start: Node, position: int) -> int:
    """Where the body starts. The command's own line may go on over line breaks that are quoted or escaped."""
    line = re.compile(rb"""(?:'[^']*'|"(?:[^"\\]|\\.)*"|\\.|[^\n])*\n?""", re.DOTALL)
    inside_quotes = any(node.type == "string" for node in _ancestors(start))
    found = (re.compile(rb"[^\n]*\n?") if inside_quotes else line).match(source, position)
    return found.end() if found else len(source)


def _ancestors(node: Node) -> Iterator[Node]:
    while node.parent:
        yield (node := node.parent)


def descendants(root: Node) -> Iterator[Node]:
    waiting = [root]
    while waiting:
        yield (node := waiting.pop())
        waiting += reversed(node.children)


def text_of(node: Node) -> str:
    return (node.text or b"").decode(errors="replace")


def unescape_bare(text: str) -> str:
    return re.sub(r"\\(.)", lambda match: match[1].strip("\n"), text, flags=re.DOTALL)


def unescape_quoted(text: str) -> str:
    return re.sub(r'\\([$`"\\\n])', lambda match: match[1].strip("\n"), text)


def unescape_c(text: str) -> str:
    def character(match: re.Match[str]) -> str:
        code = match[1]
        if code[0] in "xuU" and code[1:]:
            return chr(int(code[1:], 16))
        if code[0] in "01234567":
            return chr(int(code, 8))
        return UNKNOWN if code == "c" else _C_LETTERS.get(code, match[0])

    return _C_ESCAPE.sub(character, text)
