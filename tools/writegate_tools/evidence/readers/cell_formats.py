"""What a cell means, where only the rest of its column or table can tell: `3.400`, `03/04/2026`, `46085`."""

import re
from collections.abc import Iterable, Sequence
from datetime import datetime, timedelta

from writegate_tools.text.quantities import units_of
from writegate_tools.text.words import table, words

_NUMBER = re.compile(r"([^\d]{0,5})(\d[\d.,]{0,24}\d)([^\d]{0,12})")
_DECIMAL_COMMA = re.compile(r"\d+,(?:\d\d?|\d{4,})|0,\d+|\d{1,3}(?:\.\d{3})+,\d+|[1-9]\d{0,2}(?:\.\d{3}){2}")
_DECIMAL_POINT = re.compile(r"\d+\.(?:\d\d?|\d{4,})|0\.\d+|\d{1,3}(?:,\d{3})+\.\d+|\d{1,3}(?:,\d{3}){2,}")
_WITH_COMMA = re.compile(r"(?:[1-9]\d{0,2}(?:\.\d{3})+|\d+)(?:,\d+)?")
_DATE = re.compile(r"([0-3]?\d)([/-]|\.(?=\d\d?\.\d{4}))([0-3]?\d)\2((?:19|20)\d\d|(?<=/)\d\d)((?:[ T,].{0,20})?)")
_SERIAL = re.compile(r"[2-6]\d{4}(?:[.,]\d+)?")
_DATE_WORDS = table("date datetime timestamp day due at on created updated modified expires expiry opened closed datum")
_SPREADSHEET_EPOCH = datetime(1899, 12, 30)
_UNIT = re.compile(r"[(\[]([^\d]{1,12})[)\]]|([^\d\s]{1,12})")
_LONGEST_CELL = 45


def unit_in(cell: str) -> str | None:
    """The unit that a cell of a row of units names. In brackets it may be one that is not known here."""
    match = _UNIT.fullmatch(cell)
    return match and (match[1] or (match[2] if units_of(match[2]) or "/" in cell[1:] or "°" in cell else None))


def meanings(names: Sequence[str], rows: Sequence[Sequence[str]], units: Sequence[str]) -> list[dict[str, str]]:
    """For each column, the cells that would be misread alone, each in a spelling that cannot be."""
    columns = [
        {cell for row in rows if len(cell := row[at]) <= _LONGEST_CELL and not cell.isalpha()} - {""}
        for at in range(len(names))
    ]
    marks, orders = [_has_decimal_comma(cells) for cells in columns], [_is_day_first(cells) for cells in columns]
    usual_mark, usual_order = _agreed(marks), _agreed(orders)
    found = []
    for name, cells, mark, order, unit in zip(names, columns, marks, orders, units, strict=True):
        meant = _numbers(cells) if (usual_mark if mark is None else mark) else {}
        if (day_first := usual_order if order is None else order) is not None:
            meant |= _dates(cells, day_first)
        parts = [word.lower() for word in words(name)]
        if "date" in parts or _DATE_WORDS.intersection(parts[-1:]):
            meant |= _serial_dates(cells)
        if units_of(unit):
            meant |= {cell: f"{meant.get(cell, cell)} {unit}" for cell in cells if cell[-1].isdigit()}
        found.append(meant)
    return found


def _agreed(signs: Iterable[bool | None]) -> bool | None:
    given = set(signs) - {None}
    return given.pop() if len(given) == 1 else None


def _has_decimal_comma(cells: set[str]) -> bool | None:
    digits = [match[2] for cell in cells if ("," in cell or "." in cell) and (match := _NUMBER.fullmatch(cell))]
    return _agreed(
        True if _DECIMAL_COMMA.fullmatch(d) else False if _DECIMAL_POINT.fullmatch(d) else None for d in digits
    )


def _numbers(cells: set[str]) -> dict[str, str]:
    numbers = (match for cell in cells if (match := _NUMBER.fullmatch(cell)) and _WITH_COMMA.fullmatch(match[2]))
    plain = {match[0]: match[1] + match[2].replace(".", "").replace(",", ".") + match[3] for match in numbers}
    return {cell: meant for cell, meant in plain.items() if meant != cell}


def _is_day_first(cells: set[str]) -> bool | None:
    pairs = [(int(match[1]), int(match[3])) for cell in cells if (match := _DATE.fullmatch(cell))]
    return _agreed(first > 12 for first, second in pairs if (first > 12) != (second > 12))


def _dates(cells: set[str], day_first: bool) -> dict[str, str]:
    def written(match: re.Match[str]) -> str:
        day, month = (match[1], match[3]) if day_first or match[2] == "." else (match[3], match[1])
        year = match[4] if len(match[4]) == 4 else datetime.strptime(match[4], "%y").year
        return f"{year}-{month:0>2}-{day:0>2}{match[5]}"

    return {cell: written(match) for cell in cells if (match := _DATE.fullmatch(cell))}


def _serial_dates(cells: set[str]) -> dict[str, str]:
    if not all(map(_SERIAL.fullmatch, cells)):
        return {}
    times = {
        cell: _SPREADSHEET_EPOCH + timedelta(seconds=round(float(cell.replace(",", ".")) * 86_400)) for cell in cells
    }
    return {cell: f"{time:%Y-%m-%d}" if cell.isdecimal() else str(time) for cell, time in times.items()}
