"""A wrong status or owner of one named record."""

import re

from writegate_policies import Outcome
from writegate_tools.english.claim_context import ClaimContext, Report
from writegate_tools.english.matching import RecordMatch, Term, Terms
from writegate_tools.english.matching.match import table_of
from writegate_tools.english.statuses import outcome_of
from writegate_tools.evidence import Field
from writegate_tools.review.local.checks import named_record
from writegate_tools.review.local.checks.unmatched_words import names_field
from writegate_tools.text.values import Name
from writegate_tools.text.words import NEGATION, content_stems, normalised, phrases, table

_STATUS_FIELD = re.compile(r"(?i)(?:status|state|result|conclusion|phase|health)(?:\.name)?$")
_TOOL_STATUSES = {
    "bad": phrases(
        "CrashLoopBackOff, ImagePullBackOff, ErrImagePull, NotReady, OOMKilled, Evicted, timed_out, degraded"
    ),
    "not yet": phrases("in progress, in_progress, in review, to do, todo, on hold"),
}
_FINISHED = table("completed complete done finished succeeded successful passed resolved")
# A record does not pass through these on its way to an open status.
_ENDS = _FINISHED | table("paid closed merged delivered refunded cancelled canceled")
_ENDED_WELL = table("success succeeded passed")
# True of several statuses at once: a ticket that is in progress is also open.
_BROAD = table("open active")
# "Runs as root" and "is running 2.4" do not say that it is up.
_NOT_A_STATUS = re.compile(r"\bruns\b|\brunning (?:as\b|version\b|`?\0)")


def is_status(field: Field) -> bool:
    return bool(_STATUS_FIELD.search(field.name))


def check(context: ClaimContext) -> Report | None:
    terms, named = context.terms, named_record.named_records(context)
    if terms.negated:
        return _denied(context, named[0]) if len(named) == 1 else None
    if _NOT_A_STATUS.search(terms.wording):
        return None
    for hit in named if named_record.are_one_thing(named) else ():
        wrong = named_record.unaccounted(hit, terms)
        if not wrong or any(
            _has_a_figure(term) or named_record.is_shown_elsewhere(context, term, hit) for term in wrong
        ):
            continue
        if field := _field_contradicted(wrong, hit, terms):
            reason = f"{named_record.described(hit, field)}, not `{' '.join(term.text for term in wrong)}`"
            return Report(Outcome.CONTRADICTED, reason, (hit.evidence,))
    return None


def _has_a_figure(term: Term) -> bool:
    """A status may be written like a name, in backticks or as CrashLoopBackOff, but it has no digits."""
    return term.value is not None and (not isinstance(term.value, Name) or bool(re.search(r"\d", term.text)))


def _outcome(status: str) -> str | None:
    printed = (outcome for outcome, statuses in _TOOL_STATUSES.items() if statuses.fullmatch(status))
    return next(printed, "good" if status.casefold() in _FINISHED else outcome_of(status))


def _field_contradicted(wrong: list[Term], hit: RecordMatch, terms: Terms) -> Field | None:
    said = normalised(" ".join(term.text for term in wrong))
    fields = named_record.open_fields(hit)
    statuses = [field for field in fields if is_status(field)]
    if _outcome(said) and any(_outcome(field.value) == _outcome(said) for field in statuses):
        statuses = []
    if opposite := next((field for field in statuses if _is_opposite(said, field, terms.claim.present)), None):
        return opposite
    ends_it = said in _ENDS and not any(field.value.casefold() in _ENDS for field in statuses)
    if said in _BROAD or not (terms.claim.present or ends_it):
        return None
    named = [field for field in fields if not is_status(field) and names_field(terms, wrong[0], field)]
    return next((field for field in (*statuses, *named) if _is_another_rows(wrong, field, hit)), None)


def _is_opposite(said: str, field: Field, present: bool) -> bool:
    claimed, seen = _outcome(said), _outcome(field.value)
    if not claimed or not seen or claimed == seen:
        return False
    if field.value.casefold().replace("_", " ").startswith("in ") and said not in _FINISHED:
        return False
    # In the past tense a record may have passed through that status, unless one of the two is an end.
    return present or said in _FINISHED or (claimed == "bad" and field.value.casefold() in _ENDED_WELL)


def _is_another_rows(wrong: list[Term], field: Field, hit: RecordMatch) -> bool:
    """Whether the words are what this column has for some other row."""
    rows, said = table_of(hit), {stemmed for term in wrong for stemmed in content_stems(term.text)}
    cells = {
        cell.value for record in (rows.records if rows else ()) for cell in record.fields if cell.name == field.name
    }
    return any(said == set(content_stems(cell)) for cell in cells)


def _denied(context: ClaimContext, hit: RecordMatch) -> Report | None:
    """The claim says "is not" of the very status that the record has."""
    terms = context.terms
    facts = named_record.stated_fields(hit).difference(hit.record.identity)
    if not terms.claim.present or len(facts) != 1 or named_record.unaccounted(hit, terms):
        return None
    (field,) = facts
    denial = rf"(?i)\b(?:is not|isn['’]t|is no longer) `?{re.escape(field.value)}\W*$"
    if is_status(field) and len(NEGATION.findall(terms.wording)) == 1 and re.search(denial, terms.claim.statement):
        return Report(Outcome.CONTRADICTED, named_record.described(hit, field), (hit.evidence,))
    return None
