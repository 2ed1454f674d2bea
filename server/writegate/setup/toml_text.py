"""Changing one table of a TOML file, as Codex keeps its settings, and leaving every other line as it is."""

import tomllib
from typing import Any

import tomlkit

from writegate_tools.errors import InvalidInput

_BOM = "\ufeff"


def parse(text: str) -> dict[str, Any]:
    return tomllib.loads(text.removeprefix(_BOM))


def comments(text: str) -> list[str]:
    """A `#` in a string counts too, which does no harm where two texts are only compared."""
    return [line.partition("#")[2].rstrip() for line in text.splitlines() if "#" in line]


def with_table(text: str, key: str, members: dict[str, Any]) -> str:
    present = parse(text).get(key, {})
    if members == present:
        return text
    document = tomlkit.parse(text.removeprefix(_BOM).replace("\r\n", "\n"))
    if key not in document:
        document[key] = tomlkit.table(is_super_table=True)
    table: Any = document[key]
    try:
        for name in present.keys() - members.keys():
            del table[name]
        for name, member in members.items():
            if name not in present:
                table[name] = member
            elif member != present[name]:
                table[name].update({field: v for field, v in member.items() if v != present[name].get(field)})
        written = tomlkit.dumps(document)
        is_right = parse(written) | {key: parse(written).get(key, {})} == parse(text) | {key: members}
    except ValueError:
        is_right = False
    if not is_right:
        raise InvalidInput(f"`{key}` cannot be changed as it is written; give each entry a `[{key}.NAME]` table")
    return _BOM * text.startswith(_BOM) + written.replace("\n", "\r\n" if "\r\n" in text else "\n")
