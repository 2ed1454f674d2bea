"""`git`: the messages of commits, tags and notes, and the commands that change the working tree."""

import re
import shlex
import subprocess
from collections.abc import Callable
from itertools import dropwhile
from pathlib import Path

from writegate_tools.work.disk import replayed_files
from writegate_tools.work.shell.effects import UNKNOWN, Commit, Shell
from writegate_tools.work.shell.file_tools import apply_patch
from writegate_tools.work.shell.flags import Flags, read_flags
from writegate_tools.work.shell.forges import ADVICE

_GLOBAL_VALUES = ("-C", "-c", "--git-dir", "--work-tree", "--namespace", "--config-env")
_MESSAGE = "-m --message -F --file"
_PUSH_OPTION = "-o --push-option"
_WITH_MESSAGES = {
    "commit": "-C -c -t --reuse-message --reedit-message --author --date --fixup --squash "
    "--template --trailer --cleanup",
    "tag": "-u --local-user --cleanup --trailer",
    "merge": "-s --strategy -X --strategy-option",
    "notes": "-C -c --ref",
    "commit-tree": "-p",
}
_CHANGE_THE_TREE = "am checkout switch restore revert cherry-pick merge rebase pull stash mv rm clean"
_CHANGE_NO_FILE = (
    "status diff log show branch fetch push remote rev-parse blame grep ls-files config describe init reset"
)
_SECONDS = 5


def run(shell: Shell, arguments: list[str], stdin: str, run_script: Callable[[str, str], str]) -> None:
    position = 0
    while position < len(arguments) and arguments[position].startswith("-"):
        position += 1 + (arguments[position] in _GLOBAL_VALUES)
    if position >= len(arguments):
        return
    options = read_flags(arguments[:position], " ".join(_GLOBAL_VALUES))
    name, rest, outer = arguments[position], arguments[position + 1 :], shell.folder
    for folder in options.values("-C"):
        shell.folder = shell.path(folder)
    if UNKNOWN in name:
        shell.undetermined("git", "Write its subcommand out.")
    elif name == "submodule" and "foreach" in rest:
        _in_each_submodule(shell, rest[rest.index("foreach") + 1 :], stdin, run_script)
    elif not _known(shell, name, rest, stdin) and (alias := _alias(shell, name, options)):
        command = alias[1:] if alias.startswith("!") else f"git {alias}"
        run_script(f"{command} {shlex.join(rest)}", stdin)
    elif name == "rebase":
        for script in read_flags(rest, "-x --exec").values("-x --exec"):
            run_script(script, stdin)
    shell.folder = outer


def _in_each_submodule(shell: Shell, words: list[str], stdin: str, run_script: Callable[[str, str], str]) -> None:
    command, folder = list(dropwhile(lambda word: word.startswith("-"), words)), shell.folder
    shell.folder = folder / UNKNOWN
    commits = len(shell.effects.commits)
    run_script(command[0] if len(command) == 1 else shlex.join(command), stdin)
    # Their diffs are in other repositories.
    del shell.effects.commits[commits:]
    shell.folder = folder


def _known(shell: Shell, name: str, arguments: list[str], stdin: str) -> bool:
    values = f"{_MESSAGE} {_WITH_MESSAGES[name]}" if name in _WITH_MESSAGES else ""
    flags = read_flags(arguments, values, abbreviated=True)
    if flags.has("-h --help --dry-run"):
        return True
    if name in _WITH_MESSAGES:
        shell.post(f"git {name}", "commit", [_message(shell, name, flags, stdin)], ADVICE + _KEEPING.get(name, ""))
    if name == "push":
        options = [option.partition("=") for option in read_flags(arguments, _PUSH_OPTION).values(_PUSH_OPTION)]
        texts = [text.replace("\\n", "\n") for key, _, text in options if key.endswith(("title", "description"))]
        shell.post("git push", "pull_request", texts, ADVICE)
    elif name == "commit":
        added = (*shell.staged, *map(shell.path, flags.operands))
        shell.effects.commits.append(Commit(shell.folder, added, flags.has("-a --all"), dict(shell.files)))
    elif name in ("add", "stage"):
        shell.staged += [shell.path(word) for word in flags.operands or ["."]]
    elif name == "apply" and not flags.has("--check --stat --numstat --cached"):
        apply_patch(shell, "".join(shell.read(word, stdin) for word in flags.operands or ["-"]))
    elif _changes_the_tree(name, flags):
        shell.change(".")
        shell.forget_files()
    return name in f"{_CHANGE_THE_TREE} {_CHANGE_NO_FILE} add stage apply".split() or name in _WITH_MESSAGES


_KEEPING = {"commit": " To keep the message that a commit or merge already has, add --no-edit."}


def _message(shell: Shell, name: str, flags: Flags, stdin: str) -> str:
    paragraphs = [
        shell.read(value, stdin) if flag in ("-F", "--file") else value
        for flag, value in flags.given
        if flag in _MESSAGE.split()
    ]
    if flags.has("-e --edit") or flags.has_unknown_name:
        return UNKNOWN
    trailers = "\n".join(re.sub(r"^([\w-]+)=", r"\1: ", trailer) for trailer in flags.values("--trailer"))
    if paragraphs:
        return "\n\n".join([*paragraphs, trailers] if trailers else paragraphs)
    opens_an_editor = {
        "commit": not flags.has("--no-edit -C --reuse-message --fixup"),
        "tag": flags.has("-a --annotate -s --sign -u --local-user"),
        "notes": flags.operands[:1] in (["add"], ["append"], ["edit"]) and not flags.has("-C"),
    }
    return stdin if name == "commit-tree" else UNKNOWN if opens_an_editor.get(name) else trailers


def _changes_the_tree(name: str, flags: Flags) -> bool:
    if name in ("checkout", "switch") and flags.has("-b -B -c -C --create"):
        return len(flags.operands) > 1
    if name == "reset":
        return flags.has("--hard --merge --keep")
    if flags.operands[:1] in (["list"], ["show"], ["drop"]) or flags.has("--cached"):
        return False
    return name in _CHANGE_THE_TREE.split() and not (
        name == "restore" and flags.has("--staged") and not flags.has("-W --worktree")
    )


def _alias(shell: Shell, name: str, options: Flags) -> str:
    given = dict(setting.partition("=")[::2] for setting in options.values("-c"))
    return given.get(f"alias.{name}") or ask_git(shell.folder, "config", "--get", f"alias.{name}").strip()


def ask_git(folder: Path, *arguments: str) -> str:
    """Empty where git fails, as outside a repository; the agent's own command then fails too."""
    if replayed_files() is not None:
        return ""
    command = ["git", "--no-optional-locks", "-c", "core.quotePath=false", "-c", "core.fsmonitor=false", *arguments]
    try:
        done = subprocess.run(command, cwd=folder, stdin=subprocess.DEVNULL, capture_output=True, timeout=_SECONDS)
    except (OSError, ValueError):
        return ""
    return done.stdout.decode(errors="replace") if done.returncode == 0 else ""
