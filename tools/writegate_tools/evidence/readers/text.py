"""Any text as records. One source may mix formats, so each run of lines goes to the reader that can read it."""

import re
from bisect import bisect_left
from dataclasses import replace

from writegate_tools.evidence.readers.diffs import read_diff
from writegate_tools.evidence.readers.grids import read_commented_grid, read_grid
from writegate_tools.evidence.readers.html_text import is_html, visible_text
from writegate_tools.evidence.readers.json_text import parse_json
from writegate_tools.evidence.readers.lines import Line, Read, split_lines
from writegate_tools.evidence.readers.rows import RULE
from writegate_tools.evidence.readers.running_text import read_running_text
from writegate_tools.evidence.readers.settings import read_settings
from writegate_tools.evidence.readers.tree import Flattener, Node
from writegate_tools.evidence.readers.yaml_text import parse_yaml
from writegate_tools.evidence.records import Field, Record
from writegate_tools.evidence.view import View

_INVISIBLE = re.compile(
    r"""\x1b\[[0-9;:?]*[\ -/]*[@-~]       # colours and cursor movement
    | \x1b\][^\x07\x1b]*(?:\x07|\x1b\\)  # window titles and links
    | \x1b\(B | \ufeff | \r\n?""",
    re.VERBOSE,
)
_HEADING = re.compile(
    r"#{1,6} (.{1,100})$|_{3,} (.{1,100}?) _{3,}$|={3,} (\D{1,100}?) ={3,}$|(\$ .{1,160})$|(commit \w{7})"
)
_YAML_COMMENT = re.compile(r"(?m)^ *+(.{0,120}?(?<!\S)# .+|#.+)|(?<= )(# .+)")
_CODE_COMMENT = re.compile(r"[\s,]*/[/*]")
_DEEPEST_WRAPPING = 4
_SHORT_JSON = 60
"""Up to this length, brackets that open a line of text are part of that text, as in "[1] See the manual"."""


def cleaned(text: str) -> View:
    """The text without colour codes, a byte-order mark or carriage returns."""
    return View.rewriting(text, _INVISIBLE, lambda code: "\n" * (code[0] == "\r"))


class TextReader:
    def __init__(self, nested: bool = True) -> None:
        """Without `nested`, JSON and YAML are read as lines of text."""
        self.trees: list[Node] = []
        self.cut_off = False
        self._wrapping = 0 if nested else _DEEPEST_WRAPPING
        self._not_json: tuple[str, int] = ("", 0)
        self._flattener = Flattener(self._read_wrapped)

    def read(self, raw: str) -> list[Record]:
        view = cleaned(raw)
        if is_html(view.text):
            page = visible_text(view.text)
            return [view.place(page.place(record)) for record in self._read_lines(page.text)]
        records = self._read_yaml(view.text) or self._read_lines(view.text)
        return records if len(view.text) == len(raw) else [view.place(record) for record in records]

    def _read_wrapped(self, text: str) -> list[Record]:
        self._wrapping += 1
        try:
            return self.read(text)
        finally:
            self._wrapping -= 1

    def _read_yaml(self, text: str) -> list[Record]:
        documents = parse_yaml(text) if self._wrapping < _DEEPEST_WRAPPING else None
        if not documents:
            return []
        self.trees += documents
        comments = [
            Record(*match.span(match.lastindex or 0), (Field("", match[1] or match[2]),))
            for match in _YAML_COMMENT.finditer(text)
        ]
        return [*(record for document in documents for record in self._flattener.records(document)), *comments]

    def _read_lines(self, text: str) -> list[Record]:
        lines = split_lines(text)
        records: list[Record] = []
        heading: tuple[Field, ...] = ()
        parents: list[tuple[int, Field]] = []
        at = 0
        while at < len(lines):
            line = lines[at]
            if not line.text.strip() or RULE.match(line.text):
                at += 1
                continue
            parents = [parent for parent in parents if parent[0] < _depth(line)]
            title = _HEADING.match(line.text)
            structured = read_commented_grid(lines, at) or (None if title else self._read_structure(text, lines, at))
            title = None if structured else title
            found, after = structured or read_running_text(lines, at)
            context = (*(() if title else heading), *(field for _, field in parents[-2:]))
            records += [replace(record, context=(*context, *record.context)) if context else record for record in found]
            if title:
                heading = (Field("", "".join(title.groups(""))),)
            elif not structured and len(line.text) <= 140:
                parents.append((_depth(line), found[0].fields[0]))
            at = after
        return records

    def _read_structure(self, text: str, lines: list[Line], at: int) -> Read | None:
        return (
            self._read_json(text, lines, at) or read_diff(lines, at) or read_grid(lines, at) or read_settings(lines, at)
        )

    def _read_json(self, text: str, lines: list[Line], at: int) -> Read | None:
        start = lines[at].span[0]
        if text[start] not in "[{" or self._wrapping >= _DEEPEST_WRAPPING:
            return None
        if text[start] == "[" and text is self._not_json[0] and start < self._not_json[1]:
            return None
        node, whole = parse_json(text, start)
        # Hosts cut long results off in mid-object, and what came before the cut is still evidence.
        if not whole and (node.end - start <= _SHORT_JSON or '":' not in text[start : node.end]):
            # Each list inside this one would be read up to the same place again.
            self._not_json = text, node.end
            return None
        after = bisect_left(lines, node.end, key=lambda line: line.start)
        last = lines[after - 1]
        rest = last.text[node.end - last.start :]
        has_rest = bool(rest.replace(",", "").strip())
        if whole and has_rest and node.end - start < _SHORT_JSON:
            return None
        self.trees.append(node)
        self.cut_off |= not whole and not _CODE_COMMENT.match(text, node.end)
        neighbours = (line.text.startswith("{") for line in (*lines[max(at - 1, 0) : at], *lines[after : after + 1]))
        records = list(self._flattener.records(node, group="items" if any(neighbours) else ""))
        if has_rest:
            records += read_running_text([Line(rest, node.end)], 0)[0]
        return records, after


def _depth(line: Line) -> int:
    """A list item counts as indented under the line that introduces it."""
    return line.indent + bool(re.match(r"\s*(?:[-*•]|\d{1,2}[.)]) ", line.text))
