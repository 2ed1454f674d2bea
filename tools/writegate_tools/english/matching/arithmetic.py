"""A figure that follows from two others. Any two numbers give something, so the operands are few and the result is
only ever a hint to the reviewer."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import permutations, product

from writegate_tools.english.matching.calculations import Calculation
from writegate_tools.english.matching.hits import RecordMatch
from writegate_tools.english.matching.terms import Term, Terms
from writegate_tools.evidence import Field
from writegate_tools.text.moments import Moment
from writegate_tools.text.quantities import NUMBER, RATIO, SECONDS, Agreement, Quantity, agreement
from writegate_tools.text.words import phrases

ORDER = phrases("before, after, earlier, later, prior to, followed, preceded, then, ahead of, since, until")
_MOST_OPERANDS, _MOST_ROWS = 14, 20
_FINE = 300
_NUMBERS_A_THING = re.compile(
    r"(?i)(?:^|[._ -])(?:id|pid|status|code|port|partition|shard|line|version|revision|number|n)$"
)


@dataclass(frozen=True)
class _Operand:
    label: str
    value: Quantity | Moment
    hit: RecordMatch
    stated: bool
    """The claim gives this value or names its field."""


def work_out(terms: Terms, term: Term, hits: Sequence[RecordMatch], counted: set[Term]) -> Calculation | None:
    claimed = term.value
    assert isinstance(claimed, Quantity)
    pairs = sorted(
        permutations(_operands(terms, term, hits, counted), 2), key=lambda pair: -(pair[0].stated + pair[1].stated)
    )
    for left, right in pairs:
        coarse = abs(claimed.number) / claimed.step < 20
        related = left.hit is right.hit or left.label.rpartition(" ")[0] == right.label.rpartition(" ")[0]
        stated = left.stated + right.stated
        if isinstance(left.value, Quantity) and stated < 2 and (not related or (coarse and not stated)):
            continue
        for text, result in _results(left, right, claimed):
            if result.number > 0 and agreement(claimed, result) is not Agreement.NONE:
                sources = tuple(dict.fromkeys((left.hit.source, right.hit.source)))
                about = "" if claimed.bound == "exactly" else f"{claimed.bound} "
                return Calculation(
                    "arithmetic", f"{text} = {about}{term.text}", sources, (left.hit.record,), frozenset([term])
                )
    return None


def against_another_row(
    terms: Terms, term: Term, best: RecordMatch, ranked: Sequence[RecordMatch]
) -> Calculation | None:
    """The gap between a figure that the claim gives and the same field of another record, such as two prices."""
    claimed = term.value
    assert isinstance(claimed, Quantity)
    # Among so many rows, a figure with few digits would be found by chance.
    if abs(claimed.number) / claimed.step < _FINE:
        return None
    given = [field for other, _ in terms.quantities() if other in best.met for field in best.met[other][1:]]
    for field, hit in product(given, ranked[:_MOST_ROWS]):
        name = field.name.rpartition(".")[2]
        for other in (other for other in hit.record.fields if name and other.name.rpartition(".")[2] == name):
            if field.quantity and other.quantity and field.quantity.units == other.quantity.units:
                gap = Quantity(0, 0, abs(field.quantity.number - other.quantity.number), 1, field.quantity.units)
                if agreement(claimed, gap) is not Agreement.NONE:
                    more = "more" if field.quantity.number > other.quantity.number else "less"
                    text = f"{name} {field.value} is {term.text} {more} than {name} {other.value}"
                    return Calculation("arithmetic", text, (hit.source,), (hit.record,), frozenset([term]))
    return None


def _operands(terms: Terms, wanted: Term, hits: Sequence[RecordMatch], counted: set[Term]) -> list[_Operand]:
    found: dict[str, _Operand] = {}
    # The claim's other figures are checked in their own right, so they may serve as operands.
    for term in terms.values:
        if term is not wanted and isinstance(term.value, Quantity | Moment) and not term.is_label:
            having = next((hit for hit in hits if term in hit.met), None)
            if having or term in counted:
                found[term.text] = _Operand(term.text, term.value, having or hits[0], True)
    labels = {term.text for term in terms.values if term.is_label}
    for hit in hits:
        for field in (field for field in hit.record.fields if not _NUMBERS_A_THING.search(field.name)):
            values: list[Quantity | Moment] = [*field.quantities[:6], *field.moments[:2]]
            for value in (value for value in values if value.end):
                text = field.value[value.start : value.end]
                if text in labels:
                    continue
                label = f"{field.name.rpartition('.')[2]} {text}".strip()
                given = any(
                    term.text == text or (term.value and cell is field and len(values) == 1)
                    for term, (_, cell) in hit.met.items()
                )
                found.setdefault(
                    f"{type(value)}{label}",
                    _Operand(label, value, hit, given or bool(field.name_stems & terms.search_terms)),
                )
    return sorted(found.values(), key=lambda operand: not operand.stated)[:_MOST_OPERANDS]


def _results(left: _Operand, right: _Operand, claimed: Quantity) -> Iterator[tuple[str, Quantity]]:
    a, b = left.value, right.value
    wanted = {dimension for dimension, _ in claimed.readings}
    if isinstance(a, Moment) and isinstance(b, Moment):
        if SECONDS in wanted and (gap := seconds_between(a, b)):
            yield f"from {left.label} to {right.label}", _quantity(gap, SECONDS)
    elif isinstance(a, Quantity) and isinstance(b, Quantity):
        for dimension, x, y in _in_one_unit(a, b):
            if dimension in wanted or not a.units or dimension == RATIO:
                yield f"{left.label} minus {right.label}", _quantity(x - y, dimension)
                yield f"{left.label} plus {right.label}", _quantity(x + y, dimension)
            if y and RATIO in wanted:
                yield f"{left.label} of {right.label}", _quantity(x / y, RATIO)
                yield (
                    f"{'rise' if x > y else 'fall'} from {right.label} to {left.label}",
                    _quantity(abs(x - y) / y, RATIO),
                )
            if y and NUMBER in wanted and x != y != 1:
                yield f"{left.label} divided by {right.label}", _quantity(x / y, NUMBER)
        if not b.units and b.number > 1 and a.number > 1:
            yield f"{left.label} times {right.label}", Quantity(0, 0, a.number * b.number, 1, a.units)


def _in_one_unit(a: Quantity, b: Quantity) -> Iterator[tuple[str, float, float]]:
    theirs = dict(b.readings)
    for dimension, factor in dict(a.readings).items():
        if dimension in theirs:
            yield dimension, a.number * factor, b.number * theirs[dimension]


def _quantity(number: float, dimension: str) -> Quantity:
    return Quantity(0, 0, number, 1, () if dimension == NUMBER else ((dimension, 1.0),))


def seconds_between(first: Moment, second: Moment) -> float | None:
    """How much later the second is, where both are written fully enough to tell."""
    if first.days and second.days and first.parts[0] == second.parts[0]:
        start, end = first.instant, second.instant
        return None if start is None or end is None else end - start
    if first.clock is None or second.clock is None:
        return None
    return (second.clock - (second.offset or 0)) - (first.clock - (first.offset or 0))


def order_of(hits: Sequence[RecordMatch]) -> Calculation | None:
    """Which of the first two dated things came first."""
    dated = [(hit, field, field.moments[0]) for hit in hits[:3] for field in hit.record.fields if field.moments]
    others = [entry for entry in dated[1:] if entry[0] is not dated[0][0]] or dated[1:]
    if not others or not (gap := seconds_between(dated[0][2], others[0][2])):
        return None
    early, late = (dated[0], others[0]) if gap > 0 else (others[0], dated[0])
    first, second = (_event(*entry) for entry in (early, late))
    return Calculation("order", f"{first} came before {second}", (early[0].source,), (early[0].record,))


def _event(hit: RecordMatch, field: Field, moment: Moment) -> str:
    """An event in the claim's own words, as far as this record has them."""
    named = " ".join(term.text.strip("`") for term in list(hit.met)[:3] if not isinstance(term.value, Moment))
    return f"{named or field.name} ({field.value[moment.start : moment.end]})"
