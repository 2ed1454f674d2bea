"""Playing cases through the three tools, as an agent would call them."""

import time
import uuid
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime

from writegate.evaluation.answers import GivenProof
from writegate.evaluation.cases import Case
from writegate_policies import Decision
from writegate_tools.cite import cite
from writegate_tools.errors import InvalidInput, WritegateError
from writegate_tools.register_source import register_source
from writegate_tools.results import ClaimResult, Registration, Verification
from writegate_tools.review import ReviewerError
from writegate_tools.runtime import Runtime, Settings
from writegate_tools.verify_write import verify_write


@dataclass(frozen=True)
class Played:
    case: Case
    registrations: tuple[Registration, ...] = ()
    draft: str = ""
    first: Verification | None = None
    """None if a tool would not take the case."""
    second: Verification | None = None
    """After the proofs, if any were given."""
    seconds: float = 0.0
    rejection: str = ""

    @property
    def keys(self) -> list[str]:
        return [registration.key for registration in self.registrations]

    @property
    def error(self) -> str:
        """Why the first try says nothing about the draft, if it does not."""
        return self.rejection or _failure(self.first)

    @property
    def error_after_proofs(self) -> str:
        return _failure(self.second)

    @property
    def decision(self) -> Decision | None:
        return self.first.decision if self.first and not self.error else None

    @property
    def allowed(self) -> bool:
        return self.decision is Decision.ALLOW

    @property
    def refused(self) -> bool:
        return self.decision in (Decision.BLOCK, Decision.UNVERIFIED)

    @property
    def allowed_by_proofs(self) -> bool:
        return self.second is not None and self.second.decision is Decision.ALLOW

    @property
    def right(self) -> bool:
        """An error is never right."""
        return self.allowed if self.case.expect == "allow" else self.refused

    @property
    def blocking(self) -> list[ClaimResult]:
        return [claim for claim in self.first.claims if claim.blocking] if self.first else []


def _failure(result: Verification | None) -> str:
    return next((tier.detail for tier in result.tiers if tier.status == "failed"), "") if result else ""


@asynccontextmanager
async def loaded_runtime(settings: Settings) -> AsyncIterator[Runtime]:
    """Its clock stands still on a whole minute, so that a source's age does not depend on the machine's speed."""
    start = datetime.now(UTC).replace(second=0, microsecond=0)
    runtime = Runtime(settings, lambda: start)
    try:
        for reviewer in runtime.reviewers.values():
            try:
                await reviewer.ready()
            except ReviewerError as error:
                raise WritegateError(f"{error}; {reviewer.repair}") from error
        yield runtime
    finally:
        runtime.ledger.close()


async def play(runtime: Runtime, case: Case, proofs: Sequence[GivenProof] = ()) -> Played:
    # A new task each time, so that a second run on one ledger sees neither the sources nor the proofs of the first.
    task = f"eval-{uuid.uuid4().hex}"
    try:
        played = await _first_try(runtime, case, task)
    except InvalidInput as error:
        return Played(case, rejection=str(error))
    if not (played.refused and proofs):
        return played
    for proof in proofs:
        # An agent whose proof is rejected goes on without it.
        with suppress(InvalidInput):
            await cite(runtime, [proof.request(played.keys)], case.surface, task)
    return replace(played, second=await verify_write(runtime, played.draft, case.surface, task))


async def _first_try(runtime: Runtime, case: Case, task: str) -> Played:
    now = runtime.clock()
    registrations = [
        await register_source(runtime, s.content, s.provenance, s.origin, s.observed_at(now).isoformat(), task)
        for s in case.sources
    ]
    draft = case.draft([registration.key for registration in registrations])
    started = time.perf_counter()
    result = await verify_write(runtime, draft, case.surface, task)
    return Played(case, tuple(registrations), draft, result, seconds=time.perf_counter() - started)
