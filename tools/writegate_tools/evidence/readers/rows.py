"""What all printed tables share: labels, rules and rows."""

import re
from collections.abc import Iterator

from writegate_tools.evidence.readers.lines import Line
from writegate_tools.evidence.records import Field, Record

RULE = re.compile(r"[\s|+:]*[-=─━═][-=─━═+|:\s┼╪┬┴├┤┌┐└┘╭╮╰╯╞╡]{2,}$|\s*[┌└├╭╰╞][^\w]+$")
LABEL = re.compile(r"[^\W\d][\w %/().#*:<>$€£°?'&+-]{0,45}|[%#@1-9][A-Za-z%][\w-]*|#|")


def is_filler(line: Line) -> bool:
    """Whether the line is a rule or an empty row."""
    return not line.text.strip(' \t,;|"') or bool(RULE.match(line.text))


def rows_after(lines: list[Line], header: int) -> Iterator[tuple[int, Line]]:
    return ((index, lines[index]) for index in range(header + 1, len(lines)) if not is_filler(lines[index]))


def row_record(names: list[str], cells: list[str], start: int, end: int, table: int) -> Record:
    fields = tuple(
        Field(name or f"column{index}", cell) for index, (name, cell) in enumerate(zip(names, cells, strict=True), 1)
    )
    return Record(start, end, fields, group=f"table{table}")
