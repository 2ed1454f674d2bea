"""Reading a unified diff, or the `*** Begin Patch` form that some hosts' edit tools take."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field

_FILE_IN_PATCH = re.compile(r"\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)")
_HUNK = re.compile(r"@@ -\d+(?:,(\d+))? \+\d+(?:,(\d+))? @@")
_FILE_START = re.compile(r"(?m)^(?=diff --git )")


@dataclass(frozen=True)
class Hunk:
    path: str
    lines: list[str] = field(default_factory=list)
    """Each with its mark. A file's header is a hunk with none."""

    def _side(self, *marks: str) -> str:
        return "\n".join(line[1:] for line in self.lines if line[:1] in marks)

    @property
    def before(self) -> str:
        return self._side("-", " ", "")

    @property
    def after(self) -> str:
        return self._side("+", " ", "")

    @property
    def added(self) -> str:
        return self._side("+")


def hunks_in(diff: str) -> list[Hunk]:
    hunks: list[Hunk] = []
    path, to_come = "", 0
    for line in re.split(r"\r?\n", diff):
        # An added line may itself begin with `++ `, so a hunk's length says where the next header can be.
        if to_come:
            to_come -= line[:1] in ("+", " ", "")
        elif line.startswith("+++ "):
            path = _unquoted(line[4:].partition("\t")[0])
            hunks.append(Hunk(path))
            continue
        elif named := _FILE_IN_PATCH.match(line):
            path = named[1].strip()
            hunks.append(Hunk(path))
        elif line.startswith("@@"):
            to_come = int(size[2] or 1) if (size := _HUNK.match(line)) else 0
            hunks.append(Hunk(path))
        elif line.startswith("--- "):
            continue
        if hunks and line[:1] in ("+", "-", " ", ""):
            hunks[-1].lines.append(line)
    return [hunk for hunk in hunks if hunk.path != "/dev/null"]


def by_file(diff: str) -> list[Hunk]:
    """Each file's hunks as one."""
    files: dict[str, Hunk] = {}
    for hunk in hunks_in(diff):
        files.setdefault(hunk.path, Hunk(hunk.path)).lines.extend([*hunk.lines, ""] if hunk.lines else [])
    return list(files.values())


def without_files(diff: str, is_left_out: Callable[[str], bool]) -> str:
    """These files keep their headers alone."""
    parts = []
    for part in _FILE_START.split(diff):
        header = part.partition("\n@@")[0]
        parts.append(f"{header}\n" if any(is_left_out(hunk.path) for hunk in hunks_in(header)) else part)
    return "".join(parts)


def _unquoted(name: str) -> str:
    """Git writes a name that is not ASCII in quotes, with its bytes in octal."""
    if name.startswith('"'):
        name = name.strip('"').encode().decode("unicode_escape").encode("latin-1").decode(errors="replace")
    return re.sub(r"^[biw]/", "", name)
