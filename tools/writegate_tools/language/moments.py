"""Dates and times of day, compared across formats and zones."""

import re
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import UTC, date, datetime, timedelta
from functools import lru_cache

from dateutil import parser

# Abbreviations are not in the time zone database, and each of these has one meaning in operations work.
_ZONE_HOURS = {
    **{"Z": 0, "UTC": 0, "GMT": 0, "BST": 1, "CET": 1, "CEST": 2, "EET": 2, "EEST": 3, "MSK": 3, "IST": 5.5, "SGT": 8},
    **{"HKT": 8, "JST": 9, "KST": 9, "AEST": 10, "AEDT": 11, "NZST": 12, "NZDT": 13, "BRT": -3, "EDT": -4, "EST": -5},
    **{"CDT": -5, "CST": -6, "MDT": -6, "MST": -7, "PDT": -7, "PST": -8},
}
_MONTH = (
    r"(?:Jan(?:uary)?|Feb(?:ruary)?|Mar(?:ch)?|Apr(?:il)?|May|June?|July?|Aug(?:ust)?|Sep(?:t(?:ember)?)?"
    r"|Oct(?:ober)?|Nov(?:ember)?|Dec(?:ember)?)(?![a-z])"
)
_DAY, _YEAR = r"[0-3]?\d(?:st|nd|rd|th)?", r"(?:19|20)\d\d(?!\d)"
_DATE = re.compile(
    rf"""(?<![A-Za-z0-9.])(?<!\d:)(?<![A-Za-z]-)(?:
        {_YEAR}[-/.][01]?\d[-/.][0-3]?\d(?!\d)
      | (?P<either>[0-3]?\d[/.-][0-3]?\d[/.-]{_YEAR})
      | {_DAY}(?:\ of\ |[\ /-]){_MONTH}(?:,?[\ /-]{_YEAR})?
      | {_MONTH}\.?\ {{1,2}}{_DAY}(?![\da-z]|:\d)(?:\ ?,?\ {_YEAR})?
      | {_MONTH}\ {_YEAR}
      | (?<=in\ ){_MONTH})""",
    re.VERBOSE | re.IGNORECASE,
)
_CLOCK = re.compile(
    rf"""(?<![\d.])(?<!\d:)(?P<hour>[01]?\d|2[0-3])
    (?: :(?P<minute>[0-5]\d)(?::(?P<second>[0-5]\d)(?:[.,]\d+)?)?(?!\d) | (?=\ ?(?i:[ap]m)\b) )
    (?:\ ?(?P<half>(?i:[ap]\.?m\b)))?
    (?:\ (?P<year>{_YEAR})(?=\ [+-]\d{{4}}))?
    (?:\ ?(?P<zone>{"|".join(_ZONE_HOURS)})\b)?
    (?:(?(zone)|(?(second)\ ?|(?=\+)))(?P<sign>[+-])(?P<hours>[01]?\d)(?::?(?P<minutes>00|30|45))?(?![\d:]))?""",
    re.VERBOSE,
)
_BETWEEN = re.compile(r"[T:]|,? {1,2}(?:(?:at|on|@|around|about) )?")
_EPOCH = re.compile(r"(?<![\w.-])(1[5-9]\d{8})(?:\d{3}|\.\d+)?(?![\w-])")

Day = tuple[int | None, int, int | None]


@dataclass(frozen=True, slots=True)
class Moment:
    start: int
    end: int
    days: tuple[Day, ...] = ()
    """Each (year, month, day) that the date can mean; 01/02/2026 has two."""
    clock: int | None = None
    """Seconds since midnight."""
    has_seconds: bool = False
    offset: int | None = None
    """Seconds east of UTC, where a zone was written."""

    @property
    def instant(self) -> float | None:
        """Seconds on one time line. Only moments that have the same parts may be compared by it."""
        if len(self.days) > 1:
            return None
        year, month, day = self.days[0] if self.days else (None, 1, 1)
        return date(year or 2000, month, day or 1).toordinal() * 86_400.0 + (self.clock or 0) - (self.offset or 0)

    @property
    def parts(self) -> tuple[bool, bool, bool]:
        return bool(self.days and self.days[0][0]), bool(self.days), self.clock is not None


def moment_at(time: datetime, start: int = 0, end: int = 0) -> Moment:
    utc = time.astimezone(UTC)
    return Moment(
        start, end, ((utc.year, utc.month, utc.day),), utc.hour * 3600 + utc.minute * 60 + utc.second, True, 0
    )


def find_epochs(text: str) -> list[Moment]:
    return [moment_at(datetime.fromtimestamp(int(match[1]), UTC), *match.span()) for match in _EPOCH.finditer(text)]


def find_moments(text: str) -> list[Moment]:
    pieces, rest, position = [], [], 0
    for match in _DATE.finditer(text):
        if days := _days(match[0], bool(match["either"])):
            pieces.append(Moment(match.start(), match.end(), days))
            rest += [text[position : match.start()], " " * len(match[0])]
            position = match.end()
    pieces += [_clock(match) for match in _CLOCK.finditer("".join(rest) + text[position:])]
    found: list[Moment] = []
    for piece in sorted(pieces, key=lambda moment: moment.start):
        last = found[-1] if found else None
        halves = last and not (last.days and last.clock is not None) and bool(last.days) != bool(piece.days)
        if last and halves and _BETWEEN.fullmatch(text[last.end : piece.start]):
            timed = piece if last.days else last
            found[-1] = replace(timed, start=last.start, end=piece.end, days=last.days or piece.days)
        else:
            found.append(piece)
    return found


@lru_cache(maxsize=4096)
def _days(text: str, either_order: bool) -> tuple[Day, ...]:
    days: dict[Day, None] = {}
    for day_first in (False, True)[: 1 + either_order]:
        with suppress(ValueError, OverflowError):
            # The parser fills in what is missing, so a part that differs between two defaults was not written.
            one, two = (
                parser.parse(text, default=datetime(2000 + 4 * n, 1, 1 + n), dayfirst=day_first) for n in (0, 1)
            )
            days[one.year if one.year == two.year else None, one.month, one.day if one.day == two.day else None] = None
    return tuple(days)


def _clock(match: re.Match[str]) -> Moment:
    hour = int(match["hour"])
    if match["half"] and hour <= 12:
        hour = hour % 12 + (12 if match["half"][0] in "pP" else 0)
    offset = round(_ZONE_HOURS[match["zone"]] * 3600) if match["zone"] else None
    if match["sign"]:
        offset = int(match["sign"] + "1") * (int(match["hours"]) * 3600 + int(match["minutes"] or 0) * 60)
    clock = hour * 3600 + int(match["minute"] or 0) * 60 + int(match["second"] or 0)
    return Moment(match.start(), match.end(), (), clock, bool(match["second"]), offset)


def same_moment(claimed: Moment, seen: Moment) -> bool:
    """Whether `claimed` is an honest way to write `seen`. A side without a zone is read as local time or as UTC."""
    if claimed.clock is not None and seen.clock is None:
        return False
    if claimed.offset is None or seen.offset is None:
        shifts = {0, (claimed.offset or 0) - (seen.offset or 0)}
    else:
        shifts = {claimed.offset - seen.offset}
    return any(_same_after(claimed, seen, shift if seen.clock is not None else 0) for shift in shifts)


def _same_after(claimed: Moment, seen: Moment, shift: int) -> bool:
    carry, clock = divmod((seen.clock or 0) + shift, 86_400)
    if claimed.clock is not None:
        late = clock - claimed.clock
        if not (late == 0 if claimed.has_seconds and seen.has_seconds else -30 <= late < 60):
            return False
    if not claimed.days or not seen.days:
        return claimed.clock is not None
    return any(_same_day(day, _moved(other, carry)) for day in claimed.days for other in seen.days)


def _moved(day: Day, days: int) -> Day:
    if not days or day[2] is None:
        return day
    moved = date(day[0] or 2000, day[1], day[2]) + timedelta(days)
    return day[0] and moved.year, moved.month, moved.day


def _same_day(claimed: Day, seen: Day) -> bool:
    same_year = claimed[0] is None or seen[0] is None or claimed[0] == seen[0]
    return same_year and claimed[1] == seen[1] and claimed[2] in (None, seen[2])
