"""Review by a language model: it reads the whole draft, finds the claims in each part, and quotes the evidence."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

import anyio
from anyio.to_thread import run_sync

from writegate_policies import Outcome
from writegate_tools.finding import ClaimFinding, Findings
from writegate_tools.results import NotAClaim
from writegate_tools.review.llm.backends import Backend
from writegate_tools.review.llm.background import Jobs
from writegate_tools.review.llm.examination import Examination, examine, name_of_result
from writegate_tools.review.llm.kept_answers import KeptAnswers
from writegate_tools.review.llm.opinions import finding_of
from writegate_tools.review.llm.prompt import Opinion
from writegate_tools.review.llm.question import Asked, Question, Shown, question_of
from writegate_tools.review.llm.selection import Place, Selection, fits
from writegate_tools.review.reviewer import Memo, ReviewerError, fingerprint
from writegate_tools.submission import Submission

_PARTS_IN_REQUEST = 40
_REQUESTS_AT_ONCE = 4
_NOT_FOUND = ("unsupported", "unsure")


@dataclass
class _Answers:
    opinions: dict[int, list[Opinion]] = field(default_factory=dict)
    failures: dict[int, str] = field(default_factory=dict)
    input_tokens: int | None = None
    output_tokens: int | None = None


class LlmReviewer:
    def __init__(self, name: str, backend: Backend, memo: Memo) -> None:
        self.name, self.repair = name, backend.repair
        self._backend, self._memo = backend, memo
        self._reviews, self._examinations = Jobs[_Answers](), Jobs[Examination]()
        self.is_loaded = False

    def start(self) -> None:
        self._backend.start()

    async def ready(self) -> None:
        await self._backend.ready()
        self.is_loaded = True

    async def examine(self) -> Examination:
        """Puts the known drafts to the model now, and keeps the result. No answer is a `ReviewerError`."""

        async def work() -> Examination:
            result = await examine(self._backend)
            await run_sync(self._memo.remember, name_of_result(self.name), result.model_dump_json())
            return result

        await self.ready()
        return await self._examinations.result(self.name, work)

    async def review(self, submission: Submission, found: Findings) -> None:
        await self.ready()
        await self._require_examination()
        question = await run_sync(question_of, submission, abandon_on_cancel=True)
        kept = KeptAnswers(self._memo, self.name, question, submission.freshness.task)
        known = await run_sync(kept.recall, abandon_on_cancel=True)
        await run_sync(_deliver, submission, question, known, found)
        if not (parts := [asked for asked in question.parts if asked not in known]):
            return

        async def work() -> _Answers:
            answers = await self._answers(question, parts)
            new = {asked: answers.opinions[asked.id] for asked in parts if asked.id in answers.opinions}
            await run_sync(kept.remember, known | new)
            return answers

        keys = (exhibit.key for exhibit in question.exhibits)
        job = fingerprint(kept.evidence, question.draft, *keys, *(f"{asked.id} {asked.digest}" for asked in parts))
        answers = await self._reviews.result(job, work)
        found.input_tokens, found.output_tokens = answers.input_tokens, answers.output_tokens
        given = {asked: answers.opinions[asked.id] for asked in parts if asked.id in answers.opinions}
        await run_sync(_deliver, submission, question, given, found)
        for asked in (asked for asked in parts if asked not in given):
            reason = answers.failures.get(asked.id, "the reviewer skipped this part")
            if not found.refused_by_the_gate(asked.part.start, asked.part.end):
                found.claims.append(ClaimFinding(asked.part.start, asked.part.end, Outcome.FAILED, reason))

    async def _require_examination(self) -> None:
        """A `command:` program is the operator's own, so only `install` and `doctor` examine it."""
        if self.name.startswith("command:"):
            return
        kept = await run_sync(self._memo.recall, name_of_result(self.name))
        try:
            result = Examination.model_validate_json(kept) if kept else await self.examine()
        except ReviewerError as error:
            raise ReviewerError(f"the reviewer failed: {error}") from error
        if not result.passed:
            raise ReviewerError(f"its answers do not count, since it failed its examination: {result.reason}")

    async def _answers(self, question: Question, parts: Sequence[Asked]) -> _Answers:
        answers, turns = _Answers(), anyio.Semaphore(_REQUESTS_AT_ONCE)
        is_whole = await run_sync(fits, question, self._backend.budget)

        async def answer(batch: Sequence[Asked]) -> None:
            async with turns:
                if is_whole:
                    await self._ask(question, batch, question.whole, answers)
                else:
                    await self._ask_in_two_looks(question, batch, answers)

        async with anyio.create_task_group() as requests:
            for start in range(0, len(parts), _PARTS_IN_REQUEST):
                requests.start_soon(answer, parts[start : start + _PARTS_IN_REQUEST])
        return answers

    async def _ask_in_two_looks(self, question: Question, parts: Sequence[Asked], answers: _Answers) -> None:
        async def look(parts: Sequence[Asked], seen: Collection[Place]) -> Selection:
            selection = await run_sync(Selection, question, parts, self._backend.budget, seen)
            await self._ask(question, parts, selection.shown(), answers)
            return selection

        first = await look(parts, ())
        verdicts = {asked: {opinion.verdict for opinion in answers.opinions.get(asked.id, ())} for asked in parts}
        doubted = [a for a in parts if verdicts[a].intersection(_NOT_FOUND) and "contradicted" not in verdicts[a]]
        for asked in doubted:
            del answers.opinions[asked.id]
        if doubted and not (await look(doubted, first.places)).completes_the_evidence:
            for opinion in (opinion for asked in doubted for opinion in answers.opinions.get(asked.id, ())):
                if opinion.verdict == "unsupported":
                    opinion.verdict = "unsure"
                    opinion.reason = f"(in two selections of the evidence, which is too long for one) {opinion.reason}"

    async def _ask(self, question: Question, parts: Sequence[Asked], shown: Shown, answers: _Answers) -> None:
        ids = {asked.id for asked in parts}
        try:
            reply = await self._backend.ask(await run_sync(question.material, parts, shown))
        except ReviewerError as error:
            answers.failures |= dict.fromkeys(ids, f"the reviewer failed: {error}")
            return
        for opinion in (opinion for opinion in reply.review.claims if opinion.id in ids):
            answers.opinions.setdefault(opinion.id, []).append(opinion)
        if reply.input_tokens is not None:
            answers.input_tokens = (answers.input_tokens or 0) + reply.input_tokens
            answers.output_tokens = (answers.output_tokens or 0) + (reply.output_tokens or 0)


def _deliver(submission: Submission, question: Question, answers: dict[Asked, list[Opinion]], found: Findings) -> None:
    for asked, opinions in answers.items():
        claims = [finding_of(submission, question, asked, o) for o in opinions if o.verdict != "no_claim"]
        found.claims += [c for c in claims if not found.refused_by_the_gate(c.start, c.end)]
        reason = "read with the claims beside it" if claims else "the reviewer found no claim"
        found.not_claims.append(NotAClaim(start=asked.part.start, end=asked.part.end, reason=reason))
        found.was_asked = True
