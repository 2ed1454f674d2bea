"""A task's sources in order: what each one is, and what has changed since each run."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property

from writegate_policies import Files, Provenance
from writegate_tools.evidence import Source
from writegate_tools.work.deeds import SOME_FILE, Changes, Role, changes_by, files_read, role_of
from writegate_tools.work.origins import Call, call_of
from writegate_tools.work.runners import Check
from writegate_tools.work.runs import Run, runs_in

_LOCAL = ("git", "ls", "rm", "mv", "cp", "mkdir", "touch", "sed", "grep", "rg", "find", "wc", "pwd", "cat", "chmod")
_AN_OUTCOME = re.compile(r"(?i)\b(?:pass(?:ed|ing|es)?|ok|succe(?:ss|eded)\w*|green)\b|[✓✔]")
_HOOK_PASSED = re.compile(r"\.{3}Passed|\d+ pass|[✓✔]")
_MAY_CHECK = re.compile(r"^(?:make|just)$|(?:^|[\s/_:-])(?:ci|check|verify|validate|all)\b")


@dataclass(frozen=True, eq=False)
class Entry:
    """One source. Each fact is worked out when it is first asked for."""

    call: Call
    position: int
    files: Files

    @property
    def source(self) -> Source:
        return self.call.source

    @cached_property
    def runs(self) -> list[Run]:
        return runs_in(self.call) if self.call.script else []

    @cached_property
    def role(self) -> Role:
        return Role.RUN if self.runs else role_of(self.call, self.files)

    @cached_property
    def changes(self) -> Changes:
        return changes_by(self.call, self.files) if self.source.is_reading else Changes()

    @property
    def is_coding(self) -> bool:
        """Whether it tells only of the code on this machine, and nothing of a forge or a running system."""
        if self.role in (Role.READING, Role.ACTION):
            is_local = self.call.commands and all(c.is_helper or c.program in _LOCAL for c in self.call.commands)
            paths = files_read(self.call)
            is_code = paths and all(self.files.kind(path) in ("code", "docs") for path in paths)
            return bool(is_code or (is_local and not paths)) or self.call.tool in ("Grep", "Glob")
        return not any(run.check is Check.CI for run in self.runs)

    def may_show(self, check: Check) -> bool:
        """Whether it may show such a check to pass, in a way that code does not know how to read."""
        call = self.call
        if self.runs:
            return any(run.may_include(check) for run in self.runs)
        if self.role not in (Role.READING, Role.ACTION) or self.source.provenance is Provenance.REFERENCE:
            return False
        if self.is_coding:
            return self.role is Role.ACTION and bool(_HOOK_PASSED.search(call.text))
        may_be_silent = not call.failed and any(_MAY_CHECK.search(" ".join(c.operands[:3])) for c in call.commands)
        return may_be_silent or bool(_AN_OUTCOME.search(call.text))


@dataclass(frozen=True, eq=False)
class WorkLog:
    sources: Sequence[Source]
    """Oldest first."""
    files: Files
    watched: Mapping[str, datetime | None] = field(default_factory=dict)
    """For each captured source whose files are watched, when they were next edited."""
    looked: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """For each run whose working tree was compared with today's, the files that differ."""
    _changes: dict[Run, Changes] = field(default_factory=dict, init=False)

    @cached_property
    def entries(self) -> dict[Source, Entry]:
        return {source: Entry(call_of(source), at, self.files) for at, source in enumerate(self.sources)}

    def entry(self, source: Source) -> Entry:
        return self.entries.get(source) or Entry(call_of(source), len(self.sources), self.files)

    def after(self, source: Source) -> list[Entry]:
        return list(self.entries.values())[self.entry(source).position + 1 :]

    @cached_property
    def runs(self) -> list[Run]:
        return [run for entry in self.entries.values() for run in entry.runs]

    def changes_since(self, run: Run) -> Changes:
        """What has happened to the code that the run saw."""
        if run not in self._changes:
            self._changes[run] = self._changes_since(run)
        return self._changes[run]

    def _changes_since(self, run: Run) -> Changes:
        key = run.source.key
        if run.check is Check.CI:
            return Changes()
        if self.looked.get(key):
            return Changes(tuple(self.looked[key]))
        if not self.watched.get(key) and (key in self.looked or key in self.watched):
            return Changes()
        seen = [changes_by(self.entry(run.source).call, self.files, after=run.command)]
        seen += [entry.changes for entry in self.after(run.source)]
        names = tuple(dict.fromkeys(name for changes in seen for name in changes.files))
        if self.watched.get(key):
            return Changes(names or (SOME_FILE,))
        return Changes(names, any(changes.perhaps for changes in seen))

    def was_without_the_change(self, run: Run) -> bool:
        """Whether it may have seen the code as it was before the agent's work."""
        earlier = list(self.entries.values())[: self.entry(run.source).position + 1]
        commands = [command for entry in earlier for command in entry.call.commands]
        went_back = any(c.runs(f"git {name}") for c in commands for name in ("stash", "checkout", "switch", "worktree"))
        came_first = not any(entry.changes.files or entry.role is Role.DIFF for entry in earlier)
        return went_back or (came_first and not self.stands(run))

    def stands(self, run: Run) -> bool:
        """Whether nothing shows that the code differs from what the run saw."""
        return not run.on_stashed_tree and not self.changes_since(run).files
