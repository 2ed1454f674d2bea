"""The everyday part of PowerShell, rewritten as Bash. What is left over fails to parse, which refuses a write."""

import re
import shlex

_TOKEN = re.compile(
    r"""@'\r?\n(?P<here>.*?)\r?\n'@ | @"\r?\n(?P<expanding_here>.*?)\r?\n"@
    | '(?P<single>(?:[^']|'')*)' | "(?P<double>(?:[^"`]|`.|"")*)"
    | (?P<comment>(?<!\S)\#[^\n]*) | `\r?\n | `(?P<escaped>.)
    | \$(?P<assigned>\w+)[ \t]*=[ \t]*(?=['"]|@['"]) | \$(?P<computed>\w+)[ \t]*=
    | \$(?P<variable>[\w:]+) | (?P<call>(?<![&>])&(?!&)) | \( | \\ | \r""",
    re.VERBOSE | re.DOTALL,
)
_IN_STRING = re.compile(r"`(.)|(\$\((?:[^()]|\([^()]*\))*\))|\$(\{[^}]*\}|[\w:]*\w)|([^`$]+|\$)", re.DOTALL)
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r"}
_STARTS_A_STATEMENT = re.compile(r"(?:^|[;\n(]|&&)\s*$")
_BUILT_IN = {"null": "/dev/null", "env:userprofile": "${HOME}", "home": "${HOME}", "pwd": "${PWD}"}


def as_bash(script: str) -> str:
    def rewrite(token: re.Match[str]) -> str:
        # A value by itself is printed.
        printed = "echo " if _STARTS_A_STATEMENT.search(script[max(0, token.start() - 80) : token.start()]) else ""
        match token.lastgroup, token[token.lastgroup or 0]:
            case "here", text:
                return printed + shlex.quote(text.replace("\r\n", "\n"))
            case "single", text:
                return printed + shlex.quote(text.replace("''", "'"))
            case "expanding_here", text:
                return printed + _expanding(text.replace("\r\n", "\n"))
            case "double", text:
                return printed + _expanding(text.replace('""', '"'))
            case "escaped", text:
                return shlex.quote(text)
            case "assigned", name:
                return f"{name.lower()}="
            case "computed", name:
                return f"unset {name.lower()};"
            case "variable", name:
                return printed + _variable(name)
        return {"\\": "\\\\", "(": "$("}.get(token[0], " ")

    return _TOKEN.sub(rewrite, script)


def _expanding(text: str) -> str:
    def part(match: re.Match[str]) -> str:
        if match[2]:
            return f'"$({as_bash(match[2][2:-1])})"'
        return (
            _variable(match[3].strip("{}")) if match[3] else shlex.quote(match[4] or _ESCAPES.get(match[1], match[1]))
        )

    return _IN_STRING.sub(part, text) or "''"


def _variable(name: str) -> str:
    return '"' + _BUILT_IN.get(name.lower(), "${" + re.sub(r"\W", "_", name.lower()) + "}") + '"'
