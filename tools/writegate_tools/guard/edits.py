"""The changes to files that a call or a diff makes."""

import difflib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from writegate_policies import ToolRule
from writegate_tools import limits
from writegate_tools.errors import InvalidInput
from writegate_tools.files import read_text
from writegate_tools.guard.arguments import decoded
from writegate_tools.work.diffs import hunks_in
from writegate_tools.work.disk import replayed_files


@dataclass(frozen=True)
class Edit:
    path: str
    before: str | None
    """None where the whole file is replaced and its old text is not known."""
    after: str | None
    """None where the call does not show the new text."""
    is_fragment: bool = False
    """Whether `before` may begin or end in the middle of a line."""

    @property
    def added_lines(self) -> list[str]:
        old = {line.strip() for line in (self.before or "").splitlines()}
        return [line for line in (self.after or "").splitlines() if line.strip() not in old]

    @property
    def diff(self) -> str:
        old, new = (self.before or "").splitlines(), (self.after or "").splitlines()
        return "\n".join(difflib.unified_diff(old, new, self.path, self.path, n=2, lineterm=""))


def paths_in(arguments: Mapping[str, Any], rule: ToolRule) -> list[str]:
    values = [decoded(arguments.get(name)) for name in rule.path]
    return [path for v in values for path in (v if isinstance(v, list) else [v]) if path and isinstance(path, str)]


def edits_in(arguments: Mapping[str, Any], rule: ToolRule) -> list[Edit]:
    if rule.patch:
        patch = arguments.get(rule.patch) or next((v for v in arguments.values() if isinstance(v, str)), "")
        return edits_in_diff(str(patch))
    return list(_edits(arguments, rule, [])) if rule.path else []


def _edits(arguments: Mapping[str, Any], rule: ToolRule, outer: list[str]) -> Iterator[Edit]:
    """A tool ignores the arguments that it does not know, so every path and every new text is taken as meant."""
    paths = list(dict.fromkeys([*outer, *paths_in(arguments, rule)]))
    old, new = ([str(arguments[n]) for n in names if arguments.get(n) is not None] for names in (rule.old, rule.new))
    lists = [
        value for name in arguments if name not in rule.new and isinstance(value := decoded(arguments[name]), list)
    ]
    parts = [part for listed in lists for part in map(decoded, listed) if isinstance(part, Mapping)]
    for part in parts:
        yield from _edits(part, rule, paths)
    if new and not paths:
        raise InvalidInput(f"the call has new text but none of {', '.join(rule.path)} to name its file")
    replaced: Sequence[str | None] = old or [None]
    for path in paths:
        yield from (Edit(path, before, after, bool(before)) for before in replaced for after in new)
        if not new and not parts:
            yield Edit(path, None, None)


def in_context(edits: Sequence[Edit]) -> list[Edit]:
    """Applied in turn to the file on disk, which shows what is new and whether it is in a sentence or in code."""
    whole: dict[str, Edit] = {}
    apart = []
    for edit in edits:
        so_far = whole.get(edit.path) or _unchanged(edit.path)
        old, text = (edit.before or "").replace("\r\n", "\n"), so_far.after or ""
        if edit.after is not None and old and old in text:
            whole[edit.path] = Edit(edit.path, so_far.before, text.replace(old, edit.after))
        else:
            apart.append(Edit(edit.path, so_far.before, edit.after) if edit.before is None else edit)
    return [*whole.values(), *apart]


def _unchanged(name: str) -> Edit:
    path = Path(name)
    if (files := replayed_files()) is not None:
        return Edit(name, files.get(path), files.get(path))
    try:
        text = read_text(path, limits.SOURCE_BYTES) if path.is_absolute() and path.is_file() else None
    except (InvalidInput, OSError):
        text = None
    return Edit(name, text, text)


def edits_in_diff(diff: str) -> list[Edit]:
    return [Edit(hunk.path, hunk.before, hunk.after) for hunk in hunks_in(diff)]
