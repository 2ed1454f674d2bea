"""What a source's origin says about its output: what it selected, how much it asked for, and where it looked."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import date

_LONGEST = 4_000
_QUOTED = r"""(?:"[^"]*"|'[^']*')"""
_COMMAND = re.compile(rf"""((?<!\|)\|(?!\|))?\s*((?:{_QUOTED}|\\.|>&|[^|;&\n])+)""")
_WORD = rf"(?:{_QUOTED}|\S)+"
_PIPED_FILTER = re.compile(
    r"""(?:[efz]?grep|rg|findstr|(?i:select-string|sls|where-object|where))\s
    | [gm]?awk\s.*?(?:['"]\s*!?/|[=!]=|~|\$\d+\s*[<>]) | sed\s.*?(?:-n\b|/d\b)""",
    re.VERBOSE,
)
# A search through a folder, or a count, is the whole answer to its question. Lines picked from a named file are not.
_OWN_FILTER = re.compile(r"[efz]?grep\s(?!(?:.*\s)?(?:-[a-zA-Z]*[rRc]|--recursive|--help))|[jy]q\s.*?\bselect ?\(")
_EXCLUDES = re.compile(r"\s(?:-[a-zA-Z]*v[a-zA-Z]*|--invert-match|/v|(?i:-ne|-not\w*))\s|![=~/]|/d\b|\bnot(?:in)?\b")
_SELECTORS = {
    "kubectl|oc|helm": "-l|--selector|--field-selector|--filter",
    "docker(?: compose)? (?:ps|images|[a-z]+ ls)|podman (?:ps|images)": "-f|--filter|--status",
    "aws|gcloud|az": r"--filters?|--query(?=.{0,200}\[\?)",
    "(?:gh|glab) [a-z]+ list": "--label|--author|--assignee|--search|--status|--milestone|-l|-A|-a|-S",
    "gh": r"(?:--jq|-q)(?=.{0,200}select ?\()",
    "git log": "--grep|--author",
    "journalctl": "-p|--priority|-g|--grep",
    "systemctl": "--state",
}
_SELECTING = [
    (re.compile(rf"(?:^|\s)(?:{program})\s"), re.compile(rf"(?<=\s)(?:{flags})[= ]{_WORD}"))
    for program, flags in _SELECTORS.items()
]
_ASKED_LIMIT = re.compile(
    r"""(?:\b(?i:(?:head_)?limit|per_?page|page_?size|max[-_]?(?:results|items|count))["=:\ ]+
    | (?<=\s)(?:-L|--per-page|--top)[=\ ])(\d{1,15})""",
    re.VERBOSE,
)
_DEFAULT_LIMITS = {
    r"\bgh gist list\b": 10,
    r"\bgh run list\b": 20,
    r"\bgh workflow list\b": 50,
    r"\bgh (?:[a-z]+ (?:list|ls)|search|api)\b": 30,
    r"\bglab [a-z]+ list\b": 30,
    r"\bapi\.github\.com/": 30,
    r"(?i)^\S*github\S*(?:list|search)_[a-z_]+\b": 30,
    r"\bglab api\b|/api/v4/": 20,
    r"\bhelm (?:list|ls)\b": 256,
    r"\bdocker search\b": 25,
}
_TARGET = re.compile(
    r"""(?:(?<=\s)(?:-n(?=\ [A-Za-z])
      | --(?:namespace|(?:kube-)?context|cluster|profile|project|env|environment|stage))[=\ ]
    | \b[A-Z_]*(?:ENV|PROFILE|CONTEXT|STAGE)=
    | "(?:namespace|context|cluster|env|environment|stage)":\ ?)["']?([\w.:/@-]+)""",
    re.VERBOSE,
)
_FOLLOWS = re.compile(r"\b(?:kubectl|oc)\b.*\s(?:-w|--watch(?:-only)?)\b|^watch\s|\s--follow\b|\btail\s+-[fF]\b")
_DATED_FILE = re.compile(r"(?<!\d)((?:19|20)\d\d)([-_.]?)([01]\d)\2([0-3]\d)(?!\d)")
_SHOWS_FILES = re.compile(r"(?i)(?:cat|bat|less|type|get-content|head|tail|grep|jq|\S*read\w*|view)\s|\S+\.\w+$")


@dataclass(frozen=True)
class Selection:
    """A filter. What it let through is all that matches it, and says nothing of the rest."""

    written: str
    excludes: bool
    """Whether it names what is left out, as `grep -v` does."""


@dataclass(frozen=True)
class Limit:
    rows: int
    written: str
    is_default: bool = False


def _commands(origin: str) -> Iterator[tuple[bool, str]]:
    """Each command, and whether it reads from a pipe."""
    return ((bool(match[1]), match[2].strip()) for match in _COMMAND.finditer(origin[:_LONGEST]))


def selections(origin: str) -> list[Selection]:
    found: list[str] = []
    for is_piped, command in _commands(origin):
        if (is_piped and _PIPED_FILTER.match(command)) or _OWN_FILTER.match(command):
            found.append(command)
        found += [flag for program, flags in _SELECTING if program.search(command) for flag in flags.findall(command)]
    return [Selection(written, bool(_EXCLUDES.search(written))) for written in found]


def row_limit(origin: str) -> Limit | None:
    """The most rows that the command gives, by its own words or by its program's default."""
    if "--paginate" in origin:
        return None
    if asked := _ASKED_LIMIT.search(origin):
        return Limit(int(asked[1]), asked[0])
    defaults = (rows for pattern, rows in _DEFAULT_LIMITS.items() if re.search(pattern, origin[:300]))
    return next((Limit(rows, f"a default page of {rows}", is_default=True) for rows in defaults), None)


def targets(origin: str) -> list[str]:
    """The namespaces, clusters, profiles and environments that the command was pointed at."""
    start = origin[:_LONGEST]
    has_namespaces = re.search(r"\b(?:kubectl|oc|helm|flux)\b", start)
    return [match[1] for match in _TARGET.finditer(start) if has_namespaces or not match[0].startswith("-n")]


def is_stream(origin: str) -> bool:
    """Whether the command prints a thing again each time that it changes."""
    return bool(_FOLLOWS.search(origin[:300]))


def file_date(origin: str) -> date | None:
    """The newest date in the names of the files that were read, as in `cat pods-2024-03-01.txt`."""
    shown = (command for is_piped, command in _commands(origin) if not is_piped and _SHOWS_FILES.match(command))
    names = (word for command in shown for word in re.findall(r"[\w./\\-]+", command) if re.search("[A-Za-z]", word))
    dates = []
    for match in (match for name in names for match in _DATED_FILE.finditer(name)):
        with suppress(ValueError):
            dates.append(date(int(match[1]), int(match[3]), int(match[4])))
    return max(dates, default=None)
