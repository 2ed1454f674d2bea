"""The few sources of a long conversation that are worth parsing for one claim."""

import math
from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence

from writegate_tools.english.matching.terms import Term, Terms
from writegate_tools.evidence import Source
from writegate_tools.text.values import Name

_OF_A_CLASS = 8
_SHORTEST_STEM = 3


def shortlist(terms: Terms, sources: Sequence[Source], class_of: Callable[[Source], Hashable]) -> list[Source]:
    """Of each class, those whose text or origin has most of the claim's rare terms, and between equals the newest.

    Classes are kept apart so that many weak sources cannot crowd out the one that meets the bar.
    """
    if len(sources) <= _OF_A_CLASS:
        return list(sources)
    texts = [searchable(source) for source in sources]
    scores = [0.0] * len(sources)
    for term in (*terms.all, *(term for term in terms.context if term.value)):
        spelling = spelling_of(term)
        having = [at for at, (origin, text) in enumerate(texts) if spelling in text or spelling in origin]
        weight = (2 if term.value and not term.is_small else 1) * math.log(1 + len(texts) / (len(having) or 1))
        for at in having:
            # A long text has many terms by chance.
            scores[at] += weight / math.log(2000 + len(texts[at][1])) ** 2
    ranked = sorted(range(len(sources)), key=lambda at: (round(scores[at], 3), sources[at].observed_at, at))
    by_class = defaultdict(list)
    for at in ranked:
        by_class[class_of(sources[at])].append(at)
    return [sources[at] for at in sorted(at for places in by_class.values() for at in places[-_OF_A_CLASS:])]


def searchable(source: Source) -> tuple[str, str]:
    return source.command.casefold(), source.document.folded


def spelling_of(term: Term) -> str:
    """What a text that meets the term most likely has, letter for letter."""
    written = term.text.strip("`").casefold()
    if isinstance(term.value, Name):
        return max((part.text.casefold() for part in term.parts), key=len, default=written.removesuffix("()"))
    if term.value:
        return written.partition(" ")[0].strip("$€£%").replace(",", "")
    # The stem of "retries" is `retri`, and that of "ran" is `run`.
    shared = term.stem.removesuffix("i") if written.startswith(term.stem[:-1]) else ""
    return shared if len(shared) >= _SHORTEST_STEM else written
