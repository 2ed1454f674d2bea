"""The two scripts that `install git` puts in a repository."""

import shlex
from pathlib import Path

from writegate.code_review.repository import git
from writegate.setup.changes import Change, exact_text
from writegate.setup.launch import PROGRAM
from writegate.setup.plans import Plan
from writegate_tools.errors import InvalidInput

_STAGES = ("pre-commit", "commit-msg")
_HEAD = "#!/bin/sh\n# Written by `writegate install git`, and removed by `writegate uninstall git`.\n"


def git_installation(options: list[str], observe: bool) -> Plan:
    plan = Plan()
    for stage, path, before in _hooks():
        line = shlex.join([*PROGRAM, "git-hook", *["--observe"] * observe, *options, stage]) + ' "$@"'
        if before is not None and not _is_ours(before):
            raise InvalidInput(f"`{path}` is another hook, so nothing was changed; add this line to it: {line} || exit")
        if (after := f"{_HEAD}exec {line}\n") != before:
            plan.changes.append(Change(path, before, after, [f"+ {line}"], new_mode=0o755))
    return plan


def git_removal() -> Plan:
    return Plan([Change(path, text, None, ["- the whole file"]) for _, path, text in _hooks() if _is_ours(text or "")])


def _hooks() -> list[tuple[str, Path, str | None]]:
    folder = Path(git("rev-parse", "--git-path", "hooks").removesuffix("\n")).absolute()
    return [(stage, folder / stage, exact_text(folder / stage)) for stage in _STAGES]


def _is_ours(script: str) -> bool:
    """One with a line added is the user's."""
    return script.startswith(_HEAD) and len(script.removeprefix(_HEAD).splitlines()) == 1
