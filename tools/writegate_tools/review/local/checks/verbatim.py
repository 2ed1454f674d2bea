"""A claim that is, word for word, a whole sentence or line of a source that is good enough for it."""

from writegate_policies import Outcome
from writegate_tools.english.claim_context import ClaimContext
from writegate_tools.english.claims import Form
from writegate_tools.english.matching import Hit
from writegate_tools.english.report import Report
from writegate_tools.evidence.quotes import find_words
from writegate_tools.text.sentences import sentence_spans
from writegate_tools.text.words import normalised


def check(inquiry: ClaimContext) -> Report | None:
    claim = inquiry.claim
    if claim.form is Form.STEP and claim.fenced:
        return _documented_command(inquiry)
    hits = inquiry.strong_match.ranked[:3] if inquiry.strong else ()
    if not hits or hits[0].source not in inquiry.strong or not _has_the_sentence(hits[0], claim.statement):
        return None
    best = hits[0]
    # Another source about the same thing may say that it has changed.
    if claim.present and any(hit.source is not best.source and 2 * len(hit.met) > len(best.met) for hit in hits):
        return None
    return Report(Outcome.SUPPORTED, f"{best.source.key} says so in these words", (best.evidence,))


def _documented_command(inquiry: ClaimContext) -> Report | None:
    command = inquiry.claim.statement.removeprefix("$ ")
    found = next(filter(None, (find_words(command, source) for source in inquiry.strong)), None)
    return Report(Outcome.SUPPORTED, f"{found.key} has this block", (found,)) if found else None


def _has_the_sentence(hit: Hit, statement: str) -> bool:
    """A heading above the sentence may change what it means, so one with a heading is left to the reviewer."""
    if not hit.record.is_text or hit.record.context:
        return False
    text = str(hit.record)
    return any(normalised(text[start:end]) == normalised(statement) for start, end in sentence_spans(text))
