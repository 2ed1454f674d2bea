"""A judged claim as a result: what is wrong with it, and what the agent should do next."""

from writegate_policies import Finding, Judgement, Kind, Outcome, Provenance, Verdict
from writegate_tools.examine import Examined
from writegate_tools.proofs.offers import offer_for
from writegate_tools.results import ClaimResult, Offer, Quote

_LONGEST_QUOTE = 600


def claim_result(examined: Examined, finding: Finding, judgement: Judgement) -> ClaimResult:
    inquiry, report = examined.inquiry, examined.report
    claim, standing = inquiry.claim, inquiry.standing
    evidence = []
    for piece in report.evidence:
        source, quote = standing.sources[piece.key], piece.quote[:_LONGEST_QUOTE]
        provenance = standing.class_of(source, finding.about_now)
        span = {"start": piece.start, "end": piece.start + len(quote)}
        evidence.append(Quote(key=piece.key, quote=quote, provenance=provenance, acquired=source.acquired, **span))
    doubted = judgement.blocking and examined.tier == "reviewer" and report.outcome is not Outcome.FAILED
    offer = (
        offer_for(inquiry.strong_match)
        if doubted and judgement.verdict is Verdict.UNVERIFIED and not report.fix
        else None
    )
    reason, fix = _explained(examined, finding, judgement, evidence, offer)
    if doubted and (problems := inquiry.checked_proofs.problems):
        reason += f"; the proof that was given does not count: {problems[-1]}"
    bears = judgement.verdict in (Verdict.SUPPORTED, Verdict.WEAK, Verdict.CONTRADICTED)
    return ClaimResult(
        text=claim.text,
        start=claim.start,
        end=claim.end,
        kind=finding.kind,
        provenance=judgement.provenance,
        sources=list(dict.fromkeys(piece.key for piece in evidence if bears)),
        verdict=judgement.verdict,
        blocking=judgement.blocking,
        delta=judgement.delta,
        reason=reason,
        fix=fix,
        evidence=evidence,
        decided_by=examined.tier,
        offer=offer,
    )


def _explained(
    examined: Examined, finding: Finding, judgement: Judgement, evidence: list[Quote], offer: Offer | None
) -> tuple[str, str]:
    report, standing = examined.report, examined.inquiry.standing
    may_guess = standing.level.allows_guess(finding.headings)
    otherwise = 'label it as a guess ("Hypothesis: …"), or drop it' if may_guess else "or drop it"
    match judgement.verdict:
        case Verdict.SUPPORTED:
            return report.reason, ""
        case Verdict.GUESS:
            return "labelled as a guess", ""
        case Verdict.WEAK:
            return _weak(examined, finding, evidence)
        case Verdict.UNSUPPORTED if finding.guess and not may_guess and report.outcome is not Outcome.UNKNOWN_TAG:
            headings = "".join(f'move it under the heading "{name}", ' for name in standing.level.guess_headings[:1])
            fix = f"confirm it, register the evidence and state it as a fact, {headings}or drop it"
            return f"guesses are not allowed on `{standing.surface}`, even when labelled", fix
        case _ if report.fix:
            return report.reason, report.fix
        case Verdict.CONTRADICTED:
            prove = "; if it is right, prove it with `cite`" if examined.tier == "reviewer" else ""
            return (
                report.reason,
                f"correct it to what the source shows, or read again if that has changed, or drop it{prove}",
            )
        case Verdict.UNSUPPORTED:
            tagged = "tag the source that really shows it, " if examined.inquiry.claim.tags else ""
            bar = standing.level.bar(finding.kind, finding.about_now)
            said = " (or what the user said, as `recorded`)" if Provenance.RECORDED in bar else f" ({_either(bar)})"
            return report.reason, f"{tagged}read and register a source that shows it{said}, {otherwise}"
        case _ if report.outcome is Outcome.FAILED:
            return (
                report.reason,
                "do not write yet: call again, since finished work is kept; if it fails again, tell the user to run `writegate doctor`",
            )
    proof = "the `quote` that shows it, or a `query` for a count, sum, ranking or absence"
    if offer:
        proof = f"{proof}; likely: {offer.model_dump_json(exclude_defaults=True)}"
    return report.reason, f"call `cite` with this claim and {proof}. Otherwise use the source's own words, {otherwise}"


def _either(classes: tuple[Provenance, ...]) -> str:
    return " or ".join(f"`{provenance}`" for provenance in classes)


def _weak(examined: Examined, finding: Finding, evidence: list[Quote]) -> tuple[str, str]:
    standing = examined.inquiry.standing
    bar = standing.level.bar(finding.kind, finding.about_now)
    piece = next((piece for piece in evidence if piece.provenance not in bar), evidence[0])
    source = standing.sources[piece.key]
    needed = f"a `{finding.kind}` claim on `{standing.surface}` needs {_either(bar)}"
    if source.declared and standing.policy.declared_at_best.strength < source.provenance.strength:
        reason = (
            f"{piece.key} was handed in by the agent, which this policy counts as `{piece.provenance}`, and {needed}"
        )
        return reason, "rest it on a reference that the operator pinned, or drop it"
    if piece.provenance is Provenance.MEMORY:
        whence = "was read in another task, so it is" if source.task != standing.task else "is"
        return (
            f"{piece.key} {whence} `memory`, and {needed}",
            "check it again now and register what you see, or drop it",
        )
    if finding.about_now and piece.provenance is Provenance.RECORDED:
        age = round((standing.now - source.observed_at).total_seconds())
        state = f"is stale: it was read {age} s ago" if source.provenance is Provenance.LIVE else "is `recorded`"
        fix = f'read it again and register the new output as `live`, or say when ("as of {source.observed_at:%H:%M} UTC, … was …")'
        return f"{piece.key} {state}, and {needed}", fix
    if finding.kind in (Kind.DEFINITION, Kind.RECOMMENDATION):
        fix = "register the documentation, runbook, code or `--help` that says so as `reference`, or drop it"
    else:
        fix = f"read it from the system and register that as {_either(bar)}, or drop it"
    return f"{piece.key} is `{piece.provenance}`, and {needed}", fix
