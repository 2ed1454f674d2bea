"""The Markdown structure of a draft, as spans of the text that was sent."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from markdown_it import MarkdownIt

_PARSER = MarkdownIt("commonmark", {"html": False}).enable("table").disable(["inline", "code"])
_MARKERS = re.compile(r"(?:[ \t]*(?:>|[-*+•][ \t]|\d{1,3}[.)][ \t]|#{1,6}[ \t]))*[ \t]*")
_LINK = re.compile(r"!?\[([^\[\]\n]{0,500})\]\(([^()\s]{0,2000})( \"[^\"\n]{0,500}\")?\)")
_EMPHASIS = re.compile(
    r"(`+[^`]*`+)|\*{1,3}(?=\S)|(?<=\S)\*{1,3}|(?<!\w)_{1,2}(?=[^\W_][^_]*_(?!\w))|(?<=[.!?])_+|\\(?=\W)"
)
HTML_BREAK = re.compile(
    r"<!--|-->|</?(?:details(?: open)?|summary|br|hr|p|div|h[1-6]|ul|ol|li|table|thead|tbody|tr|blockquote) ?/?>", re.I
)
_HTML = re.compile(HTML_BREAK.pattern + r"|</?(?:b|i|u|em|strong|sub|sup|kbd|code|pre|span|small|td|th)>", re.I)
_FENCE_INFO = re.compile(r"[\w+#./-]{0,20}(?:[ \t]+(?:\S+=\S+|\{.*\}))*", re.ASCII)


@dataclass(frozen=True)
class Block:
    shape: Literal["paragraph", "item", "heading", "header", "row", "fence"]
    start: int
    end: int
    depth: int = 0
    """A heading's level, or how deep a list item is nested."""
    language: str = ""
    """What a fence says that it holds. An unclosed one is `text`, since it swallows the prose after it."""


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
            language = token.info if first + 1 + len(inner) < after else "text"
            words_after_marks = not _FENCE_INFO.fullmatch(token.info.strip())
            opening = Block("paragraph", text.index(token.markup, start) + len(token.markup), lines[first][1])
            shapes[first] = first + 1, opening if words_after_marks else None
            if after > first + 1:
                shapes[first + 1] = after, Block("fence", inner[0][0], inner[-1][1], depth, language) if inner else None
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
    text = _LINK.sub(_link_as_words, markdown)
    text = _EMPHASIS.sub(lambda mark: mark[1] or "", _HTML.sub(" ", re.sub(r"[\r\n][ \t>]*", " ", text)))
    return " ".join(text.split())


def _link_as_words(link: re.Match[str]) -> str:
    return link[1] + (f" ({link[2]})" if "://" in link[2] else "") + (link[3] or "")
