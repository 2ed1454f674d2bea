"""Ways in which a query could be made to return whatever its author wants."""

from sqlglot import exp

from writegate_tools.matching import Needs
from writegate_tools.proofs.errors import ProofError

_CONVERSIONS = {60, 100, 1000, 1024, 1440, 3600, 86_400, 24, 7, 8, 10**6, 10**9, 2**20, 2**30}
_COMPARISONS = (exp.Predicate, exp.Between)
_PLUMBING = (exp.Round, exp.Substring, exp.Limit, exp.Ordered, exp.Group, exp.TimeToStr, exp.Replace, exp.GroupConcat)


def filter_literals(select: exp.Select) -> list[exp.Literal]:
    return [literal for literal in select.find_all(exp.Literal) if isinstance(_user(literal), _COMPARISONS)]


def _user(literal: exp.Literal) -> exp.Expr | None:
    node = literal.parent
    while isinstance(node, exp.Neg | exp.Paren | exp.Lower | exp.Upper | exp.Cast | exp.Date):
        node = node.parent
    return node


def require_honest_shape(select: exp.Select, needs: Needs) -> None:
    for projection in (projection for inner in select.find_all(exp.Select) for projection in inner.expressions):
        if not projection.find(exp.Column, exp.Star, exp.Count):
            raise ProofError(f"the query returns a constant, `{projection.sql()}`")
    if select.find(exp.SetOperation, exp.Values, exp.Offset, exp.Window):
        raise ProofError("a query with UNION, VALUES, OFFSET or a window picks its own rows, so it proves nothing")
    for limit in select.find_all(exp.Limit):
        if limit.parent is not select or not select.args.get("order"):
            raise ProofError("LIMIT picks its own rows; it may only cut short a ranking by ORDER BY")
    if any(not (join.args.get("on") or join.args.get("using")) for join in select.find_all(exp.Join)):
        raise ProofError("a join needs an ON condition")
    for operation in select.find_all(exp.Binary):
        if operation.left == operation.right:
            raise ProofError(f"`{operation.sql()}` is the same whatever the source says")
    filters = filter_literals(select)
    for literal in select.find_all(exp.Literal):
        if not any(literal is other for other in filters) and not _is_harmless(literal, needs):
            raise ProofError(
                f"the query brings in {literal.sql()}, which is neither in the source nor a unit conversion"
            )


def _is_harmless(literal: exp.Literal, needs: Needs) -> bool:
    user = _user(literal)
    if isinstance(user, exp.Replace):
        return literal.arg_key != "replacement" or not any(character.isalnum() for character in literal.name)
    if isinstance(user, (*_PLUMBING, exp.Count)):
        return isinstance(user, exp.Count) or literal.arg_key != "this" or isinstance(user, exp.Ordered)
    if literal.is_string:
        return False
    number = float(literal.name)
    if isinstance(user, exp.Mul | exp.Div):
        return number == 1 or (number in _CONVERSIONS and any(quantity.units for _, quantity in needs.quantities()))
    # The 1 and 0 of a conditional count, and the 0 that stands for a missing value.
    return (isinstance(user, exp.If | exp.Case) and number in (0, 1)) or (
        isinstance(user, exp.Coalesce | exp.Nullif) and number == 0
    )
