"""A draft as blocks to show, cut where its claims start and end.

Only headings, tables, code and bold are laid out. Links, images and HTML stay as they were written, since a person
must see all that they approve. The cutting is done here since offsets are code points, which a browser's are not.
"""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from markdown_it import MarkdownIt

from writegate_tools.draft.tags import TAG
from writegate_tools.results import ClaimResult

Span = tuple[int, int]
_PARSER = MarkdownIt("commonmark", {"html": False}).enable("table").disable("inline")
_KINDS = {"heading_open": "heading", "table_open": "table", "fence": "code", "code_block": "code"}
_LINE = re.compile(r"([^\r\n]*)(?:\r\n|\r|\n|$)")
_CELL = re.compile(rf"(?:{TAG.pattern}|\\.|[^|])+|(?<=\|)(?=\|)", re.IGNORECASE)
_STYLED = re.compile(
    rf"(?P<tag>(?i:{TAG.pattern}))|(?<!`)(?P<ticks>`{{1,3}})(?P<code>[^`\n]+)(?P=ticks)"
    r"|(?<![\w*])\*\*(?P<strong>[^\s*`][^*`\n]*)\*\*(?!\w)|(?m:^#{1,6} +)"
)
_FENCE = re.compile(r"[\s>]*(?:`{3,}|~{3,})\s*")


@dataclass(frozen=True)
class Piece:
    text: str
    claim: int | None = None
    """Counted from 1, as in the score lines. A piece without text is where that claim's label goes."""
    style: str = ""
    """`code`, `strong`, `tag`, or `syntax` for the signs that make those."""


@dataclass(frozen=True)
class Block:
    kind: str
    rows: list[list[list[Piece]]]
    """A table's rows, each with its cells. Any other block is one cell."""


def draft_blocks(draft: str, claims: Sequence[ClaimResult]) -> list[Block]:
    blocks = list(_blocks(draft))
    cells = [cell for _, rows in blocks for row in rows for cell in row]
    owners: list[int | None] = [None] * len(draft)
    labels: dict[Span, dict[int, list[int]]] = defaultdict(lambda: defaultdict(list))
    # Where claims share words, those go to the refused one, and then to the shorter.
    for number, claim in sorted(enumerate(claims, 1), key=lambda c: (c[1].blocking, c[1].start - c[1].end)):
        owners[claim.start : claim.end] = [number] * (claim.end - claim.start)
        for start, end in cells[max(bisect_left(cells, (claim.end, 0)) - 1, 0) :][:1]:
            labels[start, end][max(min(claim.end, end), start)].append(number)

    def pieces(cell: Span, kind: str) -> Iterator[Piece]:
        start, end = cell
        styles = [""] * (end - start) if kind == "code" else _styles(draft[start:end])
        for stop in sorted({*labels[cell], end}):
            for (owner, style), run in groupby(range(start, stop), lambda at: (owners[at], styles[at - cell[0]])):
                yield Piece("".join(draft[at] for at in run), owner, style)
            yield from (Piece("", number) for number in reversed(labels[cell][stop]))
            start = stop

    return [Block(kind, [[list(pieces(cell, kind)) for cell in row] for row in rows]) for kind, rows in blocks]


def _blocks(draft: str) -> Iterator[tuple[str, list[list[Span]]]]:
    lines, done = [line.span(1) for line in _LINE.finditer(draft)], 0
    for token in _PARSER.parse(draft):
        if token.type not in _KINDS or not token.map:
            continue
        kind, own = _KINDS[token.type], lines[slice(*token.map)]
        yield from _text(draft, done, own[0][0])
        done = own[-1][1]
        if kind == "table":
            yield kind, [_cells(draft, line) for line in (own[0], *own[2:])]
            continue
        if token.type == "fence":
            # What follows the opening signs may be a sentence.
            opening, *own = own
            if token.info.strip():
                yield "caption", [[_trimmed(draft, opening[1] - len(token.info), opening[1])]]
            own = own[:-1] if own and _FENCE.fullmatch(draft, *own[-1]) else own
        if own:
            yield kind, [[(own[0][0], own[-1][1])]]
    yield from _text(draft, done, len(draft))


def _text(draft: str, start: int, end: int) -> Iterator[tuple[str, list[list[Span]]]]:
    if draft[start:end].strip():
        yield "text", [[_trimmed(draft, start, end)]]


def _cells(draft: str, line: Span) -> list[Span]:
    return [_trimmed(draft, *cell.span()) for cell in _CELL.finditer(draft, *_trimmed(draft, *line))]


def _trimmed(draft: str, start: int, end: int) -> Span:
    start = end - len(draft[start:end].lstrip(" \t\r\n"))
    return start, start + len(draft[start:end].rstrip(" \t\r\n"))


def _styles(text: str) -> list[str]:
    styles = [""] * len(text)
    for found in _STYLED.finditer(text):
        styles[slice(*found.span())] = ["syntax"] * len(found[0])
        for style in filter(found.group, ("tag", "code", "strong")):
            styles[slice(*found.span(style))] = [style] * len(found[style])
    return styles
