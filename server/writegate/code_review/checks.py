"""Checking a change's prose against the change itself."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from writegate.code_review.findings import Checked
from writegate.code_review.repository import Changes, top_folder
from writegate_tools import limits
from writegate_tools.errors import InvalidInput, WritegateError
from writegate_tools.guard import Guard, Prose
from writegate_tools.guard.arguments import untagged
from writegate_tools.ledger.writes import writes_after

_RECENT_DECISIONS = 50
_PATH = re.compile(r"[\w@.-]+(?:/[\w@.-]+)*")


class Material(NamedTuple):
    content: str
    provenance: str
    origin: str


@dataclass(frozen=True)
class Review:
    guard: Guard
    tool: str
    changes: Changes
    given: Sequence[Material]

    def documents(self, runbooks_only: bool, skipped: Collection[str] = ()) -> list[Prose]:
        files, pieces = self.guard.runtime.policy.files, []
        for path, old in self.changes.paths.items():
            surface = files.surface(path, committed=not runbooks_only)
            if not surface or path in skipped or path not in self.changes.files:
                continue
            # Notes that are renamed to a runbook have never met a runbook's bar.
            diff = self.changes.whole_diff(path, old if files.surface(old, committed=True) == surface else path)
            if not _is_text(self.changes.after(path)):
                raise InvalidInput(f"`{path}` is not UTF-8 text, so it cannot be checked; save it as UTF-8")
            pieces += [replace(piece, path=path) for piece in self.guard.prose_in_commit(diff)]
        return pieces

    async def check_summary(self, piece: Prose, name: str) -> Checked:
        """For a commit's message or a pull request's description."""
        self._pin_as_they_were()
        evidence = [Material(self.changes.diff(), "live", self.changes.command), *self.given]
        return await self._check(name, piece, evidence, self._task([piece], evidence))

    async def check_documents(self, pieces: Sequence[Prose]) -> list[Checked]:
        """No changed document is evidence, or each would vouch for itself."""
        if not pieces:
            return []
        self._pin_as_they_were()
        diff = Material(self.changes.diff(*self._written), "live", self.changes.command)
        evidence = [diff, *self._code(pieces), *self.given]
        task = self._task(pieces, evidence)
        return [await self._check(piece.path, piece, evidence, task) for piece in pieces]

    def is_cleared(self, piece: Prose) -> bool:
        """Whether a host's hook or the gateway is letting this very text through, on evidence that git never sees."""
        runtime = self.guard.runtime
        for logged in runtime.ledger.decisions(_RECENT_DECISIONS):
            result, age = logged.result, (runtime.clock() - logged.made_at).total_seconds()
            same = result.surface == piece.surface and _paragraphs(piece.text) <= _paragraphs(result.clean_text)
            if same and age < runtime.policy.freshness.seconds:
                for write in writes_after(runtime.ledger, result.id):
                    under_way = write.passage in ("allowed", "overridden", "warned") and write.outcome == "unknown"
                    if under_way and write.tool != self.tool:
                        return True
        return False

    async def _check(self, name: str, piece: Prose, evidence: Sequence[Material], task: str) -> Checked:
        runtime = self.guard.runtime
        stored = runtime.ledger.sources_of(runtime.task(task))
        lifetime = runtime.policy.freshness.seconds / 2
        recent = {s.origin for s in stored if (runtime.clock() - s.observed_at).total_seconds() < lifetime}
        for content, provenance, origin in evidence:
            needed = content.strip() and origin not in recent
            if needed and not await self.guard.capture(content, provenance, origin, task):
                raise WritegateError(f"`{origin}` could not be kept as evidence")
        clearance = await self.guard.check_prose(self.tool, [piece], task)
        result = next(iter(clearance.verifications), None)
        file_text = self.changes.after(piece.path) if piece.path else ""
        return Checked(name, piece.text, result, clearance.passes, clearance.message, piece.path, file_text)

    def _task(self, pieces: Sequence[Prose], evidence: Sequence[Material]) -> str:
        """The same for the same text and evidence, so that a second try finds a person's approval."""
        return f"{self.tool.split()[-1]}-{sha256(ascii([pieces, evidence]).encode()).hexdigest()[:16]}"

    def _code(self, pieces: Sequence[Prose]) -> list[Material]:
        """The code and settings that the new text names or that change with it."""
        files = self.guard.runtime.policy.files
        words = {word.removeprefix("./").rstrip(".") for piece in pieces for word in _PATH.findall(piece.text)}
        code = [path for path in self.changes.files if files.kind(path) in ("code", "settings")]
        named = [path for path in code if path in words or path.rpartition("/")[2] in words]
        paths = list(dict.fromkeys([*named, *(path for path in code if path in self.changes.paths)]))
        texts = {path: self.changes.after(path) for path in paths[: limits.FILES_BESIDE_DOCUMENTS]}
        return [Material(text, "reference", path) for path, text in texts.items() if _is_text(text)]

    @property
    def _written(self) -> list[str]:
        return [path for path in self.changes.paths if self.guard.runtime.policy.files.surface(path, committed=True)]

    def _pin_as_they_were(self) -> None:
        runtime, top = self.guard.runtime, top_folder()
        changed = {(top / path).resolve(): path for path in self._written}
        folder, pinned = Path(runtime.settings.policy).expanduser().parent, []
        for source in runtime.pinned:
            if not (path := changed.get((folder / source.origin).resolve())):
                pinned.append(source)
            elif (before := self.changes.before(path)).strip() and _is_text(before):
                pinned.append(runtime.ledger.pin(before, source.origin, runtime.clock()))
        runtime.pinned = pinned


def _is_text(content: str) -> bool:
    return not re.search("[\0\udc80-\udcff]", content)


def _paragraphs(text: str) -> set[str]:
    return {" ".join(paragraph.split()) for paragraph in re.split(r"\n\s*\n", untagged(text).strip())}
