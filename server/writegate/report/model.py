"""The report. `writegate report --json` prints these fields."""

from datetime import date, datetime
from typing import Literal

from pydantic import BaseModel

from writegate_tools.ledger.unchecked import UncheckedWrite

Outcome = Literal["allowed", "stopped", "observed", "warned", "overridden", "check_only"]
OUTCOMES: dict[Outcome, str] = {
    "allowed": "allowed",
    "stopped": "stopped",
    "observed": "would have been stopped",
    "warned": "sent with a warning",
    "overridden": "sent on an approval",
    "check_only": "not passed, with no write to stop",
}


class Counts(BaseModel):
    allow: int = 0
    block: int = 0
    unverified: int = 0
    """With the writes that could not be checked at all."""


class Day(Counts):
    day: date


class Cause(BaseModel):
    cause: str
    description: str
    count: int
    stopped: int
    observed: int


class Retries(BaseModel):
    """A retry is the next write with the same tool, surface and task after one that was stopped."""

    total: int = 0
    allowed: int = 0


class Overrides(BaseModel):
    approved: int = 0
    used: int = 0


class Reviewer(BaseModel):
    """The sums are of the reviews that gave a figure, and None if none did."""

    reviews: int = 0
    seconds: float | None = None
    median_seconds: float | None = None
    input_tokens: int | None = None
    output_tokens: int | None = None
    reviews_with_tokens: int = 0


class Marks(BaseModel):
    """Of claims, and of decisions that were marked as a whole."""

    confirmed: int = 0
    wrongly_refused: int = 0
    wrongly_allowed: int = 0


class CaughtClaim(BaseModel):
    number: int
    text: str
    verdict: str
    reason: str
    mark: str | None


class Catch(BaseModel):
    """A blocked draft. Tries of the same text in one task are one catch."""

    id: str
    made_at: datetime
    task: str
    surface: str
    tool: str | None
    outcome: Outcome
    cause: str
    tries: int
    mark: Literal["confirmed", "wrong"] | None
    claims: list[CaughtClaim]


class Report(BaseModel):
    since: datetime | None
    until: datetime
    total: int
    decisions: Counts
    outcomes: dict[Outcome, int]
    causes: list[Cause]
    retries: Retries
    overrides: Overrides
    reviewer: Reviewer
    marks: Marks
    days: list[Day]
    catches: list[Catch]
    unchecked: list[UncheckedWrite]
