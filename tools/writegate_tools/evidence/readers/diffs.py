"""Unified diffs: what each file gains and loses."""

import re
from itertools import groupby

from writegate_tools.evidence.readers.lines import Line, Read
from writegate_tools.evidence.records import Field, Record

CHANGES, FILES = "changes", "changed_files"
_HEADER = re.compile(
    r"diff --git |index [0-9a-f]+\.\.|--- |\+\+\+ |(?:new|deleted) file mode|(?:old|new) mode"
    r"|similarity|rename |Binary files"
)
_PATH = re.compile(r"(?m)^(?:\+\+\+|---) (?:[ab]/)?(?!/dev/null)([^\t\n]+(?=\t)|\S+)|^diff --git \S+ b/(\S+)")
_BODY = re.compile(r"[-+ ]|@@|\\ No newline|$")
_SIGNS = {"+": "added", "-": "removed", " ": "unchanged"}
_LINES_IN_RECORD = 4


def read_diff(lines: list[Line], at: int) -> Read | None:
    if not (lines[at].text.startswith(("diff --git ", "@@ -")) or _starts_file(lines, at)):
        return None
    body = at
    while (
        body < len(lines)
        and _HEADER.match(lines[body].text)
        and (body == at or not lines[body].text.startswith("diff"))
    ):
        body += 1
    header = "\n".join(line.text for line in lines[at:body])
    paths = _PATH.findall(header)
    file = (Field("file", "".join(paths[-1])),) if paths else ()
    after = body
    while after < len(lines) and _BODY.match(lines[after].text) and not _starts_file(lines, after):
        after += 1
    records = _hunks(lines[body:after], file)
    if file:
        counts = [
            Field(f"lines {_SIGNS[sign]}", str(sum(line.text[:1] == sign for line in lines[body:after])))
            for sign in "+-"
        ]
        summary = (*file, Field("change", _change(header)), *counts)
        records.insert(0, Record(lines[at].start, lines[body - 1].span[1], summary, group=FILES))
    elif not records:
        records = [Record(*line.span, (Field("", line.text.strip()),)) for line in lines[at:after] if line.text.strip()]
    return records, after


def _starts_file(lines: list[Line], at: int) -> bool:
    return lines[at].text.startswith("--- ") and at + 1 < len(lines) and lines[at + 1].text.startswith("+++ ")


def _change(header: str) -> str:
    if "new file mode" in header or "--- /dev/null" in header:
        return "new file added"
    if "deleted file mode" in header or "+++ /dev/null" in header:
        return "file deleted"
    renamed = re.search(r"rename from (.+)", header)
    return f"renamed from {renamed[1]}" if renamed else "modified"


def _hunks(lines: list[Line], file: tuple[Field, ...]) -> list[Record]:
    records = []
    context = file
    # A run of removed lines stays with the added lines that replace it.
    for mark, run in groupby(
        (line for line in lines if line.text[1:].strip()), lambda line: line.text[0].replace("-", "+")
    ):
        block = list(run)
        if mark == "@":
            scope = block[-1].text.rpartition("@@")[2].strip()
            context = (*file, Field("in", scope)) if scope else file
        elif mark != "\\":
            size = len(block) if mark == "+" and len(block) <= 2 * _LINES_IN_RECORD else _LINES_IN_RECORD
            for first in range(0, len(block), size):
                part = block[first : first + size]
                fields = tuple(
                    Field(_SIGNS[sign], " ".join(line.text[1:].strip() for line in same))
                    for sign, same in groupby(part, lambda line: line.text[0])
                )
                records.append(Record(part[0].start, part[-1].span[1], fields, context, CHANGES))
    return records
