"""The names in a question, a heading or a suggestion must come from somewhere."""

from writegate_policies import Outcome
from writegate_tools.claims.reading import mentioned
from writegate_tools.inquiry import Inquiry
from writegate_tools.matching import Need
from writegate_tools.matching.hits import asked_of
from writegate_tools.report import Report


def check(inquiry: Inquiry) -> Report | None:
    if not inquiry.names_only:
        return None
    statement = inquiry.claim.statement
    evidence = []
    for value in mentioned(statement):
        need = Need(getattr(value, "text", statement[value.start : value.end]), value)
        hits = (hit for hit in inquiry.match.ranked if any(map(need.met_by, (*hit.record.fields, *hit.record.context))))
        found = [hit.evidence for hit in hits]
        found += [
            source.evidence(0, 0) for source in inquiry.scope if asked_of(source, [need]) or need.written_in(source)
        ]
        if not found:
            fix = "correct the name, register the source that it comes from, or leave it out"
            return Report(Outcome.UNSURE, f"it takes `{need.text}` for granted, which no source has", fix=fix)
        evidence.append(
            max(found, key=lambda piece: inquiry.standing.class_of(inquiry.standing.sources[piece.key], False).strength)
        )
    return Report(Outcome.SUPPORTED, "the names in it are in the sources", tuple(dict.fromkeys(evidence)))
