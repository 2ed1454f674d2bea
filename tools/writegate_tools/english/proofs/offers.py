"""The proof that is most likely to settle a doubt, ready to send."""

from collections.abc import Iterator, Sequence
from itertools import islice

from writegate_tools.english.matching import Match
from writegate_tools.english.matching.counting import SUPERLATIVE
from writegate_tools.english.matching.match import table_of
from writegate_tools.english.matching.selection import Condition, conditions_in
from writegate_tools.english.proofs.proof import check_proofs
from writegate_tools.english.proofs.question import Question
from writegate_tools.evidence import Table
from writegate_tools.evidence.proof import Proof
from writegate_tools.evidence.query_tables import unit_of
from writegate_tools.evidence.tables import distinct_values
from writegate_tools.results import Offer
from writegate_tools.text.quantities import Quantity

_LONGEST_QUOTE = 400
_MOST_TRIED = 10
_MOST_ROWS = 5_000
"""Trying queries on a larger table would hold up the reply."""


def offer_for(match: Match) -> Offer | None:
    """A query is offered only after it has passed the checks that `cite` will put it to."""
    if not match.needed or match.quoted:
        return None
    found = ((hit.source, table_of(hit)) for hit in (*match.needed, *match.ranked[:6]))
    tables = dict.fromkeys((source, table) for source, table in found if table and len(table.records) <= _MOST_ROWS)
    for source, table in islice(tables, 2):
        for query in islice(_likely_queries(match, table, table.name(source.key)), _MOST_TRIED):
            if check_proofs([Proof("", query=query)], match.terms, [source]).queried:
                return Offer(sources=[source.key], query=query)
    quotes = [hit.evidence for hit in match.needed if len(hit.evidence.quote) <= _LONGEST_QUOTE]
    keys = list(dict.fromkeys(piece.key for piece in quotes))
    return Offer(sources=keys, quote="\n".join(piece.quote for piece in quotes)) if quotes else None


def _likely_queries(match: Match, table: Table, name: str) -> Iterator[str]:
    terms, best, question = match.terms, match.needed[0], Question(match.terms)
    conditions = [c for c in conditions_in(table, terms, question.counts) if len(c.rows) < len(table.records)]
    columns = distinct_values(table)
    measures = [c for c in columns if any(field.quantity for field, _ in islice(columns[c].values(), 3))]
    measures = sorted(measures, key=lambda column: not question.naming(column))[:3]

    def rows(selected: Sequence[Condition]) -> str:
        tests = " AND ".join(_test(condition, table, question) for condition in selected)
        return f"FROM {name} WHERE {tests}" if tests else f"FROM {name}"

    if question.says_only or SUPERLATIVE.search(terms.wording):
        for subject in sorted(conditions, key=lambda condition: len(condition.rows))[:1]:
            others = rows([condition for condition in conditions if condition is not subject])
            if question.says_only:
                yield f'SELECT "{subject.column}" {others}'
            for column, end in ((c, end) for c in measures if question.naming(c) for end in ("DESC", "ASC")):
                yield f'SELECT "{subject.column}", "{column}" {others} ORDER BY "{column}" {end} LIMIT 3'
    about_one_row = any(len(condition.rows) == 1 and condition.terms[0].value for condition in conditions)
    is_quantified = question.says_all or (question.denial is not None and not about_one_row)
    if is_quantified or any(term not in best.bound for term in question.counts):
        yield f"SELECT count(*) {rows(conditions)}"
    if not about_one_row and any(term not in best.met for term, _ in terms.quantities()):
        yield from (f'SELECT {total}("{c}") {rows(conditions)}' for total in ("sum", "avg") for c in measures)


def _test(condition: Condition, table: Table, question: Question) -> str:
    column, negated = f'"{condition.column}"', "NOT " if question.denies(condition.terms[0]) else ""
    if condition.bound:
        operator = ">" if condition.bound.bound == "over" else "<"
        return f"{negated}{column} {operator} {_as_stored(condition.bound, unit_of(table, condition.column)):.15g}"
    if len(condition.values) <= len(condition.terms):
        values = (value if value.isdecimal() and value[0] != "0" else _text(value) for value in condition.values)
        return f"{column} {negated}IN ({', '.join(values)})"
    words = (term.text.strip("`") if term.value else term.stem for term in condition.terms)
    return " AND ".join(f"{column} {negated}LIKE {_text(f'%{word}%')}" for word in words)


def _as_stored(bound: Quantity, unit: str | None) -> float:
    return bound.number * (1 if unit == "ratio" else dict(bound.units).get(unit or "", 1))


def _text(value: str) -> str:
    return "'" + value.replace("'", "''") + "'"
