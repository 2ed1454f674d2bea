"""Answers that are given again without asking.

The same words over the same evidence always get the answer that they got first, so trying again is no way through.
When a task has new evidence, a part keeps its answer only if none of that evidence bears on it.
A part may take its subject from anywhere before it, so it also loses its answer when the earlier words that name its
evidence have changed.
"""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Mapping, Sequence

from pydantic import BaseModel

from writegate_tools.evidence.quotes import find_in_text
from writegate_tools.review.llm.prompt import INSTRUCTIONS, Opinion
from writegate_tools.review.llm.question import Asked, Exhibit, Question
from writegate_tools.review.llm.selection import terms_of
from writegate_tools.review.reviewer import Memo, fingerprint
from writegate_tools.text.words import FUNCTION_WORDS

_LINE_REACH = 300


class _Kept(BaseModel):
    keys: dict[str, str] = {}
    """The key of each source that was shown, by its digest. The same reading may have another key next time."""
    answers: dict[str, dict[str, list[Opinion]]] = {}
    """By the part's digest, and then by the earlier words that the answer leant on."""


class KeptAnswers:
    def __init__(self, memo: Memo, reviewer: str, question: Question, task: int) -> None:
        self._memo, self._question = memo, question
        self._keys = {exhibit.digest: exhibit.key for exhibit in question.exhibits}
        self._exhibits = {exhibit.key: exhibit for exhibit in question.exhibits}
        self._holders: dict[str, list[int]] = defaultdict(list)
        for asked in question.parts:
            for term in terms_of(asked.text) - FUNCTION_WORDS:
                self._holders[term].append(asked.id)
        setting = fingerprint(reviewer, INSTRUCTIONS, str(question.steps_need_support))
        self.evidence = fingerprint(setting, *self._keys)
        self._task = fingerprint(setting, f"task {task}")

    def recall(self) -> dict[Asked, list[Opinion]]:
        same, latest = self._load(self.evidence), self._load(self._task)
        # A source that went, or that changed its class or its place, may have been what an answer rested on.
        before = list(latest.keys)
        stands = bool(latest.answers) and before == list(self._keys)[: len(before)]
        new = self._question.exhibits[len(before) :]
        terms = [terms_of(f"{exhibit.source.origin} {exhibit.text}") for exhibit in new] if stands else []
        found = {}
        for asked in self._question.parts:
            if opinions := self._answer_in(same, asked):
                found[asked] = opinions
            elif stands and (opinions := self._answer_in(latest, asked)):
                about = _telling_terms(asked, opinions, self._exhibits)
                if not any(self._bears_on(opinions, about, *pair) for pair in zip(new, terms, strict=True)):
                    found[asked] = opinions
        return found

    def remember(self, answers: Mapping[Asked, Sequence[Opinion]]) -> None:
        given = self._load(self.evidence).answers
        for asked, opinions in answers.items():
            given.setdefault(asked.digest, {}).setdefault(self._leant_on(asked, opinions), list(opinions))
        kept = _Kept(keys=self._keys, answers=given).model_dump_json()
        self._memo.remember(self.evidence, kept)
        self._memo.remember(self._task, kept)

    def _answer_in(self, kept: _Kept, asked: Asked) -> list[Opinion] | None:
        answers = kept.answers.get(asked.digest, {}).items()
        return next((opinions for leant_on, opinions in answers if leant_on == self._leant_on(asked, opinions)), None)

    def _leant_on(self, asked: Asked, opinions: Sequence[Opinion]) -> str:
        """The terms of the quoted lines that the part itself lacks, and how many parts before it have each."""
        quotes = (quote for opinion in opinions for quote in opinion.quotes if quote.source in self._exhibits)
        lines = " ".join(_line_of(quote.text, self._exhibits[quote.source]) for quote in quotes)
        terms = sorted(terms_of(lines) - terms_of(asked.text))
        counts = ((term, bisect_left(self._holders.get(term, []), asked.id)) for term in terms)
        return fingerprint(*(f"{term} {count}" for term, count in counts if count))

    def _load(self, name: str) -> _Kept:
        kept = _Kept.model_validate_json(self._memo.recall(name) or "{}")
        current = {key: self._keys.get(digest, key) for digest, key in kept.keys.items()}
        answers = (opinions for variants in kept.answers.values() for opinions in variants.values())
        for quote in (quote for opinions in answers for opinion in opinions for quote in opinion.quotes):
            quote.source = current.get(quote.source, quote.source)
        return kept

    def _bears_on(self, opinions: Sequence[Opinion], about: set[str], new: Exhibit, terms: frozenset[str]) -> bool:
        if any(opinion.verdict not in ("supported", "no_claim") for opinion in opinions):
            return True
        # What the user says and what the agent does may change anything, in words of their own.
        return new.source.is_said or new in self._question.first_shown or not about.isdisjoint(terms)


def _line_of(quote: str, exhibit: Exhibit) -> str:
    """With the command, since either may name the thing that the quote is about."""
    text = exhibit.text
    start, end = find_in_text(quote, text) or (0, 0)
    before, after = text[max(start - _LINE_REACH, 0) : start], text[end : end + _LINE_REACH]
    line = before.rpartition("\n")[2] + text[start:end] + after.partition("\n")[0] if end else ""
    return f"{exhibit.source.command} {line}"


def _telling_terms(asked: Asked, opinions: Sequence[Opinion], exhibits: Mapping[str, Exhibit]) -> set[str]:
    quotes = [quote for opinion in opinions for quote in opinion.quotes]
    origins = (exhibits[quote.source].source.command for quote in quotes if quote.source in exhibits)
    terms = terms_of(" ".join([asked.text, *(quote.text for quote in quotes), *origins]))
    return set(terms - FUNCTION_WORDS)
