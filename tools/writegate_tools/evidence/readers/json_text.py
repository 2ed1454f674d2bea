"""JSON as a tree with offsets, which the standard library's decoder does not keep."""

import json
import re
from functools import partial

from writegate_tools import limits
from writegate_tools.evidence.readers.tree import Node, require_depth
from writegate_tools.evidence.view import View

_TOKEN = re.compile(r'[\s,:]*("[^"\\]*(?:\\.[^"\\]*)*"|[\[\]{}]|[^\s,:\[\]{}"]+)')
_ESCAPE = re.compile(r"\\u[dD][89abAB]\w\w\\u[dD][c-fC-F]\w\w|\\u\w{4}|\\.")
_SCALAR = re.compile(r"-?\d[\d.eE+-]*|[Tt]rue|[Ff]alse|null|None|NaN|-?Infinity")


def parse_json(text: str, start: int) -> tuple[Node, bool]:
    """The object or list that starts here, as far as it is JSON, and whether that is to its end."""
    stack: list[Node] = []
    key: str | None = None
    position = used = start
    while token := _TOKEN.match(text, position):
        word, (begin, end) = token[1], token.span(1)
        if word in "]}":
            if key is not None:
                break
            stack[-1].end = end
            if len(stack) == 1:
                return stack[0], True
            stack.pop()
        elif (node := _node(word, begin, end)) is None:
            break
        elif stack and isinstance(stack[-1].value, dict) and key is None:
            if word[0] != '"':
                break
            key = str(node.value)
        else:
            if stack:
                _attach(stack[-1], key, node)
            key = None
            if word in "[{":
                stack.append(node)
                # Lines of text that each open a bracket and leave it open.
                if len(stack) > limits.NESTING and all(text[n.start - 1 : n.start + 1] == "\n[" for n in stack[-3:]):
                    break
                require_depth(len(stack))
        position = end
        used = end if key is None else used
    for node in stack:
        node.end = used
    return stack[0], False


def _attach(parent: Node, key: str | None, node: Node) -> None:
    if isinstance(parent.value, dict):
        name = key or ""
        parent.value[f"{name} {len(parent.value) + 1}" if name in parent.value else name] = node
    elif isinstance(parent.value, list):
        parent.value.append(node)


def _node(word: str, start: int, end: int) -> Node | None:
    if word in "[{":
        return Node(start, end, [] if word == "[" else {})
    if word[0] != '"':
        return Node(start, end, word) if _SCALAR.fullmatch(word) else None
    try:
        value = _decoded(word[1:-1]) if "\\" in word else word[1:-1]
    except ValueError:
        return None
    return Node(start, end, value, partial(View.rewriting, word[1:-1], _ESCAPE, _decoded, start + 1))


def _decoded(escaped: str) -> str:
    return str(json.loads(f'"{escaped}"', strict=False)).encode(errors="replace").decode()
