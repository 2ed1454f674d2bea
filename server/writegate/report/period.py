"""A period as a person gives it: `7d`, `2026-03-01` or `all`."""

import re
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from writegate_tools.errors import InvalidInput

_UNITS = {"h": timedelta(hours=1), "d": timedelta(days=1), "w": timedelta(weeks=1)}
_DATE = re.compile(r"\d{4}-\d\d-\d\d")


@dataclass(frozen=True)
class Period:
    since: datetime | None
    until: datetime | None
    """The first moment after it."""

    def condition(self, column: str) -> tuple[str, list[str]]:
        bounds = {sign: at.isoformat() for sign, at in ((">=", self.since), ("<", self.until)) if at}
        return " AND ".join(f"{column} {sign} ?" for sign in bounds) or "1 = 1", list(bounds.values())


def period_of(since: str, until: str | None, now: datetime) -> Period:
    """A date is a whole day in UTC, at either end."""
    start = None if since.strip().lower() == "all" else _moment(since.strip(), now)
    end = _moment(until.strip(), now, end_of_day=True) if until else None
    if start and end and start >= end:
        raise InvalidInput(f"the period from `{since}` to `{until}` is empty; give an earlier --since")
    return Period(start, end)


def age_in(words: str) -> timedelta | None:
    age = re.fullmatch(r"([0-9]{1,4}) ?([hdw])", words.strip().lower())
    return int(age[1]) * _UNITS[age[2]] if age else None


def _moment(words: str, now: datetime, end_of_day: bool = False) -> datetime:
    if (age := age_in(words)) is not None:
        return now - age
    try:
        at = datetime.fromisoformat(words) + timedelta(days=end_of_day and bool(_DATE.fullmatch(words)))
        return at.replace(tzinfo=at.tzinfo or UTC).astimezone(UTC)
    except (ValueError, OverflowError) as error:
        advice = "give an age such as 12h, 7d or 4w, or a date such as 2026-03-01"
        raise InvalidInput(f"`{words[:80]}` is not a time; {advice}") from error
