"""Choosing what a language model sees when the evidence is over its budget.

First come what the user said, the cited sources and the work record, each up to a share. Then every part gets its best
passages in turn. A passage brings the best passage of each later reading of the same thing with it.
"""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, zip_longest
from weakref import WeakKeyDictionary

from writegate_tools.evidence import Source
from writegate_tools.review.llm.question import Asked, Exhibit, Question, Shown
from writegate_tools.text.shortening import shortened
from writegate_tools.text.words import stem, words

_PASSAGE = re.compile(r"(?s).{1,1200}(?:\n|\Z)|.{1,1200}(?: |\Z)|.{1,1200}")
_ORIGIN_CHARACTERS = 1_000
_LISTED_CHARACTERS = 80
_ENTRY_OVERHEAD = 110
_SAID_SHARE, _CITED_SHARE, _WORK_SHARE, _LIST_SHARE = 0.15, 0.3, 0.35, 0.05
_BEST_AGAIN = 2
"""How many passages of the first look a part keeps in the second, since a claim may need both."""
_GAP = "[…]\n"

Place = tuple[Exhibit, int]
"""A source, and the number of one of its passages."""


@dataclass(frozen=True)
class _Passage:
    start: int
    end: int
    terms: frozenset[str]


_passages: WeakKeyDictionary[Source, list[_Passage]] = WeakKeyDictionary()


def terms_of(text: str) -> frozenset[str]:
    """Whole names and numbers, and the stems of the words in them."""
    tokens = set(re.findall(r"\w+", text))
    return frozenset(chain(map(str.casefold, tokens), map(stem, set(words(" ".join(tokens))))))


def _passages_of(exhibit: Exhibit) -> list[_Passage]:
    if exhibit.source not in _passages:
        asked = terms_of(exhibit.source.origin[:_ORIGIN_CHARACTERS])
        found = [_Passage(*passage.span(), terms_of(passage[0]) | asked) for passage in _PASSAGE.finditer(exhibit.text)]
        _passages[exhibit.source] = found or [_Passage(0, 0, asked)]
    return _passages[exhibit.source]


def fits(question: Question, budget: int) -> bool:
    return sum(len(entry["content"]) + len(entry["origin"]) for entry in question.whole.sources) <= budget


class Selection:
    def __init__(self, question: Question, parts: Sequence[Asked], budget: int, seen: Collection[Place] = ()) -> None:
        """`seen` is what a first look showed. A second look prefers the rest."""
        self._question, self._budget, self._seen = question, budget, seen
        self._passages = {exhibit: _passages_of(exhibit) for exhibit in question.exhibits}
        self._later = _later_readings(question.exhibits)
        self._room = budget * (1 - _LIST_SHARE)
        self._opened: set[Exhibit] = set()
        self.places: set[Place] = set()
        rankings = self._rankings(parts)
        self._score = Counter[Place]()
        for ranking in rankings:
            for rank, place in enumerate(ranking):
                self._score[place] = max(self._score[place], len(ranking) - rank)
        cited = [exhibit for asked in parts if asked.part.tags for exhibit in asked.scope]
        scale = 0.3 if seen else 1
        self._take(self._ends_first([e for e in question.exhibits if e.source.is_said]), _SAID_SHARE * scale)
        self._take(self._ends_first(cited), _CITED_SHARE * scale)
        self._take(self._ends_first(question.first_shown), _WORK_SHARE * scale)
        fresh = ([*ranking[:_BEST_AGAIN], *(p for p in ranking if p not in seen)] for ranking in rankings)
        self._take(_in_turn(fresh), 1)
        self._take((place for place in self._ends_first(question.exhibits) if place not in seen), 1)

    @property
    def completes_the_evidence(self) -> bool:
        return len(self.places.union(self._seen)) == sum(map(len, self._passages.values()))

    def shown(self) -> Shown:
        exhibits, room, listed = self._question.exhibits, self._budget * _LIST_SHARE, []
        missing = [exhibit for exhibit in exhibits if exhibit not in self._opened]
        for exhibit in reversed(missing):
            line = f"{exhibit.key}: {shortened(exhibit.source.origin, _LISTED_CHARACTERS)}"
            if (room := room - len(line)) >= 0:
                listed.append(line)
        earlier = [f"and {len(missing) - len(listed)} earlier sources"] * (len(missing) > len(listed))
        entries = [e.entry(self._excerpt(e), _origin(e)) for e in exhibits if e in self._opened]
        return Shown(entries, [*earlier, *reversed(listed)])

    def _rankings(self, parts: Sequence[Asked]) -> list[list[Place]]:
        """For each part, the passages that share its terms: the rarer the better, and the later between equals."""
        wanted = [terms_of(f"{asked.text} {asked.proofs or ''}") for asked in parts]
        every = frozenset[str]().union(*wanted)
        places = [(exhibit, at) for exhibit, passages in self._passages.items() for at in range(len(passages))]
        holders: dict[str, list[int]] = defaultdict(list)
        for number, (exhibit, at) in enumerate(places):
            for term in self._passages[exhibit][at].terms & every:
                holders[term].append(number)
        rankings = []
        for terms in wanted:
            scores: dict[int, float] = defaultdict(float)
            for term in sorted(terms & holders.keys()):
                weight = math.log(1 + len(places) / len(holders[term])) ** 2
                for number in holders[term]:
                    scores[number] += weight
            rankings.append([places[number] for number in sorted(scores, key=lambda n: (-scores[n], -n))])
        return rankings

    def _ends_first(self, exhibits: Sequence[Exhibit]) -> Iterator[Place]:
        """A passage of each source in turn, newest source first. A run has its totals at its end."""

        def order(exhibit: Exhibit) -> list[Place]:
            *body, last = ((exhibit, at) for at in range(len(self._passages[exhibit])))
            return [last, *sorted(body, key=lambda place: -self._score[place])]

        return _in_turn(map(order, reversed(dict.fromkeys(exhibits))))

    def _take(self, places: Iterable[Place], share: float) -> None:
        floor = max(self._room - share * self._budget, 0)
        for place in places:
            if self._room - floor < _ENTRY_OVERHEAD:
                return
            if place in self.places:
                continue
            exhibit, at = place
            later = (self._most_like(newer, self._passages[exhibit][at]) for newer in self._later[exhibit])
            together = {place, *later} - self.places
            opened = {exhibit for exhibit, _ in together} - self._opened
            cost = sum(len(_origin(exhibit)) + _ENTRY_OVERHEAD for exhibit in opened)
            cost += sum(self._passages[e][n].end - self._passages[e][n].start + len(_GAP) for e, n in together)
            if self._room - cost >= floor:
                self._room -= cost
                self.places |= together
                self._opened |= opened

    def _most_like(self, exhibit: Exhibit, passage: _Passage) -> Place:
        passages = self._passages[exhibit]
        return exhibit, max(range(len(passages)), key=lambda at: (len(passages[at].terms & passage.terms), at))

    def _excerpt(self, exhibit: Exhibit) -> str:
        pieces: list[str] = []
        for at, passage in enumerate(self._passages[exhibit]):
            if (exhibit, at) in self.places:
                pieces.append(exhibit.text[passage.start : passage.end])
            elif pieces[-1:] != [_GAP]:
                pieces.append(_GAP)
        return "".join(pieces)


def _later_readings(exhibits: Sequence[Exhibit]) -> dict[Exhibit, list[Exhibit]]:
    """The newest result of the same command, which is the one that decides."""
    newest = {exhibit.source.command: exhibit for exhibit in exhibits if not exhibit.source.is_said}
    repeats = ((exhibit, newest.get(exhibit.source.command, exhibit)) for exhibit in exhibits)
    return {old: [new] if new is not old and old.source.command else [] for old, new in repeats}


def _in_turn(rankings: Iterable[Sequence[Place]]) -> Iterator[Place]:
    return filter(None, chain.from_iterable(zip_longest(*rankings)))


def _origin(exhibit: Exhibit) -> str:
    origin, half = exhibit.source.origin, _ORIGIN_CHARACTERS // 2
    return origin if len(origin) <= _ORIGIN_CHARACTERS else f"{origin[:half]}{_GAP}{origin[-half:]}"
