"""Tables in aligned columns, as kubectl, docker, df and ps print them."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import islice, pairwise

from writegate_tools.evidence.readers.lines import Line, Read
from writegate_tools.evidence.readers.rows import LABEL, row_record, rows_after

# Text that only looks like a header is told by a few rows, so that it is not measured again from every line.
_FIRST_LOOK = 30
_MEASURED_ROWS = 500


def read_columns(lines: list[Line], at: int) -> Read | None:
    header = lines[at].text.expandtabs().rstrip()
    if not _is_header(header):
        return None
    return _processes(lines, at, header) or _aligned(lines, at, header)


def _processes(lines: list[Line], at: int, header: str) -> Read | None:
    """ps pushes a row to the right when a number is too wide, but only its last column holds spaces."""
    names = header.split()
    if "PID" not in names or names[-1] not in ("CMD", "COMMAND") or "STARTED" in names:
        return None
    records, after = [], at
    for index, text in _rows(lines, at, header):
        words = text.split()
        if len(words) < len(names) or not words[names.index("PID")].isdecimal():
            return None
        cells = [*words[: len(names) - 1], " ".join(words[len(names) - 1 :])]
        records.append(row_record(names, cells, *lines[index].span, at))
        after = index + 1
    return (records, after) if records else None


def _aligned(lines: list[Line], at: int, header: str) -> Read | None:
    remaining = _rows(lines, at, header)
    rows: list[tuple[int, str]] = []
    for count in (_FIRST_LOOK, _MEASURED_ROWS - _FIRST_LOOK):
        rows += islice(remaining, count)
        edges = _edges(header, [text for _, text in rows]) if rows else []
        if len(edges) < 2:
            return None
    rows += remaining
    names = [header[start:end].strip() for start, end in pairwise([*edges, len(header)])]
    return [row_record(names, _cut(text, edges), *lines[index].span, at) for index, text in rows], rows[-1][0] + 1


def _is_header(header: str) -> bool:
    words = header.split()
    capitals = header.isupper() or all(word[0].isupper() or word[0] in "%1" or len(word) <= 2 for word in words)
    return (
        len(re.findall(r"\S  +(?=\S)", header)) >= (1 if capitals else 2)
        and all((LABEL.fullmatch(word) or word[0] == "(") and not word.endswith(":") for word in words)
        and not header.endswith(".")
    )


def _rows(lines: list[Line], at: int, header: str) -> Iterator[tuple[int, str]]:
    after = at + 1
    for index, line in rows_after(lines, at):
        text = line.text.expandtabs()
        resumes = index > after and not lines[index - 1].text.strip()
        if not _is_row(text, header) or (resumes and not _carries_on(text, header)):
            return
        yield index, text
        after = index + 1


def _is_row(text: str, header: str) -> bool:
    words, labels = len(text.split()), len(re.split(r"  +", header.strip()))
    return words >= max(2, labels // 2) and ("  " in text.strip() or words == len(header.split()))


def _carries_on(text: str, header: str) -> bool:
    """Whether a row after an empty line belongs to the same table."""
    is_header = all(LABEL.fullmatch(word) and word[0].isupper() for word in text.split())
    return not is_header and all(" " in text[gap.start() : gap.end()] for gap in re.finditer(r"  +", header.strip()))


def _edges(header: str, rows: list[str]) -> list[int]:
    """A column starts where a gap between two header words is a gap in nearly every row too."""
    edges = [0]
    words = list(re.finditer(r"\S+", header))
    gaps = [(0, words[0].start())] if words[0].start() > 6 and all(row[:4].strip() for row in rows) else []
    for start, end in [*gaps, *((left.end(), right.start()) for left, right in pairwise(words))]:
        crossed, edge = min((sum(row[at : at + 1].strip() != "" for row in rows), -at) for at in range(start, end))
        word = header[end:].split(maxsplit=1)[0]
        # One space may be inside a label, as in "Mounted on", unless values stand under the second word.
        divides = end - start > 1 or any(row[end : end + len(word)].strip() for row in rows)
        if divides and crossed <= len(rows) // 5:
            edges.append(-edge + 1)
        elif end - start > 1 and crossed > len(rows) // 2:
            return []
    return edges


def _cut(text: str, edges: list[int]) -> list[str]:
    """A cell that overflows its column keeps its whole word."""
    if len(loose := re.split(r"  +", text.strip())) == len(edges):
        return loose
    cells: list[list[str]] = [[] for _ in edges]
    for word in re.finditer(r"\S+", text):
        cells[bisect_right(edges, word.start()) - 1].append(word[0])
    return [" ".join(words) for words in cells]
