"""What every reviewer is: parts and evidence in, findings out."""

import hashlib
from typing import Protocol

from writegate_tools.finding import Findings
from writegate_tools.submission import Submission


class ReviewerError(Exception):
    """The reviewer could not do its work. The message gives the cause."""


class Memo(Protocol):
    """Finished work, kept so that the same question gets the same answer, and a second try goes on from the first."""

    def recall(self, fingerprint: str) -> str | None: ...
    def remember(self, fingerprint: str, answer: str) -> None: ...


class Reviewer(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def repair(self) -> str:
        """What the operator should look at when this reviewer fails."""

    @property
    def is_loaded(self) -> bool: ...

    def start(self) -> None:
        """Begin loading, without waiting."""

    async def ready(self) -> None:
        """Wait until loaded, or raise `ReviewerError`."""

    async def review(self, submission: Submission, found: Findings) -> None:
        """Add each finding as it is finished. `found` comes with the gate's refusals, which stand."""


def fingerprint(*parts: str) -> str:
    return hashlib.sha256("\0".join(parts).encode(errors="replace")).hexdigest()
