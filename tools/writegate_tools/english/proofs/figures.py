"""The figures in a query's answer, and which of the claim's numbers they account for."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from sqlglot import exp

from writegate_tools.english.matching import Term
from writegate_tools.english.matching.calculations import figure
from writegate_tools.english.matching.counting import AVERAGE
from writegate_tools.english.proofs.filters import Filter
from writegate_tools.english.proofs.question import Question
from writegate_tools.english.proofs.units import ROWS, UNKNOWN, unit_in
from writegate_tools.evidence import Field
from writegate_tools.evidence.queries import Answer
from writegate_tools.evidence.query_tables import Cell
from writegate_tools.text.quantities import RATIO, Quantity, agreement
from writegate_tools.text.words import phrases

_TOTAL = phrases("total, totals, totalled, totaled, totalling, together, combined, sum, altogether")
_INCLUSIVE = re.compile(r"(?i)(?:at least|at most|up to|no more than|within) $")
_HOLDS_COUNTS = re.compile(r"count|total|^n$|num|qty|quantity|value")


@dataclass(frozen=True, eq=False)
class Figure:
    """One cell of the answer."""

    expression: exp.Expr
    cell: Cell
    row: int
    unit: tuple[str, float]
    about: frozenset[Term]
    """The claim's words for its row, or for the condition that it counts."""

    @property
    def columns(self) -> list[str]:
        return [column.name.lower() for column in self.expression.find_all(exp.Column)]

    @property
    def is_count(self) -> bool:
        return self.unit == (ROWS, 1.0)

    @property
    def field(self) -> Field:
        return Field("", figure(self.cell, 6) if isinstance(self.cell, float) else str(self.cell or ""))

    @property
    def quantities(self) -> list[Quantity]:
        if not isinstance(self.cell, int | float):
            return self.field.quantities
        if self.unit[0] == ROWS and not self.is_count:
            return []
        step = 1.0 if self.cell == round(self.cell) else 1e-6
        return [Quantity(0, 0, self.cell, step, () if self.unit[0] in (ROWS, UNKNOWN) else (self.unit,))]


def figures_of(answer: Answer, question: Question, filters: Sequence[Filter]) -> list[Figure]:
    """A column that counts by a condition of its own is left out where that condition is not the claim's."""
    projections = answer.select.expressions
    if any(projection.is_star for projection in projections):
        projections = [exp.column(name) for name in answer.columns]
    columns = []
    for at, projection in enumerate(projections):
        own = [found for found in filters if found.is_in(projection)]
        if not any(found.foreign for found in own):
            expression = answer.spelled_out(projection)
            columns.append((at, expression, unit_in(expression, answer), {n for found in own for n in found.terms}))
    figures = []
    for number, row in enumerate(answer.rows):
        plain = [(expression, row[at]) for at, expression, *_ in columns if not expression.find(exp.AggFunc)]
        named = {term for expression, cell in plain for term in _names_for(expression, cell, question)}
        figures += [Figure(e, row[at], number, unit, frozenset(named | own)) for at, e, unit, own in columns]
    return figures


def _names_for(expression: exp.Expr, cell: Cell, question: Question) -> list[Term]:
    field, terms = Field("", str(cell)), question.terms
    if isinstance(cell, str):
        return [n for n in terms.all if not isinstance(n.value, Quantity) and n.met_by(field, value_only=True)]
    # "partition 2" and "#642" name a row by its number.
    text = terms.claim.statement
    nouns = tuple(f"{term.text} " for term in question.naming(expression.name))
    nouns += ("only ", "Only ") if question.says_only else ()
    return [
        term
        for term, quantity in terms.quantities()
        if quantity.number == cell and (term.is_label or text[: quantity.start].endswith(nouns))
    ]


def accounting_for(term: Term, figures: Sequence[Figure], question: Question, ranked: bool) -> Figure | None:
    """In "2 failed and 4 passed", only the row or the count for "failed" may give the 2."""
    assert isinstance(term.value, Quantity)
    shared = frozenset.intersection(*(found.about for found in figures)) if figures else frozenset()
    labelled = [found for found in figures if found.about - shared]
    beside = [f for f in labelled if any(question.together(term, label) for label in f.about - shared)]
    if beside:
        candidates = beside
    elif not any(found.row for found in figures):
        candidates = list(figures)
    elif ranked or labelled:
        candidates = labelled or [found for found in figures if not found.row]
    else:
        candidates = [f for f in figures if all(o.cell == f.cell for o in figures if o.expression is f.expression)]
    return next((found for found in candidates if gives(found, term, question)), None)


def gives(found: Figure, term: Term, question: Question) -> bool:
    claimed = term.value
    assert isinstance(claimed, Quantity)
    if not _is_that_measure(found, term, question):
        return False
    if claimed.bound in ("over", "under"):
        inclusive = bool(_INCLUSIVE.search(question.terms.claim.statement[: claimed.start]))
        return any(_is_beyond(seen, claimed, inclusive) for seen in found.quantities)
    return any(agreement(claimed, seen) for seen in found.quantities)


def _is_that_measure(found: Figure, term: Term, question: Question) -> bool:
    assert isinstance(term.value, Quantity)
    wording, expression = question.terms.wording, found.expression
    if found.is_count:
        return term.value.readings[0][0] == "number" and not AVERAGE.search(wording)
    if term.value.readings[0][0] == RATIO and found.unit[0] not in (RATIO, UNKNOWN):
        return False
    if len(question.terms.quantities()) == 1 and not expression.find(exp.Div, exp.Sub):
        if AVERAGE.search(wording) and expression.find(exp.Sum, exp.Max, exp.Min):
            return False
        if _TOTAL.search(wording) and expression.find(exp.Avg, exp.Max, exp.Min):
            return False
    if question.says_all and expression.find(exp.Avg, exp.Min if term.value.bound == "under" else exp.Max):
        return term.value.bound not in ("over", "under")
    # Some column of any table has a 2 or a 3 in it.
    return not term.is_small or any(question.naming(name) or _HOLDS_COUNTS.search(name) for name in found.columns)


def _is_beyond(seen: Quantity, bound: Quantity, inclusive: bool) -> bool:
    pairs = [(mine, theirs) for d, mine in bound.readings for other, theirs in seen.readings if d == other]
    sign = 1 if bound.bound == "over" else -1
    margins = (
        sign * (seen.number * theirs - bound.number * mine)
        for mine, theirs in pairs or ([] if bound.units and seen.units else [(1.0, 1.0)])
    )
    return any(margin > 0 or (inclusive and margin == 0) for margin in margins)
