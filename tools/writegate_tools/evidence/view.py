"""Text that was unwrapped from other text, and the way back to the original offsets."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterable
from dataclasses import replace

from writegate_tools.evidence.records import Record


class View:
    def __init__(self, pieces: Iterable[tuple[str, int, int]]) -> None:
        """Each piece is some of the new text, with the span of the original that it stands for."""
        self._pieces = [piece for piece in pieces if piece[0]]
        self._starts, position = [], 0
        for text, _, _ in self._pieces:
            self._starts.append(position)
            position += len(text)
        self.text = "".join(text for text, _, _ in self._pieces)

    @classmethod
    def rewriting(cls, text: str, pattern: re.Pattern[str], rewrite: Callable[[str], str], offset: int = 0) -> "View":
        pieces, position = [], 0
        for match in pattern.finditer(text):
            pieces.append((text[position : match.start()], offset + position, offset + match.start()))
            pieces.append((rewrite(match[0]), offset + match.start(), offset + match.end()))
            position = match.end()
        return cls([*pieces, (text[position:], offset + position, offset + len(text))])

    def original(self, start: int, end: int) -> tuple[int, int]:
        if not self._pieces:
            return 0, 0
        first = max(bisect_right(self._starts, start) - 1, 0)
        last = max(bisect_right(self._starts, end - 1) - 1, first)
        return self._outer(first, start)[0], self._outer(last, end)[1]

    def _outer(self, index: int, position: int) -> tuple[int, int]:
        """Where a position lies in the original. Inside a piece that was rewritten, that is all of the piece."""
        text, start, end = self._pieces[index]
        if len(text) != end - start:
            return start, end
        exact = start + position - self._starts[index]
        return exact, exact

    def place(self, record: Record) -> Record:
        start, end = self.original(record.start, record.end)
        return record if (start, end) == (record.start, record.end) else replace(record, start=start, end=end)
