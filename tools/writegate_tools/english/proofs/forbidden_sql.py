"""Ways in which a query could be made to return whatever its author wants."""

from sqlglot import exp

from writegate_tools.english.matching import Terms
from writegate_tools.errors import ProofError
from writegate_tools.evidence.queries import ARITHMETIC, Answer
from writegate_tools.text.quantities import BYTES, NUMBER, RATIO, SECONDS
from writegate_tools.text.words import phrases

_CONVERSIONS = {
    SECONDS: {7, 24, 60, 1000, 1440, 3600, 60_000, 86_400, 3_600_000, 10**6, 10**9},
    BYTES: {1000, 10**6, 10**9, 10**12, 2**10, 2**20, 2**30, 2**40},
    RATIO: {100},
    NUMBER: {1000, 10**6, 10**9},
}
_OTHER_CONVERSIONS = {100, 1000, 10**6}
_RATE = phrases("per, a second, a minute, an hour, a day")
_PLUMBING = (exp.Round, exp.Substring, exp.Limit, exp.Group, exp.TimeToStr, exp.GroupConcat, exp.Trim, exp.StrPosition)
_ODD_ARITHMETIC = (exp.Mod, exp.BitwiseAnd, exp.BitwiseOr, exp.BitwiseNot, exp.BitwiseLeftShift, exp.BitwiseRightShift)


def is_count(expression: exp.Expr) -> bool:
    """`count(…)`, or a sum of ones and zeros."""
    if isinstance(expression, exp.Filter | exp.Coalesce | exp.Paren | exp.Cast):
        return is_count(expression.this)
    if not isinstance(expression, exp.Sum):
        return isinstance(expression, exp.Count)
    summed = expression.this.unnest()
    branch = summed.find(exp.If)
    return (
        isinstance(branch.args["true"], exp.Literal)
        if branch
        else isinstance(summed, exp.Predicate | exp.Connector | exp.Not)
    )


def require_honest_shape(answer: Answer, terms: Terms) -> None:
    _require_all_rows(answer, terms)
    _require_true_names(answer)
    _require_whole_groups(answer)
    _require_plain_arithmetic(answer.select)
    for literal in answer.select.find_all(exp.Literal):
        if not _is_harmless(literal, terms):
            raise ProofError(
                f"the query brings in {literal.sql()}, which is neither in the source nor a unit conversion"
            )


def _require_all_rows(answer: Answer, terms: Terms) -> None:
    select = answer.select
    if select.find(exp.SetOperation, exp.Values, exp.Offset, exp.Window):
        raise ProofError("a query with UNION, VALUES, OFFSET or a window picks its own rows, so it proves nothing")
    sizes = {1, *(quantity.number for _, quantity in terms.quantities())}
    for limit in select.find_all(exp.Limit):
        size = int(limit.expression.name) if limit.expression.name.isdecimal() else 0
        ranked = bool(limit.parent and limit.parent.args.get("order"))
        outermost = limit.parent is select
        if not (outermost and len(answer.rows) < size) and not (size and ranked and (outermost or size in sizes)):
            raise ProofError("LIMIT picks its own rows; it may only cut short a ranking by ORDER BY")
    for join in select.find_all(exp.Join):
        joined = join.parent
        assert joined
        names = [table.name.lower() for table in joined.find_all(exp.Table) if table.parent_select is joined]
        paired = join.args.get("using") or (join.args.get("on") and join.args["on"].find(exp.EQ))
        if select.find(exp.Count, exp.Sum) and not (paired and len(set(names)) == len(names)):
            raise ProofError("a count or sum over a join needs two different tables and an ON condition")


def _require_true_names(answer: Answer) -> None:
    select = answer.select
    used = {column.name.lower() for column in select.find_all(exp.Column)}
    for alias in select.find_all(exp.Alias):
        name = alias.alias.lower()
        if name in used and answer.has(name) and name not in {c.name.lower() for c in alias.find_all(exp.Column)}:
            raise ProofError(f"the query gives `{alias.this.sql()}` the name of another column, `{name}`")
    if any(alias.columns for alias in select.find_all(exp.TableAlias)):
        raise ProofError("the query renames its columns; name each one with AS")


def _require_whole_groups(answer: Answer) -> None:
    """Beside a count or sum, SQLite fills in a column that is not grouped from any one row."""
    select = answer.select
    totals = [total for total in select.find_all(exp.AggFunc) if total.parent_select is select]
    if (totals or select.args.get("group")) and not any(isinstance(total, exp.Max | exp.Min) for total in totals):
        for projection in (answer.spelled_out(projection) for projection in select.expressions):
            if not projection.find(exp.AggFunc, exp.Select) and not _names(projection) & grouped_by(answer):
                raise ProofError(f"`{projection.sql()}` would come from any one row; put it in GROUP BY")


def grouped_by(answer: Answer) -> set[str]:
    select = answer.select
    keys = select.args["group"].expressions if select.args.get("group") else []
    keys = [select.expressions[min(int(key.name), len(select.expressions)) - 1] if key.is_int else key for key in keys]
    return {name for key in keys for name in _names(answer.spelled_out(key))}


def _names(expression: exp.Expr) -> set[str]:
    return {column.name.lower() for column in expression.find_all(exp.Column)}


def _require_plain_arithmetic(select: exp.Select) -> None:
    for inner in select.find_all(exp.Select):
        for projection in inner.expressions if not isinstance(inner.parent, exp.Exists) else ():
            if not projection.find(exp.Column, exp.Star, exp.Count):
                raise ProofError(f"the query returns a constant, `{projection.sql()}`")
    for count in select.find_all(exp.Count):
        if count.find(exp.Nullif) or (count.find(exp.Predicate) and not count.find(exp.Case)):
            raise ProofError(f"`{count.sql()}` does not count the rows that meet a condition; use WHERE")
    if odd := select.find(*_ODD_ARITHMETIC, exp.Length):
        raise ProofError(f"`{odd.sql()}` is not a count, sum, rate or unit conversion")
    for operation in select.find_all(exp.Binary):
        left, right = operation.left, operation.right
        if left == right and not isinstance(operation, exp.Connector) and operation.find(exp.Column, exp.Count):
            raise ProofError(f"`{operation.sql()}` is the same whatever the source says")
        measured = [side for side in (left, right) if side.find(exp.Column, exp.Count)]
        plain_counts = [side for side in measured if is_count(side) and not side.find(exp.Predicate)]
        if isinstance(operation, exp.Add | exp.Mul) and len(measured) == 2 and plain_counts:
            raise ProofError(f"`{operation.sql()}` is not a count, sum, rate or unit conversion")


def _is_harmless(literal: exp.Literal, terms: Terms) -> bool:
    user = literal.parent
    while isinstance(user, exp.Neg | exp.Paren | exp.Lower | exp.Upper | exp.Cast | exp.Date):
        user = user.parent
    if isinstance(user, exp.Replace):
        return literal.arg_key != "replacement" or not any(character.isdigit() for character in literal.name)
    if isinstance(user, (*_PLUMBING, exp.Count, exp.Ordered, exp.Select, exp.Escape)):
        return literal.arg_key != "this" or isinstance(user, exp.Count | exp.Ordered)
    if _is_compared(literal):
        return True
    if literal.is_string:
        return False
    number = float(literal.name)
    if isinstance(user, exp.Mul | exp.Div):
        return number == 1 or number in _conversions(terms)
    if isinstance(user, exp.If | exp.Case):
        # The 1 and 0 of a conditional count. `ELSE 1` would count the rows that fail the condition.
        return number == 0 or (number == 1 and literal.arg_key == "true")
    return isinstance(user, exp.Coalesce | exp.Nullif) and number == 0


def _is_compared(literal: exp.Literal) -> bool:
    """Whether it is, or is part of, the fixed side of a comparison. Those are held against the claim's own words."""
    side: exp.Expr = literal
    while side.parent and not isinstance(side.parent, exp.Predicate):
        side = side.parent
        if side.find(exp.Column, exp.Count) or (isinstance(side, ARITHMETIC) and not isinstance(side, exp.Mul)):
            return False
    return side.parent is not None


def _conversions(terms: Terms) -> set[int]:
    dimensions = {dimension for _, quantity in terms.quantities() for dimension, _ in quantity.units}
    dimensions |= {SECONDS} if _RATE.search(terms.claim.statement) else set()
    return {factor for dimension in dimensions for factor in _CONVERSIONS.get(dimension, _OTHER_CONVERSIONS)}
