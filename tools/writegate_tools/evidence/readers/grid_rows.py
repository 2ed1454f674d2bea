"""Which lines under a header are the rows of a table with a mark between its cells."""

import re
from collections.abc import Callable

from writegate_tools.evidence.readers.lines import Line
from writegate_tools.evidence.readers.rows import LABEL, RULE, Row, rows_after
from writegate_tools.evidence.readers.uneven_rows import shape
from writegate_tools.evidence.records import Field, Record

Split = Callable[[str], list[str]]
_YEAR = re.compile(r"(?:19|20)\d\d(?:-\d\d|-?Q\d)?")
_MOST_REPEATED_HEADERS = 3
_MOST_UNEVEN_AT_THE_TOP = 10


def is_header(names: list[str]) -> bool:
    labels = [name for name in names[1:] if not _YEAR.fullmatch(name)]
    return all(LABEL.fullmatch(name) for name in (*names[:1], *labels)) and sum(map(bool, names)) >= 2


def read_rows(
    lines: list[Line], at: int, names: list[str], split: Split, ruled: bool
) -> tuple[list[Row], list[Record], int]:
    """The rows, the lines among them that are no rows, and the index of the first line after the table."""
    rows: list[Row] = []
    remarks: list[Record] = []
    after, repeats, even, model = at + 1, 0, 0, None
    for index, line in rows_after(lines, at):
        if index < after:
            continue
        last = index if ruled or '"' not in line.text else _end_of_quotes(lines, index)
        text = line.text if last == index else "\n".join(part.text for part in lines[index : last + 1])
        cells = _without_empty_end(split(text), names)
        repeats = repeats + 1 if cells == names else 0
        if not cells or repeats > _MOST_REPEATED_HEADERS or (index > after and _starts_table(lines, index, after)):
            break
        row = Row(cells, line.span[0], lines[last].span[1])
        if len(cells) == len(names):
            if model is None and not _start_alike(rows, row):
                return [], [], after
            if cells != names:
                rows.append(model := row)
                even += 1
        else:
            following = _without_empty_end(split(lines[last + 1].text), names) if last + 1 < len(lines) else []
            if even < 2 and len(rows) >= _MOST_UNEVEN_AT_THE_TOP:
                break
            if model is None:
                if len(cells) < 2:
                    break
                rows.append(row)
            elif _is_uneven_row(cells, model.cells, following, is_apart=index > after):
                rows.append(row)
            elif _is_like(following, model.cells) and not text.startswith("$ "):
                remarks.append(Record(row.start, row.end, (Field("", text.strip()),)))
            else:
                break
        after = last + 1
    if model is None or (even == 1 and not _start_alike(rows, model)):
        return [], [], after
    return rows, remarks, after


def _start_alike(rows: list[Row], model: Row) -> bool:
    """With few whole rows to go by, this tells a table from lines of code that have commas."""
    return all(shape(row.cells[0]) == shape(model.cells[0]) for row in rows)


def _without_empty_end(cells: list[str], names: list[str]) -> list[str]:
    """As many cells as names, if the two differ only by delimiters at the end of a line."""
    if len(cells) > len(names) and not any(cells[len(names) :]):
        return cells[: len(names)]
    if 1 < len(cells) < len(names) and not any(names[len(cells) :]):
        return [*cells, *[""] * (len(names) - len(cells))]
    return cells


def _is_like(cells: list[str], model: list[str]) -> bool:
    return len(cells) == len(model) and shape(cells[0]) == shape(model[0])


def _is_uneven_row(cells: list[str], model: list[str], following: list[str], is_apart: bool) -> bool:
    """Whether a line with another number of cells than `model`, an earlier row, is a row all the same."""
    starts_alike = shape(cells[0]) == shape(model[0])
    if len(cells) == 1:
        return starts_alike and not is_apart and not cells[0].isalpha() and " " not in cells[0]
    if len(following) == len(model):
        return True
    is_next_header = len(following) == len(cells) and is_header(cells) and shape(following[0]) != shape(cells[0])
    return not is_next_header and (starts_alike or not (is_apart or cells[0].count(" ") > model[0].count(" ") + 1))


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
