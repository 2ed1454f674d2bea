"""A source as numbered lines, with the quoted words marked. Offsets are code points, which a browser's are not."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

Span = tuple[int, int]
_HEADING_CHARACTERS = 240


@dataclass(frozen=True)
class Reach:
    """How much to show on each side of the marked words."""

    lines: int
    characters: int


NEAR, FAR = Reach(3, 400), Reach(2_000, 200_000)


@dataclass(frozen=True)
class Piece:
    text: str
    marked: bool = False


@dataclass(frozen=True)
class Row:
    line: int | None
    """None where text is left out."""
    pieces: list[Piece]
    left_out: Span | None = None


def rows_around(content: str, spans: Sequence[Span]) -> list[Row]:
    """The lines around each span, and the first line, which in a table names the columns."""
    marks = _merged(spans)
    heading = (0, _widened(content, (0, 0), Reach(0, _HEADING_CHARACTERS))[1])
    shown = _merged([heading, *(_widened(content, span, NEAR) for span in marks or [(0, 0)])])
    return _rows(content, (0, len(content)), shown, marks)


def rows_within(content: str, left_out: Span) -> list[Row]:
    """The start of what was left out, and a new gap for the rest."""
    start, end = left_out
    return _rows(content, left_out, [(start, min(_widened(content, (start, start), FAR)[1], end))], [])


def pieces_around(text: str, quotes: Sequence[str], characters: int) -> list[Piece]:
    """One short text, such as an origin, cut down to its start and the words that are quoted from it."""
    marks = _merged([(at, at + len(quote)) for quote in quotes if (at := text.find(quote)) >= 0])
    pieces, done = [], 0
    for start, end in _merged([(0, characters), *((max(a - 40, 0), b + 40) for a, b in marks)]):
        pieces += [*[Piece("…")] * (start > done), *_pieces(text, start, end, marks)]
        done = end
    return pieces + [Piece("…")] * (len(text) > done)


def _rows(content: str, whole: Span, shown: Sequence[Span], marks: Sequence[Span]) -> list[Row]:
    done, last = whole
    rows, line = [], 1 + content.count("\n", 0, done)
    for start, end in shown:
        rows += _gap(content, done, start)
        line += content.count("\n", done, start)
        done = start
        for text in content[start:end].removesuffix("\n").split("\n") if content else ():
            rows.append(Row(line, list(_pieces(content, done, done + len(text.removesuffix("\r")), marks))))
            line, done = line + 1, done + len(text) + 1
        line, done = line - (content[end - 1 : end] != "\n"), end
    return rows + _gap(content, done, last)


def _gap(content: str, start: int, end: int) -> list[Row]:
    left_out = content[start:end]
    lines = left_out.count("\n") + (end == len(content) and not left_out.endswith("\n"))
    amount = f"{lines:,} more lines" if lines > 1 else f"{len(left_out):,} more characters"
    return [Row(None, [Piece(amount)], (start, end))] if left_out.strip() else []


def _widened(content: str, span: Span, reach: Reach) -> Span:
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
