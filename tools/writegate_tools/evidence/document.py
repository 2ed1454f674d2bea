"""Everything that is read out of one source's text."""

from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
from numpy.typing import NDArray

from writegate_tools.errors import InvalidInput
from writegate_tools.evidence import coverage, origins
from writegate_tools.evidence.readers.lines import split_lines
from writegate_tools.evidence.readers.text import TextReader, cleaned
from writegate_tools.evidence.readers.tree import Node, too_deep
from writegate_tools.evidence.records import Field, Record
from writegate_tools.evidence.retrieval import Index
from writegate_tools.evidence.tables import Table, find_tables
from writegate_tools.evidence.view import View
from writegate_tools.text.moments import find_moments
from writegate_tools.text.shortening import shortened


@dataclass(frozen=True)
class _Parsed:
    records: list[Record]
    trees: list[Node]
    cut_off: bool
    is_too_deep: bool


@dataclass(frozen=True, eq=False)
class Document:
    """Nothing is read until it is asked for, since most sources are never cited."""

    content: str
    origin: str

    @cached_property
    def _parsed(self) -> _Parsed:
        reader, is_too_deep = TextReader(), False
        try:
            records = reader.read(self.content)
        # Each layer of JSON inside a string may be within the limit while their sum is not.
        except (InvalidInput, RecursionError):
            reader, is_too_deep = TextReader(nested=False), True
            records = reader.read(self.content)
        return _Parsed(records, reader.trees, reader.cut_off, is_too_deep)

    @property
    def records(self) -> list[Record]:
        return self._parsed.records

    @property
    def trees(self) -> list[Node]:
        return self._parsed.trees

    def require_within_depth(self) -> None:
        """For a source that can be sent again. One that cannot is read as plain text."""
        if self._parsed.is_too_deep:
            raise too_deep()

    @cached_property
    def view(self) -> View:
        return cleaned(self.content)

    @property
    def text(self) -> str:
        return self.view.text

    @cached_property
    def folded(self) -> str:
        return self.text.casefold()

    @cached_property
    def _spans(self) -> NDArray[np.int64]:
        return np.array([(record.start, record.end) for record in self.records], np.int64).reshape(-1, 2)

    def positions_at(self, start: int, end: int) -> list[int]:
        """The records that a span touches, leaving out a parent that only encloses them."""
        starts, ends = self._spans.T
        touched = [int(at) for at in np.flatnonzero((starts < end) & (start < ends))]
        enclosing = [at for at in touched if starts[at] <= start and end <= ends[at]]
        innermost = min(enclosing, key=lambda at: ends[at] - starts[at], default=None)
        inner = [at for at in touched if at not in enclosing]
        if innermost is None or (inner and (starts[innermost], ends[innermost]) != (start, end)):
            return inner
        return [innermost]

    @cached_property
    def index(self) -> Index:
        return Index(self.records)

    @cached_property
    def tables(self) -> list[Table]:
        return find_tables(self.records)

    @cached_property
    def lines(self) -> Table:
        """Every source can be queried line by line, whatever else was found in it."""
        view = self.view
        rows = (
            view.place(
                Record(
                    *line.span,
                    (Field("", line.text.strip()),),
                    columns=(Field("n", str(number)), Field("line", line.text)),
                )
            )
            for number, line in enumerate(split_lines(view.text), 1)
            if line.text.strip()
        )
        return Table("lines" if self.tables else "", tuple(rows))

    @cached_property
    def cut_because(self) -> str | None:
        """What shows that some of what was asked for is missing: a page, a tail, a row that cannot be read."""
        if not coverage.needs_records(self.text, self.origin):
            return coverage.stated_cut(self.text, self.origin)
        if self._parsed.cut_off:
            return "its JSON is cut off"
        return coverage.cut_because(self.text, self.origin, self.records, self.tables)

    @cached_property
    def selections(self) -> list[origins.Selection]:
        """The filters that the output went through. If nothing came through, that is the whole answer."""
        return origins.selections(self.origin) if self.text.strip() else []

    @cached_property
    def partial_because(self) -> str | None:
        """Why the source cannot show a count, "all" or "none" beyond its own rows."""
        return self.cut_because or self._filtered_because

    @property
    def stated_partial_because(self) -> str | None:
        """As much of `partial_because` as is known without reading the records."""
        return coverage.stated_cut(self.text, self.origin) or self._filtered_because

    @property
    def _filtered_because(self) -> str | None:
        filters = " | ".join(selection.written for selection in self.selections)
        return f"filtered by {shortened(filters, 120)}" if filters else None

    @cached_property
    def exit_status(self) -> int | None:
        return coverage.exit_status(self.text, self.origin)

    @cached_property
    def states_a_time(self) -> bool:
        """Whether the text opens by saying when it was taken, as `top` and `date` do."""
        return any(moment.clock is not None for moment in find_moments(self.text[:200].partition("\n")[0]))


@lru_cache(maxsize=64)
def read_document(content: str, origin: str) -> Document:
    return Document(content, origin)
