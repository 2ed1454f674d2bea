"""The work record: what code knows of how each source came about, and so of what it can show."""

from collections.abc import Sequence

from writegate_tools.evidence import Source
from writegate_tools.finding import ClaimFinding
from writegate_tools.work.deeds import Role, edited_files
from writegate_tools.work.descriptions import describe
from writegate_tools.work.diffs import by_file
from writegate_tools.work.log import WorkLog
from writegate_tools.work.objections import objection
from writegate_tools.work.runs import Result


class WorkRecord(WorkLog):
    def describe(self, source: Source) -> dict[str, str]:
        """Facts for a language model, beside the source's text. They may not vary from run to run."""
        return describe(self, source)

    def objection(self, claim: ClaimFinding, quoted: Sequence[Source]) -> ClaimFinding | None:
        """The finding that replaces a supported one whose sources cannot show what it is about."""
        return objection(self, claim, quoted)

    def holds(self, source: Source) -> bool:
        """Whether the source is part of the work record, which a reviewer is shown before other evidence."""
        return self.entry(source).role in (Role.EDIT, Role.DIFF, Role.RUN, Role.ACTION)

    def is_own_change(self, source: Source) -> bool:
        """Whether it is the agent's own edit or diff of code that still stands. Its documents are only its words."""
        entry = self.entry(source)
        if entry.role not in (Role.EDIT, Role.DIFF) or entry.call.failed or self.watched.get(source.key):
            return False
        paths = edited_files(entry.call) or [file.path for file in by_file(entry.call.text) if file.lines]
        is_code = any(self.files.kind(path) in ("code", "settings") for path in paths)
        return is_code and not any(later.call.discards_edits for later in self.after(source))

    def is_successful_run(self, source: Source) -> bool:
        """Whether it shows a command or a tool call that worked."""
        entry = self.entry(source)
        if entry.runs:
            return all(run.result is Result.PASSED for run in entry.runs)
        call, is_a_step = entry.call, entry.role in (Role.ACTION, Role.READING, Role.DIFF, Role.HISTORY)
        was_called = source.is_reading and bool(call.tool or call.commands)
        return is_a_step and was_called and not (call.failed or call.is_dry_run or call.is_unfinished)
