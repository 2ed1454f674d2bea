"""What every reviewer is."""

import hashlib
from collections.abc import Awaitable, Callable, Sequence
from typing import Protocol

from writegate_tools.inquiry import Inquiry
from writegate_tools.report import Report

Deliver = Callable[[Inquiry, Report], Awaitable[None]]


class ReviewerError(Exception):
    """The reviewer could not do its work. The message gives the cause."""


class Memo(Protocol):
    """Finished work, kept so that a second try at a long draft goes on from where the first stopped."""

    def recall(self, fingerprint: str) -> str | None: ...
    def remember(self, fingerprint: str, answer: str) -> None: ...


class Reviewer(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def repair(self) -> str:
        """What the operator should look at when this reviewer fails."""

    def start(self) -> None:
        """Begin loading, without waiting."""

    async def ready(self) -> None:
        """Wait until loaded, or raise `ReviewerError`."""

    async def review(self, inquiries: Sequence[Inquiry], deliver: Deliver) -> None:
        """Deliver each report as it is finished. A claim that gets none is `unverified`."""


def fingerprint(*parts: str) -> str:
    return hashlib.sha256("\0".join(parts).encode(errors="replace")).hexdigest()
