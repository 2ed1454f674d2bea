"""The conditions in a query, each held against the words of the claim."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, timedelta

from sqlglot import exp

from writegate_tools.english.matching import Term
from writegate_tools.english.matching.counting import SUPERLATIVE
from writegate_tools.english.proofs.question import Question, akin
from writegate_tools.english.proofs.units import ROWS, UNKNOWN, constant, unit_in
from writegate_tools.english.statuses import outcome_of
from writegate_tools.evidence import Field
from writegate_tools.evidence.queries import NO, ORDERINGS, YES, Answer
from writegate_tools.text.moments import Moment, same_moment
from writegate_tools.text.quantities import Quantity
from writegate_tools.text.values import Name
from writegate_tools.text.words import content_stems, phrases

_NOTHING = ("0", "null", "none", "-", "[]", "{}", "n/a", *NO)
_SUMMARY_ROWS = ("total", "totals", "all files", "sum")
_REPEATED = phrases("more than once, duplicate, duplicates, duplicated, multiple, several, repeated")
_BEFORE = re.compile(r"(?i)\b(?:before|until|by|prior to|earlier than) (?:the )?$")
_AFTER = re.compile(r"(?i)\b(?:after|since|later than) (?:the )?$")
_UNSTATED_SCALES = (1.0, 1e-2, 1e-3, 2.0**10, 2.0**20)


@dataclass(frozen=True, eq=False)
class Filter:
    node: exp.Expr
    """One comparison, with any NOT that stands directly before it."""
    column: str
    values: tuple[str, ...]
    terms: tuple[Term, ...]
    """The words of the claim that it stands for."""
    opposed: bool
    """It selects the rows that those words leave out."""
    foreign: str | None
    """What it asks that the claim does not."""

    def is_in(self, expression: exp.Expr) -> bool:
        return any(node is self.node for node in expression.walk())


def filters_of(answer: Answer, question: Question) -> list[Filter]:
    return [_filter(node, answer, question) for node in _comparisons(answer.select)]


def _comparisons(select: exp.Select) -> Iterator[exp.Expr]:
    for node in select.walk(bfs=False):
        tested = isinstance(node.parent, exp.Where | exp.Having | exp.Connector | exp.Not) or (
            isinstance(node.parent, exp.If) and node.arg_key == "this"
        )
        inner = node.unnest() if isinstance(node, exp.Paren) else node
        if isinstance(node, exp.Predicate) or (
            tested and not isinstance(inner, exp.Predicate | exp.Connector | exp.Not | exp.Escape)
        ):
            yield node.parent if isinstance(node.parent, exp.Not) else node


def _filter(node: exp.Expr, answer: Answer, question: Question) -> Filter:
    test = answer.spelled_out(node.this if isinstance(node, exp.Not) else node)
    sides = [side for side in test.iter_expressions() if not isinstance(side, exp.Identifier)]
    fixed = [side for side in sides if not side.find(exp.Column, exp.Count, exp.Select)]
    measured = next((side for side in sides if side not in fixed), test)
    columns = [column.name.lower() for column in test.find_all(exp.Column)]
    column = columns[0] if columns else ""
    values = tuple(_written(side) for side in fixed)
    inverted, wording = _is_inverted(node, test), question.terms.wording
    if not fixed:
        links = test.find(exp.Select) or len({c.table for c in test.find_all(exp.Column)}) > 1
        if test.find(exp.Max, exp.Min, exp.Order) and not (question.naming(column) or SUPERLATIVE.search(wording)):
            return Filter(node, column, (), (), False, f"`{node.sql()}`")
        named = [term for name in columns for term in question.naming(name)]
        known = links or all(question.naming(name) for name in columns)
        return Filter(node, column, (), () if links else tuple(named), False, None if known else f"`{node.sql()}`")
    below = isinstance(test, exp.LT | exp.LTE) != (isinstance(test, ORDERINGS) and fixed[0] is sides[0])
    found: list[Term] = []
    foreign, opposed = None, False
    for side, value in zip(fixed, values, strict=True):
        if own := _terms_behind(value, constant(side), measured, column, answer, question):
            backwards = isinstance(test, ORDERINGS) and len(fixed) == 1 and _is_backwards(own[0], below, question)
            opposed = (inverted != backwards) != question.denies(own[0])
        elif value.lower() in (*_NOTHING, *YES, "1") and (own := question.naming(column)) and _is_flag(test, value):
            empty = below if isinstance(test, ORDERINGS) else value.lower() in _NOTHING
            opposed = (inverted != empty) != (question.denies(own[0]) != _is_antonym(own[0], column))
        elif not _goes_without_saying(value, column, inverted, question):
            foreign = side.sql() if value.lower() not in (*_NOTHING, *YES) else f"`{node.sql()}`"
        found += own
    return Filter(node, column, values, tuple(dict.fromkeys(found)), opposed, foreign)


def _written(side: exp.Expr) -> str:
    number, literal = constant(side), side.find(exp.Literal)
    if number is not None:
        return f"{number:.15g}"
    return re.sub(r"[%*\s]+", " ", literal.name).strip() if literal else side.sql().lower()


def _is_inverted(node: exp.Expr, test: exp.Expr) -> bool:
    flips = isinstance(test, exp.NEQ) + bool(test.args.get("negate"))
    above: exp.Expr | None = node
    while above is not None and not isinstance(above, exp.Select):
        flips += isinstance(above, exp.Not)
        # `count(*) - sum(status = 'x')` counts the rest.
        flips += (
            isinstance(above.parent, exp.Sub) and above.arg_key == "expression" and above.parent.left.key == "count"
        )
        above = above.parent
    return flips % 2 == 1


def _is_flag(test: exp.Expr, value: str) -> bool:
    """Whether it only asks if the column has anything: `> 0`, `IS NULL`, `= 'true'`."""
    orderings = (exp.GTE, exp.LT) if value == "1" else (exp.GT, exp.LTE)
    return isinstance(test, (exp.EQ, exp.NEQ, exp.Is, exp.In, *orderings))


def _is_antonym(term: Term, column: str) -> bool:
    return any(term.stem in (f"un{own}", f"in{own}", f"non{own}") for own in content_stems(column))


def _is_backwards(term: Term, below: bool, question: Question) -> bool:
    bound = term.value.bound if isinstance(term.value, Quantity) else ""
    before = question.terms.claim.statement[: question.terms.position(term)]
    return bool(bound == "over" or _AFTER.search(before)) if below else bool(bound == "under" or _BEFORE.search(before))


def _terms_behind(
    value: str, number: float | None, measured: exp.Expr, column: str, answer: Answer, question: Question
) -> list[Term]:
    terms, field = question.terms, Field("", value)
    figures = [(term, q) for term, q in terms.quantities() if term not in question.counts or q.number > 99]
    if number is not None:
        if measured.find(exp.Count):
            figures = terms.quantities()
        unit = unit_in(measured, answer)
        same = [term for term, quantity in figures if _is_same_amount(quantity, number, *unit)]
        names = [
            term for term in terms.values if isinstance(term.value, Name) and value in re.findall(r"\d\d+", term.text)
        ]
        return same or names or _status_classes(value, question)
    held = answer.fields(column)
    found = [term for term in terms.all if term not in question.counts and _means(term, field, held)]
    said = {stem for term in (*terms.all, *terms.context) for stem in content_stems(term.text)}
    extra = [stem for stem in content_stems(value) if not any(akin(stem, own) for own in said)]
    # Words beyond the claim's may only be the rest of a cell's value, as in `CrashLoopBackOff` for "crashing".
    is_real = any(value.casefold() in cell.value.casefold() for cell in held)
    return (found if is_real or not extra or field.moments else []) or _status_classes(value, question)


def _is_same_amount(claimed: Quantity, number: float, dimension: str, size: float) -> bool:
    if dimension in (ROWS, UNKNOWN) or not claimed.units:
        scaled = (claimed.number * factor / scale for _, factor in claimed.units for scale in _UNSTATED_SCALES)
        return any(math.isclose(number, option) for option in (claimed.number, *scaled))
    return any(math.isclose(number * size, claimed.number * f) for own, f in claimed.units if own == dimension)


def _means(term: Term, field: Field, held: list[Field]) -> bool:
    match term.value:
        case Quantity():
            return bool(term.met_by(field))
        case Moment():
            return _is_that_time(term.value, field)
        case Name():
            return bool(term.met_by(field)) or (len(field.value) > 2 and field.value.lower() in term.text.lower())
    if term.met_by(field):
        return True
    if any(term.met_by(cell, value_only=True) for cell in held):
        # The column has the claim's own word, so a word like it is another value: `unhealthy` is not "healthy".
        return term.stem.startswith(field.value.lower()) and len(field.value) > 2
    outcome = outcome_of(term.text)
    return any(akin(term.stem, own) for own in content_stems(field.value)) or (
        outcome in ("good", "bad") and outcome == outcome_of(field.value)
    )


def _is_that_time(claimed: Moment, field: Field) -> bool:
    if any(same_moment(claimed, seen) or same_moment(seen, claimed) for seen in field.moments):
        return True
    for year, month, day in claimed.days:
        first = date(year or 2000, month, day or 1)
        # A day or a month may be written as a prefix, or as a range that ends where the next one begins.
        end = first + timedelta(1) if day else (first + timedelta(31)).replace(day=1)
        if re.search(rf"-{month:02}{f'-{day:02}' if day else ''}-?$", field.value):
            return True
        if claimed.clock is None and re.search(rf"{end:-%m-%d}(?:[T ]00:00(?::00)?Z?)?$", field.value):
            return True
    return False


def _status_classes(value: str, question: Question) -> list[Term]:
    """5xx stands for 500 to 599."""
    classes = [(term, term.text[0]) for term in question.terms.all if re.fullmatch(r"(?i)[1-5]xx", term.text)]
    edges = [
        digit
        for digit in re.findall(r"(?i)\b([1-5])xx", question.terms.claim.statement)
        if value in (digit, f"{digit}00", f"{digit}99", f"{int(digit) + 1}00", f"{digit}__")
    ]
    words = [term for term in question.terms.words if term.text.lower() == "xx"]
    return [term for term, digit in classes if digit in edges] or (words if edges else [])


def _goes_without_saying(value: str, column: str, inverted: bool, question: Question) -> bool:
    """What the sentences before have said, leaving out a row of totals, and `> 1` for "more than once"."""
    terms, field = question.terms, Field("", value)
    return (
        (not inverted and any(term.met_by(field) for term in terms.context))
        or (value.lower() in (*_NOTHING, *YES) and any(term.met_by(Field(column, "")) for term in terms.context))
        or (inverted and value.lower() in _SUMMARY_ROWS)
        or (value == "1" and not column and bool(_REPEATED.search(terms.wording)))
    )
