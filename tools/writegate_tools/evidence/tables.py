"""A source's records as tables, for counting and for queries."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from writegate_tools.evidence.readers.diffs import CHANGES
from writegate_tools.evidence.readers.running_text import LOG
from writegate_tools.evidence.records import Field, Record

_MOST_COLUMNS = 200
_MOST_TABLES = 30


@dataclass(frozen=True, eq=False)
class Table:
    suffix: str
    """What follows the source's key in the table's name. Empty for the main table."""
    records: tuple[Record, ...]

    def name(self, key: str) -> str:
        return f"{key}_{self.suffix}" if self.suffix else key

    @cached_property
    def rows(self) -> list[dict[str, Field]]:
        """A nested row also has the fields that identify its parent."""
        return [
            {column_name(field.name): field for field in (*record.context, *record.cells) if field.name}
            or {"value": record.fields[0]}
            for record in self.records
        ]

    @cached_property
    def columns(self) -> list[str]:
        return list(dict.fromkeys(column for row in self.rows for column in row))[:_MOST_COLUMNS]


def column_name(label: str) -> str:
    name = re.sub(r"\W+", "_", label.replace("%", "_pct_")).strip("_").lower() or "value"
    return f"c_{name}" if name[0].isdigit() else name


def find_tables(records: Sequence[Record]) -> list[Table]:
    """The main table first: the largest list that is not part of another list's rows."""
    groups: dict[str, list[Record]] = defaultdict(list)
    for record in records:
        if record.group or not record.is_text:
            groups[record.group].append(record)
    # The same header printed twice, as between pages, is one table.
    merged: dict[object, tuple[str, list[Record]]] = {}
    for group, members in groups.items():
        shape = (
            (tuple(field.name for field in members[0].fields), members[0].context)
            if group.startswith("table")
            else group
        )
        merged.setdefault(shape, (group, []))[1].extend(members)

    def rank(entry: tuple[str, list[Record]]) -> tuple[bool, bool, bool, int]:
        group, members = entry
        nested = any(group.startswith(f"{other}.") and len(rows) > 1 for other, rows in groups.items() if other)
        return (
            group == "" or (group == "blocks" and len(members) == 1),
            nested,
            group in (LOG, CHANGES) and len(members) < 20,
            -len(members),
        )

    tables: dict[str, Table] = {}
    for group, members in sorted(list(merged.values())[: 10 * _MOST_TABLES], key=rank)[:_MOST_TABLES]:
        suffix = column_name(group.rpartition(".")[2] or "top") if tables else ""
        if suffix in tables or suffix == "lines" or suffix.startswith("table"):
            suffix = f"{suffix.rstrip('0123456789')}{len(tables) + 1}"
        tables[suffix] = Table(suffix, tuple(members))
    return list(tables.values())
