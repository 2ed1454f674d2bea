"""A source's records as tables, for counting and for queries."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

from writegate_tools.evidence.readers.diffs import CHANGES
from writegate_tools.evidence.readers.running_text import LOG
from writegate_tools.evidence.records import Field, Record

_MOST_COLUMNS = 200
_MOST_TABLES = 30
_FIRST_ROWS = 50
_TOTAL = re.compile(r"(?i)\W*(?:(?:grand )?totals?|sum|合计|总计)\W*")
_PRINTED_TABLE = re.compile(r"table\d+")


@dataclass(frozen=True, eq=False)
class Table:
    suffix: str
    """What follows the source's key in the table's name. Empty for the main table."""
    records: tuple[Record, ...]

    def name(self, key: str) -> str:
        return f"{key}_{self.suffix}" if self.suffix else key

    @cached_property
    def rows(self) -> list[dict[str, Field]]:
        return list(map(_row_of, self.records))

    @cached_property
    def first_rows(self) -> list[dict[str, Field]]:
        return list(map(_row_of, self.records[:_FIRST_ROWS]))

    @cached_property
    def columns(self) -> list[str]:
        # Rows mostly have the same names, so one of each sort is enough.
        sorts = {tuple([field.name for field in (*r.context, *r.cells)]): r for r in self.records}
        return list(dict.fromkeys(column for record in sorts.values() for column in _row_of(record)))[:_MOST_COLUMNS]


def _row_of(record: Record) -> dict[str, Field]:
    """A nested row also has the fields that identify its parent."""
    named = {column_name(field.name): field for field in (*record.context, *record.cells) if field.name}
    return named or {"value": record.fields[0]}


@lru_cache(maxsize=1024)
def column_name(label: str) -> str:
    name = re.sub(r"\W+", "_", label.replace("%", "_pct_")).strip("_").lower() or "value"
    return f"c_{name}" if name[0].isdigit() else name


def find_tables(records: Sequence[Record]) -> list[Table]:
    """The main table first: the largest list that is not part of another list's rows."""
    groups: dict[object, tuple[str, list[Record]]] = {}
    for record in records:
        if record.group or not record.is_text:
            groups.setdefault(_table_key(record), (record.group, []))[1].append(record)
    lists = [group for group, members in groups.values() if group and len(members) > 1][: 10 * _MOST_TABLES]

    def rank(entry: tuple[str, list[Record]]) -> tuple[bool, bool, bool, int]:
        group, members = entry
        nested = any(group.startswith(f"{other}.") for other in lists)
        return (
            group == "" or (group == "blocks" and len(members) == 1) or _is_mcp_wrapper(group, members),
            nested,
            group in (LOG, CHANGES) and len(members) < 20,
            -len(members),
        )

    tables: dict[str, Table] = {}
    for group, members in sorted(list(groups.values())[: 10 * _MOST_TABLES], key=rank)[:_MOST_TABLES]:
        suffix = column_name(group.rpartition(".")[2] or "top") if tables else ""
        if suffix in tables or suffix == "lines" or suffix.startswith("table"):
            suffix = f"{suffix.rstrip('0123456789')}{len(tables) + 1}"
        tables[suffix] = Table(suffix, tuple(members[:-1] if _ends_with_total(members) else members))
    return list(tables.values())


def _table_key(record: Record) -> object:
    """The same header printed twice, as between pages, is one table."""
    if _PRINTED_TABLE.fullmatch(record.group):
        return tuple([field.name for field in record.fields]), record.context
    return record.group


def _ends_with_total(members: list[Record]) -> bool:
    """A row of totals is still a record, but counts and sums must not take it for one more item."""
    label = next((field.value for field in members[-1].fields if field.value), "")
    return len(members) > 1 and bool(_PRINTED_TABLE.fullmatch(members[-1].group) and _TOTAL.fullmatch(label))


def _is_mcp_wrapper(group: str, members: list[Record]) -> bool:
    return group.rpartition(".")[2] == "content" and str(members[0]) == "type: text"


@lru_cache(maxsize=64)
def distinct_values(table: Table) -> dict[str, dict[str, tuple[Field, list[int]]]]:
    columns: dict[str, dict[str, tuple[Field, list[int]]]] = defaultdict(dict)
    for number, row in enumerate(table.rows):
        for column, field in row.items():
            columns[column].setdefault(field.value, (field, []))[1].append(number)
    return {column: columns[column] for column in table.columns if column != "n" or "line" not in columns}
