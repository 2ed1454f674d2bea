"""Something that code worked out from a source."""

import math
from dataclasses import dataclass
from typing import Literal

from writegate_tools.english.matching.terms import Term
from writegate_tools.evidence import Evidence, Record, Source


@dataclass(frozen=True, eq=False)
class Calculation:
    method: Literal["count", "sum", "arithmetic", "ranking", "order", "query"]
    text: str
    """What was worked out, in words. It is true of the source whatever the claim says."""
    sources: tuple[Source, ...]
    records: tuple[Record, ...] = ()
    explains: frozenset[Term] = frozenset()

    @property
    def evidence(self) -> list[Evidence]:
        rows = [self.sources[0].evidence(record.start, record.end) for record in self.records[:3]]
        return rows or [source.evidence(0, min(len(source.content), 200)) for source in self.sources]


def figure(number: float, places: int = 2) -> str:
    """A small number keeps two significant digits, or a rate of 0.0005 would be shown as 0."""
    if 1e-9 < abs(number) < 1:
        places = max(places, 1 - math.floor(math.log10(abs(number))))
    return f"{number:.{places}f}".rstrip("0").rstrip(".")
