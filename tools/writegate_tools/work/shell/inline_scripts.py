"""The files that a script in another language plainly writes."""

import re

_NAME = r"""(?P<name>[A-Za-z_]\w*)"""
_PATH = r"""(?:(?:pathlib\.)?Path\(\s*)?['"](?P<path>[^'"\n{}]{1,300})['"]\)?"""
_ASSIGNED = re.compile(rf"\b{_NAME}\s*=\s*{_PATH}\s*(?:[;\n]|$)")
_WRITES = [
    re.compile(pattern.replace("FILE", rf"(?:{_PATH}|\b{_NAME})"))
    for pattern in (
        r"""FILE\.(?:write_text\(|write_bytes\(|open\(\s*['"][wa])""",
        r"""open\(\s*FILE\s*,\s*(?:mode=)?['"](?:[wa]|r\+)""",
        r"(?:writeFile|appendFile)(?:Sync)?\(\s*FILE\s*,",
    )
]


def files_written(code: str) -> list[str]:
    assigned = [(found.start(), found["name"], found["path"]) for found in _ASSIGNED.finditer(code)]
    paths = []
    for write in (found for pattern in _WRITES for found in pattern.finditer(code)):
        earlier = [path for at, name, path in assigned if name == write["name"] and at < write.start()]
        paths += [write["path"]] if write["path"] else earlier[-1:]
    return list(dict.fromkeys(paths))
