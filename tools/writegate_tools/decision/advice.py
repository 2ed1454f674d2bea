"""Judged claims as results: the words at fault, why, and the one best next step."""

from collections.abc import Sequence
from typing import NamedTuple

from writegate_policies import Finding, Judgement, Kind, Outcome, Provenance, Ruling, Verdict
from writegate_tools.decision.classes import Classed
from writegate_tools.evidence import Source
from writegate_tools.results import ClaimResult, Quote
from writegate_tools.submission import Submission
from writegate_tools.text.shortening import shortened

_LONGEST_QUOTE = 600
_LONGEST_COMMAND = 120
_RESTS_ON_ITS_EVIDENCE = (Verdict.SUPPORTED, Verdict.WEAK, Verdict.CONTRADICTED)
_NOT_REFUTED = (Verdict.SUPPORTED, Verdict.GUESS, Verdict.UNVERIFIED)
_CALL_AGAIN = (
    "do not write yet: call again with the same text, since the review goes on and finished work is kept; "
    "if it fails again, tell the user to run `writegate doctor`"
)
_OWN_UP = "or say that you could not verify it"


class _Advice(NamedTuple):
    reason: str
    fix: str = ""


def claim_results(submission: Submission, classed: Sequence[Classed], ruling: Ruling) -> list[ClaimResult]:
    claims = [_result(submission, *pair) for pair in zip(classed, ruling.judgements, strict=True)]
    if ruling.score >= ruling.threshold or any(claim.verdict not in _NOT_REFUTED for claim in claims):
        return claims
    reason = "labelled as a guess, but the draft has more guesses than its grounded claims pay for"
    unpaid = {"blocking": True, "reason": reason, "fix": f"check it{_and_register(submission)}, {_OWN_UP}"}
    return [claim.model_copy(update=unpaid) if claim.verdict is Verdict.GUESS else claim for claim in claims]


def _result(submission: Submission, entry: Classed, judgement: Judgement) -> ClaimResult:
    claim, verdict, visible = entry.claim, judgement.verdict, submission.visible
    tags = submission.tags_at(claim.start, claim.end)
    evidence = [
        Quote(
            key=piece.key,
            quote=piece.quote[:_LONGEST_QUOTE],
            start=piece.start,
            end=min(piece.end, piece.start + _LONGEST_QUOTE),
            provenance=provenance,
            acquired=visible.sources[piece.key].acquired,
            via=visible.via(piece.key, tags),
        )
        for piece, provenance in zip(claim.evidence, entry.classes, strict=True)
    ]
    reason, fix = _advice(submission, entry, verdict, evidence, bool(tags))
    if judgement.blocking and claim.outcome in (Outcome.UNSUPPORTED, Outcome.UNSURE, Outcome.FAILED):
        lost = visible.retracted_behind(tags or visible.held)
        reason += f"; retracted, and so left out: {', '.join(lost[-5:])}" * bool(lost)
    text, masks = submission.draft.text[claim.start : claim.end], submission.masks
    if masks.found and masks.already_read(text):
        # A refusal is shown in terminals, transcripts and the logs of CI.
        text, reason, fix = masks(text), masks(reason), masks(fix)
    return ClaimResult(
        text=text,
        start=claim.start,
        end=claim.end,
        kind=claim.kind,
        provenance=judgement.provenance,
        sources=list(dict.fromkeys(piece.key for piece in evidence)) if verdict in _RESTS_ON_ITS_EVIDENCE else [],
        verdict=verdict,
        blocking=judgement.blocking,
        delta=judgement.delta,
        reason=reason,
        fix=fix,
        evidence=evidence,
        decided_by=claim.decided_by,
        offer=claim.offer if verdict is Verdict.UNVERIFIED else None,
    )


def _advice(submission: Submission, entry: Classed, verdict: Verdict, evidence: list[Quote], tagged: bool) -> _Advice:
    claim, finding = entry.claim, entry.for_policy
    misplaced = claim.guess and not submission.level.allows_guess(finding.headings)
    match verdict:
        case Verdict.SUPPORTED:
            return _Advice(claim.reason)
        case Verdict.GUESS:
            return _Advice("labelled as a guess")
        case Verdict.WEAK:
            return _weak(submission, finding, evidence)
        case Verdict.UNSUPPORTED if misplaced and claim.outcome is not Outcome.UNKNOWN_TAG:
            return _misplaced_guess(submission)
        case _ if claim.fix:
            fix = claim.fix
        case Verdict.CONTRADICTED:
            fix = f"correct it to what {evidence[0].key if evidence else 'the source'} shows"
        case _ if claim.outcome is Outcome.FAILED:
            fix = _CALL_AGAIN
        case Verdict.UNSUPPORTED:
            fix = _find_evidence(submission, entry, tagged)
        case _:
            likely = f"; likely: {claim.offer.model_dump_json(exclude_defaults=True)}" if claim.offer else ""
            fix = f"call `cite` with this claim and the `quote` that shows it, or a `query` for a count{likely}"
    return _Advice(claim.reason, fix)


def _and_register(submission: Submission) -> str:
    return "" if submission.guarded else " and register the output"


def _misplaced_guess(submission: Submission) -> _Advice:
    fix = f"check it{_and_register(submission)}, {_OWN_UP}"
    for heading in submission.level.guess_headings[:1]:
        fix = f'move it under the heading "{heading}"'
    return _Advice(f"guesses are not allowed on `{submission.surface}`, even when labelled", fix)


def _find_evidence(submission: Submission, entry: Classed, tagged: bool) -> str:
    claim, register = entry.claim, _and_register(submission)
    if claim.about == "check":
        return f"run it{register}, then report what it shows; or say that you did not run it"
    if claim.about == "deed":
        return "report only what you did, or do it first"
    if tagged:
        return "tag the source that really shows it, or take these words out"
    if claim.kind is Kind.RECOMMENDATION:
        return f"run this step or read its documentation{register}"
    may_guess = claim.kind is Kind.ROOT_CAUSE and submission.level.allows_guess(entry.for_policy.headings)
    otherwise = 'or label it as a guess ("Hypothesis: …")' if may_guess else "or take these words out"
    return f"read what shows it{register}, {otherwise}"


def _either(classes: tuple[Provenance, ...]) -> str:
    return " or ".join(f"`{provenance}`" for provenance in classes)


def _weak(submission: Submission, finding: Finding, evidence: list[Quote]) -> _Advice:
    bar, now = submission.level.bar(finding.kind, finding.about_now), submission.freshness.now
    piece = next((piece for piece in evidence if piece.provenance not in bar), evidence[0])
    source, register = submission.visible.sources[piece.key], _and_register(submission)
    state, fix = f"is `{piece.provenance}`", f"read it from the system{register}"
    if source.declared and submission.policy.declared_at_best.strength < source.provenance.strength:
        state = f"was handed in by the agent, which this policy counts as `{piece.provenance}`"
        fix = "read it with a tool" if submission.guarded else "rest it on a reference that the operator pinned"
    elif piece.provenance is Provenance.RECORDED and submission.freshness.is_before_a_gap(source):
        state, fix = "was read before a result that Writegate could not store", _again(source) + register
    elif source.provenance is Provenance.REFERENCE and piece.provenance is Provenance.RECORDED:
        state, fix = "was edited since it was read", _again(source) + register
    elif bar == (Provenance.REFERENCE,) or finding.kind in (Kind.DEFINITION, Kind.RECOMMENDATION):
        fix = "read the documentation, runbook, code or `--help` that says so"
        fix += "" if submission.guarded else " and register it as `reference`"
    elif piece.provenance is Provenance.MEMORY:
        state = state if source.task == submission.freshness.task else "was read in another task, so it is `memory`"
        fix = f"check it again now{register}"
    elif finding.about_now and piece.provenance is Provenance.RECORDED:
        if source.provenance is Provenance.LIVE:
            state = f"is stale: it was read {round((now - source.observed_at).total_seconds())} s ago"
            fix = _again(source) + register
        day = "" if source.observed_at.date() == now.date() else f"{source.observed_at:%Y-%m-%d} "
        fix += f', or say when ("as of {day}{source.observed_at:%H:%M} UTC, … was …")'
    return _Advice(
        f"{piece.key} {state}, and a `{finding.kind}` claim on `{submission.surface}` needs {_either(bar)}", fix
    )


def _again(source: Source) -> str:
    return f"read it again (`{shortened(source.command, _LONGEST_COMMAND)}`)" if source.command else "read it again"
