"""Tables with a mark between their cells: bars (Markdown, psql, mysql) or a delimiter (CSV, TSV)."""

import csv
import re
from collections.abc import Callable

from writegate_tools.evidence.readers.columns import read_columns
from writegate_tools.evidence.readers.lines import Line, Read
from writegate_tools.evidence.readers.rows import LABEL, RULE, is_filler, row_record, rows_after
from writegate_tools.evidence.records import Record

_BAR = re.compile(r"(?<!\\)[|│┃]")
_YEAR = re.compile(r"(?:19|20)\d\d(?:-\d\d|-?Q\d)?")
_COMMENTED_HEADER = re.compile(r"(?:#|//) ?(?=[^\W\d]|\")(?!.*[,;] )")
_MOST_REPEATED_HEADERS = 3
_Split = Callable[[str], list[str]]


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
    return _separated(lines, at, header, _delimited(delimiter), ruled=False)


def _is_prose(header: str, following: str, delimiter: str) -> bool:
    """Whether the delimiters are punctuation: in a sentence, or in a title above the real header."""
    spaced = delimiter != "\t" and header.count(f"{delimiter} ") == header.count(delimiter)
    return spaced and (header.count(delimiter) < 2 or f"{delimiter} " not in following)


def _between_bars(header: str) -> _Split:
    framed = bool(_BAR.match(header.strip()))

    def split(text: str) -> list[str]:
        cells = [cell.strip() for cell in _BAR.split(text)]
        return cells[1:-1] if framed else cells

    return split


def _delimited(delimiter: str) -> _Split:
    def split(text: str) -> list[str]:
        try:
            return [cell.strip() for cell in next(csv.reader([text], delimiter=delimiter, skipinitialspace=True), [])]
        except csv.Error:
            return []

    return split


def _is_header(names: list[str]) -> bool:
    labels = [name for name in names[1:] if not _YEAR.fullmatch(name)]
    return all(LABEL.fullmatch(name) for name in (*names[:1], *labels)) and sum(map(bool, names)) >= 2


def _spans_columns(names: list[str], following: list[str]) -> bool:
    """Whether these are a spreadsheet's merged captions, above its real header."""
    return names.count("") >= 2 and all(following) and _is_header(following)


def _separated(lines: list[Line], at: int, header: str, split: _Split, ruled: bool) -> Read | None:
    names = split(header)
    underlined = bool(RULE.match(lines[at + 1].text))
    if not names or not (_is_header(names) or (ruled and underlined)):
        return None
    if not any(names) and all(map(is_filler, lines[at + 1 : at + 3])):
        return None
    if not ruled and _spans_columns(names, split(lines[at + 1].text)):
        return None
    records, after, repeats = [], at + 1, 0
    for index, line in rows_after(lines, at):
        if index < after:
            continue
        last = index if ruled else _end_of_quotes(lines, index)
        cells = split("\n".join(part.text for part in lines[index : last + 1]))
        repeats = repeats + 1 if cells == names else 0
        if len(cells) != len(names) or repeats > _MOST_REPEATED_HEADERS or _starts_table(lines, index, after):
            break
        if cells != names:
            records.append(row_record(names, cells, line.span[0], lines[last].span[1], at))
        after = last + 1
    if len(records) < (1 if underlined or len(names) > 2 else 2):
        return None
    if not underlined and _is_first_row(names, records):
        rows = [(names, *lines[at].span), *(([f.value for f in r.fields], r.start, r.end) for r in records)]
        records = [row_record([""] * len(names), *row, at) for row in rows]
    return records, after


def _is_first_row(names: list[str], records: list[Record]) -> bool:
    """Many programs print no header into a pipe. A real one has no link, and its words are not the usual values."""
    recurring = (sum(r.fields[i].value == name for r in records) for i, name in enumerate(names) if name)
    return any("://" in name for name in names) or 2 * max(recurring, default=0) > len(records)


def _end_of_quotes(lines: list[Line], index: int) -> int:
    """A quoted cell may hold line breaks."""
    quotes = 0
    for last in range(index, min(index + 20, len(lines))):
        quotes += lines[last].text.count('"')
        if quotes % 2 == 0:
            return last
    return index


def _starts_table(lines: list[Line], index: int, after: int) -> bool:
    gap = any(not line.text.strip() for line in lines[after:index])
    return gap and index + 1 < len(lines) and bool(RULE.match(lines[index + 1].text))


def _single_column(lines: list[Line], at: int) -> Read | None:
    """What psql prints for `select count(*)`."""
    if not (lines[at].text.startswith(" ") and re.fullmatch(r"-{3,}", lines[at + 1].text)):
        return None
    after = at + 2
    while after < len(lines) and lines[after].text.startswith(" "):
        after += 1
    name = lines[at].text.strip()
    rows = [row_record([name], [line.text.strip()], *line.span, at) for line in lines[at + 2 : after]]
    return (rows, after) if rows else None
