"""The names in a question, a heading or a suggestion must come from somewhere."""

from writegate_policies import Outcome
from writegate_tools.english.claim_context import ClaimContext, Report
from writegate_tools.english.claims.embedded import mentioned
from writegate_tools.english.matching import Term
from writegate_tools.english.matching.hits import asked_of
from writegate_tools.evidence import Evidence
from writegate_tools.text.values import Name

_FIX = "correct the name, register the source that it comes from, or leave it out"


def check(context: ClaimContext) -> Report | None:
    if not context.names_only:
        return None
    statement = context.claim.statement
    evidence = []
    for value in mentioned(statement):
        term = Term(value.text if isinstance(value, Name) else statement[value.start : value.end], value)
        if not (place := _strongest_place(context, term)):
            return Report(Outcome.UNSURE, f"it takes `{term.text}` for granted, which no source has", fix=_FIX)
        evidence.append(place)
    return Report(Outcome.SUPPORTED, "the names in it are in the sources", tuple(dict.fromkeys(evidence)))


def _strongest_place(context: ClaimContext, term: Term) -> Evidence | None:
    places = [
        (hit.source, hit.evidence)
        for hit in context.match.ranked
        if any(map(term.met_by, (*hit.record.fields, *hit.record.context)))
    ]
    having = (source for source in context.scope if asked_of(source, [term]) or term.written_in(source))
    places += [(source, source.evidence(0, 0)) for source in having]
    if not places:
        return None
    return max(places, key=lambda place: context.submission.freshness.class_of(place[0], about_now=False).strength)[1]
