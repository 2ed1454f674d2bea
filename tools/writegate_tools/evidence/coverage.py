"""Whether a source is the whole of something or only a part, and whether its command failed."""

import re
from collections.abc import Sequence

from writegate_tools.evidence.origins import row_limit
from writegate_tools.evidence.readers.html_text import is_html
from writegate_tools.evidence.records import Field, Record
from writegate_tools.evidence.tables import Table

_PART_IN_ORIGIN = re.compile(
    r"""\b(?:head|tail)\b(?!\ -n\ ?\+1\b)(?=\ -|\ *$|\ *[|;"']|\ /) | --tail[=\ ]\d+
    | journalctl.{0,500}\ -n\ ?\d+ | git\ log.{0,500}\ -(?:n\ ?)?\d+\b | \bpage(?:[=\ ]|":\ ?)(?!1\b)\d+
    | \bsed\ -n\ ['"]?\d+,\d+p | (?i:\bselect(?:-object)?\ -(?:first|last)\ \d+ | \ -(?:TotalCount|Tail)\ \d+)
    | \bjq\ .{0,200}?\.\[\d*:\d*\] | \bgrep\ .{0,200}?(?<=\ )-m\ ?\d+""",
    re.VERBOSE,
)
_FIRST_PAGE = re.compile(r"\bpage[=\ ]1\b")
_LAST_LINE_LIMIT = re.compile(r"(?:\b(?:head|tail) -(?:n ?)?|--tail[= ])(\d{1,9})(?: [\w./-]+)?$")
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
    | rel="next" | ^Type\ "it"\ for\ more | {_LINE_START}--\ ?more\ ?--""",
    re.VERBOSE | re.IGNORECASE | re.MULTILINE,
)
_CUT_WORDS = ("truncated", "more", "omitted", "not shown", "hidden", 'rel="next"')
_MORE_FIELD = re.compile(
    r"(?i)(?:^|\.)(?:has_?more|more|has_?next(?:_?page)?|is_?truncated|truncated|incomplete_results)$"
)
_LAST_FIELD = re.compile(r"(?i)(?:^|\.)is_?last(?:_?page)?$")
_NEXT_FIELD = re.compile(
    r"""(?:^|\.)(?:next(?:_?(?:page|cursor|continuation|token|marker|link|offset|records|url))*
    | metadata\.continue | LastEvaluatedKey\..+)$""",
    re.VERBOSE | re.IGNORECASE,
)
_PAGING_WORDS = ("more", "next", "truncated", "incomplete_results", "last", "total", "continue")
_PAGING_KEY = re.compile(
    rf"""^[\ \t-]*+[\w.]{{0,20}}(?:{"|".join(_PAGING_WORDS)})\w{{0,30}}\ *[:=|]
    | (?:{"|".join(_PAGING_WORDS)})\w{{0,30}}\\*":""",
    re.VERBOSE | re.MULTILINE,
)
_OPENS_JSON = re.compile(r"(?m)^[ \t]*+[\[{]")
# Labels, and between two of them a delimiter or a gap. Or the rule under any header.
_MAY_BE_HEADER = re.compile(
    r"""^[\ \t|│┃"#/%,;]*+[^\W\d](?=[^\n]*?(?:[,;\t|│┃]|\ \ \S))[\w\ \t%/().#*:<>$€£°?'&+@,;|│┃"-]*+$
    | -[\ :]?[|+]""",
    re.VERBOSE | re.MULTILINE,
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


def stated_cut(text: str, origin: str) -> str | None:
    """The words that show a source to be a page, a tail or a sample, as far as its records are not needed."""
    return _part_asked_for(origin, text) or _part_announced(text)


def needs_records(text: str, origin: str) -> bool:
    """Whether the records could show a cut that `stated_cut` misses. Every check asks this of every source."""
    if row_limit(origin) or _FIRST_PAGE.search(origin) or is_html(text):
        return True
    folded = text.lower()
    has_paging_key = any(word in folded for word in _PAGING_WORDS) and _PAGING_KEY.search(folded)
    return bool(has_paging_key or ('":' in text and _OPENS_JSON.search(text)) or _MAY_BE_HEADER.search(text))


def cut_because(text: str, origin: str, records: Sequence[Record], tables: Sequence[Table]) -> str | None:
    rows = len(tables[0].records) if tables else 0
    lines = text.strip().count("\n") + 1
    # A file is read by the line, whatever tables are in it.
    listed = lines if not tables or "file_path" in origin else rows
    if (limit := row_limit(origin)) and (listed == limit.rows if limit.is_default else listed >= limit.rows):
        return limit.written
    if (limit is None or not rows) and (first := _FIRST_PAGE.search(origin)):
        return first[0]
    return stated_cut(text, origin) or _paging_field(records, rows) or _uneven_row(tables)


def _part_asked_for(origin: str, text: str) -> str | None:
    parts = [match[0].strip() for match in _PART_IN_ORIGIN.finditer(origin)]
    # `tail -n 100` that printed 12 lines printed everything, unless a later command filtered them.
    # A count near the limit may be an excerpt that the agent trimmed.
    lines = _LAST_LINE_LIMIT.search(origin[-300:]) if len(parts) == 1 else None
    if parts and not (lines and text.count("\n") + 1 < int(lines[1]) / 2):
        return parts[0]
    return offset[0] if (offset := _OFFSET_IN_ORIGIN.search(origin)) else None


def _uneven_row(tables: Sequence[Table]) -> str | None:
    uneven = next((record for table in tables[:1] for record in table.records if record.is_uneven), None)
    return f"its row {uneven.fields[0].value[:40]} has too few or too many cells" if uneven else None


def _part_announced(text: str) -> str | None:
    # These patterns are slow, and most texts have none of their words.
    folded = text.lower()
    if any(word in folded for word in _CUT_WORDS) and (cut := _CUT.search(text)):
        return cut[0].strip()
    if "page " in folded and (page := _PAGE.search(text)) and page[2] != "1":
        return page[0]
    shown = _SHOWING.search(text) if " of " in folded else None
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
