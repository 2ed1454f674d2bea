"""A judged claim as a result: what is wrong with it, and what the agent should do next."""

from typing import NamedTuple

from writegate_policies import Finding, Judgement, Kind, Outcome, Provenance, Verdict
from writegate_tools.english.proofs.offers import offer_for
from writegate_tools.evidence import Evidence
from writegate_tools.examine import Examined
from writegate_tools.inquiry import Inquiry
from writegate_tools.results import ClaimResult, Offer, Quote
from writegate_tools.standing import Standing

_LONGEST_QUOTE = 600
_RESTS_ON_ITS_EVIDENCE = (Verdict.SUPPORTED, Verdict.WEAK, Verdict.CONTRADICTED)
_CORRECT_IT = "correct it to what the source shows, or read again if that has changed, or drop it"
_CALL_AGAIN = (
    "do not write yet: call again, since finished work is kept; "
    "if it fails again, tell the user to run `writegate doctor`"
)


class _Advice(NamedTuple):
    reason: str
    fix: str = ""


def claim_result(examined: Examined, finding: Finding, judgement: Judgement) -> ClaimResult:
    inquiry, report, verdict = examined.inquiry, examined.report, judgement.verdict
    evidence = [_quote(piece, inquiry, finding) for piece in report.evidence]
    doubted = judgement.blocking and examined.tier == "reviewer" and report.outcome is not Outcome.FAILED
    wants_proof = doubted and verdict is Verdict.UNVERIFIED and not report.fix
    offer = offer_for(inquiry.strong_match) if wants_proof else None
    offer = offer and offer.model_copy(update={"sources": inquiry.tags_for(offer.sources)})
    reason, fix = _advice(examined, finding, verdict, evidence, offer)
    if doubted and (problems := inquiry.checked_proofs.problems):
        reason += f"; the proof that was given does not count: {problems[-1]}"
    if judgement.blocking and report.outcome in (Outcome.UNSUPPORTED, Outcome.UNSURE, Outcome.FAILED):
        lost = inquiry.reach.retracted_behind(inquiry.claim.tags or inquiry.reach.held)
        reason += f"; retracted, and so left out: {', '.join(lost[-5:])}" * bool(lost)
    return ClaimResult(
        text=inquiry.claim.text,
        start=inquiry.claim.start,
        end=inquiry.claim.end,
        kind=finding.kind,
        provenance=judgement.provenance,
        sources=list(dict.fromkeys(piece.key for piece in evidence)) if verdict in _RESTS_ON_ITS_EVIDENCE else [],
        verdict=verdict,
        blocking=judgement.blocking,
        delta=judgement.delta,
        reason=reason,
        fix=fix,
        evidence=evidence,
        decided_by=examined.tier,
        offer=offer,
    )


def _quote(piece: Evidence, inquiry: Inquiry, finding: Finding) -> Quote:
    source, words = inquiry.standing.sources[piece.key], piece.quote[:_LONGEST_QUOTE]
    return Quote(
        key=piece.key,
        quote=words,
        start=piece.start,
        end=piece.start + len(words),
        provenance=inquiry.standing.class_of(source, finding.about_now),
        acquired=source.acquired,
        via=inquiry.reach.via(piece.key, inquiry.claim.tags),
    )


def _advice(
    examined: Examined, finding: Finding, verdict: Verdict, evidence: list[Quote], offer: Offer | None
) -> _Advice:
    report, standing = examined.report, examined.inquiry.standing
    may_guess = standing.level.allows_guess(finding.headings)
    otherwise = 'label it as a guess ("Hypothesis: …"), or drop it' if may_guess else "or drop it"
    match verdict:
        case Verdict.SUPPORTED:
            return _Advice(report.reason)
        case Verdict.GUESS:
            return _Advice("labelled as a guess")
        case Verdict.WEAK:
            return _weak(standing, finding, evidence)
        case Verdict.UNSUPPORTED if finding.guess and not may_guess and report.outcome is not Outcome.UNKNOWN_TAG:
            return _misplaced_guess(standing)
        case _ if report.fix:
            fix = report.fix
        case Verdict.CONTRADICTED:
            # No proof overturns the gate, so only a reviewer's finding invites one.
            fix = _CORRECT_IT + ("; if it is right, prove it with `cite`" if examined.tier == "reviewer" else "")
        case Verdict.UNSUPPORTED:
            fix = f"{_find_a_source(examined, finding)}, {otherwise}"
        case _ if report.outcome is Outcome.FAILED:
            fix = _CALL_AGAIN
        case _:
            fix = f"{_give_a_proof(offer)}. Otherwise use the source's own words, {otherwise}"
    return _Advice(report.reason, fix)


def _misplaced_guess(standing: Standing) -> _Advice:
    move = "".join(f'move it under the heading "{name}", ' for name in standing.level.guess_headings[:1])
    fix = f"confirm it, register the evidence and state it as a fact, {move}or drop it"
    return _Advice(f"guesses are not allowed on `{standing.surface}`, even when labelled", fix)


def _find_a_source(examined: Examined, finding: Finding) -> str:
    bar = examined.inquiry.standing.level.bar(finding.kind, finding.about_now)
    retag = "tag the source that really shows it, " if examined.inquiry.claim.tags else ""
    which = "or what the user said, as `recorded`" if Provenance.RECORDED in bar else _either(bar)
    return f"{retag}read and register a source that shows it ({which})"


def _give_a_proof(offer: Offer | None) -> str:
    likely = f"; likely: {offer.model_dump_json(exclude_defaults=True)}" if offer else ""
    proof = "the `quote` that shows it, or a `query` for a count, sum, ranking or absence"
    return f"call `cite` with this claim and {proof}{likely}"


def _either(classes: tuple[Provenance, ...]) -> str:
    return " or ".join(f"`{provenance}`" for provenance in classes)


def _weak(standing: Standing, finding: Finding, evidence: list[Quote]) -> _Advice:
    bar = standing.level.bar(finding.kind, finding.about_now)
    piece = next((piece for piece in evidence if piece.provenance not in bar), evidence[0])
    source = standing.sources[piece.key]
    state, fix = f"is `{piece.provenance}`", f"read it from the system and register that as {_either(bar)}"
    if source.declared and standing.policy.declared_at_best.strength < source.provenance.strength:
        state = f"was handed in by the agent, which this policy counts as `{piece.provenance}`"
        fix = "rest it on a reference that the operator pinned"
    elif bar == (Provenance.REFERENCE,) or finding.kind in (Kind.DEFINITION, Kind.RECOMMENDATION):
        fix = "register the documentation, runbook, code or `--help` that says so as `reference`"
    elif piece.provenance is Provenance.MEMORY:
        state = state if source.task == standing.task else "was read in another task, so it is `memory`"
        fix = "check it again now and register what you see"
    elif finding.about_now and piece.provenance is Provenance.RECORDED:
        if source.provenance is Provenance.LIVE:
            state = f"is stale: it was read {round((standing.now - source.observed_at).total_seconds())} s ago"
        day = "" if source.observed_at.date() == standing.now.date() else f"{source.observed_at:%Y-%m-%d} "
        example = f"as of {day}{source.observed_at:%H:%M} UTC, … was …"
        fix = f'read it again and register the new output as `live`, or say when ("{example}")'
    needed = f"a `{finding.kind}` claim on `{standing.surface}` needs {_either(bar)}"
    return _Advice(f"{piece.key} {state}, and {needed}", f"{fix}, or drop it")
