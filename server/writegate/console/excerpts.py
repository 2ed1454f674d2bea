"""Texts cut into pieces to show. The cutting is done here since offsets are code points, which a browser's are not."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from writegate_tools.results import ClaimResult

Span = tuple[int, int]
_HEADING_CHARACTERS = 240


@dataclass(frozen=True)
class VisibleSources:
    """How much to show on each side of the marked words."""

    lines: int
    characters: int


NEAR, FAR = VisibleSources(3, 400), VisibleSources(1_000, 100_000)


@dataclass(frozen=True)
class DraftPiece:
    text: str
    claim: int | None = None
    """Counted from 1, as in the score lines."""


@dataclass(frozen=True)
class Piece:
    text: str
    marked: bool = False


@dataclass(frozen=True)
class Row:
    line: int | None
    """None where text is left out."""
    pieces: list[Piece]


def draft_pieces(draft: str, claims: Sequence[ClaimResult]) -> list[DraftPiece]:
    pieces, done = [], 0
    for number, claim in sorted(enumerate(claims, 1), key=lambda entry: entry[1].start):
        # Claims may share words, and each word is shown once.
        start, end = max(claim.start, done), max(claim.end, done)
        pieces += [DraftPiece(draft[done:start]), DraftPiece(draft[start:end], number)]
        done = end
    return [piece for piece in (*pieces, DraftPiece(draft[done:])) if piece.text or piece.claim]


def rows_around(content: str, spans: Sequence[Span], reach: VisibleSources) -> list[Row]:
    """The lines around each span, and the first line, which in a table names the columns."""
    marks = _merged(spans)
    heading = (0, _widened(content, (0, 0), VisibleSources(0, _HEADING_CHARACTERS))[1])
    rows, done, line = [], 0, 1
    for start, end in _merged([heading, *(_widened(content, span, reach) for span in marks or [(0, 0)])]):
        rows += _gap(content[done:start])
        line += content.count("\n", done, start)
        done = start
        for text in content[start:end].removesuffix("\n").split("\n") if content else ():
            rows.append(Row(line, list(_pieces(content, done, done + len(text.removesuffix("\r")), marks))))
            line, done = line + 1, done + len(text) + 1
        line, done = line - (content[end - 1 : end] != "\n"), end
    return rows + _gap(content[done:])


def _gap(left_out: str) -> list[Row]:
    lines = left_out.count("\n")
    amount = f"{lines:,} more lines" if lines > 1 else f"{len(left_out):,} more characters"
    return [Row(None, [Piece(amount)])] if left_out.strip() else []


def _widened(content: str, span: Span, reach: VisibleSources) -> Span:
    start, end = span
    before, after = content[max(start - reach.characters, 0) : start], content[end : end + reach.characters]
    kept_before = "\n".join(before.split("\n")[-reach.lines - 1 :])
    kept_after = "\n".join(after.split("\n")[: reach.lines + 1])
    return start - len(kept_before), end + min(len(kept_after) + 1, len(after))


def _merged(spans: Sequence[Span]) -> list[Span]:
    merged: list[Span] = []
    for start, end in sorted(spans):
        if merged and start <= merged[-1][1]:
            merged[-1] = (merged[-1][0], max(end, merged[-1][1]))
        else:
            merged.append((start, end))
    return merged


def _pieces(content: str, start: int, end: int, marks: Sequence[Span]) -> Iterator[Piece]:
    for first, last in marks:
        first, last = max(first, start), min(last, end)
        if first < last:
            yield from (Piece(content[start:first]), Piece(content[first:last], marked=True))
            start = last
    yield Piece(content[start:end])
