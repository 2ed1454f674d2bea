"""Whatever is not a table or a tree: log lines, test and CI output, code, prose."""

import re
from collections.abc import Iterator

from writegate_tools.evidence.readers.lines import Line, Read
from writegate_tools.evidence.records import Field, Record
from writegate_tools.text.moments import find_moments
from writegate_tools.text.sentences import sentence_spans

LOG = "log"
_LEVEL = re.compile(
    r"\b(?:TRACE|DEBUG|INFO|NOTICE|WARN(?:ING)?|ERROR|FATAL|CRIT(?:ICAL)?|PANIC)\b|(?<=\[)(?:error|warn|info|crit)(?=\])"
)
_LOGFMT = re.compile(r"(?<!\S)([A-Za-z_][\w.]{0,40})=(\"[^\"]*\"|\S*)")
_ACCESS = re.compile(r'"(?P<method>[A-Z]{3,7}) (?P<path>\S+) HTTP/[\d.]+" (?P<status>\d{3}) ')
_STAMPED = re.compile(r"\d:\d\d")
_WRAPPED = re.compile(r"\s*(?:[a-z(`]|[A-Z][a-z]+ [a-z])[^=:{};]*$")
_LONGEST_RECORD = 600


def read_running_text(lines: list[Line], at: int) -> Read:
    line = lines[at]
    stamp = find_moments(line.text[:70]) if _STAMPED.search(line.text, 0, 70) else []
    if stamp and len(line.text[: stamp[0].start].split()) <= 3 and len(line.text) <= _LONGEST_RECORD:
        time = Field("time", line.text[stamp[0].start : stamp[0].end])
        return [
            Record(*line.span, (Field("", line.text.strip()),), group=LOG, columns=(time, *_columns(line.text)))
        ], at + 1
    after = at + 1
    while after < min(len(lines), at + 40) and _wraps(lines[after - 1].text, lines[after].text):
        after += 1
    text = " ".join(line.text for line in lines[at:after])
    pieces = [(start, end) for span in sentence_spans(text) for start, end in _bounded(text, *span)]
    numbered = len(pieces) == 2 and pieces[0][1] - pieces[0][0] < 5
    if len(text) < 160 or numbered:
        pieces = [(pieces[0][0], pieces[-1][1])]
    return [
        Record(line.start + start, line.start + end, (Field("", " ".join(text[start:end].split())),))
        for start, end in pieces
        if not text[start:end].isspace()
    ], after


def _columns(text: str) -> Iterator[Field]:
    pairs = {key: value.strip('"') for key, value in _LOGFMT.findall(text)}
    if level := _LEVEL.search(text):
        pairs.setdefault("level", level[0])
    if request := _ACCESS.search(text):
        pairs |= request.groupdict()
    yield from (Field(key, value) for key, value in pairs.items() if key not in ("time", "line"))
    yield Field("line", text.strip())


def _wraps(line: str, following: str) -> bool:
    prose = len(line) >= 50 and len(line.split()) >= 7 and "  " not in line.strip()
    return prose and not line.rstrip().endswith((".", ":", ";", "{", ")")) and bool(_WRAPPED.match(following[:300]))


def _bounded(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    """A very long sentence as overlapping pieces, so that no fact is cut in two at an edge."""
    while end - start > _LONGEST_RECORD:
        cut = text.rfind(" ", start + _LONGEST_RECORD - 80, start + _LONGEST_RECORD)
        cut = cut if cut > 0 else start + _LONGEST_RECORD
        yield start, cut
        space = text.find(" ", cut - 200, cut - 120)
        start = space + 1 if space > 0 else cut - 200
    yield start, end
