"""Tables: between bars (Markdown, psql, mysql), delimited (CSV, TSV) and in aligned columns (kubectl, df, ps)."""

import csv
import re
from collections.abc import Callable, Iterator
from itertools import pairwise

from writegate_tools.evidence.readers.lines import Line, Read
from writegate_tools.evidence.records import Field, Record

RULE = re.compile(r"[\s|+:]*[-=─━═][-=─━═+|:\s┼╪┬┴├┤┌┐└┘╭╮╰╯╞╡]{2,}$|\s*[┌└├╭╰╞][^\w]+$")
_BAR = re.compile(r"(?<!\\)[|│┃]")
_LABEL = re.compile(r"[^\W\d][\w %/().#*:<>$€£?'&+-]{0,45}|[%#1-9][A-Za-z%][\w-]*|#|")
_Split = Callable[[str], list[str]]


def read_grid(lines: list[Line], at: int) -> Read | None:
    header = lines[at].text
    if at + 1 >= len(lines) or len(header) > 4000:
        return None
    if _BAR.search(header) and (read := _separated(lines, at, _between_bars(header), ruled=True)):
        return read
    for delimiter in sorted(",;\t", key=header.count, reverse=True)[:1]:
        prose = delimiter != "\t" and header.count(delimiter + " ") == header.count(delimiter) < 2
        if delimiter in header and not prose and (read := _separated(lines, at, _delimited(delimiter), ruled=False)):
            return read
    return _single_column(lines, at) or _aligned(lines, at)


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


def _rows(lines: list[Line], at: int) -> Iterator[tuple[int, Line]]:
    """The lines after a header, without rules and empty rows."""
    for index in range(at + 1, len(lines)):
        if lines[index].text.strip(' \t,;|"') and not RULE.match(lines[index].text):
            yield index, lines[index]


def _separated(lines: list[Line], at: int, split: _Split, ruled: bool) -> Read | None:
    names = split(lines[at].text)
    underlined = bool(RULE.match(lines[at + 1].text))
    labelled = all(_LABEL.fullmatch(name) for name in names) and sum(map(bool, names)) >= 2
    if len(names) < 2 or not (labelled or (ruled and underlined)):
        return None
    records, after = [], at + 1
    for index, line in _rows(lines, at):
        if index < after:
            continue
        last = index if ruled else _end_of_quotes(lines, index)
        cells = split("\n".join(part.text for part in lines[index : last + 1]))
        if len(cells) != len(names) or (index > after and _starts_table(lines, index, after)):
            break
        if cells != names:
            records.append(_row(names, cells, line.span[0], lines[last].span[1], at))
        after = last + 1
    enough = 1 if underlined or len(names) > 2 else 2
    return (records, after) if len(records) >= enough else None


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
    return [_row([name], [line.text.strip()], *line.span, at) for line in lines[at + 2 : after]], after


def _aligned(lines: list[Line], at: int) -> Read | None:
    header = lines[at].text.expandtabs().rstrip()
    words = header.split()
    capitals = header.isupper() or all(word[0].isupper() or word[0] in "%1" or len(word) <= 2 for word in words)
    gaps = len(re.findall(r"\S  +(?=\S)", header))
    if (
        len(words) < 2
        or gaps < (1 if capitals else 2)
        or not all(_LABEL.fullmatch(word) or word[0] == "(" for word in words)
    ):
        return None
    if any(word.endswith(":") for word in words) or header.endswith("."):
        return None
    rows, after = [], at + 1
    for index, line in _rows(lines, at):
        text = line.text.expandtabs()
        resumes = index > after and not lines[index - 1].text.strip()
        if not _is_row(text, header) or (resumes and not _carries_on(text, header)):
            break
        rows.append(Line(text, line.start))
        after = index + 1
    edges = _edges(header, [row.text for row in rows[:500]]) if rows else []
    if len(edges) < 2:
        return None
    spans = list(pairwise([*edges, None]))
    names = [header[start:end].strip() for start, end in spans]
    originals = {line.start: line for line in lines[at + 1 : after]}
    return [_row(names, _cut(row.text, spans), *originals[row.start].span, at) for row in rows], after


def _is_row(text: str, header: str) -> bool:
    words, labels = len(text.split()), len(re.split(r"  +", header.strip()))
    return words >= max(2, labels // 2) and ("  " in text.strip() or words == len(header.split()))


def _carries_on(text: str, header: str) -> bool:
    """Whether a row after an empty line belongs to the same table."""
    is_header = all(_LABEL.fullmatch(word) and word[0].isupper() for word in text.split())
    return not is_header and all(" " in text[gap.start() : gap.end()] for gap in re.finditer(r"  +", header.strip()))


def _edges(header: str, rows: list[str]) -> list[int]:
    """A column starts where a gap between two header words is a gap in nearly every row too."""
    edges = [0]
    words = list(re.finditer(r"\S+", header))
    gaps = [(0, words[0].start())] if words[0].start() > 6 and all(row[:4].strip() for row in rows) else []
    for start, end in [*gaps, *((left.end(), right.start()) for left, right in pairwise(words))]:
        crossed, edge = min((sum(row[at : at + 1].strip() != "" for row in rows), -at) for at in range(start, end))
        word = header[end:].split(maxsplit=1)[0]
        # One space may be inside a label, as in "Mounted on", unless values stand under the second word.
        divides = end - start > 1 or any(row[end : end + len(word)].strip() for row in rows)
        if divides and crossed <= len(rows) // 5:
            edges.append(-edge + 1)
        elif end - start > 1 and crossed > len(rows) // 2:
            return []
    return edges


def _cut(text: str, spans: list[tuple[int, int | None]]) -> list[str]:
    """A cell that overflows its column keeps its whole word."""
    if len(loose := re.split(r"  +", text.strip())) == len(spans):
        return loose
    cells = [""] * len(spans)
    for word in re.finditer(r"\S+", text):
        column = max(index for index, (start, _) in enumerate(spans) if start <= word.start())
        cells[column] = f"{cells[column]} {word[0]}".lstrip()
    return cells


def _row(names: list[str], cells: list[str], start: int, end: int, table: int) -> Record:
    fields = tuple(
        Field(name or f"column{index}", cell) for index, (name, cell) in enumerate(zip(names, cells, strict=True), 1)
    )
    return Record(start, end, fields, group=f"table{table}")
