"""YAML as a tree with offsets."""

import re
from functools import partial

import yaml

from writegate_tools.evidence.readers.tree import Node, require_depth
from writegate_tools.evidence.view import View

_YAML_LINE = re.compile(r"\s*(?:#|-(?: |$)|---|[\w\"'./$@{}-]+:(?: (?!  )|$))")
_LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)


def parse_yaml(text: str) -> list[Node] | None:
    """The documents, if the text is YAML. Almost any text parses as YAML, so it must look the part too."""
    lines = [line for line in text.splitlines() if line.strip()]
    keyed = sum(bool(_YAML_LINE.match(line)) for line in lines)
    if keyed < 0.7 * len(lines) or not re.search(r"(?m)^ *(?:- +)?[\w./-]+:(?: |$)", text):
        return None
    try:
        # Events, not `compose`: aliases stay unexpanded, and depth is refused before anything recurses.
        return _documents(text)
    except yaml.YAMLError:
        return None


def _documents(text: str) -> list[Node] | None:
    documents: list[Node] = []
    stack = [Node(0, len(text), documents)]
    keys: list[Node | None] = [None]
    for event in yaml.parse(text, _LOADER):
        assert event.start_mark and event.end_mark
        start, end = event.start_mark.index, event.end_mark.index
        if isinstance(event, yaml.CollectionEndEvent):
            closed = stack.pop()
            closed.end = max(closed.end, end if end > start else 0)
            stack[-1].end = closed.end
            keys.pop()
            continue
        if isinstance(event, yaml.CollectionStartEvent):
            node = Node(start, end, {} if isinstance(event, yaml.MappingStartEvent) else [])
        elif isinstance(event, yaml.ScalarEvent):
            if not event.style and "\n" in text[start:end]:
                return None
            block = partial(View, [(text[start:end], start, end)]) if event.style in ("|", ">") else None
            node = Node(start, end, event.value, block)
        elif isinstance(event, yaml.AliasEvent):
            node = Node(start, end, f"*{event.anchor}")
        else:
            continue
        parent, key = stack[-1], keys[-1]
        parent.end = end
        if isinstance(parent.value, list):
            parent.value.append(node)
        elif key is None:
            keys[-1] = node
        elif isinstance(parent.value, dict):
            if not isinstance(key.value, str) or key.value in parent.value:
                return None
            parent.value[key.value], keys[-1] = node, None
        if isinstance(event, yaml.CollectionStartEvent):
            stack.append(node)
            keys.append(None)
            require_depth(len(stack) - 1)
    return documents if all(not isinstance(node.value, str) or not node.value for node in documents) else None
