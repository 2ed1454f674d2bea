"""Time zones as people and tools write them."""

import re
from datetime import datetime

from dateutil import tz

from writegate_tools.text.words import any_of

# Abbreviations are not in the time zone database, and each of these has one meaning in operations work.
ABBREVIATION_HOURS = {
    **{"Z": 0, "UTC": 0, "GMT": 0, "BST": 1, "CET": 1, "CEST": 2, "EET": 2, "EEST": 3, "MSK": 3, "IST": 5.5, "SGT": 8},
    **{"HKT": 8, "JST": 9, "KST": 9, "AEST": 10, "AEDT": 11, "NZST": 12, "NZDT": 13, "BRT": -3, "EDT": -4, "EST": -5},
    **{"CDT": -5, "CST": -6, "MDT": -6, "MST": -7, "PDT": -7, "PST": -8},
}
_INITIALS = {"PT": "America/Los_Angeles", "MT": "America/Denver", "CT": "America/Chicago", "ET": "America/New_York"}
_PLACES = {
    "America/Los_Angeles": "Pacific, Los Angeles, San Francisco, Seattle",
    "America/Denver": "Mountain, Denver",
    "America/Chicago": "Central, Chicago",
    "America/New_York": "Eastern, New York, Toronto",
    "America/Sao_Paulo": "Sao Paulo, São Paulo",
    "Europe/London": "UK, London",
    "Europe/Berlin": "Central European, Amsterdam, Berlin, Madrid, Paris, Rome, Stockholm, Warsaw, Zurich",
    "Europe/Moscow": "Moscow",
    "Asia/Kolkata": "India, Bangalore, Delhi, Mumbai",
    "Asia/Shanghai": "China, Beijing, Shanghai",
    "Asia/Singapore": "Singapore",
    "Asia/Seoul": "Korea, Seoul",
    "Asia/Tokyo": "Japan, Tokyo",
    "Australia/Sydney": "Sydney, Melbourne",
}
_ZONES = {place: zone for zone, places in _PLACES.items() for place in places.split(", ")} | _INITIALS
# A place alone is no zone: "at 11:07 in London" may be about a data centre, in UTC.
_NAMED = re.compile(
    rf"""\ (?:(?P<place>{any_of(_ZONES)})\ [Tt]ime\b
    | (?P<short>{any_of([*_INITIALS, "Pacific", "Eastern"])})(?!\ [A-Z])
    | (?P<database>(?:Africa|America|Asia|Australia|Europe|Pacific)/[A-Za-z_]{{3,30}}))""",
    re.VERBOSE,
)
_IN_BRACKETS = re.compile(
    rf"""(?:(?:\ in)?(?:\ [A-Z][^\W\d]+){{1,3}})? (?:(?:\ local)?\ [Tt]ime)?
    \ \((?P<zone>{"|".join(ABBREVIATION_HOURS)})
    (?:\ ?(?P<sign>[+−-])(?P<hours>[01]?\d)(?::?(?P<minutes>00|30|45))?)?\)""",
    re.VERBOSE,
)


def written_offset(match: re.Match[str]) -> int | None:
    """Seconds east of UTC, from the groups `zone`, `sign`, `hours` and `minutes`."""
    if match["sign"]:
        return (1 if match["sign"] == "+" else -1) * (int(match["hours"]) * 3600 + int(match["minutes"] or 0) * 60)
    return round(ABBREVIATION_HOURS[match["zone"]] * 3600) if match["zone"] else None


def offset_in_brackets(text: str, position: int) -> tuple[int | None, int] | None:
    """The offset in " in Tokyo (UTC+9)", and where those words end."""
    match = _IN_BRACKETS.match(text, position)
    return (written_offset(match), match.end()) if match else None


def named_zone(text: str, position: int) -> tuple[str, int] | None:
    """The database's name for " Pacific time", and where those words end."""
    match = _NAMED.match(text, position)
    zone = match and (match["database"] or _ZONES[match["place"] or match["short"]])
    return (zone, match.end()) if match and zone and tz.gettz(zone) else None


def offset_at(zone: str, local: datetime) -> int:
    offset = local.replace(tzinfo=tz.gettz(zone)).utcoffset()
    return round(offset.total_seconds()) if offset else 0
