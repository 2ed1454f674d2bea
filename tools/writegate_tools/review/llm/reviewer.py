"""The language model gives opinions. Code decides which of them count."""

from collections.abc import Sequence

import anyio
from anyio.to_thread import run_sync

from writegate_policies import Outcome
from writegate_tools.english.matching.hits import asked_of, hit_at
from writegate_tools.errors import ProofError
from writegate_tools.evidence import Evidence, Source
from writegate_tools.evidence.quotes import locate_quote
from writegate_tools.inquiry import Inquiry
from writegate_tools.report import Report
from writegate_tools.review.llm.backends import Backend
from writegate_tools.review.llm.prompt import INSTRUCTIONS, Opinion, Review, material
from writegate_tools.review.reviewer import Deliver, Memo, ReviewerError, fingerprint
from writegate_tools.text.shortening import shortened
from writegate_tools.text.words import normalised

_CLAIMS_IN_REQUEST = 8
_REQUESTS_AT_ONCE = 4
_SHARE_QUOTED = 1 / 3


class LlmReviewer:
    def __init__(self, name: str, backend: Backend, memo: Memo) -> None:
        self.name, self.repair = name, backend.repair
        self._backend, self._memo = backend, memo

    def start(self) -> None:
        self._backend.start()

    async def ready(self) -> None:
        await self._backend.ready()

    async def review(self, inquiries: Sequence[Inquiry], deliver: Deliver) -> None:
        turns = anyio.Semaphore(_REQUESTS_AT_ONCE)

        async def review_batch(batch: Sequence[Inquiry]) -> None:
            async with turns:
                try:
                    reports = await self._reports(batch)
                except ReviewerError as error:
                    reports = [Report(Outcome.FAILED, f"the reviewer failed: {error}")] * len(batch)
            for inquiry, report in zip(batch, reports, strict=True):
                await deliver(inquiry, report)

        async with anyio.create_task_group() as requests:
            for start in range(0, len(inquiries), _CLAIMS_IN_REQUEST):
                requests.start_soon(review_batch, inquiries[start : start + _CLAIMS_IN_REQUEST])

    async def _reports(self, batch: Sequence[Inquiry]) -> list[Report]:
        question, selected = await run_sync(material, batch, abandon_on_cancel=True)
        key = fingerprint(self.name, INSTRUCTIONS, question)
        kept = await run_sync(self._memo.recall, key)
        review = Review.model_validate_json(kept) if kept else await self._backend.ask(question)
        opinions = [
            [opinion for opinion in review.claims if opinion.id == number] for number in range(1, len(batch) + 1)
        ]
        reports = [await run_sync(_report, *pair, selected) for pair in zip(batch, opinions, strict=True)]
        if not kept and all(report.outcome is not Outcome.FAILED for report in reports):
            await run_sync(self._memo.remember, key, review.model_dump_json())
        return reports


def _report(inquiry: Inquiry, opinions: list[Opinion], selected: set[Source]) -> Report:
    if len(opinions) != 1:
        return Report(
            Outcome.FAILED, "the reviewer " + ("answered twice for this claim" if opinions else "skipped this claim")
        )
    opinion = opinions[0]
    partly = ", ".join(source.key for source in inquiry.scope if source in selected)
    reason = shortened(opinion.reason, 300) + (
        f" (the reviewer read selected records of {shortened(partly)})" if partly else ""
    )
    if opinion.verdict == "unsupported":
        return Report(Outcome.UNSURE if partly else Outcome.UNSUPPORTED, reason)
    if opinion.verdict == "unsure":
        return Report(Outcome.UNSURE, reason)
    try:
        evidence = _found(inquiry, opinion)
        if opinion.verdict == "supported":
            _require_bearing(inquiry, evidence)
    except ProofError as error:
        return Report(Outcome.UNSURE, f"the reviewer's `{opinion.verdict}` does not count: {error}")
    return Report(Outcome(opinion.verdict), reason, evidence, kind=opinion.claim_kind)


def _found(inquiry: Inquiry, opinion: Opinion) -> tuple[Evidence, ...]:
    workings = (inquiry.proof_match or inquiry.match).workings
    evidence: list[Evidence] = []
    for quote in opinion.quotes:
        words = normalised(quote.text)
        sources = [source for source in inquiry.scope if source.key == quote.source]
        if worked := [working for working in workings if words == normalised(working.text)]:
            evidence += worked[0].evidence
        elif sources and words and words in normalised(sources[0].origin):
            evidence += [] if sources[0].document.records else [sources[0].evidence(0, 0)]
        else:
            evidence += [piece for _, piece in locate_quote(quote.text, sources)]
    if not evidence:
        raise ProofError("it quoted nothing from a source")
    return tuple(dict.fromkeys(evidence))


def _require_bearing(inquiry: Inquiry, evidence: Sequence[Evidence]) -> None:
    """A credulous model can attach a real quote to any claim, so the quote must at least be about this one."""
    needs, match = inquiry.needs, inquiry.proof_match or inquiry.match
    there = set(match.explained)
    for piece in evidence:
        source = inquiry.standing.sources[piece.key]
        asked = asked_of(source, needs.all)
        there.update(
            asked,
            *(hit_at(needs, source, at, asked).met for at in source.document.positions_at(piece.start, piece.end)),
        )
    # What a claim denies may rightly be in no source.
    for need in () if needs.negated else needs.values:
        nowhere = need in match.unmet and not any(need.written_in(source) for source in inquiry.scope)
        if nowhere and not need.is_small:
            raise ProofError(f"`{need.text.strip('`')}` is in no source, and code could not work it out")
    # Words in another script may be a translation of the source, so they cannot be looked for in it.
    comparable = {need for need in needs.all if need.value or need.text.isascii()}
    least = min(1, len(comparable)) if needs.negated else len(comparable) * _SHARE_QUOTED
    if len(there) < least:
        raise ProofError("its quote is not about this claim")
