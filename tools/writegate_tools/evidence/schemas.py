"""What a documented structure has: JSON Schema and OpenAPI properties, SQL columns, `--help` flags."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from writegate_tools.evidence.document import Document
from writegate_tools.evidence.readers.tree import Node

_DDL = re.compile(r"(?is)\bcreate\s+(?:table|type)\b[^;]{1,20000}")
_FLAG = re.compile(r"(?<![\w-])--[a-z][\w-]*")


@dataclass(frozen=True)
class Member:
    name: str
    type: str
    choices: tuple[str, ...]
    span: tuple[int, int]


@lru_cache(maxsize=64)
def members_of(document: Document) -> list[Member]:
    """Spans are into the document's cleaned text."""
    # Asked of every source, so one that cannot have any is not parsed.
    trees = document.trees if "properties" in document.text or "schema" in document.text else []
    columns = _columns(document.text) if "create" in document.folded else ()
    return [*(member for tree in trees for member in _properties(tree)), *columns]


def flags_of(document: Document) -> list[str]:
    is_help = re.search(r"--help|\bman |\bhelp\b", document.origin) or re.match(r"(?i)\s*usage:", document.text)
    return list(dict.fromkeys(_FLAG.findall(document.text))) if is_help else []


def _properties(root: Node) -> Iterator[Member]:
    pending = [root]
    while pending:
        value = pending.pop().value
        if isinstance(value, list):
            pending += value
        elif isinstance(value, dict):
            pending += value.values()
            if "properties" in value and isinstance(described := value["properties"].value, dict):
                yield from filter(None, (_member(name, schema) for name, schema in described.items()))
            if {"name", "in", "schema"} <= value.keys() and (
                member := _member(str(value["name"].value), value["schema"])
            ):
                yield member


def _member(name: str, schema: Node) -> Member | None:
    if not isinstance(schema.value, dict):
        return None
    kind, choices = (node.value if (node := schema.value.get(key)) else "" for key in ("type", "enum"))
    listed = tuple(str(choice.value) for choice in choices) if isinstance(choices, list) else ()
    return Member(name, kind if isinstance(kind, str) else "", listed, (schema.start, schema.end))


def _columns(text: str) -> Iterator[Member]:
    enums: dict[str, tuple[str, ...]] = {}
    for statement in _DDL.finditer(text):
        import sqlglot
        from sqlglot import exp

        if declared := re.match(r"(?is)create\s+type\s+(\S+)\s+as\s+enum(.*)", statement[0]):
            enums[declared[1].lower()] = tuple(re.findall(r"'([^']*)'", declared[2]))
            continue
        try:
            parsed = sqlglot.parse_one(statement[0], "mysql" if "`" in statement[0] else "postgres")
        except (sqlglot.errors.SqlglotError, RecursionError):
            continue
        for column in parsed.find_all(exp.ColumnDef):
            kind = column.kind.sql("postgres").lower() if column.kind else ""
            listing = column.find(exp.In) or (column.kind if kind.startswith("enum") else None)
            choices = (
                tuple(literal.name for literal in listing.find_all(exp.Literal)) if listing else enums.get(kind, ())
            )
            yield Member(column.name, kind, choices, statement.span())
