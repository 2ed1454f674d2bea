"""What the three tools work with: a ledger, a policy and reviewers."""

import copy
from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Self

from writegate_policies import Policy
from writegate_tools import limits
from writegate_tools.errors import InvalidInput, LedgerError
from writegate_tools.evidence import Source, read_document
from writegate_tools.files import read_text
from writegate_tools.ledger import Ledger
from writegate_tools.ledger.expiry import expire
from writegate_tools.policy_files import load_policy
from writegate_tools.review import Reviewer, ReviewerOptions, make_reviewer
from writegate_tools.settings import Settings as Settings


class Runtime:
    def __init__(self, settings: Settings, clock: Callable[[], datetime] = lambda: datetime.now(UTC)) -> None:
        self.settings, self.clock = settings, clock
        self.on_agents_machine = False
        """Whether the disk and the repository here are the agent's own, as they are at this moment."""
        self.policy = load_policy(settings.policy)
        self.ledger = Ledger(settings.db)
        names = {level.reviewer or settings.reviewer for level in self.policy.stakes.values()}
        self.reviewers = {name: self._reviewer(name) for name in sorted(names)}
        self.pinned = [self._pin(name) for name in self.policy.references]
        # A ledger that is locked must not stop the start. The next capture tries again.
        with suppress(LedgerError):
            if expire(self.ledger, clock()):
                self.ledger.erase_deleted()

    def _reviewer(self, name: str) -> Reviewer:
        options = ReviewerOptions(self.settings.model_dir, self.settings.thresholds, self.settings.access)
        return make_reviewer(name, self.ledger, options)

    def _pin(self, name: str) -> Source:
        content = read_text(Path(self.settings.policy).expanduser().parent / name, limits.SOURCE_BYTES)
        limits.require_within(f"the reference `{name}`", content, limits.SOURCE_BYTES)
        # Read now, so that a file which cannot be read stops the start and not every verification.
        read_document(content, name).require_within_depth()
        return self.ledger.pin(content, name, self.clock())

    def for_caller(self, owner: str) -> Self:
        """The same, with a ledger that shows only this caller's or team's tasks."""
        view = copy.copy(self)
        view.ledger = self.ledger.owned_by(owner)
        return view

    def policy_for(self, task: int) -> Policy:
        return self.policy.guarded() if self.ledger.is_guarded(task) else self.policy

    def reviewer_for(self, surface: str) -> Reviewer:
        return self.reviewers[self.policy.level(surface).reviewer or self.settings.reviewer]

    def require_surface(self, surface: str) -> None:
        if surface not in self.policy.surfaces:
            raise InvalidInput(f"unknown surface `{surface[:80]}`; the surfaces are {', '.join(self.policy.surfaces)}")

    def task(self, label: str) -> int:
        limits.require_within("`task`", label, limits.TASK_BYTES)
        return self.ledger.task(label, self.clock())
