"""What a command does, and the state of the shell part of the way through it."""

import os
from dataclasses import dataclass, field
from pathlib import Path, PureWindowsPath

from writegate_tools.errors import InvalidInput
from writegate_tools.files import read_text
from writegate_tools.work.disk import replayed_files

UNKNOWN = "\0"
"""Stands for text that only running the command would show. No real argument can hold this character."""
UNDETERMINED = "only running the command would show what text"
SUBSTITUTION = "writegate-substitution-"
FILE_BYTES = 1_000_000
_STANDARD_INPUT = ("-", "/dev/stdin", "/dev/fd/0")


@dataclass(frozen=True)
class Post:
    """Prose that leaves through a program such as `gh`."""

    tool: str
    surface: str
    texts: tuple[str, ...]


@dataclass(frozen=True)
class Edit:
    path: Path
    before: str = ""
    after: str = UNKNOWN
    written: str = ""
    """The part that the agent composed, as opposed to copied."""
    copied_from: Path | None = None


@dataclass(frozen=True)
class Commit:
    folder: Path
    added: tuple[Path, ...]
    """What the same command stages first."""
    all_tracked: bool
    files: dict[Path, str]


@dataclass
class Effects:
    posts: list[Post] = field(default_factory=list)
    edits: list[Edit] = field(default_factory=list)
    commits: list[Commit] = field(default_factory=list)
    refusals: list[str] = field(default_factory=list)
    touched: list[tuple[Path, str]] = field(default_factory=list)
    """Each argument of a program that may change what it names, with the folder that it is relative to."""
    removed: list[Path] = field(default_factory=list)
    runs_unknown_script: bool = False
    runs_writegate: bool = False
    edits_before_output: int = 0
    """How many of the edits came before the last program whose output is worth having."""


@dataclass
class Shell:
    folder: Path
    effects: Effects = field(default_factory=Effects)
    variables: dict[str, str] = field(default_factory=dict)
    files: dict[Path, str] = field(default_factory=dict)
    """What the command has written so far."""
    staged: list[Path] = field(default_factory=list)
    lines_from_disk: set[str] = field(default_factory=set)
    variables_read: set[str] = field(default_factory=set)
    disk_is_known: bool = True
    """False once a program has run that could have changed any file."""

    def variable(self, name: str) -> str:
        self.variables_read.add(name)
        # The agent's shell has an environment of its own; only these are the same there as here.
        inherited = {"HOME": str(Path.home()), "PWD": str(self.folder), "TMPDIR": os.environ.get("TMPDIR", UNKNOWN)}
        return self.variables.get(name, inherited.get(name, UNKNOWN))

    def path(self, word: str) -> Path:
        if os.name == "nt" and word[:1] == word[2:3] == "/":
            word = f"{word[1]}:{word[2:]}"  # Git Bash writes C:\ as /c/.
        return Path(os.path.normpath(self.folder / word))

    def read(self, word: str, stdin: str = UNKNOWN) -> str:
        if word in _STANDARD_INPUT:
            return stdin
        if (path := self.path(word)) in self.files:
            return self.files[path]
        text = read_file(path) if self.disk_is_known else UNKNOWN
        self.lines_from_disk.update(text.splitlines())
        return text

    def write(self, word: str, text: str, *, append: bool = False, copied_from: Path | None = None) -> None:
        if word.startswith("/dev/") or word in ("NUL", "nul"):
            return
        path = self.path(word)
        before = self.files[path] if path in self.files else read_file(path, missing="")
        after = before + text if append else text
        self.files[path] = UNKNOWN if append and not self.disk_is_known else after
        written = "\n".join(line for line in text.replace(UNKNOWN, "").splitlines() if line not in self.lines_from_disk)
        self.effects.edits.append(Edit(path, before.replace(UNKNOWN, ""), after, written, copied_from))

    def change(self, word: str, written: str = "") -> None:
        """The file or folder is edited, to what end only running the command would show."""
        path = self.path(word)
        self.files[path] = UNKNOWN
        self.effects.edits.append(Edit(path, written=written.replace(UNKNOWN, "")))

    def forget_files(self) -> None:
        self.disk_is_known = False
        self.files |= {path: UNKNOWN for path in self.files if not path.name.startswith(SUBSTITUTION)}

    def post(self, tool: str, surface: str, texts: list[str], advice: str) -> None:
        if any(UNKNOWN in text for text in texts):
            self.undetermined(tool, advice)
        elif prose := tuple(text for text in texts if text.strip()):
            self.effects.posts.append(Post(tool, surface, prose))

    def undetermined(self, tool: str, advice: str) -> None:
        self.effects.refusals.append(f"{UNDETERMINED} `{tool}` would write. {advice}")


def read_file(path: Path, missing: str = UNKNOWN) -> str:
    if (files := replayed_files()) is not None:
        return files.get(path, missing)
    try:
        if not path.is_file():
            return missing if UNKNOWN not in str(path) and not path.exists() else UNKNOWN
        if path.stat().st_size > FILE_BYTES:
            return UNKNOWN
        return read_text(path)
    except (OSError, ValueError, InvalidInput):
        return UNKNOWN


def program_name(word: str) -> str:
    """`gh` for `/usr/bin/gh` and `C:\\bin\\GH.exe`; `writegate` for `writegate@1.0`."""
    return PureWindowsPath(word).name.lower().removesuffix(".exe").partition("@")[0].partition("==")[0]
