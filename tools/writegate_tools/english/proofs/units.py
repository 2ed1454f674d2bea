"""The unit of what a query computes, so that a wrong conversion gives a wrong answer."""

import math

from sqlglot import exp

from writegate_tools.english.proofs.forbidden_sql import is_count
from writegate_tools.evidence.queries import Answer
from writegate_tools.evidence.query_tables import NUMBER_SUFFIX, unit_of
from writegate_tools.text.quantities import NUMBER, RATIO, SECONDS, units_in_name

Unit = tuple[str, float]
"""A dimension, and what one of the expression is in that dimension's base unit."""
ROWS, UNKNOWN = "rows", ""
_CLOCKS = {"julianday": 86_400.0, "unixepoch": 1.0}
_KEEPS_UNIT = (exp.Paren, exp.Cast, exp.Round, exp.Abs, exp.Neg, exp.Coalesce, exp.Nullif, exp.AggFunc, exp.Filter)


def constant(expression: exp.Expr) -> float | None:
    """The value of a number, or of a product of numbers such as `2 * 1024`."""
    node = expression.unnest()
    if isinstance(node, exp.Mul):
        factors = [constant(node.left), constant(node.right)]
        return None if None in factors else math.prod(factor or 0 for factor in factors)
    if isinstance(node, exp.Neg):
        return (value := constant(node.this)) and -value
    return float(node.name) if isinstance(node, exp.Literal) and not node.is_string else None


def unit_in(expression: exp.Expr, answer: Answer) -> Unit:
    if is_count(expression):
        return ROWS, 1.0
    match expression:
        case exp.Column():
            return _of_column(expression.name.lower(), answer)
        case exp.Anonymous() if expression.name.lower() in _CLOCKS:
            return SECONDS, _CLOCKS[expression.name.lower()]
        case exp.TimeToStr() if expression.text("format") == "%s":
            return SECONDS, 1.0
        case exp.Subquery() | exp.Alias():
            return unit_in(expression.this, answer)
        case exp.Select():
            return unit_in(expression.expressions[0], answer)
        case exp.Case() | exp.If():
            return unit_in((expression.find(exp.If) or expression).args["true"], answer)
        case exp.Add() | exp.Sub():
            left, right = unit_in(expression.left, answer), unit_in(expression.right, answer)
            return left if left == right else (UNKNOWN, 1.0)
        case exp.Mul() | exp.Div():
            return _of_product(expression, answer)
    return unit_in(expression.this, answer) if isinstance(expression, _KEEPS_UNIT) else (UNKNOWN, 1.0)


def _of_column(name: str, answer: Answer) -> Unit:
    for _, table in answer.tables.values():
        dimension = unit_of(table, name.removesuffix(NUMBER_SUFFIX))
        if dimension and dimension != NUMBER:
            return dimension, 0.01 if dimension == RATIO else 1.0
    named = units_in_name(name)
    return named[0] if len(named) == 1 else (UNKNOWN, 1.0)


def _of_product(product: exp.Mul | exp.Div, answer: Answer) -> Unit:
    divides = isinstance(product, exp.Div)
    (left, left_size), (right, right_size) = unit_in(product.left, answer), unit_in(product.right, answer)
    if factor := constant(product.right):
        return left, left_size * factor if divides else left_size / factor
    if (factor := constant(product.left)) and not divides:
        return right, right_size / factor
    if divides and left == right and (left != UNKNOWN or left_size != right_size):
        return RATIO, left_size / right_size
    return (left, left_size) if divides and right == ROWS else (UNKNOWN, 1.0)
