"""What code knows of how each source came about, and so of what it can show."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from writegate_policies import Outcome
from writegate_tools.evidence import Source
from writegate_tools.evidence.attempts import failed
from writegate_tools.finding import ClaimFinding

_EDIT = re.compile(r"(?i)(?:\w+__)?(?:(?:multi)?edit|write|str_replace|apply_patch)\w*\b|(?:\w+ )?git diff\b")


@dataclass(frozen=True)
class WorkRecord:
    sources: Sequence[Source]
    """Oldest first."""

    def describe(self, source: Source) -> dict[str, str]:
        """Facts for a language model, beside the source's text. They may not vary from run to run."""
        return {"partial": partial} if (partial := source.document.partial_because) else {}

    def holds(self, source: Source) -> bool:
        """Whether the source is part of the work record, which a reviewer is shown before other evidence."""
        return self.is_own_change(source)

    def is_own_change(self, source: Source) -> bool:
        """Whether it is the agent's own edit or diff of code that still stands."""
        return bool(_EDIT.match(source.origin)) and not failed(source)

    def is_successful_run(self, source: Source) -> bool:
        return source.is_reading and bool(source.command) and source.document.exit_status == 0

    def objection(self, claim: ClaimFinding, quoted: Sequence[Source]) -> ClaimFinding | None:
        """The finding that replaces a supported one whose sources cannot show what it is about."""
        if claim.about == "absence" and all(source.document.partial_because for source in quoted):
            reason = f"{quoted[0].key} is only a part (`{quoted[0].document.partial_because}`), so it cannot show none"
            fix = 'read the whole of it, or limit the claim to what you saw ("in the last 200 lines")'
            return replace(claim, outcome=Outcome.UNSUPPORTED, reason=reason, fix=fix, decided_by="gate")
        return None
