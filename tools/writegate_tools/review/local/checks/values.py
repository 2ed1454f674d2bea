"""A number, an identifier or a date of one named record, wrong; or a whole record, right."""

import re

from writegate_policies import Outcome
from writegate_tools.english.claim_context import ClaimContext, Report
from writegate_tools.english.matching import RecordMatch, Term, Terms
from writegate_tools.evidence import Field
from writegate_tools.review.local.checks import named_record
from writegate_tools.review.local.checks.statuses import is_status
from writegate_tools.review.local.checks.unmatched_words import left_over, names_field
from writegate_tools.text.moments import Moment
from writegate_tools.text.quantities import Agreement, Quantity, comparable
from writegate_tools.text.shortening import shortened
from writegate_tools.text.values import Name
from writegate_tools.text.words import normalised, stem, stems, table

# Ways to give a value without its field's name: "is 90% full", "is running 2.4.1".
_HOLDS = frozenset(map(stem, table("full running using")))
_HALF_AN_HOUR, _ROUNDING = 1800, 60
_TELLING_UNIT = re.compile(r"[%$€£]")
_THOUSANDS_OR_DECIMALS = re.compile(r"\d{1,3}[.,]\d{3}")


def check(context: ClaimContext) -> Report | None:
    terms = context.terms
    named = [] if terms.negated else named_record.named_records(context)
    if stating := [hit for hit in named if _states_it(hit, terms)]:
        right = max(stating, key=lambda hit: hit.source in context.strong)
        return Report(Outcome.SUPPORTED, f"{right.source.key} has `{shortened(str(right.record))}`", (right.evidence,))
    for hit in named if named_record.are_one_thing(named) else ():
        wrong = [term for term in named_record.unaccounted(hit, terms) if term.value or term.stem not in _HOLDS]
        if len(wrong) != 1 or named_record.is_shown_elsewhere(context, wrong[0], hit):
            continue
        if len(fields := _fields_meant(wrong[0], hit, terms)) == 1:
            reason = f"{named_record.described(hit, fields[0])}, not `{wrong[0].text.strip('`')}`"
            return Report(Outcome.CONTRADICTED, reason, (hit.evidence,))
    return None


def _fields_meant(term: Term, hit: RecordMatch, terms: Terms) -> list[Field]:
    alike = [field for field in named_record.open_fields(hit) if _is_of_the_same_sort(term, field)]
    if named := [field for field in alike if names_field(terms, term, field)]:
        return named
    # With no field named, only a unit or a shape that the record has just once says which is meant.
    if any(field not in named_record.stated_fields(hit) for _, field in hit.met.values()):
        return []
    if isinstance(term.value, Name):
        return [field for field in alike if "version" in field.name.casefold()]
    unit = _TELLING_UNIT.search(term.text)
    with_unit = [field for field in hit.record.fields if unit and unit[0] in field.value]
    return with_unit if set(with_unit) <= set(alike) else []


def _is_of_the_same_sort(term: Term, field: Field) -> bool:
    match term.value:
        case Quantity(bound="exactly") as claimed if field.quantity and not term.is_label:
            return comparable(claimed, field.quantity) and not _differs_by_locale(term.text, field.value)
        case Name(text=text):
            return _shape(text) == _shape(field.value) != field.value
        case Moment() as claimed_time if len(field.moments) == 1:
            return _no_zone_explains(claimed_time, field.moments[0])
    return False


def _no_zone_explains(claimed: Moment, seen: Moment) -> bool:
    """Two times that differ by whole half hours may be one time in two zones, and so may two days."""
    if claimed.clock is None or seen.clock is None:
        return claimed.clock is None and seen.clock is None
    return _ROUNDING < (claimed.clock - seen.clock) % _HALF_AN_HOUR < _HALF_AN_HOUR - _ROUNDING


def _shape(text: str) -> str:
    return re.sub(r"\d+", "0", text).removeprefix("v")


def _differs_by_locale(claimed: str, seen: str) -> bool:
    """`2.500` is two and a half in London and 2,500 in Berlin."""
    return bool(_THOUSANDS_OR_DECIMALS.fullmatch(seen)) and re.sub(r"\D", "", claimed) == re.sub(r"\D", "", seen)


def _states_it(hit: RecordMatch, terms: Terms) -> bool:
    """Every word and value is in this record, and each value is the whole of the field that the claim gives it to."""
    if left_over(terms, hit.met) or any(how is not Agreement.EXACT for how, _ in hit.met.values()):
        return False
    stated = named_record.stated_fields(hit)
    if not {field for _, field in hit.met.values()} <= stated <= set(hit.record.fields):
        return False
    facts = stated.difference(hit.record.identity[:1])
    return bool(facts) and all(_is_given_whole(field, hit, terms) for field in facts)


def _is_given_whole(field: Field, hit: RecordMatch, terms: Terms) -> bool:
    for column, cell in terms.claim.cells:
        if stems(column) == field.name_stems and normalised(cell) == normalised(field.value):
            return True
    if is_status(field) and named_record.stands_alone(field.value, terms.claim.statement):
        return True
    match [term for term, (_, cell) in hit.met.items() if cell is field and term.value]:
        case [Term(value=Quantity(bound="exactly")) as number]:
            return field.quantity is not None and names_field(terms, number, field)
    return False
