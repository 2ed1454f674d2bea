"""Nested data as records: each object is one, and each list of objects is a table."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

from writegate_tools import limits
from writegate_tools.errors import InvalidInput
from writegate_tools.evidence.records import Field, Record
from writegate_tools.evidence.view import View

_LONG_TEXT = 320


@dataclass(slots=True)
class Node:
    start: int
    end: int
    value: "str | list[Node] | dict[str, Node]"
    unwrap: Callable[[], View] | None = None
    """A string's text, with the way back through its escapes."""


def too_deep() -> InvalidInput:
    return InvalidInput(f"the source is nested deeper than the limit of {limits.NESTING} levels")


def require_depth(depth: int) -> None:
    if depth > limits.NESTING:
        raise too_deep()


class Flattener:
    def __init__(self, read_text: Callable[[str], list[Record]]) -> None:
        self._read_text = read_text

    def records(self, node: Node, path: str = "", context: tuple[Field, ...] = (), group: str = "") -> Iterator[Record]:
        fields: list[Field] = []
        nested: list[tuple[str, Node]] = []
        self._collect(node, "", fields, nested, in_row=bool(group))
        record = Record(node.start, node.end, tuple(fields), context, group)
        if fields:
            yield record
        inherited = (*context, *(_qualified(field, path) for field in record.identity))[-4:]
        named = {part for field in fields for part in field.name.split(".")} if nested else set()
        for name, child in nested:
            # A key that holds nothing but the nested value would otherwise be in no record.
            keys = " ".join(part for part in name.split(".")[:-1] if part not in named)
            around = (*inherited, Field("", keys)) if keys else inherited
            yield from self._nested(child, ".".join(filter(None, (path, name))), around)

    def _collect(
        self, node: Node, name: str, fields: list[Field], nested: list[tuple[str, Node]], in_row: bool
    ) -> None:
        value = node.value
        if isinstance(value, str):
            if node.unwrap and (len(value) > _LONG_TEXT or "\n" in value.strip() or value[:2] in ('{"', "[{")):
                nested.append((name, node))
            else:
                fields.append(Field(name, value))
        elif not value:
            fields.append(Field(name, "[]"))
        elif isinstance(value, dict):
            if _is_table(value):
                nested.append((name, node))
                return
            for key, child in value.items():
                self._collect(child, f"{name}.{key}" if name else key, fields, nested, in_row)
        elif not all(isinstance(child.value, str) for child in value):
            nested.append((name, node))
        elif in_row and not name:
            fields += [Field(f"value{index}", str(child.value)) for index, child in enumerate(value, 1)]
        elif name and sum(len(child.value) + 2 for child in value) <= _LONG_TEXT:
            fields.append(Field(name, ", ".join(str(child.value) for child in value)))
        else:
            nested.append((name, node))

    def _nested(self, node: Node, path: str, context: tuple[Field, ...]) -> Iterator[Record]:
        label = (Field("", path.rpartition(".")[2]),) if path else ()
        group = path or "items"
        if isinstance(node.value, list):
            for child in _with_header(node.value):
                yield from self.records(child, path, (*context, *label), group)
        elif isinstance(node.value, dict):
            for key, child in node.value.items():
                assert isinstance(child.value, dict)
                keyed = Node(
                    child.start,
                    child.end,
                    {"key" if "key" not in child.value else "_key": Node(0, 0, key)} | child.value,
                )
                yield from self.records(keyed, path, (*context, *label), group)
        elif node.unwrap:
            view = node.unwrap()
            for record in self._read_text(view.text):
                yield replace(view.place(record), context=(*context, *label, *record.context))


def _is_table(members: dict[str, Node]) -> bool:
    """Objects of one shape under their own keys, as in {"web": {"port": 80}, "db": {"port": 5432}}."""
    shapes = [child.value.keys() for child in members.values() if isinstance(child.value, dict)]
    return len(shapes) == len(members) > 1 and all(2 * len(shape & shapes[0]) > len(shapes[0]) for shape in shapes)


def _qualified(field: Field, path: str) -> Field:
    return Field(f"{path.rpartition('.')[2]}.{field.name}", field.value) if path else field


def _with_header(rows: list[Node]) -> list[Node]:
    """A list of lists whose first holds the labels, as spreadsheet APIs return."""
    cells = [row.value for row in rows if isinstance(row.value, list)]
    if len(cells) != len(rows) or len(rows) < 2:
        return rows
    labels = [cell.value for cell in cells[0] if isinstance(cell.value, str) and cell.value[:1].isalpha()]
    if len(set(labels)) != len(cells[0]) or any(len(row) > len(labels) for row in cells):
        return rows
    return [
        Node(row.start, row.end, dict(zip(labels, own, strict=False)))
        for row, own in zip(rows[1:], cells[1:], strict=True)
    ]
