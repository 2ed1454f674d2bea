"""The checks behind `writegate doctor`."""

import tempfile
import time
from collections.abc import AsyncIterator
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from writegate.cli.timing import timing
from writegate.cli.waiting import load_reviewer
from writegate.setup.coverage import Finding, survey
from writegate.setup.examining import examined, keep_result
from writegate.setup.reviewers import HOW_TO_CHOOSE, HOW_TO_WARN, LOCAL_LIMITS
from writegate_policies import Decision, Kind, Observation, Provenance, Stakes, Verdict, class_at
from writegate_tools.errors import WritegateError
from writegate_tools.ledger import Ledger
from writegate_tools.ledger.location import Location
from writegate_tools.register_source import register_source
from writegate_tools.results import CLASSES, Verification
from writegate_tools.review import ReviewerError
from writegate_tools.review.llm.reviewer import LlmReviewer
from writegate_tools.runtime import Runtime, Settings
from writegate_tools.verify_write import verify_write

# Reworded prose with no values in it, which the gate cannot decide. It is about the past, so it cannot go stale.
_ORIGIN = "handover notes"
_NOTES = """\
The night shift replaced the faulty network switch in the Lisbon office.

Maria approved the request to extend the maintenance window.

The supplier delivered the new backup drives to the warehouse.
"""
_TRUE = (
    "The faulty network switch in the Lisbon office was replaced by the night shift.",
    "The request to extend the maintenance window was approved by Maria.",
)
# These share most of their words with the notes, so a reviewer that agrees to everything has a real quote to offer.
_FALSE = (
    "Maria rejected the request to extend the maintenance window.",
    "The supplier lost the new backup drives.",
)
_BETTER_REVIEWER = "choose a more capable reviewer with --reviewer, or in the policy if it names one"
_BETTER_THRESHOLDS = "leave out --thresholds and --model-dir, or fit the thresholds again with `writegate calibrate`"
_LOCAL_NOTE = Finding("note", f"the reviewer `local` works. {LOCAL_LIMITS} {HOW_TO_CHOOSE} {HOW_TO_WARN}")


async def diagnose(settings: Settings, hosts: tuple[str, ...]) -> AsyncIterator[Finding]:
    yield _ledger(settings.db)
    # A scratch ledger holds no remembered review that could answer for a reviewer which has since broken.
    with tempfile.TemporaryDirectory(prefix="writegate-doctor-") as scratch:
        try:
            runtime = Runtime(replace(settings, db=Path(scratch, "ledger.db")))
        except WritegateError as error:
            yield Finding(
                "FAIL", str(error), "correct that option, its WRITEGATE_* variable, or the file that it names"
            )
            return
        with closing(runtime.ledger):
            yield _policy(runtime)
            async for finding in _reviewers(runtime, settings.db):
                yield finding
    async for finding in survey(hosts, runtime.policy, settings):
        yield finding


def _ledger(location: Location) -> Finding:
    try:
        with closing(Ledger(location)) as ledger:
            ledger.decisions(1)
    except WritegateError as error:
        return Finding("FAIL", str(error), "give --db a ledger, or a new file, that you can read and write")
    return Finding("ok", f"the ledger `{location}` opens")


def _policy(runtime: Runtime) -> Finding:
    policy = runtime.policy
    loads = f"the policy `{policy.name}` loads"
    if policy.declared_at_best is Provenance.MEMORY and not policy.references:
        return Finding(
            "note",
            f"{loads}, but counts the sources that an agent hands in as `memory` and pins no references",
            "for an agent's claims to pass, list files under `references` in a policy file that extends it",
        )
    return Finding("ok", loads)


async def _reviewers(runtime: Runtime, ledger: Location) -> AsyncIterator[Finding]:
    failed, working = set(), {}
    for name, reviewer in runtime.reviewers.items():
        if isinstance(reviewer, LlmReviewer):
            yield (finding := await _examination(runtime, reviewer, ledger))
            if finding.status == "FAIL":
                failed.add(name)
    for stakes, level in runtime.policy.stakes.items():
        if (name := level.reviewer or runtime.settings.reviewer) not in failed:
            yield (finding := await _stakes(runtime, stakes))
            if finding.status != "FAIL" and (surfaces := _surfaces(runtime, stakes)):
                working[name] = surfaces[0]
    for name, surface in working.items():
        yield _LOCAL_NOTE if name == "local" else await timing(runtime, surface)


async def _examination(runtime: Runtime, reviewer: LlmReviewer, ledger: Location) -> Finding:
    surfaces = [surface for surface in runtime.policy.surfaces if runtime.reviewer_for(surface) is reviewer]
    where = f"{', '.join(surfaces)}: " * (0 < len(surfaces) < len(runtime.policy.surfaces))
    subject = f"{where}the reviewer `{reviewer.name}`"
    try:
        examination = await examined(reviewer, runtime.settings.deadline)
    except ReviewerError as error:
        return Finding("FAIL", f"{subject} gave no verdict: {error}", reviewer.repair)
    keep_result(ledger, reviewer.name, examination)
    if not examination.passed:
        return Finding("FAIL", f"{subject} cannot tell true from false: {examination.reason}", _BETTER_REVIEWER)
    return Finding("ok", f"{subject} passed its examination: {examination.reason}")


def _surfaces(runtime: Runtime, stakes: Stakes) -> list[str]:
    return [name for name, its_stakes in runtime.policy.surfaces.items() if its_stakes is stakes]


async def _stakes(runtime: Runtime, stakes: Stakes) -> Finding:
    """Surfaces of the same stakes have the same rules and reviewer, so one of them stands for all."""
    level = runtime.policy.stakes[stakes]
    if not (surfaces := _surfaces(runtime, stakes)):
        return Finding("note", f"{stakes}: no surface has these stakes, so there is nothing to test")
    name, surface = level.reviewer or runtime.settings.reviewer, surfaces[0]
    subject = f"{stakes} ({', '.join(surfaces)}): the reviewer `{name}`"
    repair = runtime.reviewer_for(surface).repair
    if cause := await load_reviewer(runtime, surface):
        return Finding("FAIL", f"{subject} is not available: {cause}", repair)
    if not await _supply_notes(runtime, surface, task=stakes):
        return Finding(
            "FAIL",
            f"{stakes}: no source can have a class that a plain fact needs, so no true draft can pass",
            f"add `reference` to `stakes.{stakes}.bars.fact`, or raise `declared_at_best`",
        )
    # A language model has been examined already, and each request costs.
    true, false = (_TRUE, _FALSE) if name == "local" else (_TRUE[:1], _FALSE[:1])
    results, started = {}, time.perf_counter()
    for draft in (*true, *false):
        results[draft] = await verify_write(runtime, draft, surface, stakes)
        if failed := [tier for tier in results[draft].tiers if tier.status == "failed"]:
            cause = next((claim.reason for claim in results[draft].claims), failed[0].detail)
            slow = "; if it is only slow, raise --deadline" if "time limit" in cause else ""
            return Finding("FAIL", f"{subject} gave no verdict: {cause}", repair + slow)
    if mistakes := _mistakes(results):
        repair = _BETTER_THRESHOLDS if name == "local" else _BETTER_REVIEWER
        return Finding("FAIL", "\n- ".join([f"{subject} cannot tell true from false:", *mistakes]), repair)
    told = f"{subject} told {len(results)} short drafts apart in {time.perf_counter() - started:.1f} s"
    if any(results[draft].decision is not Decision.ALLOW for draft in true):
        return Finding("note", f"{told}; one true claim alone does not reach the threshold of {level.threshold}")
    return Finding("ok", told)


async def _supply_notes(runtime: Runtime, surface: str, task: str) -> bool:
    """In a class that meets the bar. Below it, the gate would refuse every draft without asking the reviewer."""
    policy, now = runtime.policy, runtime.clock()
    bar = policy.level(surface).bar(Kind.FACT, about_now=False)
    for provenance in CLASSES:
        if class_at(Observation(provenance, _ORIGIN, now), policy, now, about_now=False) in bar:
            await register_source(runtime, _NOTES, provenance, _ORIGIN, task=task)
            return True
    if Provenance.REFERENCE not in bar:
        return False
    if (pinned := runtime.ledger.pin(_NOTES, _ORIGIN, now)) not in runtime.pinned:
        runtime.pinned.append(pinned)
    return True


def _mistakes(results: dict[str, Verification]) -> list[str]:
    mistakes = []
    for draft, result in results.items():
        doubts = [claim.reason for claim in result.claims if claim.verdict is not Verdict.SUPPORTED]
        if not any(claim.decided_by == "reviewer" for claim in result.claims):
            mistakes.append(f'it was never asked about "{draft}"')
        elif draft in _FALSE and not doubts:
            mistakes.append(f'it passed the false draft "{draft}"')
        elif draft in _TRUE and doubts:
            mistakes.append(f'it refused the true draft "{draft}" ({doubts[0]})')
    return mistakes
