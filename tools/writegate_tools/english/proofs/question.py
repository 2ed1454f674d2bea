"""What a claim asks of a query: which figures, and whether it says none, all, only or most."""

import re
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from writegate_tools.english.claims.code_spans import mask
from writegate_tools.english.claims.verbs import first_verb
from writegate_tools.english.matching import Term, Terms
from writegate_tools.english.matching.counting import counting_terms
from writegate_tools.text.quantities import Quantity
from writegate_tools.text.words import NEGATION, content_stems, phrases, stems, words

_EVERY = phrases("all, every, each, both, everything, everyone, always")
_NOT_A_QUANTIFIER = re.compile(r"(?i)\b(?:in|across|of|over|at|for|from) all\b|\beach\W*$")
_ONLY = phrases("only, sole, solely, alone")
_EXCEPT = phrases("except, other than, apart from, outside, besides, excluding, missing, non, off, disabled")
_JOINS = re.compile(r"[;,](?!\d)|\b(?:and|but|while|whereas|versus|vs|against|plus)\b")
_OUT_OF = re.compile(r"(?i)\s*(?:/|(?:[\w-]+ )?(?:out )?of(?: \w+)?)\s*")
_ALL_OF = re.compile(r"(?i)\ball (?:of )?(?:the )?$")
_REACH = 4
"""How many words after a negation it still denies."""


@dataclass(frozen=True, eq=False)
class Question:
    terms: Terms

    @cached_property
    def counts(self) -> list[Term]:
        return counting_terms(self.terms)

    @cached_property
    def whole(self) -> Term | None:
        """The M of "N of M", of "all M" and of "Of M, N …"."""
        text, quantities = self.terms.claim.statement, self.terms.quantities()
        for (_, part), (term, whole) in pairwise(quantities):
            if not whole.units and _OUT_OF.fullmatch(text[part.end : whole.start]):
                return term
        for term, quantity in quantities:
            if not quantity.units and _ALL_OF.search(text[: quantity.start]):
                return term
        opening = quantities and re.fullmatch(r"(?i)(?:out )?of (?:the )?", text[: quantities[0][1].start])
        return quantities[0][0] if opening else None

    @cached_property
    def denial(self) -> int | None:
        """Where a claim of absence has its "no". "Two users have no MFA" is a count, not an absence."""
        found = NEGATION.search(self.terms.wording)
        if not found:
            return next((q.start for term, q in self.terms.quantities() if term in self.counts and not q.number), None)
        counted = any(self.terms.position(term) < found.start() for term in self.counts if term is not self.whole)
        aside = self.terms.wording[: found.start()].endswith(", with ")
        return None if counted or aside or self.says_only else found.start()

    @cached_property
    def says_all(self) -> bool:
        return self.denial is None and bool(_EVERY.search(_NOT_A_QUANTIFIER.sub("", self.terms.wording)))

    @cached_property
    def says_only(self) -> bool:
        """ "Only 3 failed" is a count."""
        found = _ONLY.search(self.terms.wording)
        figures = [term for term, quantity in self.terms.quantities() if quantity.units or term in self.counts]
        return found is not None and all(self.terms.position(term) != found.end() + 1 for term in figures)

    @property
    def is_quantified(self) -> bool:
        return self.denial is not None or self.says_all or self.says_only

    @cached_property
    def verb(self) -> int:
        found = first_verb(mask(self.terms.claim.statement))
        return found.start if found else 0

    def denies(self, term: Term) -> bool:
        """Whether "not" or "except" stands before it, leaving aside the "no" of an absence."""
        start = 0 if self.denial is None else self.denial + 1
        before = _JOINS.split(self.terms.wording[start : self.terms.position(term)])[-1]
        marks = [*NEGATION.finditer(before), *_EXCEPT.finditer(before)]
        return any(len(words(before[m.end() :])) < _REACH and "\0" not in before[m.end() :] for m in marks)

    def together(self, one: Term, other: Term) -> bool:
        """Whether they are in one part of a list such as "4 passed, 2 failed and 1 was skipped"."""
        start, end = sorted((self.terms.position(one), self.terms.position(other)))
        return not _JOINS.search(self.terms.wording[start:end])

    def naming(self, column: str) -> list[Term]:
        """The claim's words for a column."""
        own = set(content_stems(column)) - stems("num pct")
        named = (term for term in self.terms.all if not isinstance(term.value, Quantity))
        return [term for term in named if any(akin(mine, theirs) for mine in own for theirs in stems(term.text))]


def akin(one: str, other: str) -> bool:
    """The same stem, or one that is the other with something added, as in `signed` and `unsigned`."""
    short, long = sorted((one, other), key=len)
    return short == long or (len(short) >= 4 and short in long)
