"""`verify_write`: draft → claims → gate → reviewer → policy → decision → ledger."""

from collections.abc import Sequence

from anyio.to_thread import run_sync
from pydantic import TypeAdapter

from writegate_policies import Decision, Finding, Verdict, judge
from writegate_tools import limits
from writegate_tools.advice import claim_result
from writegate_tools.errors import InvalidInput
from writegate_tools.examine import Progress, examine, open_inquiries
from writegate_tools.footnotes import split_footnoted, with_footnotes
from writegate_tools.results import ClaimResult, NotAClaim, Receipt, Verification, digest_of
from writegate_tools.runtime import Runtime
from writegate_tools.standing import Standing

_FINDINGS = TypeAdapter(list[Finding])


async def verify_write(
    runtime: Runtime,
    text: str,
    surface: str,
    task: str = "",
    progress: Progress | None = None,
    *,
    footnotes: bool = False,
) -> Verification:
    runtime.require_surface(surface)
    limits.require_within("the draft", text, limits.DRAFT_BYTES)
    if not text.strip("\ufeff \t\r\n"):
        raise InvalidInput("the draft is empty")
    number = await run_sync(runtime.task, task)
    draft = await run_sync(split_footnoted, runtime.ledger, number, text, surface)
    standing, inquiries, free = await run_sync(open_inquiries, runtime, draft, surface, number)
    examined, tiers = await examine(inquiries, runtime.reviewer_for(surface), runtime.settings.deadline, progress)

    def decide() -> Verification:
        findings = [standing.finding(entry.inquiry.claim, entry.report) for entry in examined]
        ruling = judge(findings, surface, standing.policy)
        claims = [claim_result(*parts) for parts in zip(examined, findings, ruling.judgements, strict=True)]
        if ruling.score < ruling.threshold and all(c.verdict in _NOT_REFUTED for c in claims):
            claims = [_unpaid(claim) if claim.verdict is Verdict.GUESS else claim for claim in claims]
        passed = [NotAClaim(start=span.start, end=span.end, reason=span.reason) for span in draft.passed]
        passed += [NotAClaim(start=claim.start, end=claim.end, reason="states no fact") for claim in free]
        allowed, clean_text = ruling.decision is Decision.ALLOW, draft.clean_text
        if allowed and footnotes:
            judged = [(entry.inquiry.claim, claim) for entry, claim in zip(examined, claims, strict=True)]
            clean_text = with_footnotes(runtime.ledger, number, text, judged, standing.sources)
        result = Verification(
            id="",
            decision=ruling.decision,
            surface=surface,
            score=ruling.score,
            threshold=ruling.threshold,
            score_lines=list(ruling.score_lines),
            claims=claims,
            not_claims=sorted(passed, key=lambda span: span.start),
            tiers=tiers,
            clean_text=clean_text,
            receipt=_receipt(clean_text, standing, findings, claims) if allowed else None,
        )
        policy = standing.policy.model_dump_json()
        return runtime.ledger.add_decision(
            number, standing.now, text, policy, _FINDINGS.dump_json(findings).decode(), result
        )

    return await run_sync(decide)


_NOT_REFUTED = (Verdict.SUPPORTED, Verdict.GUESS, Verdict.UNVERIFIED)


def _unpaid(guess: ClaimResult) -> ClaimResult:
    reason = "labelled as a guess, but the draft has more guesses than its grounded claims pay for"
    return guess.model_copy(
        update={"blocking": True, "reason": reason, "fix": "confirm it and register the evidence, or drop it"}
    )


def _receipt(
    clean_text: str, standing: Standing, findings: Sequence[Finding], claims: Sequence[ClaimResult]
) -> Receipt:
    about_now = (
        key for finding, claim in zip(findings, claims, strict=True) if finding.about_now for key in claim.sources
    )
    expiries = [
        expiry
        for key in about_now
        if (expiry := standing.fresh_until(standing.sources[key])) and expiry >= standing.now
    ]
    digest = digest_of(standing.surface, clean_text)
    return Receipt(digest=digest, surface=standing.surface, expires_at=min(expiries, default=None))
