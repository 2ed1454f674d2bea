"""A query and its answer in the few plain words that the reviewer reads best."""

import re
from collections.abc import Iterable, Mapping, Sequence

from sqlglot import exp

from writegate_tools.english.matching.calculations import figure
from writegate_tools.english.proofs.figures import Figure
from writegate_tools.english.proofs.forbidden_sql import is_count
from writegate_tools.english.proofs.units import ROWS, UNKNOWN, constant
from writegate_tools.evidence.queries import Answer
from writegate_tools.evidence.query_tables import NUMBER_SUFFIX
from writegate_tools.text.quantities import RATIO

_ROWS_SHOWN = 6
_BETWEEN: dict[type[exp.Expr], str] = {
    **{exp.EQ: "", exp.Like: "", exp.Glob: "", exp.NEQ: "not", exp.Is: "", exp.And: "and", exp.Or: "or"},
    **{exp.GT: "over", exp.GTE: "at least", exp.LT: "under", exp.LTE: "at most"},
    **{exp.Add: "plus", exp.Sub: "minus", exp.Mul: "times", exp.Div: "out of"},
}
_BEFORE: dict[type[exp.Expr], str] = {exp.Sum: "sum of", exp.Avg: "average", exp.Max: "highest", exp.Min: "lowest"}


def in_words(node: exp.Expr) -> str:
    match node:
        case exp.Column():
            return "" if node.name.lower() == "line" else node.name.removesuffix(NUMBER_SUFFIX)
        case exp.Literal():
            return node.name.replace("%", " ").strip()
        case exp.Null():
            return "none"
        case exp.Select():
            return _joined(in_words(node.expressions[0]), restriction(conditions_of(node)))
        case exp.Filter():
            return _joined(in_words(node.this), restriction([node.expression.this]))
        case exp.Count() if isinstance(node.this, exp.Distinct):
            return f"different {in_words(node.this.expressions[0])}"
        case exp.Count() | exp.Sum() if is_count(node):
            test = branch.this if (branch := node.find(exp.If)) else node.this
            return _joined("rows", restriction([test] if test and test.find(exp.Column) else []))
        case exp.Case() | exp.If():
            first = node.find(exp.If) or node
            return _joined(in_words(first.args["true"]), restriction([first.this]))
        case exp.In() if node.expressions:
            return _joined(in_words(node.this), " or ".join(map(in_words, node.expressions)))
        case exp.Between():
            return f"{in_words(node.this)} from {in_words(node.args['low'])} to {in_words(node.args['high'])}"
        case exp.Not():
            return f"not {in_words(node.this)}"
        case exp.Mul() | exp.Div() if (constant(node.left) is None) != (constant(node.right) is None):
            return in_words(node.left if constant(node.left) is None else node.right)
        case exp.Binary() if type(node) in _BETWEEN:
            negated = "not" if node.args.get("negate") else ""
            return _joined(in_words(node.left), negated, _BETWEEN[type(node)], in_words(node.right))
    inner = next(node.iter_expressions(), None)
    return _joined(_BEFORE.get(type(node), ""), in_words(inner)) if inner else node.sql()


def conditions_of(select: exp.Select) -> list[exp.Expr]:
    """The parts of the WHERE clause that AND joins."""
    test = where.this.unnest() if (where := select.args.get("where")) else None
    return [] if test is None else list(test.flatten()) if isinstance(test, exp.And) else [test]


def restriction(conditions: Iterable[exp.Expr]) -> str:
    described = " and ".join(map(in_words, conditions))
    return f"with {described}" if described else ""


def describe(answer: Answer, figures: Sequence[Figure], written: Mapping[Figure, str]) -> str:
    """`written` has the claim's own spelling of the figures that agree with it."""
    select = answer.select
    inner = [sub for sub in select.find_all(exp.Select) if sub is select or sub.find_ancestor(exp.From, exp.CTE)]
    tests = [*(c for sub in inner for c in conditions_of(sub)), *(h.this for h in select.find_all(exp.Having))]
    where = restriction(answer.spelled_out(test) for test in tests)
    noun = "lines" if all("line" in table.columns for _, table in answer.tables.values()) else "rows"
    total = f"{answer.count([])} in all, " if where and len(inner) == 1 else ""

    def shown(found: Figure) -> str:
        # Where the source gives no unit, the conversion is the author's word, so the reviewer must see it.
        dimension, size = found.unit
        scaled = f" ({'divided' if size > 1 else 'multiplied'} by {figure(max(size, 1 / size))})"
        return (written.get(found) or _value(found)) + (scaled if dimension == UNKNOWN and size != 1 else "")

    grouped = select.args.get("group") or select.args.get("distinct")
    if (
        len(answer.rows) == 1
        and not grouped
        and any(found.expression.find(exp.AggFunc, exp.Select) for found in figures)
    ):
        counted = [found for found in figures if found.is_count and not found.expression.find(exp.Sub)]
        counts = [
            _joined(shown(f), _joined(in_words(f.expression).removeprefix("rows"), where) or "in all") for f in counted
        ]
        others = [f"{_joined(in_words(f.expression), where)} = {shown(f)}" for f in figures if f not in counted]
        return "; ".join([*([f"{noun}: {total}{', '.join(counts)}"] if counts else []), *others])[:400]
    rows = [
        _joined(
            ", ".join(_joined(in_words(f.expression), shown(f)) for f in figures if f.row == row and not f.is_count),
            *(f"({shown(f)})" for f in figures if f.row == row and f.is_count),
        )
        for row in range(min(len(answer.rows), _ROWS_SHOWN))
    ]
    if key := ranking_key(answer):
        heading = _joined("highest" if key[1] else "lowest", in_words(key[0]), "first", where)
    elif grouped:
        heading = _joined(noun, where, f"({len(answer.rows)} different)")
    else:
        heading = f"{noun}: {total}{len(answer.rows)} {where or 'in all'}"
    return f"{heading}: {'; '.join(rows)}"[:400] if rows else heading


def ranking_key(answer: Answer) -> tuple[exp.Expr, bool] | None:
    """What the rows are ordered by, and whether the highest comes first."""
    if not (order := answer.select.args.get("order")):
        return None
    first = order.expressions[0]
    key = first.this
    if key.is_int:
        at = int(key.name) - 1
        key = exp.column(answer.columns[at]) if answer.select.is_star else answer.select.expressions[at]
    return answer.spelled_out(key), bool(first.args.get("desc"))


def _value(found: Figure) -> str:
    if not isinstance(found.cell, int | float):
        return (found.cell or ("0" if found.is_count else "none"))[:80]
    dimension, size = found.unit
    if dimension == RATIO:
        return f"{figure(100 * found.cell * size)}%"
    return figure(found.cell) if dimension in (ROWS, UNKNOWN) else f"{figure(found.cell * size, 3)} {dimension}"


def _joined(*parts: str) -> str:
    return re.sub(r" +", " ", " ".join(parts)).strip()
