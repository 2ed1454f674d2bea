"""What all printed tables share: labels, rules and rows."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from writegate_tools.evidence.readers.cell_formats import meanings, unit_in
from writegate_tools.evidence.readers.lines import Line
from writegate_tools.evidence.records import Field, Record

RULE = re.compile(r"[\s|+:]*[-=─━═][-=─━═+|:\s┼╪┬┴├┤┌┐└┘╭╮╰╯╞╡]{2,}$|\s*[┌└├╭╰╞][^\w]+$")
LABEL = re.compile(r"[^\W\d][\w %/().#*:<>$€£°?'&+-]{0,45}|[%#@1-9][A-Za-z%][\w-]*|#|")
_FIGURE = re.compile(r"-?\d[\d.,]*")


def is_filler(line: Line) -> bool:
    """Whether the line is a rule or an empty row."""
    return not line.text.strip(' \t,;|"') or bool(RULE.match(line.text))


def rows_after(lines: list[Line], header: int) -> Iterator[tuple[int, Line]]:
    return ((index, lines[index]) for index in range(header + 1, len(lines)) if not is_filler(lines[index]))


@dataclass(slots=True)
class Row:
    cells: list[str]
    start: int
    end: int
    is_uneven: bool = False


def table_records(names: list[str], rows: list[Row], table: int) -> list[Record]:
    """`table` tells this table from the source's others. Each row has a cell for each name."""
    units, captions = [""] * len(names), []
    if any(names) and _is_units(rows):
        first, rows = rows[0], rows[1:]
        units = [unit_in(cell) or "" for cell in first.cells]
        captions = [Record(first.start, first.end, (Field("", " ".join(filter(None, first.cells))),))]
    labels = [name or f"column{index}" for index, name in enumerate(names, 1)]
    columns = list(zip(labels, meanings(names, [row.cells for row in rows], units), strict=True))
    group = f"table{table}"

    def record(row: Row) -> Record:
        cells = zip(columns, row.cells, strict=True)
        fields = tuple([Field(label, cell, meant.get(cell, "")) for (label, meant), cell in cells])
        return Record(row.start, row.end, fields, group=group, is_uneven=row.is_uneven)

    return [*captions, *map(record, rows)]


def _is_units(rows: list[Row]) -> bool:
    """Whether the first row has no figure, and a unit above figures."""
    if len(rows) < 2 or any(character.isdigit() for cell in rows[0].cells for character in cell):
        return False
    pairs = [(cell, below) for cell, below in zip(rows[0].cells, rows[1].cells, strict=True) if cell.strip("-")]
    above_figures = [cell for cell, below in pairs if _FIGURE.fullmatch(below)]
    # A first row of data has a name, and `n/a` where its figures are missing.
    return any(unit_in(cell) and cell.lower() != "n/a" for cell in above_figures)
