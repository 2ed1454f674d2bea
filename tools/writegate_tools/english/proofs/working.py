"""What a query's answer shows about a claim, if it asks the claim's own question."""

from collections.abc import Sequence
from itertools import combinations

from sqlglot import exp

from writegate_tools.english.matching import Need, Needs, Working
from writegate_tools.english.proofs.describe_query import conditions_of, describe, restriction
from writegate_tools.english.proofs.figures import Figure, accounting_for, figures_of, gives
from writegate_tools.english.proofs.filters import Filter, filters_of
from writegate_tools.english.proofs.forbidden_sql import grouped_by, require_honest_shape
from writegate_tools.english.proofs.quantifiers import Sweep
from writegate_tools.english.proofs.question import Question
from writegate_tools.english.proofs.relevance import (
    left_out,
    not_the_claims,
    require_a_real_absence,
    require_the_claims_filters,
    values_beside,
)
from writegate_tools.english.proofs.units import ROWS
from writegate_tools.errors import ProofError
from writegate_tools.evidence import Field
from writegate_tools.evidence.queries import Answer
from writegate_tools.text.quantities import Quantity
from writegate_tools.text.values import Name
from writegate_tools.text.words import stems

_MOST_CONDITIONS = 4


def working_from(answer: Answer, needs: Needs) -> Working:
    question = Question(needs)
    require_honest_shape(answer, needs)
    all_filters = filters_of(answer, question)
    require_the_claims_filters(answer, question, all_filters)
    figures = figures_of(answer, question, all_filters)
    if answer.rows and not figures:
        raise not_the_claims(f"the claim says nothing of {next(f.foreign for f in all_filters if f.foreign)}")
    filters = [found for found in all_filters if found.needs and not found.foreign]
    filtered = {need for found in filters for need in found.needs}
    named = {need for found in figures for need in found.about}
    wanted = [need for need, _ in needs.quantities() if need not in filtered and not need.is_label]
    given = _given(wanted, answer, figures, question)
    text = describe(answer, figures, {f: need.text for need, f in given.items() if _reads_better(need, f)})

    unfiltered = left_out(answer, question, filtered | (given.keys() - named))
    returned = {name for found in figures if not found.expression.find(exp.AggFunc) for name in found.columns}
    if hidden := [c for c in unfiltered if c.column not in returned and not named.intersection(c.needs)]:
        raise not_the_claims(f"it leaves out {hidden[0]}; it returned {text}")
    listed = (need for c in unfiltered if question.denial is None for need in c.needs if isinstance(need.value, Name))
    if absent := next((need for need in listed if need not in named | filtered), None):
        raise ProofError(f"the query does not find `{absent.text}`: it returned {text}")
    sweep = Sweep(answer, question, filters, figures, unfiltered)
    if sweep.is_empty:
        require_a_real_absence(answer, question, filters)
        text += values_beside(answer, filters)
    if word := sweep.unproven():
        raise ProofError(f"the query does not show {word}: it returned {text}")
    if not (question.sweeps or sweep.is_ranking):
        _require_the_claims_answer(sweep, [need for need in wanted if need is not question.whole], given, text)

    explained = {*given, *filtered, *named}
    for need in (need for need in wanted if need not in given and (need is question.whole or question.says_all)):
        if (whole := _whole(need, answer, filters)) is not None:
            explained.add(need)
            text += f"; {need.text} {whole}" if whole else ""
        elif need is question.whole and need.is_small:
            raise ProofError(f"the query does not find {need.text} of them in all: it returned {text}")
    seen = [Field("", str(found.cell)) for found in figures]
    explained |= {n for n in needs.values if not isinstance(n.value, Quantity) and any(n.met_by(f) for f in seen)}
    explained |= {need for need in needs.words if need.stem in stems(text)}
    sources = tuple(dict.fromkeys(source for source, _ in answer.tables.values()))
    return Working("query", text, sources, explains=frozenset(explained))


def _require_the_claims_answer(sweep: Sweep, wanted: Sequence[Need], given: dict[Need, Figure], text: str) -> None:
    if wanted and not given.keys() & set(wanted):
        raise ProofError(f"the query's answer is not the claim's `{wanted[0].text}`: it returned {text}")
    named = {need for found in sweep.figures for need in found.about}
    if not given and (sweep.is_empty or any(not named.intersection(c.needs) for c in sweep.unfiltered)):
        raise ProofError(f"the query does not find what the claim says: it returned {text}")
    counts_its_rows = any(found.row < 0 for found in given.values())
    for condition in sweep.unfiltered if counts_its_rows else ():
        if len(sweep.rows_with(condition)) < len(sweep.answer.rows):
            raise not_the_claims(f"it leaves out {condition}; it returned {text}")


def _given(wanted: Sequence[Need], answer: Answer, figures: Sequence[Figure], question: Question) -> dict[Need, Figure]:
    """The figure for each of the claim's numbers that has one. The number of rows returned is a figure too."""
    select = answer.select
    one_total = any(found.expression.find(exp.AggFunc) for found in figures) and not select.args.get("group")
    length = Figure(exp.Count(this=exp.Star()), len(answer.rows), -1, (ROWS, 1.0), frozenset())
    # The number of different statuses, or the size of one group, is not how many things have a status.
    groups = grouped_by(answer)
    if select.args.get("distinct"):
        groups |= {name for found in figures for name in found.columns}
    by_the_claims_things = all(_tells_things_apart(column, answer, question) for column in groups)
    countable = not one_total and not answer.is_cut_short and (by_the_claims_things or select.args.get("having"))
    usable = [
        found
        for found in figures
        if (found.about or by_the_claims_things or not found.expression.find(exp.AggFunc))
        and (
            not (found.is_count and found.expression.find(exp.Distinct))
            or all(_tells_things_apart(column, answer, question) for column in found.columns)
        )
    ]
    given = {}
    for need in wanted:
        totals = [found for found in usable if found.is_count and not found.about] if need is question.whole else []
        if found := accounting_for(need, totals or usable, question, ranked=bool(select.args.get("order"))):
            given[need] = found
        elif countable and gives(length, need, question):
            given[need] = length
    return given


def _tells_things_apart(column: str, answer: Answer, question: Question) -> bool:
    unique = any(len(answer.fields(column)) == len(table.records) for _, table in answer.tables.values())
    return unique or bool(question.naming(column))


def _reads_better(need: Need, found: Figure) -> bool:
    """€5,000 and 19 minutes, where the query has 500000 and 1140. A bound is not what the query found."""
    assert isinstance(need.value, Quantity)
    return bool(need.value.units) and need.value.bound not in ("over", "under") and not isinstance(found.cell, str)


def _whole(need: Need, answer: Answer, filters: Sequence[Filter]) -> str | None:
    """The M of "N of M" is the number of rows under fewer of the query's conditions. Returns those, in words."""
    assert isinstance(need.value, Quantity)
    conditions = [c for c in conditions_of(answer.select) if any(f.is_in(c) for f in filters)][:_MOST_CONDITIONS]
    for size in range(len(conditions) + 1):
        for subset in combinations(conditions, size):
            if answer.count(subset) == need.value.number:
                return restriction(subset) or ("" if conditions else "in all")
    return None
