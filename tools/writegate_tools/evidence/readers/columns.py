"""Tables in aligned columns, as kubectl, docker, df and ps print them."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import islice, pairwise

from writegate_tools.evidence.readers.lines import Line, Read
from writegate_tools.evidence.readers.rows import LABEL, Row, rows_after, table_records
from writegate_tools.evidence.readers.uneven_rows import shape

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
    rows: list[Row] = []
    after = at
    for index, text in _rows(lines, at, header):
        words = text.split()
        if len(words) < len(names) or not words[names.index("PID")].isdecimal():
            if len(rows) < _FIRST_LOOK:
                return None
            break
        cells = [*words[: len(names) - 1], " ".join(words[len(names) - 1 :])]
        rows.append(Row(cells, *lines[index].span))
        after = index + 1
    return (table_records(names, rows, at), after) if rows else None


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
    cut = [Row(_cut(text, edges), *lines[index].span, not _is_row(text, header)) for index, text in rows]
    return table_records(names, cut, at), rows[-1][0] + 1


def _is_header(header: str) -> bool:
    words = header.split()
    capitals = header.isupper() or all(word[0].isupper() or word[0] in "%1" or len(word) <= 2 for word in words)
    return (
        len(re.findall(r"\S  +(?=\S)", header)) >= (1 if capitals else 2)
        and all((LABEL.fullmatch(word) or word[0] == "(") and not word.endswith(":") for word in words)
        and not header.endswith(".")
    )


def _rows(lines: list[Line], at: int, header: str) -> Iterator[tuple[int, str]]:
    after, previous = at + 1, ""
    for index, line in rows_after(lines, at):
        text = line.text.expandtabs()
        resumes = index > after and not lines[index - 1].text.strip()
        if (resumes and not _carries_on(text, header)) or (previous and _starts_table(text, header, previous)):
            return
        if not (_is_row(text, header) or _is_short_row(text, header, previous)):
            return
        yield index, text
        after, previous = index + 1, text


def _is_short_row(text: str, header: str, previous: str) -> bool:
    """Too few cells to be told from text, but it starts with a name like that of the row above."""
    words, above = text.split(), previous.split()[:1]
    is_alike = bool(above) and shape(words[0]) == shape(above[0]) and not words[0].isalpha()
    return is_alike and len(words) <= len(header.split()) and not words[0].isdecimal()


def _starts_table(text: str, header: str, previous: str) -> bool:
    """Whether this is the header of the next command's output, with no empty line before it."""
    if text.islower() or not _is_header(text.rstrip()) or (_is_header(previous.rstrip()) and text.rstrip() != header):
        return False
    is_aligned = all(" " in text[gap.start() : gap.end()] for gap in re.finditer(r"  +", header))
    return text.rstrip() == header or (text.isupper() and not re.search(r"\d", text)) or not is_aligned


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
