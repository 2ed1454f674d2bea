"""A claim that is, word for word, a whole sentence or line of a source."""

from writegate_policies import Outcome
from writegate_tools.english.claim_context import ClaimContext, Report
from writegate_tools.english.claims import Form
from writegate_tools.english.matching import RecordMatch
from writegate_tools.evidence.quotes import find_words
from writegate_tools.text.sentences import sentence_spans
from writegate_tools.text.words import normalised


def check(context: ClaimContext) -> Report | None:
    claim = context.claim
    if claim.form is Form.STEP and claim.fenced:
        return _documented_command(context)
    match = max(context.strong_match, context.match, key=lambda match: match.coverage)
    hits = match.ranked[:3]
    if not hits or not _has_the_sentence(hits[0], claim.statement):
        return None
    best = hits[0]
    # Another source about the same thing may say that it has changed.
    if claim.present and any(hit.source is not best.source and 2 * len(hit.met) > len(best.met) for hit in hits):
        return None
    return Report(Outcome.SUPPORTED, f"{best.source.key} says so in these words", (best.evidence,))


def _documented_command(context: ClaimContext) -> Report | None:
    command = context.claim.statement.removeprefix("$ ")
    found = next(filter(None, (find_words(command, source) for source in (*context.strong, *context.scope))), None)
    return Report(Outcome.SUPPORTED, f"{found.key} has this block", (found,)) if found else None


def _has_the_sentence(hit: RecordMatch, statement: str) -> bool:
    """A heading above the sentence may change what it means, so one with a heading is left to the reviewer."""
    if not hit.record.is_text or hit.record.context:
        return False
    text = str(hit.record)
    return any(normalised(text[start:end]) == normalised(statement) for start, end in sentence_spans(text))
