"""Whether a source is the whole of something or only a part, and whether its command failed."""

import re
from collections.abc import Sequence

from writegate_tools.evidence.records import Field, Record
from writegate_tools.evidence.tables import Table

_PART_IN_ORIGIN = re.compile(
    r"""\b(?:head|tail)\b(?!\ -n\ ?\+1\b)(?=\ -|\ *$|\ *[|;"']|\ /) | --tail[=\ ]\d+
    | journalctl.{0,500}\ -n\ ?\d+ | git\ log.{0,500}\ -(?:n\ ?)?\d+\b | \bpage[=\ ]\d+""",
    re.VERBOSE,
)
_ONLY_LINE_LIMIT = re.compile(r"[^|;&]*(?:\| *)?(?:\b(?:head|tail) -(?:n ?)?|--tail[= ])(\d{1,9})(?: [\w./-]+)?")
_LIMIT_IN_ORIGIN = re.compile(r"(?i)\b(?:limit|per_page|page_?size|max[-_]?(?:results|items|count))[\"=: ]+(\d+)")
_OFFSET_IN_ORIGIN = re.compile(r"(?i)\b(?:offset|skip|start_?at)[\"=: ]+[1-9]\d*")
_COUNT = r"(?<![\d,])\d[\d,]{0,14}"
_SHOWING = re.compile(
    rf"""\b(?:showing|displaying|first|last|top|results?|rows?)\ (?:(?P<first>{_COUNT})\ ?(?:-|–|to)\ ?)?
    (?P<last>{_COUNT})\b[^\n\d]{{0,20}}\ of\ (?:about\ )?(?P<total>{_COUNT})""",
    re.VERBOSE | re.IGNORECASE,
)
_PAGE = re.compile(r"(?i)\bpage (\d+) ?(?:of|/) ?(\d+)")
_LINE_START = r"^[^\w\n]{0,40}"
_CUT = re.compile(
    rf"""[\[(<.…]\ ?(?:output\ |results?\ |log\ )?truncated
    | {_LINE_START}(?:output|results?|log)\ (?:was\ |is\ )?truncated
    | (?:\.\.\.|…|\band)\ ?\(?\d[\d,]{{0,14}}\ more\b
    | {_COUNT}\ (?:more\ |earlier\ )?(?:lines|rows|items|results|characters)\ (?:omitted|not\ shown|hidden|truncated)
    | rel="next" | {_LINE_START}--\ ?more\ ?--""",
    re.VERBOSE | re.IGNORECASE | re.MULTILINE,
)
_MORE_FIELD = re.compile(
    r"(?i)(?:^|\.)(?:has_?more|more|has_?next(?:_?page)?|is_?truncated|truncated|incomplete_results)$"
)
_LAST_FIELD = re.compile(r"(?i)(?:^|\.)is_?last(?:_?page)?$")
_NEXT_FIELD = re.compile(
    r"""(?:^|\.)(?:next(?:_?(?:page|cursor|continuation|token|marker|link|offset|records|url))*
    | metadata\.continue | LastEvaluatedKey\..+)$""",
    re.VERBOSE | re.IGNORECASE,
)
# `next` is also a package, a release channel and a timer's next run.
_VERSION_OR_TIME = re.compile(r"[~^v]?\d+\.\d|(?:\w{3} )?\d{4}-\d\d-\d\d")
_TOTAL_FIELD = re.compile(
    r"(?i)^(?:meta\.|pagination\.|hits\.)?total(?:_?(?:count|size|results|items|entries)|\.value)?$"
)
_EXIT = re.compile(
    rf"""{_LINE_START}(?:(?:process|command)\ )?(?:exit(?:ed)?|return(?:ed)?|(?:completed|failed)\ with\ exit)
    (?:\ with)?(?:[\ _]?(?:code|status))?[\"=:\ ]+(\d{{1,3}})\W*$""",
    re.VERBOSE | re.IGNORECASE | re.MULTILINE,
)
_EXIT_IN_ORIGIN = re.compile(r"(?i)[(\[#,] ?exit(?:ed)?(?: with)?(?:[ _](?:code|status))?[=: ]+(\d{1,3})\W*$")


def partial_because(text: str, origin: str, records: Sequence[Record], tables: Sequence[Table]) -> str | None:
    """The words that show a source to be a page, a tail or a sample."""
    rows = len(tables[0].records) if tables else 0
    return _part_asked_for(origin, text, rows) or _part_announced(text) or _paging_field(records, rows)


def _part_asked_for(origin: str, text: str, rows: int) -> str | None:
    limit = _LIMIT_IN_ORIGIN.search(origin)
    room_left = bool(limit and rows < _count(limit[1]))
    parts = [match[0].strip() for match in _PART_IN_ORIGIN.finditer(origin)]
    if rows and room_left and parts == ["page=1"]:
        parts = []
    # `tail -n 100` that printed 12 lines printed everything, unless a later command filtered them.
    # A count near the limit may be an excerpt that the agent trimmed.
    lines = _ONLY_LINE_LIMIT.fullmatch(origin) if len(parts) == 1 else None
    if parts and not (lines and text.count("\n") + 1 < int(lines[1]) / 2):
        return parts[0]
    if limit and not room_left:
        return limit[0]
    return offset[0] if (offset := _OFFSET_IN_ORIGIN.search(origin)) else None


def _part_announced(text: str) -> str | None:
    if cut := _CUT.search(text):
        return cut[0].strip()
    if (page := _PAGE.search(text)) and page[2] != "1":
        return page[0]
    shown = _SHOWING.search(text)
    if shown and (_count(shown["last"]) < _count(shown["total"]) or _count(shown["first"] or "1") > 1):
        return shown[0]
    return None


def _paging_field(records: Sequence[Record], rows: int) -> str | None:
    fields = [field for record in records if not record.group for field in record.fields if field.name]
    # A bare `total` counts rows only beside other paging fields; on an order it is money.
    is_envelope = len(fields) <= 2 or any(re.search("(?i)page|limit|offset|start|max", field.name) for field in fields)
    for field in fields:
        counts_rows = _TOTAL_FIELD.match(field.name) and (is_envelope or field.name.lower() != "total")
        if _promises_more(field) or (counts_rows and field.value.isdecimal() and _count(field.value) > rows > 0):
            return str(field)[:80]
    return None


def _promises_more(field: Field) -> bool:
    value = field.value.lower()
    if _NEXT_FIELD.search(field.name):
        other_meaning = field.name.lower().endswith("next") and _VERSION_OR_TIME.match(value)
        return not (field.is_empty or value == "false" or other_meaning)
    flag = {"true": _MORE_FIELD, "false": _LAST_FIELD}.get(value)
    return bool(flag and flag.search(field.name))


def _count(digits: str) -> int:
    return int(digits.replace(",", "")[:15])


def exit_status(text: str, origin: str) -> int | None:
    """The status of the source's own command, where it is stated."""
    stated = _EXIT_IN_ORIGIN.search(origin) or _EXIT.search(text.strip().rpartition("\n")[2]) or _EXIT.match(text[:80])
    return int(stated[1]) if stated else None
