"""Whether a query asks the claim's own question, and what its answer shows."""

import re
from collections import Counter
from dataclasses import replace
from difflib import get_close_matches

from sqlglot import exp

from writegate_tools.evidence import Field
from writegate_tools.language.moments import Moment, same_moment
from writegate_tools.language.outcomes import outcome_of
from writegate_tools.language.quantities import NUMBER, RATIO, Agreement, Quantity, agreement, units_in_name
from writegate_tools.language.values import Name
from writegate_tools.language.words import content_stems, phrases, stems
from writegate_tools.matching import Need, Needs, Working
from writegate_tools.matching.counting import SUPERLATIVE, counting_needs
from writegate_tools.matching.selection import conditions_in, distinct_values
from writegate_tools.matching.workings import figure
from writegate_tools.proofs.errors import ProofError
from writegate_tools.proofs.honesty import filter_literals, require_honest_shape
from writegate_tools.proofs.query import NUMBER_SUFFIX, Answer, Cell, unit_of

_EXCLUDES = phrases("other, others, rest, remaining, remain, left, except, outside, besides, still, outstanding")
_NEUTRAL = ("", "0", "true", "false", "t", "f", "null", "none", "-", "yes", "no", "[]", "total")
_ROWS_SHOWN = 6


def working_from(answer: Answer, needs: Needs) -> Working:
    select = answer.select
    require_honest_shape(select, needs)
    filtered = {need for literal in filter_literals(select) for need in _needs_behind(literal, needs)}
    cells = [_as_field(answer, index, cell) for row in answer.rows for index, cell in enumerate(row)]
    aggregated = bool(select.find(exp.AggFunc))
    if not aggregated and answer.rows:
        cells.append(Field("rows", str(len(answer.rows))))
    answered = {need for need in needs.all if any(_answers(need, cell) for cell in cells)}
    _require_the_claims_filter(answer, needs, filtered | answered)
    empty = not answer.rows or (aggregated and all(not cell for cell in answer.rows[0]) and len(answer.rows) == 1)
    text = f"{_question(select)}: {'none' if empty else _result(answer)}"
    if empty:
        text += _beside_what_is_there(answer, needs)
    sources = tuple(dict.fromkeys(source for source, _ in answer.tables.values()))
    named = {need for need in needs.words if need.stem in stems(_question(select))}
    return Working("query", text, sources, explains=frozenset(answered | filtered | named))


def _needs_behind(literal: exp.Literal, needs: Needs) -> list[Need]:
    """The words of the claim that a filter's value stands for."""
    text = literal.name.replace("%", " ").replace("*", " ").strip()
    field = Field("", text)
    counts = counting_needs(needs)
    found = [need for need in needs.all if (need not in counts or _is_threshold(literal)) and _means(need, field)]
    nearby = any(_means(need, field) for need in needs.context)
    if not found and not nearby and text.casefold() not in _NEUTRAL and not _is_implied(text, literal, needs):
        raise ProofError(f"the query's filter is not the claim's: the claim says nothing of {literal.sql()}")
    predicate = literal.find_ancestor(exp.Predicate, exp.Between)
    assert predicate
    inverted = (
        isinstance(predicate, exp.NEQ) or bool(predicate.args.get("negate")) or bool(literal.find_ancestor(exp.Not))
    )
    contrasts = needs.negated or needs.universal or needs.exclusive or _EXCLUDES.search(needs.wording)
    bounds = {need.value.bound for need in found if isinstance(need.value, Quantity)}
    backwards = ("over" in bounds and isinstance(predicate, exp.LT | exp.LTE)) or (
        "under" in bounds and isinstance(predicate, exp.GT | exp.GTE)
    )
    if found and (inverted or backwards) and not contrasts:
        raise ProofError(f"the query's filter is not the claim's: `{predicate.sql()}` selects the opposite")
    return found


def _is_threshold(literal: exp.Literal) -> bool:
    return isinstance(literal.parent, exp.EQ) and not literal.is_string and float(literal.name) > 99


def _means(need: Need, field: Field) -> bool:
    match need.value:
        case Quantity():
            return any(_in_any_unit(need.value, seen) for seen in field.quantities)
        case Moment():
            return any(same_moment(need.value, seen) or same_moment(seen, need.value) for seen in field.moments) or (
                len(field.value) > 3 and bool(need.value.days) and f"-{need.value.days[0][1]:02}" in field.value
            )
        case Name():
            return bool(need.met_by(field)) or (
                len(field.value) > 2 and field.value.casefold() in need.value.text.casefold()
            )
    related = any(
        len(min(need.stem, own, key=len)) >= 4 and (need.stem in own or own in need.stem)
        for own in content_stems(field.value)
    )
    return (
        bool(need.met_by(field))
        or related
        or (outcome_of(need.text) is not None and outcome_of(need.text) == outcome_of(field.value))
    )


def _in_any_unit(claimed: Quantity, seen: Quantity) -> bool:
    return agreement(replace(claimed, bound="exactly"), seen) is not Agreement.NONE


def _is_implied(text: str, literal: exp.Literal, needs: Needs) -> bool:
    """5xx stands for 500 to 599, and "more than once" for `> 1`."""
    classes = re.findall(r"\b([1-5])xx", needs.claim.statement)
    if any(text in (digit, f"{digit}00", f"{digit}99", f"{int(digit) + 1}00", f"{digit}__") for digit in classes):
        return True
    return text == "1" and isinstance(literal.parent, exp.GT | exp.GTE)


def _require_the_claims_filter(answer: Answer, needs: Needs, covered: set[Need]) -> None:
    """What the claim names, and the table has in only some rows, must be in the query or in its answer."""
    used = {column.name.lower() for column in answer.select.find_all(exp.Column)}
    for _, table in answer.tables.values():
        for condition in conditions_in(table, needs, counting_needs(needs)):
            cells = distinct_values(table)[condition.column]
            is_category = all(len(value.split()) <= 3 for value in condition.values) and len(cells) > 1
            narrows = len(condition.rows) < len(table.records) and not condition.bound
            ranked = SUPERLATIVE.search(needs.wording) and condition.column in used
            if (
                is_category
                and narrows
                and not covered.intersection(condition.needs)
                and not ranked
                and condition.column != "line"
            ):
                raise ProofError(f"the query's filter is not the claim's: it leaves out {condition}")


def _as_field(answer: Answer, index: int, cell: Cell) -> Field:
    """An alias is the author's word, so a cell is named for the expression that made it."""
    projections = answer.select.expressions
    expression = (
        projections[index].unalias()
        if len(projections) == len(answer.columns) and not projections[index].is_star
        else None
    )
    name = expression.sql("sqlite").lower().replace('"', "") if expression else answer.columns[index]
    if not isinstance(cell, int | float):
        return Field(name, cell or "none")
    columns = [column.name.lower() for column in expression.find_all(exp.Column)] if expression else [name]
    plain = expression is None or not expression.find(exp.Mul, exp.Div, exp.Count)
    units = [
        unit_of(table, c.removesuffix(NUMBER_SUFFIX)) for c in columns for _, table in answer.tables.values() if plain
    ]
    unit = next((unit for unit in units if unit and unit != NUMBER), "")
    return Field(
        name if not plain or not columns or not units_in_name(columns[0]) else f"{name}.{columns[0]}",
        f"{figure(cell, 6)} {'%' if unit == RATIO else unit}".strip(),
    )


def _answers(need: Need, cell: Field) -> bool:
    return need.met_by(cell, value_only=True) is not Agreement.NONE


def _question(select: exp.Select) -> str:
    bare = select.transform(lambda node: node.this if isinstance(node, exp.Alias) else node)
    text = re.sub(r"(?i)^select | from d_\w+|[\"'%]", "", bare.sql("sqlite", comments=False))
    text = re.sub(r"(?i)count\(\*\)", "number of rows", text)
    return re.sub(r"\b[A-Z]{2,}(?=[ (]|$)", lambda word: word[0].lower() if word[0] in _KEYWORDS else word[0], text)[
        :300
    ]


_KEYWORDS = frozenset(
    [
        "WHERE",
        "AND",
        "OR",
        "NOT",
        "LIKE",
        "IS",
        "NULL",
        "IN",
        "GROUP",
        "ORDER",
        "BY",
        "DESC",
        "LIMIT",
        "SUM",
        "MAX",
        "MIN",
        "AVG",
    ]
)


def _result(answer: Answer) -> str:
    rows = (
        ", ".join(_as_field(answer, index, cell).value[:60] for index, cell in enumerate(row))
        for row in answer.rows[:_ROWS_SHOWN]
    )
    more = f"; {len(answer.rows)} rows in all" if len(answer.rows) > 1 else ""
    return "; ".join(rows)[:400] + more


def _beside_what_is_there(answer: Answer, needs: Needs) -> str:
    """An absence means something only next to the values that the column does have."""
    shown = []
    for _, table in answer.tables.values():
        columns = distinct_values(table)
        for literal in (literal for literal in filter_literals(answer.select) if literal.is_string):
            predicate = literal.find_ancestor(exp.Predicate, exp.Between)
            column = predicate.find(exp.Column) if predicate else None
            values = columns.get(column.name.lower(), {}) if column else {}
            text = literal.name.strip("%*").casefold()
            elsewhere = [value for cells in columns.values() for value in cells if text in value.casefold()]
            matched = any(
                text in value.casefold() if "%" in literal.name else text == value.casefold() for value in values
            )
            near = elsewhere or get_close_matches(
                text, [value.casefold() for value in list(values)[:2000]], cutoff=0.85
            )
            if values and text and not matched and near and not re.search(r"\d", text):
                raise ProofError(f"the filter {literal.sql()} matches nothing, but the source has `{near[0][:60]}`")
            if column and 0 < len(values) <= 12 and column.name != "line":
                counted = Counter({value[:30] or "none": len(rows) for value, (_, rows) in values.items()})
                shown.append(
                    f"{column.name}: " + ", ".join(f"{value} ({count})" for value, count in counted.most_common())
                )
    return "".join(f"; {values}" for values in dict.fromkeys(shown))
