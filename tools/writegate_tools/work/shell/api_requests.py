"""The prose in a request to a web API, whichever program sends it."""

import json
import re
from collections.abc import Iterator

from writegate_tools.work.shell.effects import UNKNOWN
from writegate_tools.work.shell.syntax import unescape_c

Fields = list[tuple[str, str]]
_PROSE_FIELD = re.compile(
    "body|title|subject|summary|message|comments?|note|details|raw|(?:short_)?description|(?:pre|markdown_)?text"
    "|commit_(?:title|message)|work_notes"
)
_LITERAL = re.compile(r'(\w+)\s*[:=]\s*(?:"""(.*?)"""|"((?:[^"\\]|\\.)*)")', re.DOTALL)


def fields_in_json(text: str) -> Fields:
    """Text that is not JSON may be anything once the command has run."""
    # `"line": $N` is a number. Within a string, the mark stays and makes that string unknown.
    numbers_filled = re.sub(rf'("\s*:\s*){UNKNOWN}(?=\s*[,}}])', rf'\1"{UNKNOWN}"', text)
    try:
        return list(_strings_in(json.loads(numbers_filled, strict=False), ""))
    except (ValueError, RecursionError):
        return [("body", UNKNOWN)]


def prose_in(endpoint: str, fields: Fields) -> list[str]:
    if endpoint.strip("/").endswith("graphql"):
        return _in_mutation(fields)
    if re.search(r"/contents/|/git/|\bgists\b", endpoint):
        # There it is a file's, and may be code or encoded.
        fields = [(name, value) for name, value in fields if not re.search(r"content\]?$", name)]
    return [value if UNKNOWN not in name else UNKNOWN for name, value in fields if _is_prose(name, value)]


def surface_of(endpoint: str) -> str:
    return "pull_request" if re.search(r"(?i)pulls|merge_requests|pull-?requests", endpoint) else "ticket"


def _in_mutation(fields: Fields) -> list[str]:
    query = "".join(value for name, value in fields if name == "query")
    if query.startswith(UNKNOWN) or (not query and ("body", UNKNOWN) in fields):
        return [UNKNOWN]
    if not re.search(r"\bmutation\b", query):
        return []
    literals = [(name, block or unescape_c(line)) for name, block, line in _LITERAL.findall(query)]
    # A variable may have any name.
    named = [(name, value) for name, value in fields + literals if name != "query" and not name.lower().endswith("id")]
    return [value for name, value in named if _is_prose(name, value) or " " in value or UNKNOWN in value]


def _is_prose(name: str, value: str) -> bool:
    """`comments[][body]` is a body."""
    last = "".join(re.findall(r"\w+", name)[-1:])
    if last in ("name", "value", "content"):
        return " " in value or (last == "content" and UNKNOWN in value)
    return UNKNOWN in name or bool(_PROSE_FIELD.fullmatch(last))


def _strings_in(value: object, name: str) -> Iterator[tuple[str, str]]:
    if isinstance(value, dict):
        for key, inner in value.items():
            yield from _strings_in(inner, key)
    elif isinstance(value, list):
        for inner in value:
            yield from _strings_in(inner, name)
    elif isinstance(value, str):
        yield name, value
