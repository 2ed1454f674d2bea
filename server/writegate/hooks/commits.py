"""The diff that a commit would have, worked out without touching the index."""

import difflib
import os
import re
from pathlib import Path

from writegate_tools.work.shell import UNKNOWN, Commit, read_file
from writegate_tools.work.shell.git import ask_git

_CONTEXT_LINES = 20
_MOST_NEW_FILES = 500
# Left to itself, `git diff` rewrites the index when a file's time has changed.
_DIFF = (
    "-c diff.autoRefreshIndex=false diff --no-color --no-ext-diff --no-textconv --no-relative -M "
    f"-U{_CONTEXT_LINES} --src-prefix=a/ --dst-prefix=b/"
)


def diff_of(commit: Commit) -> tuple[str, bool]:
    """The diff, and whether the commit concludes a merge or a cherry-pick."""
    if not (top := ask_git(commit.folder, "rev-parse", "--show-toplevel").strip()):
        return "", False
    root = Path(top)

    def git(*arguments: str) -> str:
        return ask_git(root, *arguments)

    def exists(name: str) -> str:
        return git("rev-parse", "--quiet", "--verify", name).strip()

    base = exists("HEAD") or git("hash-object", "-t", "tree", os.devnull).strip()
    # A path that only running the command would show may be any.
    named = [root if UNKNOWN in str(path) else path.resolve() for path in commit.added]
    added = [path.relative_to(root).as_posix() for path in named if path.is_relative_to(root)]
    from_tree = [*added, "."] if commit.all_tracked else added
    texts = {
        path.resolve().relative_to(root).as_posix(): text
        for path, text in commit.files.items()
        if UNKNOWN not in f"{path}{text}"
        and any(path.resolve().is_relative_to(root / name) for name in from_tree)
        and not git("check-ignore", str(path))
    }
    new = git("ls-files", "--others", "--exclude-standard", "-z", "--", *added).split("\0")[:-1] if added else []
    left_out = [f":(exclude,literal){name}" for name in texts]
    parts = [git(*_DIFF.split(), "--cached", base, "--", ".", *(f":(exclude){name}" for name in from_tree))]
    if from_tree:
        parts.append(git(*_DIFF.split(), base, "--", *from_tree, *left_out))
    parts += [_changed(name, "", read_file(root / name)) for name in _documents_first(new) if name not in texts]
    parts += [_changed(name, git("show", f"{base}:{name}"), text) for name, text in texts.items()]
    return "".join(parts), bool(exists("MERGE_HEAD") or exists("CHERRY_PICK_HEAD"))


def _documents_first(names: list[str]) -> list[str]:
    documents = [name for name in names if re.search(r"(?i)\.(?:mdx?|markdown|rst|adoc|txt)$|(?:^|/)[^./]+$", name)]
    return list(dict.fromkeys([*documents, *names[:_MOST_NEW_FILES]]))


def _changed(name: str, before: str, after: str) -> str:
    old, new = before.splitlines(), [] if UNKNOWN in after else after.splitlines()
    lines = difflib.unified_diff(
        old, new, f"a/{name}" if old else "/dev/null", f"b/{name}", n=_CONTEXT_LINES, lineterm=""
    )
    return "\n".join([f"diff --git a/{name} b/{name}", *["new file mode 100644"] * (not old), *lines, ""])
