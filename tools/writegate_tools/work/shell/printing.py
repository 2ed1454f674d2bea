"""Programs whose output follows from their arguments."""

import re
from collections.abc import Callable

from writegate_tools.work.shell.effects import UNKNOWN, Shell
from writegate_tools.work.shell.flags import read_flags
from writegate_tools.work.shell.syntax import unescape_c

_PLACEHOLDER = re.compile(r"%[%sbd]")


def _echo(_shell: Shell, arguments: list[str], _stdin: str) -> str:
    switches = ""
    while arguments and re.fullmatch(r"-[neE]+", arguments[0]):
        switches, arguments = switches + arguments[0], arguments[1:]
    text = " ".join(arguments)
    return (unescape_c(text) if "e" in switches else text) + "\n" * ("n" not in switches)


def _printf(shell: Shell, arguments: list[str], stdin: str) -> str:
    if arguments[:1] == ["-v"] and arguments[1:]:
        shell.variables[arguments[1]] = _printf(shell, arguments[2:], stdin)
        return ""
    pattern, *values = arguments[arguments[:1] == ["--"] :] or [""]
    if "%" in _PLACEHOLDER.sub("", pattern):
        return UNKNOWN

    def fill(placeholder: re.Match[str]) -> str:
        if placeholder[0] == "%%":
            return "%"
        value = values.pop(0) if values else ""
        return unescape_c(value) if placeholder[0] == "%b" else value

    output = ""
    while True:
        waiting = len(values)
        output += _PLACEHOLDER.sub(fill, unescape_c(pattern))
        if not 0 < len(values) < waiting:
            return output


def _cat(shell: Shell, arguments: list[str], stdin: str) -> str:
    flags = read_flags([word for word in arguments if word.lower() not in ("-raw", "-path")], "")
    return UNKNOWN if flags.given else "".join(shell.read(word, stdin) for word in flags.operands or ["-"])


PROGRAMS: dict[str, Callable[[Shell, list[str], str], str]] = {
    "echo": _echo,
    "write-output": _echo,
    "printf": _printf,
    "cat": _cat,
    "get-content": _cat,
}
