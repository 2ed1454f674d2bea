"""Leaving out what comes from the paths that the policy says are never captured."""

import re

from writegate_policies import Files
from writegate_tools.work.diffs import without_files

LEFT_OUT = "[output truncated: the policy's `files.never_captured` names this path]"
# A program that is given its settings from a file does not show them.
_LOADED = re.compile(r"(?:\bsource|(?<!\S)\.|--env-file)[ =]\S+")
_WORD = re.compile(r"""[^\s"'`=,;|&<>()]+""")
_QUOTED = re.compile(r""""([^"\n]+)"|'([^'\n]+)'""")
_FOLDER = re.compile(r"\bcd ([^\s;&]+)")
_FOUND_IN = re.compile(r"(?m)^([^\s:]+?)(?::|-\d+-).*")


def private_paths(origin: str, files: Files) -> list[str]:
    if not files.never_captured:
        return []
    origin = _LOADED.sub("", origin)
    words = [*_WORD.findall(origin), *("".join(quoted) for quoted in _QUOTED.findall(origin))]
    words += [word.partition(":")[2] for word in words if ":" in word]
    paths = [*words, *(f"{folder}/{word}" for folder in _FOLDER.findall(origin)[:5] for word in words)]
    named = (path for path in paths if files.is_never_captured(f"{path}*" if path.endswith("/") else path))
    return list(dict.fromkeys(named))


def without_private_parts(output: str, files: Files) -> str:
    """A search or a diff shows many files, and says which each line is from."""
    if not files.never_captured:
        return output
    if (kept := without_files(output, files.is_never_captured)) != output:
        output = f"{kept.rstrip()}\n\n{LEFT_OUT}"
    return _FOUND_IN.sub(lambda line: f"{line[1]}: {LEFT_OUT}" if files.is_never_captured(line[1]) else line[0], output)
