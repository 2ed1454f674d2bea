"""Lines with their offsets, and what a reader gives back for a run of them."""

from dataclasses import dataclass
from itertools import accumulate

from writegate_tools.evidence.records import Record


@dataclass(frozen=True, slots=True)
class Line:
    text: str
    start: int

    @property
    def indent(self) -> int:
        return len(self.text) - len(self.text.lstrip())

    @property
    def span(self) -> tuple[int, int]:
        return self.start + self.indent, max(self.start + self.indent, self.start + len(self.text.rstrip()))


Read = tuple[list[Record], int]
"""Records, and the index of the first line that was not used."""


def split_lines(text: str) -> list[Line]:
    texts = text.split("\n")
    return list(map(Line, texts, accumulate((len(line) + 1 for line in texts), initial=0)))
