"""The work record: what code knows of how each source came about, and so of what it can show."""

import re
from collections.abc import Sequence

from writegate_tools.evidence import Source
from writegate_tools.evidence.quotes import find_in_text
from writegate_tools.finding import ClaimFinding
from writegate_tools.text.words import stems
from writegate_tools.work.deeds import Role, edited_files
from writegate_tools.work.descriptions import describe
from writegate_tools.work.diffs import by_file
from writegate_tools.work.endings import Result
from writegate_tools.work.log import WorkLog
from writegate_tools.work.objections import objection
from writegate_tools.work.shell.commands import SEARCHERS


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

    def is_successful_run(self, source: Source, steps: str) -> bool:
        """Whether it is a call that worked, and that the text names. What a page or a log advises is no such run."""
        entry = self.entry(source)
        call, said = entry.call, stems(steps)
        if not source.is_reading or entry.role in (Role.PLAN, Role.MODEL_WORDS, Role.ISSUE):
            return False
        if call.failed or call.is_dry_run or call.is_unfinished or any(r.result is Result.FAILED for r in entry.runs):
            return False
        # A step may have been run through something else, as SQL is through a client.
        if any(find_in_text(code, source.origin) for code in re.findall(r"`([^`\n]+ [^`\n]+)`", steps)):
            return not all(command.is_helper or command.program in SEARCHERS for command in call.commands)
        names = [(c.program, " ".join(c.operands)) for c in call.commands if not c.is_helper] or [(call.tool, "")]
        return any(stems(name) and (stems(name) <= said or len(stems(words) & said) > 1) for name, words in names)
