"""Key-value blocks: `describe` and `status` output, TOML and INI files, expanded rows from psql and mysql."""

import re

from writegate_tools.evidence.readers.grids import read_grid
from writegate_tools.evidence.readers.lines import Line, Read
from writegate_tools.evidence.records import Field, Record

_PAIR = re.compile(
    r"""\s*(?:[-*]\s)?(?P<key>[^\W\d][\w./()%\[\]-]{0,60}(?:\ [\w./()%-]{1,20}){0,3}|"[^"]{1,60}")
    (?:\ *:(?:\s+|$) | \ +[=|]\ * | =(?=\S*\s*$|") | (?<=[a-z_]{3}):(?=[^\s/]\S*\s*$)) (?P<value>.*)""",
    re.VERBOSE,
)
_SECTION = re.compile(
    r"\s*(?:\[(?P<list>\[)?(?P<name>[\w.\"' :/-]+)\]\]?|-\[ RECORD \d+ \][-+]*|\*+ \d+\. row \*+)\s*$"
)
_SPOKEN = re.compile(r"[.?!]$|[.?!] [A-Z]")
_LONGEST_VALUE = 160


def read_settings(lines: list[Line], at: int) -> Read | None:
    section = _SECTION.match(lines[at].text)
    prefix = section["name"] if section and section["name"] and not section["list"] else ""
    fields: list[Field] = []
    parents: list[tuple[int, str]] = []
    seen: set[str] = set()
    after = at + bool(section)
    while after < len(lines) and (pair := _pair(lines[after].text) or _continuation(lines[after], parents)):
        key, value = pair
        indent = lines[after].indent
        if not key and read_grid(lines, after):
            break
        parents = [parent for parent in parents if parent[0] < indent]
        name = ".".join(filter(None, (prefix, *(parent for _, parent in parents), key)))
        if key and name in seen and not parents:
            break
        seen.add(name)
        if value:
            fields.append(Field(name, value))
        if key:
            parents.append((indent, key))
        after += 1
    if len(fields) < (1 if section else 2):
        return None
    repeated = after < len(lines) and bool(_pair(lines[after].text))
    group = (section["name"] or "rows") if section and not prefix else "blocks" if repeated or not section else ""
    return [Record(lines[at].span[0], lines[after - 1].span[1], tuple(fields), group=group)], after


def _pair(text: str) -> tuple[str, str] | None:
    pair = _PAIR.match(text)
    if not pair or len(pair["value"]) > _LONGEST_VALUE or (_SPOKEN.search(pair["value"]) and " " in pair["value"]):
        return None
    value = " ".join(pair["value"].split())
    return pair["key"].strip('"'), value[1:-1] if re.fullmatch(r'"[^"]*"', value) else value


def _continuation(line: Line, parents: list[tuple[int, str]]) -> tuple[str, str] | None:
    """A further value under a key, as with labels and addresses."""
    belongs = parents and line.indent > parents[0][0] and 0 < len(line.text.split()) <= 3
    return ("", line.text.strip()) if belongs else None
