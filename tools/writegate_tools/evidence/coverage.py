"""Whether a source is the whole of something or only a part, and whether its command failed."""

import re
from collections.abc import Sequence

from writegate_tools.evidence.records import Record
from writegate_tools.evidence.tables import Table

_PART_IN_ORIGIN = re.compile(
    r"\b(?:head|tail)\b(?= -| *$| *[|;\"']| /)|--tail[= ]\d+|journalctl.* -n ?\d+|git log.* -(?:n ?)?\d+\b|\bpage[= ]\d+",
)
_LIMIT_IN_ORIGIN = re.compile(r"(?i)\b(?:limit|per_page|page_?size|max[-_]?(?:results|items|count))[\"=: ]+(\d+)")
_SHOWING = re.compile(
    r"(?i)\b(?:showing|displaying|first|last|top|results?|rows?) (?:\d+ ?(?:-|–|to) ?)?(\d[\d,]*)\b[^\n\d]{0,20} of (?:about )?(\d[\d,]*)"
)
_PAGE = re.compile(r"(?i)\bpage (\d+) ?(?:of|/) ?(\d+)")
_CUT = re.compile(
    r"""(?im)[\[(<.…]\ ?(?:output\ |results?\ |log\ )?truncated | ^\W*(?:output|results?|log)\ (?:was\ |is\ )?truncated
    | (?:\.\.\.|…|\band)\ ?\(?\d[\d,]*\ more\b | \d[\d,]*\ (?:more\ |earlier\ )?(?:lines|rows|items|results)\ (?:omitted|not\ shown|hidden)
    | rel="next" | ^\W*--\ ?more\ ?--""",
    re.VERBOSE,
)
_MORE_FIELD = re.compile(
    r"(?i)(?:^|\.)(?:has_?more|more|has_?next(?:_?page)?|is_?truncated|truncated|incomplete_results)$"
)
_NEXT_FIELD = re.compile(r"(?i)(?:^|\.)(?:@odata\.)?next(?:_?(?:page|cursor|token|marker|link|offset))*$")
_TOTAL_FIELD = re.compile(
    r"(?i)^(?:meta\.|pagination\.|hits\.)?total(?:_?(?:count|size|results|items|entries)|\.value)?$"
)
_EXIT = re.compile(
    r"""(?im)^\W*(?:(?:process|command)\ )?(?:exit(?:ed)?|return(?:ed)?|completed\ with\ exit|failed\ with\ exit)
    (?:\ with)?(?:[\ _]?(?:code|status))?[\"=:\ ]+(\d{1,3})\W*$""",
    re.VERBOSE,
)
_EXIT_IN_ORIGIN = re.compile(r"(?i)[(\[#,] ?exit(?:ed)?(?: with)?(?:[ _](?:code|status))?[=: ]+(\d{1,3})\W*$")


def partial_because(text: str, origin: str, records: Sequence[Record], tables: Sequence[Table]) -> str | None:
    """The words that show a source to be a page, a tail or a sample."""
    rows = len(tables[0].records) if tables else 0
    if match := _PART_IN_ORIGIN.search(origin) or _CUT.search(text):
        return match[0].strip()
    if (match := _LIMIT_IN_ORIGIN.search(origin)) and rows >= int(match[1][:12]):
        return match[0]
    if (match := _PAGE.search(text)) and match[2] != "1":
        return match[0]
    if (match := _SHOWING.search(text)) and _count(match[1]) < _count(match[2]):
        return match[0]
    for field in (field for record in records if not record.group for field in record.fields):
        more = _MORE_FIELD.search(field.name) and field.value.lower() == "true"
        following = _NEXT_FIELD.search(field.name) and not field.is_empty and field.value != "false"
        larger = _TOTAL_FIELD.match(field.name) and field.value.isdecimal() and _count(field.value) > rows > 0
        if more or following or (larger and _is_envelope(field.name, records)):
            return str(field)[:80]
    return None


def _count(digits: str) -> int:
    return int(digits.replace(",", "")[:15])


def _is_envelope(name: str, records: Sequence[Record]) -> bool:
    """A bare `total` counts rows only beside other paging fields; on an order it is money."""
    fields = [field.name.lower() for record in records if not record.group for field in record.fields]
    return (
        name.lower() != "total"
        or len(fields) <= 2
        or any(re.search("page|limit|offset|start|max", field) for field in fields)
    )


def exit_status(text: str, origin: str) -> int | None:
    """The status of the source's own command, where it is stated."""
    stated = _EXIT_IN_ORIGIN.search(origin) or _EXIT.search(text.strip().rpartition("\n")[2]) or _EXIT.match(text[:80])
    return int(stated[1]) if stated else None
