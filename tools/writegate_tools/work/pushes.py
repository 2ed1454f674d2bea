"""How far the agent's latest commit has gone, by git's own words."""

import re
from dataclasses import dataclass

from writegate_tools.evidence import Evidence
from writegate_tools.work.log import Entry, WorkLog
from writegate_tools.work.origins import PUSH_STATE

_COMMITTED = re.compile(r"(?m)^\[(?:detached HEAD|\S+)(?: \(root-commit\))? [0-9a-f]{7,40}\].*")
_PUSHED = re.compile(r"(?m)^ *(?:[+*] +)?(?:[0-9a-f]{7,}\.{2,3}[0-9a-f]{7,}|\[new branch\]) +\S+ -> \S+")
_ALL_PUSHED = re.compile(r"(?m)^Branch .* All of its commits are pushed\.")
_REJECTED = re.compile(r"(?m)^ *! \[(?:remote )?rejected\].*|^error: failed to push.*")
_AHEAD = re.compile(r"(?m)^(?:Your branch is ahead of .*|## \S+ \[ahead \d+.*|Branch .* Not pushed: .*)")


@dataclass(frozen=True)
class GitSteps:
    commit: Evidence | None = None
    push: Evidence | None = None
    """One that came after the latest commit."""
    not_pushed: Evidence | None = None
    """The newest sign that the latest commit has not been."""
    was_ever_pushed: bool = False

    def names(self, word: str) -> bool:
        """Whether it is the commit's hash, or the branch that the work went to."""
        lines = f"{self.commit.quote.partition(']')[0] if self.commit else ''} {self.push.quote if self.push else ''}"
        return word in re.split(r"[\s\[/]+|\.{2,3}|\.(?!\S)", lines)


def git_steps(log: WorkLog) -> GitSteps:
    commit = push = not_pushed = None
    was_ever_pushed = False
    for entry in log.entries.values():
        if "git" not in entry.source.origin or entry.call.is_dry_run:
            continue
        if _runs(entry, "git commit") and (made := _shown(entry, _COMMITTED) or _silent(entry)):
            commit, push, not_pushed = made, None, None
        is_a_look = entry.source.origin == PUSH_STATE or _runs(entry, "git status")
        if _runs(entry, "git push") and (rejected := _shown(entry, _REJECTED) or _failed(entry)):
            not_pushed = rejected
        elif _runs(entry, "git push") and not re.search(r"--delete|--tags| :\w", entry.source.origin):
            push, not_pushed, was_ever_pushed = _shown(entry, _PUSHED) or push or _silent(entry), None, True
        elif is_a_look and (ahead := _shown(entry, _AHEAD)) and not push:
            not_pushed = ahead
        elif is_a_look and (level := _shown(entry, _ALL_PUSHED)):
            push, not_pushed, was_ever_pushed = push or level, None, True
    return GitSteps(commit, push, None if push else not_pushed, was_ever_pushed)


def _runs(entry: Entry, name: str) -> bool:
    return any(command.runs(name) for command in entry.call.commands)


def _shown(entry: Entry, pattern: re.Pattern[str]) -> Evidence | None:
    lines = list(pattern.finditer(entry.call.text))
    return entry.call.evidence(*lines[-1].span()) if lines else None


def _failed(entry: Entry) -> Evidence | None:
    return entry.call.evidence(0, min(len(entry.call.text), 200)) if entry.call.came_to_nothing else None


def _silent(entry: Entry) -> Evidence | None:
    """With `--quiet` only the status tells, and only a host is sure to report a bad one."""
    call = entry.call
    is_known = (call.status == 0 or not entry.source.declared) and not call.failed
    is_quiet = any({"-q", "--quiet", "-qm", "-qam"} & set(command.words) for command in call.commands)
    shows_status = all(command.followed_by in ("&&", "") for command in call.commands)
    return entry.source.evidence(0, 0) if is_known and is_quiet and shows_status else None
