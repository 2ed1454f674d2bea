"""The unit of evidence: a table row, a JSON object, a log line, a sentence."""

import re
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

from writegate_tools.text.moments import Moment
from writegate_tools.text.quantities import Quantity
from writegate_tools.text.values import seen_values
from writegate_tools.text.words import stems

_IDENTITY = re.compile(
    r"(?i)(?:^|[._ ])(?:name|id|key|number|title|sha|host|login|sku|path)$|[a-z](?-i:Name|Id|ID|Key)$"
)
_CELL = 60
# The cells of a column repeat, and so do a command's readings.
_values_of_cell = lru_cache(maxsize=16_384)(seen_values)


@dataclass(frozen=True, eq=False)
class Field:
    name: str
    """A column, or a dotted path. Empty for running text."""
    value: str
    meaning: str = ""
    """The value in a spelling that cannot be misread, where its column settles one: `3400` for a German `3.400`."""

    @cached_property
    def folded(self) -> str:
        return f"{self.name}: {self.value}".casefold()

    @cached_property
    def name_stems(self) -> frozenset[str]:
        return stems(self.name)

    @cached_property
    def value_stems(self) -> frozenset[str]:
        return stems(self.value)

    @cached_property
    def _values(self) -> tuple[list[Quantity], list[Moment]]:
        if not self.meaning:
            return (_values_of_cell if len(self.value) <= _CELL else seen_values)(self.value, self.name)
        quantities, moments = _values_of_cell(self.meaning, self.name)
        end = len(self.value)
        # A year counts as a quantity too, and has no span.
        placed = [replace(quantity, start=0, end=end if quantity.end else 0) for quantity in quantities]
        return placed, [replace(moment, start=0, end=end) for moment in moments]

    @property
    def quantities(self) -> list[Quantity]:
        return self._values[0]

    @property
    def moments(self) -> list[Moment]:
        return self._values[1]

    @property
    def quantity(self) -> Quantity | None:
        """The field's number, if the field is nothing but a number, perhaps with a remark in brackets."""
        bare = self.value.partition(" (")[0].strip()
        return next((found for found in self.quantities if (found.start, found.end) == (0, len(bare))), None)

    @property
    def is_empty(self) -> bool:
        return self.value.strip().casefold() in ("", "null", "none", "<none>", "-", "[]", "{}", "n/a", "nil")

    def __str__(self) -> str:
        name = " ".join(self.name.split(".")[-3:])
        return f"{name}: {self.meaning or self.value or 'none'}" if name else self.value


@dataclass(frozen=True, eq=False)
class Record:
    start: int
    end: int
    fields: tuple[Field, ...]
    context: tuple[Field, ...] = ()
    """What the record belongs to: a parent object, a heading, a file."""
    group: str = ""
    """Records of one group are the rows of one table."""
    columns: tuple[Field, ...] = ()
    """For a line of text, the parts that a query can filter on."""
    is_uneven: bool = False
    """Whether it is a row with too few or too many cells, so that a cell may stand under the wrong column."""

    @property
    def is_text(self) -> bool:
        return len(self.fields) == 1 and not self.fields[0].name

    @property
    def cells(self) -> tuple[Field, ...]:
        return self.columns or self.fields

    @cached_property
    def identity(self) -> tuple[Field, ...]:
        """The fields that say which thing this is."""
        named = [field for field in self.fields if _IDENTITY.search(field.name) and 0 < len(field.value) <= 80]
        shallow = min((field.name.count(".") for field in named), default=0)
        named = [field for field in named if field.name.count(".") == shallow]
        first = [field for field in self.fields[:1] if self.group and field.name and 0 < len(field.value) <= 80]
        return tuple(dict.fromkeys([*first, *named]))[:3]

    def __str__(self) -> str:
        return ", ".join(map(str, self.fields))
