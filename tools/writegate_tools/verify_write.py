"""`verify_write`, top to bottom: draft → parts → gate → reviewer → work record → policy → decision → ledger."""

import time
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Literal

import anyio
from anyio.to_thread import run_sync
from pydantic import TypeAdapter

from writegate_policies import Decision, Finding, Kind, Outcome, Ruling, judge
from writegate_tools import limits
from writegate_tools.decision.advice import claim_results
from writegate_tools.decision.classes import Classed, with_classes
from writegate_tools.decision.footnotes import known_footnotes, with_footnotes
from writegate_tools.decision.unread import outside_the_claims, unread
from writegate_tools.draft.parts import read_draft
from writegate_tools.errors import InvalidInput
from writegate_tools.evidence.freshness import Freshness
from writegate_tools.finding import ClaimFinding, Findings
from writegate_tools.gate import run_gate
from writegate_tools.ledger.agent_reports import visible_sources
from writegate_tools.ledger.watches import watched
from writegate_tools.ledger.working_trees import changed_since
from writegate_tools.results import ClaimResult, NotAClaim, Receipt, Tier, Verification, digest_of
from writegate_tools.review import Reviewer, ReviewerError
from writegate_tools.runtime import Runtime
from writegate_tools.secrets.logs import masking_logger
from writegate_tools.submission import Submission
from writegate_tools.text.shortening import shortened
from writegate_tools.work.record import WorkRecord

Progress = Callable[[int, int, str], Awaitable[None]]
logger = masking_logger(__name__)
_FINDINGS = TypeAdapter(list[Finding])
_PROGRESS_SECONDS = 0.5


@dataclass(frozen=True)
class Checked:
    classed: list[Classed]
    ruling: Ruling
    claims: list[ClaimResult]
    not_claims: list[NotAClaim]
    tiers: list[Tier]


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
    submission = await run_sync(lambda: submit(runtime, text, surface, runtime.task(task)))
    checked = await check(submission, runtime.reviewer_for(surface), runtime.settings.deadline, progress)
    return await run_sync(_record, runtime, submission, checked, footnotes)


def submit(runtime: Runtime, text: str, surface: str, task: int, default_tags: tuple[str, ...] = ()) -> Submission:
    """The draft in parts, and all that the ledger has for it."""
    ledger, guarded = runtime.ledger, runtime.ledger.is_guarded(task)
    policy = runtime.policy.guarded() if guarded else runtime.policy
    draft = read_draft(text, policy.fixed_forms, known_footnotes(ledger, task, text), default_tags)
    visible = visible_sources(ledger, task, [*runtime.pinned, *ledger.sources_of(task)], draft.keys)
    # Another task's edit makes its reading stale here too, but only this task's edits can stand in for the clock.
    edited = {key: at for other in visible.other_tasks for key, at in watched(ledger, other).items() if at}
    freshness = Freshness(policy, runtime.clock(), task, {**edited, **watched(ledger, task)}, ledger.latest_gap(task))
    in_order = sorted(visible.seen, key=lambda source: source.observed_at)
    work = WorkRecord(in_order, policy.files, freshness.watched, changed_since(ledger, task))
    proofs = [visible.resolved(proof) for number in (*visible.other_tasks, task) for proof in ledger.proofs_of(number)]
    return Submission(draft, surface, visible, freshness, work, proofs, ledger.masks(text, task=task), guarded)


async def check(
    submission: Submission, reviewer: Reviewer, seconds: float, progress: Progress | None = None
) -> Checked:
    """Whatever goes wrong, every word comes out with a finding, and what nobody read is `unverified`."""
    found, started = Findings(), time.perf_counter()
    tier: Literal["gate", "reviewer"] = "gate"
    stage, cause, gate_seconds = "the gate was working", "the reviewer gave no answer for this", None
    with anyio.move_on_after(seconds) as clock:
        try:
            found.claims += await run_sync(run_gate, submission, abandon_on_cancel=True)
            tier, stage, gate_seconds = "reviewer", "the reviewer was working", time.perf_counter() - started
            await _review(submission, reviewer, found, progress)
        except ReviewerError as error:
            cause = str(error)
        except Exception as error:
            logger.exception("the %s raised", tier)
            cause = f"{'a check' if tier == 'gate' else 'the reviewer'} failed: {_described(error)}"
    if clock.cancelled_caught:
        stage = "the reviewer was loading" if tier == "reviewer" and not reviewer.is_loaded else stage
        cause = f"the time limit of {seconds:g} s ran out while {stage}"
    left = unread(submission.draft, found)
    found.claims += [ClaimFinding(*span, Outcome.FAILED, cause, decided_by=tier) for span in left]
    spent = time.perf_counter() - started
    times = (spent, 0.0) if gate_seconds is None else (gate_seconds, spent - gate_seconds)
    return await run_sync(_judge, submission, found, reviewer.name, times)


async def _review(submission: Submission, reviewer: Reviewer, found: Findings, progress: Progress | None) -> None:
    total = len(submission.draft.parts)

    async def report(progress: Progress) -> None:
        reported = -1
        while True:
            done = max(total - len(unread(submission.draft, found)), 0)
            if done > reported:
                reported = done
                await progress(done + 1, total + 2, f"{done} of {total} parts checked")
            await anyio.sleep(_PROGRESS_SECONDS)

    if not unread(submission.draft, found):
        return
    try:
        async with anyio.create_task_group() as tasks:
            if progress:
                tasks.start_soon(report, progress)
            await reviewer.review(submission, found)
            tasks.cancel_scope.cancel()
    except* ReviewerError as errors:
        raise errors.exceptions[0] from None
    if progress:
        await progress(total + 2, total + 2, "the review is finished")


def _judge(submission: Submission, found: Findings, reviewer: str, times: tuple[float, float]) -> Checked:
    claims = [_held_to_the_record(submission, claim) for claim in sorted(found.claims, key=lambda c: (c.start, c.end))]
    tiers = [
        _tier("gate", claims, "code only", times[0]),
        _tier("reviewer", claims, reviewer, times[1], found),
    ]
    if submission.level.recommendations == "free":
        steps = [claim for claim in claims if claim.kind is Kind.RECOMMENDATION]
        found.not_claims += [NotAClaim(start=step.start, end=step.end, reason="states no fact") for step in steps]
        claims = [claim for claim in claims if claim.kind is not Kind.RECOMMENDATION]
    classed = [with_classes(submission, claim) for claim in claims]
    ruling = judge([entry.for_policy for entry in classed], submission.surface, submission.policy)
    not_claims = outside_the_claims(submission.draft, claims, found.not_claims)
    return Checked(classed, ruling, claim_results(submission, classed, ruling), not_claims, tiers)


def _held_to_the_record(submission: Submission, claim: ClaimFinding) -> ClaimFinding:
    if claim.outcome is not Outcome.SUPPORTED or claim.guess or not claim.evidence:
        return claim
    quoted = list(dict.fromkeys(submission.visible.sources[piece.key] for piece in claim.evidence))
    return submission.work.objection(claim, quoted) or claim


def _record(runtime: Runtime, submission: Submission, checked: Checked, footnotes: bool) -> Verification:
    ruling, freshness, clean_text = checked.ruling, submission.freshness, submission.draft.clean_text
    allowed = ruling.decision is Decision.ALLOW
    if allowed and footnotes:
        clean_text = with_footnotes(runtime.ledger, submission, checked.claims)
    digest = digest_of(submission.surface, clean_text)
    receipt = Receipt(digest=digest, surface=submission.surface, expires_at=_expiry(submission, checked))
    result = Verification(
        id="",
        decision=ruling.decision,
        surface=submission.surface,
        score=ruling.score,
        threshold=ruling.threshold,
        score_lines=list(ruling.score_lines),
        claims=checked.claims,
        not_claims=checked.not_claims,
        tiers=checked.tiers,
        clean_text=clean_text,
        receipt=receipt if allowed else None,
    )
    findings = _FINDINGS.dump_json([entry.for_policy for entry in checked.classed]).decode()
    policy = submission.policy.model_dump_json()
    return runtime.ledger.add_decision(freshness.task, freshness.now, submission.draft.text, policy, findings, result)


def _expiry(submission: Submission, checked: Checked) -> datetime | None:
    """When the first reading behind a claim about now goes stale."""
    about_now = (result for entry, result in zip(checked.classed, checked.claims, strict=True) if entry.claim.now)
    sources, freshness = submission.visible.sources, submission.freshness
    expiries = (freshness.fresh_until(sources[key]) for result in about_now for key in result.sources)
    return min((expiry for expiry in expiries if expiry and expiry >= freshness.now), default=None)


def _tier(
    name: Literal["gate", "reviewer"],
    claims: Sequence[ClaimFinding],
    detail: str,
    seconds: float,
    found: Findings | None = None,
) -> Tier:
    own = [claim for claim in claims if claim.decided_by == name]
    failures = [claim.reason for claim in own if claim.outcome is Outcome.FAILED]
    ran = own or found is None or found.was_asked
    return Tier(
        name=name,
        status="failed" if failures else "ran" if ran else "not_needed",
        claims=len(own) - len(failures),
        detail=f"{detail}: {failures[0]}" if failures else detail,
        seconds=round(seconds, 3),
        input_tokens=found.input_tokens if found else None,
        output_tokens=found.output_tokens if found else None,
    )


def _described(error: BaseException) -> str:
    return _described(error.exceptions[0]) if isinstance(error, BaseExceptionGroup) else shortened(repr(error), 200)
