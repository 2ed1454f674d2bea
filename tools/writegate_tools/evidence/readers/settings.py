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
_MOST_BARE_KEYS = 12
_BETWEEN_SETTINGS = re.compile(r"\s*(?:[#;].*|[\]}],?\s*)?$")


def read_settings(lines: list[Line], at: int) -> Read | None:
    section = _SECTION.match(lines[at].text)
    title = section["name"] if section else None
    prefix = title if section and title and not section["list"] else ""
    entries, after = _entries(lines, at + bool(section), prefix, in_section=bool(title))
    # A key at the end introduces what follows, as `Events:` does a table.
    while entries and not entries[-1][1].value and lines[entries[-1][0]].text.rstrip().endswith(":"):
        after = entries.pop()[0]
    if sum(bool(field.value) for _, field in entries) < (1 if section else 2):
        return None
    fields = [field for _, field in entries]
    repeated = after < len(lines) and bool((following := _pair(lines[after].text)) and following[1])
    group = (title or "rows") if section and not prefix else "blocks" if repeated or not section else ""
    context = (Field("", title),) if title and not prefix else ()
    used = {index for index, _ in entries}
    comments = [
        Record(*lines[index].span, (Field("", lines[index].text.strip()),))
        for index in range(at + 1, after)
        if index not in used and lines[index].text.lstrip().startswith(("#", ";"))
    ]
    block = Record(lines[at].span[0], lines[after - 1].span[1], _without_parents(fields), context, group)
    return [block, *comments], after


def _entries(lines: list[Line], at: int, prefix: str, in_section: bool) -> tuple[list[tuple[int, Field]], int]:
    """Each key of one block with the index of its line, and the index after the last."""
    entries: list[tuple[int, Field]] = []
    parents: list[tuple[int, str]] = []
    seen: set[str] = set()
    after, bare_keys = at, 0
    for index in range(at, len(lines)):
        line = lines[index]
        pair = _pair(line.text) or _continuation(line, parents)
        # A TOML or INI section goes on past comments, empty lines and the end of an array.
        if not pair and in_section and _BETWEEN_SETTINGS.match(line.text):
            continue
        if not pair or bare_keys > _MOST_BARE_KEYS or (index > after and "=" not in line.text):
            break
        key, value = pair
        if not key and read_grid(lines, index):
            break
        parents = [parent for parent in parents if parent[0] < line.indent]
        name = ".".join(filter(None, (prefix, *(parent for _, parent in parents), key)))
        if key and name in seen and not parents:
            break
        seen.add(name)
        entries.append((index, Field(name, value)))
        if key:
            parents.append((line.indent, key))
        after, bare_keys = index + 1, 0 if value else bare_keys + 1
    return entries, after


def _without_parents(fields: list[Field]) -> tuple[Field, ...]:
    """A key with no value of its own is left out if the next field's name has it."""
    following = [*(f"{field.name}." for field in fields[1:]), ""]
    return tuple(
        field
        for field, name in zip(fields, following, strict=True)
        if field.value or not name.startswith(f"{field.name}.")
    )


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
