"""A language model's opinions as findings. Code checks the one thing that it can know: that each quote is there."""

from collections.abc import Sequence
from dataclasses import replace

from writegate_policies import Kind, Outcome
from writegate_tools.errors import ProofError
from writegate_tools.evidence import Evidence
from writegate_tools.evidence.quotes import find_in_text, find_words, locate_quote
from writegate_tools.finding import ClaimFinding
from writegate_tools.gate.hints import filled_in
from writegate_tools.review.llm.prompt import Opinion, QuotedWords
from writegate_tools.review.llm.question import Asked, Exhibit, Question
from writegate_tools.submission import Submission
from writegate_tools.text.shortening import shortened

_LONGEST_REASON = 300
_OUTCOMES = {
    "supported": Outcome.SUPPORTED,
    "contradicted": Outcome.CONTRADICTED,
    "unsupported": Outcome.UNSUPPORTED,
    "guess": Outcome.UNSUPPORTED,
    "unsure": Outcome.UNSURE,
}


def finding_of(submission: Submission, question: Question, asked: Asked, opinion: Opinion) -> ClaimFinding:
    part, now = asked.part, opinion.kind is Kind.STATE if opinion.now is None else opinion.now
    start, end = find_in_text(opinion.words, submission.draft.untagged[part.start : part.end]) or (
        0,
        part.end - part.start,
    )
    claim = ClaimFinding(
        part.start + start,
        part.start + end,
        _OUTCOMES[opinion.verdict],
        shortened(opinion.reason, _LONGEST_REASON),
        kind=_kind(opinion.kind, now),
        now=now,
        about=opinion.about or "other",
        guess=opinion.verdict == "guess",
    )
    try:
        claim = replace(claim, evidence=evidence_of(question, asked, opinion))
    except ProofError as error:
        reason = f"the reviewer's `{opinion.verdict}` does not count: {error}"
        return replace(claim, outcome=Outcome.UNSURE, reason=reason)
    claim = replace(claim, reason=claim.reason or _plain_reason(claim))
    if claim.outcome is not Outcome.SUPPORTED:
        return claim
    if opinion.now is None or opinion.about is None:
        claim = filled_in(submission, claim, opinion.now, opinion.about)
    return _on_the_latest_readings(submission, claim) if claim.now else claim


def evidence_of(question: Question, asked: Asked, opinion: Opinion) -> tuple[Evidence, ...]:
    """Raises `ProofError` if the verdict needs quotes, and it has none or one that is not there."""
    if opinion.verdict not in ("supported", "contradicted"):
        return ()
    scope = asked.scope if opinion.verdict == "supported" else question.exhibits
    evidence = [piece for quote in opinion.quotes for piece in _located(quote, scope, opinion.about == "absence")]
    if not evidence:
        raise ProofError("it quoted nothing from a source")
    return tuple(dict.fromkeys(evidence))


def _located(quote: QuotedWords, scope: Sequence[Exhibit], is_absence: bool) -> list[Evidence]:
    named = [exhibit.source for exhibit in scope if exhibit.key == quote.source]
    if not named:
        raise ProofError(f"it quoted `{shortened(quote.source, 40)}`, which is not one of this claim's sources")
    [source] = named
    if not quote.text.strip():
        return [source.evidence(0, 0)] if is_absence or not source.content.strip() else []
    if found := find_words(quote.text, source):
        return [found]
    if place := find_in_text(quote.text, source.origin):
        return [Evidence(source.key, source.origin[slice(*place)], 0, 0)]
    return [piece for _, piece in locate_quote(quote.text, named)]


def _kind(kind: Kind, now: bool) -> Kind:
    """The policy has one bar for counts about now, and one for whatever else says how things are now."""
    if now:
        return kind if kind in (Kind.COUNT, Kind.DEFINITION, Kind.ROOT_CAUSE, Kind.RECOMMENDATION) else Kind.STATE
    return Kind.FACT if kind is Kind.STATE else kind


def _plain_reason(claim: ClaimFinding) -> str:
    for piece in claim.evidence[:1]:
        return f"{piece.key} has `{shortened(piece.quote)}`" if piece.quote else f"{piece.key} has none"
    return "the reviewer is not sure" if claim.outcome is Outcome.UNSURE else "the sources do not show it"


def _on_the_latest_readings(submission: Submission, claim: ClaimFinding) -> ClaimFinding:
    """A reading that was taken again says how things are now only if the newer one still has its words."""
    quoted, evidence = {piece.key for piece in claim.evidence}, []
    for piece in claim.evidence:
        old = submission.visible.sources[piece.key]
        new = submission.superseded.get(old)
        if new is None or new.key in quoted:
            evidence.append(piece)
        elif new.content == old.content:
            evidence.append(replace(piece, key=new.key))
        elif piece.end and (again := find_words(piece.quote, new)):
            evidence.append(again)
        else:
            reason = f"it rests on {old.key}, but that was read again as {new.key}, which no longer has those words"
            return replace(claim, outcome=Outcome.UNSURE, reason=reason, fix=f"report what {new.key} shows")
    return replace(claim, evidence=tuple(dict.fromkeys(evidence)))
