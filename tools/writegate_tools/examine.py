"""Claims through both tiers, against one deadline. Whatever goes wrong, every claim comes out with a report."""

import logging
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from typing import Literal

import anyio
from anyio.to_thread import run_sync

from writegate_policies import Outcome
from writegate_tools.english.claims import Claim, Draft, Form
from writegate_tools.english.claims.reading import mentioned
from writegate_tools.footnotes import without_marks
from writegate_tools.gate import run_gate
from writegate_tools.inquiry import Inquiry
from writegate_tools.ledger.agent_reports import visible_sources
from writegate_tools.ledger.watches import watched
from writegate_tools.report import Report
from writegate_tools.results import Tier
from writegate_tools.review import Reviewer, ReviewerError
from writegate_tools.runtime import Runtime
from writegate_tools.standing import Standing
from writegate_tools.text.shortening import shortened

Progress = Callable[[int, int, str], Awaitable[None]]
logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Examined:
    inquiry: Inquiry
    report: Report
    tier: Literal["gate", "reviewer"]


def open_inquiries(
    runtime: Runtime, draft: Draft, surface: str, task: int
) -> tuple[Standing, list[Inquiry], list[Claim]]:
    """An inquiry for each claim that this surface holds to a source, and the claims that it leaves free."""
    ledger, claims = runtime.ledger, sorted((*draft.claims, *draft.stray_tags), key=lambda claim: claim.start)
    held = [*runtime.pinned, *ledger.sources_of(task)]
    reach = visible_sources(ledger, task, held, (key for claim in claims for key in claim.tags))
    # Another task's edit makes its reading stale here too, but only this task's edits can stand in for the clock.
    edited = {key: at for other in reach.other_tasks for key, at in watched(ledger, other).items() if at}
    edits = {**edited, **watched(ledger, task)}
    standing = Standing(runtime.policy_for(task), surface, runtime.clock(), task, reach.sources, edits)
    proofs = [reach.resolved(proof) for number in (*reach.other_tasks, task) for proof in ledger.proofs_of(number)]
    inquiries, free = [], []
    for claim in claims:
        words = without_marks(claim)
        inquiry = Inquiry(claim, standing, reach, [proof for proof in proofs if proof.is_for(words)])
        unchecked = inquiry.names_only and (standing.level.recommendations == "free" or not mentioned(claim.statement))
        if not unchecked or not all(map(reach.knows, claim.tags)):
            inquiries.append(inquiry)
        elif claim.statement or claim.form is Form.STEP:
            free.append(claim)
    return standing, inquiries, free


async def examine(
    inquiries: Sequence[Inquiry], reviewer: Reviewer, seconds: float, progress: Progress | None = None
) -> tuple[list[Examined], list[Tier]]:
    done: dict[Inquiry, Examined] = {}
    waiting: list[Inquiry] = []
    stage, cause = "the gate was working", "the reviewer gave no answer for this claim"

    async def note(message: str) -> None:
        if progress:
            await progress(len(done) + 1, len(inquiries) + 1, message)

    async def deliver(inquiry: Inquiry, report: Report) -> None:
        done[inquiry] = Examined(inquiry, report, "reviewer")
        await note(f"{len(done)} of {len(inquiries)} claims checked")

    with anyio.move_on_after(seconds) as clock:
        for inquiry in inquiries:
            if report := await run_sync(_guarded_gate, inquiry, abandon_on_cancel=True):
                done[inquiry] = Examined(inquiry, report, "gate")
            else:
                waiting.append(inquiry)
        if waiting:
            try:
                stage = "the reviewer was loading"
                await note("waiting for the reviewer")
                await reviewer.ready()
                stage = "the reviewer was working"
                await reviewer.review(waiting, deliver)
            except ReviewerError as error:
                cause = str(error)
            except Exception as error:
                logger.exception("the reviewer raised")
                cause = f"the reviewer failed: {_described(error)}"
    if clock.cancelled_caught:
        cause = f"the time limit of {seconds:g} s ran out while {stage}"
    failed = Report(Outcome.FAILED, cause)
    examined = [done.get(i) or Examined(i, failed, "reviewer" if i in waiting else "gate") for i in inquiries]
    return examined, [_tier("gate", examined, "code only"), _tier("reviewer", examined, reviewer.name)]


def _guarded_gate(inquiry: Inquiry) -> Report | None:
    try:
        return run_gate(inquiry)
    except Exception as error:
        logger.exception("a check raised")
        return Report(Outcome.FAILED, f"a check failed: {_described(error)}")


def _described(error: BaseException) -> str:
    return _described(error.exceptions[0]) if isinstance(error, BaseExceptionGroup) else shortened(repr(error), 200)


def _tier(name: Literal["gate", "reviewer"], examined: Sequence[Examined], detail: str) -> Tier:
    reports = [entry.report for entry in examined if entry.tier == name]
    if failures := [report.reason for report in reports if report.outcome is Outcome.FAILED]:
        return Tier(name=name, status="failed", claims=len(reports) - len(failures), detail=f"{detail}: {failures[0]}")
    return Tier(
        name=name, status="ran" if reports or name == "gate" else "not_needed", claims=len(reports), detail=detail
    )
