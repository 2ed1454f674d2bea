"""Everything that is read out of one source's text."""

from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
from numpy.typing import NDArray

from writegate_tools.evidence import coverage
from writegate_tools.evidence.readers.lines import split_lines
from writegate_tools.evidence.readers.text import TextReader, cleaned
from writegate_tools.evidence.readers.tree import Node, too_deep
from writegate_tools.evidence.records import Field, Record
from writegate_tools.evidence.retrieval import Index
from writegate_tools.evidence.tables import Table, find_tables
from writegate_tools.evidence.view import View
from writegate_tools.text.moments import find_moments


@dataclass(frozen=True, eq=False)
class Document:
    content: str
    origin: str
    records: list[Record]
    trees: list[Node]
    cut_off: bool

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
    def partial_because(self) -> str | None:
        if self.cut_off:
            return "its JSON is cut off"
        return coverage.partial_because(self.text, self.origin, self.records, self.tables)

    @cached_property
    def exit_status(self) -> int | None:
        return coverage.exit_status(self.text, self.origin)

    @cached_property
    def states_a_time(self) -> bool:
        """Whether the text opens by saying when it was taken, as `top` and `date` do."""
        return any(moment.clock is not None for moment in find_moments(self.text[:200].partition("\n")[0]))


@lru_cache(maxsize=64)
def read_document(content: str, origin: str) -> Document:
    reader = TextReader()
    try:
        records = reader.read(content)
    except RecursionError as error:
        # Each layer of JSON inside a string may be within the limit while their sum is not.
        raise too_deep() from error
    return Document(content, origin, records, reader.trees, reader.cut_off)
