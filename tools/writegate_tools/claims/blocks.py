"""The Markdown structure of a draft, as spans of the text that was sent."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from markdown_it import MarkdownIt

_PARSER = MarkdownIt("commonmark", {"html": False}).enable("table").disable(["inline", "code"])
_MARKERS = re.compile(r"(?:[ \t]*(?:>|[-*+•][ \t]|\d{1,3}[.)][ \t]|#{1,6}[ \t]))*[ \t]*")
_LINK = re.compile(r"!?\[([^\[\]\n]{0,500})\]\(([^()\s]{0,2000})(?: \"[^\"\n]*\")?\)")
_EMPHASIS = re.compile(
    r"(`+[^`]*`+)|\*{1,3}(?=\S)|(?<=\S)\*{1,3}|(?<!\w)_{1,2}(?=[^\W_][^_]*_(?!\w))|(?<=[.!?])_+|\\(?=\W)"
)
_HTML = re.compile(r"<!--|-->|</?(?:details|summary|br|b|i|p|em|strong|sub|sup|div|kbd) ?/?>")


@dataclass(frozen=True)
class Block:
    shape: Literal["paragraph", "item", "heading", "header", "row", "fence"]
    start: int
    end: int
    depth: int = 0
    """A heading's level, or how deep a list item is nested."""
    language: str = ""


def find_blocks(text: str) -> Iterator[Block]:
    """Blocks in order. A line that the parser passes over, such as a link definition, is read as a paragraph."""
    lines = [match.span() for match in re.finditer(r"[^\r\n]*(?:\r\n|\r|\n|$)", text)]
    shapes: dict[int, tuple[int, Block | None]] = {}
    depth, in_header = 0, False
    for token in _PARSER.parse(text):
        depth += token.nesting if token.type.startswith("list_item") else 0
        in_header = token.nesting > 0 if token.type.startswith("thead") else in_header
        if not token.map:
            continue
        first, after = token.map
        start, end = lines[first][0], lines[after - 1][1]
        if token.type == "paragraph_open":
            shapes[first] = after, Block("item" if depth else "paragraph", _past_markers(text, start), end, depth)
        elif token.type == "heading_open":
            shapes[first] = after, Block("heading", _past_markers(text, start), end, int(token.tag[1]))
        elif token.type == "tr_open":
            shapes[first] = after, Block("header" if in_header else "row", _past_markers(text, start), end)
        elif token.type == "fence":
            inner = lines[first + 1 : first + 1 + len(re.findall(r"[^\n]*\n|[^\n]+", token.content))]
            shapes[first] = after, Block("fence", inner[0][0], inner[-1][1], depth, token.info) if inner else None
    number = 0
    while number < len(lines):
        start, end = lines[number]
        number, block = shapes.get(number, (number + 1, Block("paragraph", min(_past_markers(text, start), end), end)))
        if block and any(character.isalnum() for character in text[block.start : block.end]):
            yield block


def _past_markers(text: str, start: int) -> int:
    markers = _MARKERS.match(text, start)
    return markers.end() if markers else start


def cells_of(row: str) -> list[str]:
    return [plain(cell) for cell in re.split(r"(?<!\\)\|", row.strip().removeprefix("|").removesuffix("|"))]


def plain(markdown: str) -> str:
    """Inline Markdown as words. Code spans keep their backticks, and a link keeps its address."""
    text = _LINK.sub(lambda link: f"{link[1]} ({link[2]})" if "://" in link[2] else link[1], markdown)
    text = _EMPHASIS.sub(lambda mark: mark[1] or "", _HTML.sub(" ", re.sub(r"\n[ \t>]*", " ", text)))
    return " ".join(text.split())
