"""Tables with a mark between their cells: bars (Markdown, psql, mysql) or a delimiter (CSV, TSV)."""

import csv
import re

from writegate_tools.evidence.readers.columns import read_columns
from writegate_tools.evidence.readers.grid_rows import Split, is_header, read_rows
from writegate_tools.evidence.readers.lines import Line, Read
from writegate_tools.evidence.readers.rows import RULE, Row, is_filler, table_records
from writegate_tools.evidence.readers.uneven_rows import evened

_BAR = re.compile(r"(?<!\\)[|│┃]")
_COMMENTED_HEADER = re.compile(r"(?:#|//) ?(?=[^\W\d]|\")(?!.*[,;] )")


def read_grid(lines: list[Line], at: int) -> Read | None:
    header = lines[at].text
    if at + 1 >= len(lines) or len(header) > 4000:
        return None
    return _marked(lines, at, header) or _single_column(lines, at) or read_columns(lines, at)


def read_commented_grid(lines: list[Line], at: int) -> Read | None:
    """A table whose header is a comment, as in `# host,port`. A heading has a space after its commas."""
    mark = _COMMENTED_HEADER.match(lines[at].text) if at + 1 < len(lines) else None
    is_heading = mark and at + 2 < len(lines) and RULE.match(lines[at + 2].text)
    return _marked(lines, at, lines[at].text[mark.end() :]) if mark and not is_heading else None


def _marked(lines: list[Line], at: int, header: str) -> Read | None:
    if _BAR.search(header) and (read := _separated(lines, at, header, _between_bars(header), ruled=True)):
        return read
    delimiter = max(",;\t", key=header.count)
    if delimiter not in header or _is_prose(header, lines[at + 1].text, delimiter):
        return None
    return _separated(lines, at, header, _delimited(delimiter, header), ruled=False)


def _is_prose(header: str, following: str, delimiter: str) -> bool:
    """Whether the delimiters are punctuation: in a sentence, or in a title above the real header."""
    spaced = delimiter != "\t" and header.count(f"{delimiter} ") == header.count(delimiter)
    return spaced and (header.count(delimiter) < 2 or f"{delimiter} " not in following)


def _between_bars(header: str) -> Split:
    framed = bool(_BAR.match(header.strip()))

    def split(text: str) -> list[str]:
        cells = [cell.strip() for cell in _BAR.split(text)]
        return cells[1 : -1 if not cells[-1] else None] if framed else cells

    return split


def _delimited(delimiter: str, header: str) -> Split:
    width = header.count(delimiter) + 1
    is_tight = delimiter != "\t" and f"{delimiter} " not in header

    def split(text: str) -> list[str]:
        if '"' in text:
            try:
                return [cell.strip() for cell in next(csv.reader([text], delimiter=delimiter, skipinitialspace=True))]
            except csv.Error:
                return []
        cells = text.split(delimiter)
        # Where no delimiter of the header has a space after it, the one in `Dune, Inc` is punctuation.
        if len(cells) > width and is_tight and len(joined := re.split(f"{delimiter}(?! )", text)) == width:
            cells = joined
        return [cell.strip() for cell in cells]

    return split


def _spans_columns(names: list[str], following: list[str]) -> bool:
    """Whether these are a spreadsheet's merged captions, above its real header."""
    return names.count("") >= 2 and all(following) and is_header(following)


def _separated(lines: list[Line], at: int, header: str, split: Split, ruled: bool) -> Read | None:
    names = split(header)
    underlined = bool(RULE.match(lines[at + 1].text))
    if not names or not (is_header(names) or (ruled and underlined)):
        return None
    if not any(names) and all(map(is_filler, lines[at + 1 : at + 3])):
        return None
    if not ruled and _spans_columns(names, split(lines[at + 1].text)):
        return None
    rows, remarks, after = read_rows(lines, at, names, split, ruled)
    if len(rows) < (1 if underlined or len(names) > 2 else 2):
        return None
    rows = evened(rows, len(names))
    if not underlined and _is_first_row(names, rows):
        names, rows = [""] * len(names), [Row(names, *lines[at].span), *rows]
    # A delimiter at the end of each line starts no column.
    while len(names) > 2 and any(names) and not names[-1] and not any(row.cells[-1] for row in rows):
        names = names[:-1]
        for row in rows:
            row.cells.pop()
    return [*table_records(names, rows, at), *remarks], after


def _is_first_row(names: list[str], rows: list[Row]) -> bool:
    """Many programs print no header into a pipe. A real one has no link, and its words are not the usual values."""
    recurring = (sum(row.cells[at] == name for row in rows) for at, name in enumerate(names) if name)
    return any("://" in name for name in names) or 2 * max(recurring, default=0) > len(rows)


def _single_column(lines: list[Line], at: int) -> Read | None:
    """What psql prints for `select count(*)`."""
    if not (lines[at].text.startswith(" ") and re.fullmatch(r"-{3,}", lines[at + 1].text)):
        return None
    after = at + 2
    while after < len(lines) and lines[after].text.startswith(" "):
        after += 1
    name = lines[at].text.strip()
    rows = [Row([line.text.strip()], *line.span) for line in lines[at + 2 : after]]
    return (table_records([name], rows, at), after) if rows else None
