"""A claim that is, word for word, a whole sentence or line of a source that is good enough for it."""

from writegate_policies import Outcome
from writegate_tools.claims import Form
from writegate_tools.inquiry import Inquiry
from writegate_tools.language.sentences import sentence_spans
from writegate_tools.language.words import normalised
from writegate_tools.proofs.quote import find_words
from writegate_tools.report import Report


def check(inquiry: Inquiry) -> Report | None:
    claim = inquiry.claim
    if claim.form is Form.STEP and claim.fenced:
        found = [
            piece for source in inquiry.strong if (piece := find_words(claim.statement.removeprefix("$ "), source))
        ]
        return Report(Outcome.SUPPORTED, f"{found[0].key} has this block", (found[0],)) if found else None
    said = normalised(claim.statement)
    hits = inquiry.strong_match.ranked[:3] if inquiry.strong else ()
    # Other lines about the same thing, or the lines above this one, may change what it means.
    if not hits or (
        claim.present
        and any(2 * len(hit.met) > len(hits[0].met) for hit in hits[1:] if hit.source is not hits[0].source)
    ):
        return None
    hit = hits[0]
    text = str(hit.record)
    alone = hit.record.is_text and not hit.record.context and hit.source in inquiry.strong
    if alone and any(normalised(text[start:end]) == said for start, end in sentence_spans(text)):
        return Report(Outcome.SUPPORTED, f"{hit.source.key} says so in these words", (hit.evidence,))
    return None
