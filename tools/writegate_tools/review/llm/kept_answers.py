"""Answers that are given again without asking.

The same words over the same evidence always get the answer that they got first, so trying again is no way through.
When a task has new evidence, a part keeps its answer only if none of that evidence bears on it.
"""

from collections.abc import Mapping, Sequence

from pydantic import BaseModel

from writegate_tools.review.llm.prompt import INSTRUCTIONS, Opinion
from writegate_tools.review.llm.question import Asked, Exhibit, Question
from writegate_tools.review.llm.selection import terms_of
from writegate_tools.review.reviewer import Memo, fingerprint
from writegate_tools.text.words import FUNCTION_WORDS


class _Kept(BaseModel):
    keys: dict[str, str] = {}
    """The key of each source that was shown, by its digest. The same reading may have another key next time."""
    answers: dict[str, list[Opinion]] = {}


class KeptAnswers:
    def __init__(self, memo: Memo, reviewer: str, question: Question, task: int) -> None:
        self._memo, self._question = memo, question
        self._keys = {exhibit.digest: exhibit.key for exhibit in question.exhibits}
        setting = fingerprint(reviewer, INSTRUCTIONS, str(question.steps_need_support))
        self.evidence = fingerprint(setting, *self._keys)
        self._task = fingerprint(setting, f"task {task}")

    def recall(self) -> dict[Asked, list[Opinion]]:
        same, latest = self._load(self.evidence), self._load(self._task)
        # A source that went, or that changed its class or its place, may have been what an answer rested on.
        before = list(latest.keys)
        stands = bool(latest.answers) and before == list(self._keys)[: len(before)]
        new = self._question.exhibits[len(before) :]
        exhibits = {exhibit.key: exhibit for exhibit in self._question.exhibits}
        terms = [terms_of(f"{exhibit.source.origin} {exhibit.text}") for exhibit in new] if stands else []
        found = {}
        for asked in self._question.parts:
            if opinions := same.answers.get(asked.digest):
                found[asked] = opinions
            elif stands and (opinions := latest.answers.get(asked.digest)):
                about = _telling_terms(asked, opinions, exhibits)
                if not any(self._bears_on(opinions, about, *pair) for pair in zip(new, terms, strict=True)):
                    found[asked] = opinions
        return found

    def remember(self, answers: Mapping[Asked, Sequence[Opinion]]) -> None:
        given = {asked.digest: list(opinions) for asked, opinions in answers.items()}
        kept = _Kept(keys=self._keys, answers=given | self._load(self.evidence).answers).model_dump_json()
        self._memo.remember(self.evidence, kept)
        self._memo.remember(self._task, kept)

    def _load(self, name: str) -> _Kept:
        kept = _Kept.model_validate_json(self._memo.recall(name) or "{}")
        current = {key: self._keys.get(digest, key) for digest, key in kept.keys.items()}
        for quote in (quote for opinions in kept.answers.values() for opinion in opinions for quote in opinion.quotes):
            quote.source = current.get(quote.source, quote.source)
        return kept

    def _bears_on(self, opinions: Sequence[Opinion], about: set[str], new: Exhibit, terms: frozenset[str]) -> bool:
        if any(opinion.verdict not in ("supported", "no_claim") for opinion in opinions):
            return True
        # What the user says and what the agent does may change anything, in words of their own.
        return new.source.is_said or new in self._question.first_shown or not about.isdisjoint(terms)


def _telling_terms(asked: Asked, opinions: Sequence[Opinion], exhibits: Mapping[str, Exhibit]) -> set[str]:
    quotes = [quote for opinion in opinions for quote in opinion.quotes]
    origins = (exhibits[quote.source].source.command for quote in quotes if quote.source in exhibits)
    terms = terms_of(" ".join([asked.text, *(quote.text for quote in quotes), *origins]))
    return set(terms - FUNCTION_WORDS)
