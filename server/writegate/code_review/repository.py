"""What git says has changed."""

import subprocess
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from writegate_tools.errors import InvalidInput

# The user's own settings must not change the form of a diff, or put a program's output in its place.
_DIFF = (
    *("-c", "core.quotePath=false", "-c", "diff.suppressBlankEmpty=false", "diff", "--no-color", "--no-ext-diff"),
    *("--no-textconv", "--no-relative", "--find-renames", "--submodule=short", "--src-prefix=a/", "--dst-prefix=b/"),
)
_WHOLE_FILE = "--unified=1000000"


def git(*arguments: str, stdin: str = "") -> str:
    try:
        done = subprocess.run(["git", *arguments], input=stdin.encode(), capture_output=True)
    except OSError as error:
        raise InvalidInput(f"cannot run git: {error.strerror}") from error
    if done.returncode:
        raise InvalidInput(f"git failed: {done.stderr.decode(errors='replace').strip()}")
    return done.stdout.decode(errors="surrogateescape")


def commit_named(name: str) -> str | None:
    try:
        return git("rev-parse", "--verify", "--quiet", "--end-of-options", f"{name}^{{commit}}").strip()
    except InvalidInput:
        return None


def top_folder() -> Path:
    return Path(git("rev-parse", "--show-toplevel").removesuffix("\n"))


def empty_tree() -> str:
    return git("hash-object", "-t", "tree", "--stdin").strip()


@dataclass(frozen=True)
class Changes:
    base: str
    head: str = ""
    """Empty for what is staged."""

    @property
    def command(self) -> str:
        return f"git diff {self.base[:12]} {self.head[:12]}" if self.head else "git diff --cached"

    @cached_property
    def paths(self) -> dict[str, str]:
        """Each file that is added or changed, and the path that it had."""
        fields, paths = iter(self._diff("--name-status", "-z", "--diff-filter=d").split("\0")[:-1]), {}
        for status in fields:
            old = next(fields)
            paths[next(fields) if status[0] in "RC" else old] = old
        return paths

    def diff(self, *without: str) -> str:
        return self._diff("--", ":/", *(f":(top,literal,exclude){path}" for path in without))

    def whole_diff(self, *paths: str) -> str:
        """As text even where .gitattributes says otherwise, or a document could be kept from its check."""
        return self._diff("--text", _WHOLE_FILE, "--", *(f":(top,literal){path}" for path in paths))

    def after(self, path: str) -> str:
        return git("cat-file", "blob", f"{self.head or ':0'}:{path}")

    def before(self, path: str) -> str:
        """Empty for a new file."""
        old = self.paths[path]
        listed = git("ls-tree", "--full-tree", self.base, "--", f":(literal){old}")
        return git("cat-file", "blob", f"{self.base}:{old}") if listed else ""

    @cached_property
    def files(self) -> list[str]:
        """Every plain file after the change: no link and no submodule."""
        listing = (
            ("ls-tree", "-rz", "--full-tree", self.head) if self.head else ("ls-files", "-sz", "--full-name", ":/")
        )
        return [row.partition("\t")[2] for row in git(*listing).split("\0") if row.startswith("100")]

    def _diff(self, *arguments: str) -> str:
        return git(*_DIFF, *((self.base, self.head) if self.head else ("--cached", self.base)), *arguments)
