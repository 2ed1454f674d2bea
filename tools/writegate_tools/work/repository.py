"""The state of the agent's repository, read without changing it."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from writegate_policies import Files, like
from writegate_tools.work.deeds import SOME_FILE, bears_on_runs
from writegate_tools.work.shell.git import ask_git

MOST_UNCOMMITTED_FILES = 5_000
_HASHED_BYTES = 1_000_000
_MADE_BY_RUNS = ("__pycache__", "node_modules", ".venv", "venv", ".tox", ".*cache", "htmlcov", ".gradle", "*.egg-info")
_OUTPUT_FOLDERS = ("target", "build", "dist", "out", "coverage", "obj", "*results", "*reports")
_REPORTS = ("*result*", "*report*", "coverage*", "*junit*", "TEST-*")
_UNTRACKED = "?"
DIFF = "diff-tree -p -r --no-color --no-ext-diff --no-textconv -M --src-prefix=a/ --dst-prefix=b/"


@dataclass(frozen=True)
class WorkingTree:
    """A commit and what differs from it. Unlike one digest, two of these can name the files in which they differ."""

    root: Path
    head: str
    """Empty before the first commit."""
    uncommitted: Mapping[str, str]
    """A digest of each file that differs, after `?` for one that git does not track."""


def working_tree(folder: Path) -> WorkingTree | None:
    """None outside a repository, and where git cannot answer in time."""
    if not (top := ask_git(folder, "rev-parse", "--show-toplevel").removesuffix("\n")):
        return None
    root = Path(top)
    status = ["status", "--porcelain", "-z", "--branch", "--no-ahead-behind", "--untracked-files=all", "--no-renames"]
    branch, *rows = ask_git(root, *status).split("\0")
    rows = [row for row in rows if row and not _is_a_cache(row[3:])]
    if not branch or len(rows) > MOST_UNCOMMITTED_FILES:
        return None
    uncommitted = {row[3:]: _UNTRACKED * row.startswith("??") + _digest(root / row[3:]) for row in rows}
    return WorkingTree(root, ask_git(root, "rev-parse", "--quiet", "--verify", "HEAD").strip(), uncommitted)


def _is_a_cache(path: str) -> bool:
    return any(like(folder, _MADE_BY_RUNS) for folder in path.split("/")[:-1])


def _digest(path: Path) -> str:
    try:
        if path.is_symlink():
            content = bytes(path.readlink())
        elif path.is_dir():
            inner = working_tree(path) if (path / ".git").exists() else None
            content = repr(inner and (inner.head, inner.uncommitted)).encode()
        elif (status := path.stat()).st_size > _HASHED_BYTES or not path.is_file():
            content = f"{status.st_size} {status.st_mtime_ns}".encode()
        else:
            content = path.read_bytes()
    except OSError:
        return ""
    return hashlib.sha256(content).hexdigest()[:16]


def changed_files(then: WorkingTree, now: WorkingTree, files: Files) -> list[str] | None:
    """Those that bear on a run. Staging or committing changes none. None if the two share no history."""
    committed = _committed_between(then.head, now.head, now.root)
    if committed is None:
        return None
    changed = {*committed, *now.uncommitted} - then.uncommitted.keys()
    changed |= {path for path, old in then.uncommitted.items() if old.lstrip(_UNTRACKED) != _digest(now.root / path)}

    def counts(path: str) -> bool:
        if not any(tree.uncommitted.get(path, "").startswith(_UNTRACKED) for tree in (then, now)):
            return bears_on_runs(path, files) and not _is_a_cache(path)
        # Runs leave files of their own, which a project may not have told git to ignore.
        kind, (*folders, name) = files.kind(path), path.split("/")
        is_output = any(like(folder, _OUTPUT_FOLDERS) for folder in folders)
        is_code = kind == "code" or (kind == "settings" and not like(name, _REPORTS))
        return is_code and not is_output and bears_on_runs(path, files)

    return sorted(filter(counts, changed))


def _committed_between(old: str, new: str, root: Path) -> list[str] | None:
    if old == new:
        return []
    if not old:
        return ask_git(root, "ls-tree", "-r", "-z", "--name-only", new).split("\0")[:-1]
    if not new or not ask_git(root, "rev-parse", "--quiet", "--verify", f"{old}^{{commit}}"):
        return None
    names = ask_git(root, "diff-tree", "-r", "-z", "--name-only", "--no-renames", old, new).split("\0")[:-1]
    # Git also prints nothing when it fails, which must not look like no change.
    trees = ask_git(root, "rev-parse", f"{old}^{{tree}}", f"{new}^{{tree}}").split()
    return names or ([] if len(set(trees)) == 1 else [SOME_FILE])


def branch_diff(folder: Path, base: str = "", head: str = "") -> tuple[str, str]:
    """What a pull request would hold, and the command that shows it. Both are empty if there is no base to be found."""

    def commit(name: str) -> str:
        return ask_git(folder, "rev-parse", "--quiet", "--verify", "--end-of-options", f"{name}^{{commit}}").strip()

    usual = ("upstream/HEAD", "origin/HEAD", "origin/main", "origin/master", "main", "master")
    name = next(filter(commit, (f"origin/{base}", base) if base else usual), "")
    tip = commit(head or "HEAD")
    if not (name and tip and (fork := ask_git(folder, "merge-base", commit(name), tip).strip())):
        return "", ""
    return ask_git(folder, *DIFF.split(), fork, tip), f"git diff {name}...{head or 'HEAD'}"


def push_state(folder: Path) -> str:
    """What the remote-tracking branches have of the current one, as of the last push or fetch."""
    counted = ask_git(folder, "rev-list", "--count", "HEAD", "--not", "--remotes").strip()
    if not counted:
        return ""
    branch = ask_git(folder, "rev-parse", "--abbrev-ref", "HEAD").strip()
    head = ask_git(folder, "rev-parse", "--short", "HEAD").strip()
    if not ask_git(folder, "remote").strip():
        return f"Branch {branch} is at {head}. Not pushed: the repository has no remote."
    if counted == "0":
        return f"Branch {branch} is at {head}. All of its commits are pushed."
    return f"Branch {branch} is at {head}. Not pushed: its last {counted} commit{'s' * (counted != '1')}."
