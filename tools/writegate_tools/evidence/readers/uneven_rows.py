"""Rows with more or fewer cells than their header. They stay rows, marked if their cells cannot be placed."""

import re
from collections.abc import Sequence
from dataclasses import replace

from writegate_tools.evidence.readers.rows import Row

_COMPARED_ROWS = 200


def shape(cell: str) -> str:
    """`INV-41` and `INV-7` look alike, and so do `paid` and `overdue`."""
    return re.sub(r"[a-z]+", "a", re.sub(r"[A-Z]+", "A", re.sub(r"\d+", "9", cell[:40])))


def evened(rows: list[Row], width: int) -> list[Row]:
    if all(len(row.cells) == width for row in rows):
        return rows
    even = [row.cells for row in rows if len(row.cells) == width][:_COMPARED_ROWS]
    shapes = [{shape(cells[at]) for cells in even} for at in range(width)]
    return [row if len(row.cells) == width else _evened(row, shapes) for row in rows]


def _evened(row: Row, shapes: Sequence[set[str]]) -> Row:
    cells, missing = row.cells, len(shapes) - len(row.cells)
    if missing < 0:
        last = len(shapes) - 1
        return replace(row, cells=[*cells[:last], " ".join(cells[last:])], is_uneven=True)
    # The cells that are missing are the last ones only if the row's own last cell fits nowhere further right.
    fits = [shape(cells[-1]) in column for column in shapes[len(cells) - 1 :]]
    return replace(row, cells=[*cells, *[""] * missing], is_uneven=not fits[0] or any(fits[1:]))
