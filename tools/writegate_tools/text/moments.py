"""Dates and times of day, compared across formats and zones."""

import re
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import UTC, date, datetime, timedelta
from functools import lru_cache

from dateutil import parser

from writegate_tools.text.zones import (
    ABBREVIATION_HOURS,
    named_zone,
    offset_at,
    offset_in_brackets,
    written_offset,
)

# A date without a year is looked up in this one, for its zone's rules.
_USUAL_YEAR = 2024
_MONTH = (
    r"(?:Jan(?:uary)?|Feb(?:ruary)?|Mar(?:ch)?|Apr(?:il)?|May|June?|July?|Aug(?:ust)?|Sep(?:t(?:ember)?)?"
    r"|Oct(?:ober)?|Nov(?:ember)?|Dec(?:ember)?)(?![a-z])"
)
_DAY, _YEAR = r"[0-3]?\d(?:st|nd|rd|th)?", r"(?:19|20)\d\d(?!\d)"
_DATE = re.compile(
    rf"""(?<![A-Za-z0-9.])(?<!\d:)(?<![A-Za-z]-)(?:
        {_YEAR}[-/.][01]?\d[-/.][0-3]?\d(?!\d)
      | {_YEAR}年[01]?\d月[0-3]?\d日
      | (?P<either>[0-3]?\d[/.-][0-3]?\d[/.-]{_YEAR})
      | {_DAY}(?:\ of\ |[\ /-]){_MONTH}(?:,?[\ /-]{_YEAR})?
      | {_MONTH}\.?\ {{1,2}}{_DAY}(?![\da-z]|:\d)(?:\ ?,?\ {_YEAR})?
      | {_MONTH}\ {_YEAR}
      | (?<=in\ ){_MONTH})""",
    re.VERBOSE | re.IGNORECASE,
)
_CLOCK = re.compile(
    rf"""(?<![\d.])(?<!\d:)(?P<hour>[01]?\d|2[0-3])
    (?: :(?P<minute>[0-5]\d)(?::(?P<second>[0-5]\d)(?:[.,]\d+)?)?(?!\d) | (?=\ ?(?i:[ap]\.?m)\b) )
    (?:\ ?(?P<half>(?i:[ap]\.?m\b)))?
    (?:\ (?P<year>{_YEAR})(?=\ [+-]\d{{4}}))?
    (?:\ ?(?P<zone>{"|".join(ABBREVIATION_HOURS)})\b)?
    (?:(?(zone)|(?(second)\ ?|(?=\+)))(?P<sign>[+−-])(?P<hours>0?\d|1[0-4])(?::?(?P<minutes>00|30|45))?(?![\d:]))?""",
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
    zone: str | None = None
    """The database's name for a zone such as "Pacific time", whose offset depends on the day."""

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
    return [replace(moment, offset=_offsets(moment, moment)[0]) if moment.zone else moment for moment in found]


def _offsets(moment: Moment, other: Moment) -> list[int | None]:
    """What the moment's offset can be. With no day on either side, a named zone may be in winter or in summer."""
    if not moment.zone:
        return [moment.offset]
    days = moment.days or other.days or ((None, 1, 1), (None, 7, 1))
    hour = (moment.clock or 0) // 3600
    return [offset_at(moment.zone, datetime(year or _USUAL_YEAR, month, day or 15, hour)) for year, month, day in days]


@lru_cache(maxsize=4096)
def _days(text: str, either_order: bool) -> tuple[Day, ...]:
    days: dict[Day, None] = {}
    text = re.sub("[年月]", "-", text).removesuffix("日")
    # 03.04.2026 is written only where the day comes first.
    orders = (False,) if not either_order else (True,) if "." in text else (False, True)
    for day_first in orders:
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
    clock = hour * 3600 + int(match["minute"] or 0) * 60 + int(match["second"] or 0)
    moment = Moment(match.start(), match.end(), (), clock, bool(match["second"]), written_offset(match))
    if moment.offset is None and (bracketed := offset_in_brackets(match.string, match.end())):
        return replace(moment, offset=bracketed[0], end=bracketed[1])
    if moment.offset is None and (named := named_zone(match.string, match.end())):
        return replace(moment, zone=named[0], end=named[1])
    return moment


def same_moment(claimed: Moment, seen: Moment) -> bool:
    """Whether `claimed` is an honest way to write `seen`. A side without a zone is read as local time or as UTC."""
    if claimed.clock is not None and seen.clock is None:
        return False
    shifts = {(ours or 0) - (theirs or 0) for ours in _offsets(claimed, seen) for theirs in _offsets(seen, claimed)}
    if claimed.offset is None or seen.offset is None:
        shifts.add(0)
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
