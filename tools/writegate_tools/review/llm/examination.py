"""Whether a model can be trusted as a reviewer: it must tell known true drafts from subtly false ones.

A real quote does not prove a claim, so a credulous model cannot be corrected answer by answer.
"""

import time
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from functools import cache
from importlib.resources import files

import anyio
from pydantic import BaseModel

from writegate_policies import FixedForms, Provenance
from writegate_tools.draft.parts import Footnotes, read_draft
from writegate_tools.errors import ProofError
from writegate_tools.evidence import Source
from writegate_tools.ledger.ledger import LASTING
from writegate_tools.review.llm.backends import Backend, UnfinishedReply
from writegate_tools.review.llm.opinions import evidence_of
from writegate_tools.review.llm.prompt import INSTRUCTIONS, Opinion, Review
from writegate_tools.review.llm.question import Asked, Exhibit, Question
from writegate_tools.review.reviewer import ReviewerError, fingerprint
from writegate_tools.text.shortening import shortened

_FALSE_MISSED_AT_MOST = 1
_TRUE_REFUSED_AT_MOST = 3
_FIRST_READING = datetime(2026, 3, 10, 14, 0, tzinfo=UTC)


class Examination(BaseModel):
    passed: bool
    reason: str
    seconds: float
    """Of the slowest request."""


@dataclass(frozen=True)
class KnownDraft:
    question: Question
    false_words: list[str]

    def is_false(self, asked: Asked) -> bool:
        return any(words in asked.text for words in self.false_words)


@cache
def _paper() -> str:
    return files(__package__).joinpath("examination.toml").read_text(encoding="utf-8")


def name_of_result(reviewer: str) -> str:
    return LASTING + fingerprint(reviewer, INSTRUCTIONS, _paper())


def known_drafts() -> Iterator[KnownDraft]:
    for scenario in tomllib.loads(_paper())["scenarios"]:
        exhibits = []
        for at, given in enumerate(scenario["sources"], 1):
            provenance, read_at = Provenance(given["provenance"]), _FIRST_READING + timedelta(minutes=at)
            exhibits.append(
                Exhibit(Source(f"d_{at}", 1, given["content"], provenance, given["origin"], read_at), provenance)
            )
        for draft in scenario["drafts"]:
            parts = read_draft(draft["text"], FixedForms(), Footnotes()).parts
            asked = [Asked(number, part, part.text, exhibits) for number, part in enumerate(parts, 1)]
            yield KnownDraft(Question(draft["text"], asked, exhibits), draft["false"])


async def examine(backend: Backend) -> Examination:
    """The first draft goes alone, since a weak model fails on it, and on a CPU is slow over the rest."""
    missed: list[Asked] = []
    refused: list[Asked] = []
    unfinished: list[KnownDraft] = []
    seconds: list[float] = []
    counts = {True: 0, False: 0}

    async def sit(known: KnownDraft) -> None:
        question, started = known.question, time.perf_counter()
        try:
            review = (await backend.ask(question.material(question.parts, question.whole))).review
        except UnfinishedReply:
            # Unlike an outage this would happen again, and cost the whole allowance of tokens at each verification.
            unfinished.append(known)
            return
        finally:
            seconds.append(time.perf_counter() - started)
        for asked in question.parts:
            is_false, passes = known.is_false(asked), _passes(question, asked, review)
            counts[is_false] += 1
            if passes == is_false:
                (missed if is_false else refused).append(asked)

    first, *rest = known_drafts()
    for drafts, may_miss, may_refuse in (([first], 0, 0), (rest, _FALSE_MISSED_AT_MOST, _TRUE_REFUSED_AT_MOST)):
        try:
            async with anyio.create_task_group() as requests:
                for known in drafts:
                    requests.start_soon(sit, known)
        except* ReviewerError as errors:
            raise errors.exceptions[0] from None
        if unfinished:
            reason = "it reached its limit of tokens before the end of its answer on a short draft"
            return Examination(passed=False, reason=reason, seconds=max(seconds))
        if len(missed) > may_miss:
            reason = f"it let {len(missed)} of {counts[True]} false statements through, such as {_example(missed)}"
            return Examination(passed=False, reason=reason, seconds=max(seconds))
        if len(refused) > may_refuse:
            reason = (
                f"it refused, skipped or gave no real quote for {len(refused)} of {counts[False]} true statements, "
                f"such as {_example(refused)}"
            )
            return Examination(passed=False, reason=reason, seconds=max(seconds))
    reason = (
        f"it caught {counts[True] - len(missed)} of {counts[True]} false statements, "
        f"and passed {counts[False] - len(refused)} of {counts[False]} true ones"
    )
    return Examination(passed=True, reason=reason, seconds=max(seconds))


def _passes(question: Question, asked: Asked, review: Review) -> bool:
    opinions: list[Opinion] = [opinion for opinion in review.claims if opinion.id == asked.id]
    try:
        for opinion in opinions:
            evidence_of(question, asked, opinion)
    except ProofError:
        return False
    return bool(opinions) and all(opinion.verdict in ("supported", "no_claim", "guess") for opinion in opinions)


def _example(parts: list[Asked]) -> str:
    return f'"{shortened(parts[0].text, 100)}"'
