"""What a query's answer shows about a claim, if it asks the claim's own question."""

from collections.abc import Sequence
from itertools import combinations

from sqlglot import exp

from writegate_tools.english.matching import Calculation, Term, Terms
from writegate_tools.english.proofs.describe_query import conditions_of, describe, restriction
from writegate_tools.english.proofs.figures import Figure, accounting_for, figures_of, gives
from writegate_tools.english.proofs.filters import Filter, filters_of
from writegate_tools.english.proofs.forbidden_sql import grouped_by, require_honest_shape
from writegate_tools.english.proofs.quantifiers import Quantifier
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


def calculation_from(answer: Answer, terms: Terms) -> Calculation:
    question = Question(terms)
    require_honest_shape(answer, terms)
    all_filters = filters_of(answer, question)
    require_the_claims_filters(answer, question, all_filters)
    figures = figures_of(answer, question, all_filters)
    if answer.rows and not figures:
        raise not_the_claims(f"the claim says nothing of {next(f.foreign for f in all_filters if f.foreign)}")
    filters = [found for found in all_filters if found.terms and not found.foreign]
    filtered = {term for found in filters for term in found.terms}
    named = {term for found in figures for term in found.about}
    wanted = [term for term, _ in terms.quantities() if term not in filtered and not term.is_label]
    given = _given(wanted, answer, figures, question)
    text = describe(answer, figures, {f: term.text for term, f in given.items() if _reads_better(term, f)})

    unfiltered = left_out(answer, question, filtered | (given.keys() - named))
    returned = {name for found in figures if not found.expression.find(exp.AggFunc) for name in found.columns}
    if hidden := [c for c in unfiltered if c.column not in returned and not named.intersection(c.terms)]:
        raise not_the_claims(f"it leaves out {hidden[0]}; it returned {text}")
    listed = (term for c in unfiltered if question.denial is None for term in c.terms if isinstance(term.value, Name))
    if absent := next((term for term in listed if term not in named | filtered), None):
        raise ProofError(f"the query does not find `{absent.text}`: it returned {text}")
    quantifier = Quantifier(answer, question, filters, figures, unfiltered)
    if quantifier.is_empty:
        require_a_real_absence(answer, question, filters)
        text += values_beside(answer, filters)
    if word := quantifier.unproven():
        raise ProofError(f"the query does not show {word}: it returned {text}")
    if not (question.is_quantified or quantifier.is_ranking):
        _require_the_claims_answer(quantifier, [term for term in wanted if term is not question.whole], given, text)

    explained = {*given, *filtered, *named}
    for term in (term for term in wanted if term not in given and (term is question.whole or question.says_all)):
        if (whole := _whole(term, answer, filters)) is not None:
            explained.add(term)
            text += f"; {term.text} {whole}" if whole else ""
        elif term is question.whole and term.is_small:
            raise ProofError(f"the query does not find {term.text} of them in all: it returned {text}")
    seen = [Field("", str(found.cell)) for found in figures]
    explained |= {n for n in terms.values if not isinstance(n.value, Quantity) and any(n.met_by(f) for f in seen)}
    explained |= {term for term in terms.words if term.stem in stems(text)}
    sources = tuple(dict.fromkeys(source for source, _ in answer.tables.values()))
    return Calculation("query", text, sources, explains=frozenset(explained))


def _require_the_claims_answer(
    quantifier: Quantifier, wanted: Sequence[Term], given: dict[Term, Figure], text: str
) -> None:
    if wanted and not given.keys() & set(wanted):
        raise ProofError(f"the query's answer is not the claim's `{wanted[0].text}`: it returned {text}")
    named = {term for found in quantifier.figures for term in found.about}
    if not given and (quantifier.is_empty or any(not named.intersection(c.terms) for c in quantifier.unfiltered)):
        raise ProofError(f"the query does not find what the claim says: it returned {text}")
    counts_its_rows = any(found.row < 0 for found in given.values())
    for condition in quantifier.unfiltered if counts_its_rows else ():
        if len(quantifier.rows_with(condition)) < len(quantifier.answer.rows):
            raise not_the_claims(f"it leaves out {condition}; it returned {text}")


def _given(wanted: Sequence[Term], answer: Answer, figures: Sequence[Figure], question: Question) -> dict[Term, Figure]:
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
    for term in wanted:
        totals = [found for found in usable if found.is_count and not found.about] if term is question.whole else []
        if found := accounting_for(term, totals or usable, question, ranked=bool(select.args.get("order"))):
            given[term] = found
        elif countable and gives(length, term, question):
            given[term] = length
    return given


def _tells_things_apart(column: str, answer: Answer, question: Question) -> bool:
    unique = any(len(answer.fields(column)) == len(table.records) for _, table in answer.tables.values())
    return unique or bool(question.naming(column))


def _reads_better(term: Term, found: Figure) -> bool:
    """€5,000 and 19 minutes, where the query has 500000 and 1140. A bound is not what the query found."""
    assert isinstance(term.value, Quantity)
    return bool(term.value.units) and term.value.bound not in ("over", "under") and not isinstance(found.cell, str)


def _whole(term: Term, answer: Answer, filters: Sequence[Filter]) -> str | None:
    """The M of "N of M" is the number of rows under fewer of the query's conditions. Returns those, in words."""
    assert isinstance(term.value, Quantity)
    conditions = [c for c in conditions_of(answer.select) if any(f.is_in(c) for f in filters)][:_MOST_CONDITIONS]
    for size in range(len(conditions) + 1):
        for subset in combinations(conditions, size):
            if answer.count(subset) == term.value.number:
                return restriction(subset) or ("" if conditions else "in all")
    return None
