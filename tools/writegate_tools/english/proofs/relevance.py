"""Whether a query selects the rows that the claim speaks of."""

import re
from collections.abc import Collection, Sequence
from difflib import get_close_matches

from sqlglot import exp

from writegate_tools.english.matching import Term
from writegate_tools.english.matching.selection import Condition, conditions_in
from writegate_tools.english.proofs.describe_query import conditions_of
from writegate_tools.english.proofs.filters import Filter
from writegate_tools.english.proofs.question import Question
from writegate_tools.errors import ProofError
from writegate_tools.evidence.queries import Answer
from writegate_tools.evidence.tables import distinct_values
from writegate_tools.text.words import phrases

_THE_REST = phrases("other, others, rest, remaining, remain, left, outstanding")
_EITHER = phrases("or, either, nor")
_MOST_VALUES_SHOWN = 12


def not_the_claims(why: str) -> ProofError:
    return ProofError(f"the query's filter is not the claim's: {why}")


def require_the_claims_filters(answer: Answer, question: Question, filters: Sequence[Filter]) -> None:
    the_rest = bool(_THE_REST.search(question.terms.wording))
    for found in filters:
        in_a_column = any(found.is_in(projection) for projection in answer.select.expressions)
        if found.foreign and not in_a_column and not _changes_nothing(found, answer):
            raise not_the_claims(f"the claim says nothing of {found.foreign}")
        if found.opposed and not question.is_quantified and not the_rest:
            raise not_the_claims(f"`{found.node.sql()}` selects the opposite")
    either = bool(_EITHER.search(question.terms.wording))
    for connector in answer.select.find_all(exp.Connector):
        left, right = ([f for f in filters if f.is_in(side) and f.terms] for side in (connector.left, connector.right))
        for one, other in ((one, other) for one in left for other in right if set(one.terms) != set(other.terms)):
            if one.opposed or other.opposed or one.node.find(exp.NEQ, exp.Not):
                continue
            if isinstance(connector, exp.Or) and one.column != other.column and not either:
                raise not_the_claims(f"the claim asks for both sides of `{connector.sql()}`")
            if isinstance(connector, exp.And) and _are_alternatives(one, other, question):
                raise not_the_claims(f"the claim asks for either side of `{connector.sql()}`")


def _changes_nothing(found: Filter, answer: Answer) -> bool:
    conditions = conditions_of(answer.select)
    others = [condition for condition in conditions if condition is not found.node]
    return len(others) < len(conditions) and answer.count(others) == answer.count(conditions)


def _are_alternatives(one: Filter, other: Filter, question: Question) -> bool:
    start, end = sorted(question.terms.position(found.terms[0]) for found in (one, other))
    both_equal = one.node.this == other.node.this and all(isinstance(f.node, exp.EQ) for f in (one, other))
    same_select = one.node.parent_select is other.node.parent_select
    listed = re.fullmatch(r"\S+ n?or ", question.terms.wording[start:end])
    return same_select and (both_equal or bool(listed))


def left_out(answer: Answer, question: Question, covered: Collection[Term]) -> list[Condition]:
    """What the claim names, and a table has in only some rows, but the query neither filters on nor counts."""
    missing = []
    for _, table in answer.tables.values():
        for condition in conditions_in(table, question.terms, question.counts):
            narrows = 0 < len(condition.rows) < len(table.records)
            open_terms = [term for term in condition.terms if term not in covered]
            if condition.column != "line" and all(len(value.split()) <= 3 for value in condition.values):
                cells = [distinct_values(table)[condition.column][value][0] for value in condition.values]
                # Of "failed or skipped" each word needs a filter; of "api server", one is enough.
                met = [cell for cell in cells if any(term.met_by(cell) for term in covered)]
                if narrows and open_terms and (len(met) < len(cells) or not cells):
                    missing.append(condition)
            elif narrows and any(term.value for term in open_terms):
                missing.append(condition)
    return missing


def require_a_real_absence(answer: Answer, question: Question, filters: Sequence[Filter]) -> None:
    """A filter that is misspelt, or put on the wrong column, also finds nothing."""
    tables = dict.fromkeys(t for source, own in answer.tables.values() for t in (own, *source.document.tables))
    cells = [field for table in tables for values in distinct_values(table).values() for field, _ in values.values()]
    for found in filters:
        flag = set(found.terms) <= set(question.naming(found.column))
        exact = isinstance(found.node, exp.EQ | exp.In | exp.Like | exp.Glob) and not found.node.args.get("negate")
        if flag or not exact or found.opposed or found.node.find(exp.AggFunc):
            continue
        if answer.count([found.node], found.node.parent_select):
            continue
        sought = [term for term in found.terms if not term.is_small]
        meets = any if isinstance(found.node, exp.In) else all
        near = [cell.value for cell in cells if sought and meets(term.met_by(cell, True) for term in sought)]
        for value in (value.casefold() for value in found.values if not re.search(r"\d", value)):
            near += [cell.value for cell in cells if value in cell.value.casefold()]
            near += get_close_matches(value, [c.value.casefold() for c in answer.fields(found.column)[:2000]], 1, 0.8)
        if near:
            raise ProofError(f"the filter `{found.node.sql()}` matches nothing, but the source has `{near[0][:60]}`")


def values_beside(answer: Answer, filters: Sequence[Filter]) -> str:
    """An absence means something only next to the values that the column does have."""
    shown = []
    for _, table in answer.tables.values():
        for column in (found.column for found in filters if found.terms and found.column != "line"):
            values = sorted(distinct_values(table).get(column, {}).items(), key=lambda entry: -len(entry[1][1]))
            listed = ", ".join(f"{value[:30] or 'none'} ({len(rows)})" for value, (_, rows) in values[:6])
            if 0 < len(values) <= _MOST_VALUES_SHOWN:
                shown.append(f"; {column}: {listed}{', …' if len(values) > 6 else ''}")
    return "".join(dict.fromkeys(shown))
