"""What a source has to show for a claim: each of its content words and each of its values."""

import re
from dataclasses import dataclass
from functools import cached_property
from weakref import WeakKeyDictionary

from writegate_policies import Kind
from writegate_tools.english.claims import Claim
from writegate_tools.english.claims.code_spans import mask
from writegate_tools.english.claims.verbs import first_verb
from writegate_tools.evidence import Field, Source
from writegate_tools.evidence.document import Document
from writegate_tools.evidence.retrieval import search_terms
from writegate_tools.text.moments import Moment, same_moment
from writegate_tools.text.quantities import Agreement, Quantity, agreement
from writegate_tools.text.values import Name, Value, blanked, claimed_values
from writegate_tools.text.words import NEGATION, content_stems, phrases, stem, stems, words

UNIVERSAL = phrases("all, every, each, both, everything, everyone, always, entire")
EXCLUSIVE = phrases("only, sole, solely, alone, other than, apart from, except, besides, nothing else, no other")
_QUANTIFIERS = {
    "none": re.compile(r"(?i)(?:no|none of|nothing|there (?:is|are|were|was) (?:no|not a single))\b"),
    "all": re.compile(r"(?i)(?:all|every|each)\b|the \w+ (?:are|were|have) all\b"),
    "only": re.compile(r"(?i)only `?\0|.* (?:is|was) the only "),
}
_LIMITS_ITSELF = phrases("""
    shown, listed, logged, that were returned, sample, sampled, page, tail, last, latest, first, recent, newest, top,
    these, those, them, lines, excerpt, window, pulled, fetched, visible, saw, so far, i read, i checked, here, both
""")
_NAME_PARTS = re.compile(r"[\s=:/,;#()\[\]{}\"']+|(?<=[A-Za-z])\.(?=[A-Za-z])")
_SMALL = 12
_STEMS: WeakKeyDictionary[Document, frozenset[str]] = WeakKeyDictionary()
_LABELS = re.compile(
    r"(?:#|\b(?:http|status|code|port|partition|shard|revision|version|pid|line|exit|build) )$", re.IGNORECASE
)
_HAS_BEEN_DONE = re.compile(
    r"\b(?:(?:has|have) (?:\w+ )?been|(?:was|were) (?=successfully)) ?(?:\w+ly )?\w+(?:ed|ent)\b"
)
_LOOKED = re.compile(
    r"\b(?:I|[Ww]e)(?:['’]ve| have)? (?:\w+ly )?(?:found|located|retrieved|fetched|checked|looked up|pulled up|read)\b"
)
_LEANS = re.compile(
    r"(?:it|its|they|their|both|each|neither|these|those)\b(?! of the)|(?:this|that) (?:is|was|has)\b", re.I
)


@dataclass(frozen=True, eq=False)
class Term:
    text: str
    value: Value | None = None
    """A typed value, or None for a word."""
    is_label: bool = False
    """A number that names something, as in #941. It is never a count or the result of arithmetic."""

    @cached_property
    def stem(self) -> str:
        return stem(self.text)

    @property
    def is_small(self) -> bool:
        """Small bare numbers turn up in any source by chance."""
        return isinstance(self.value, Quantity) and not self.value.units and abs(self.value.number) <= _SMALL

    @cached_property
    def parts(self) -> list[Name]:
        """`replicas = 3` is in a source that has `replicas: 3`."""
        parts = [part for part in _NAME_PARTS.split(self.value.text) if part] if isinstance(self.value, Name) else []
        return [Name(0, 0, part) for part in parts] if parts and parts != [self.text.strip("`")] else []

    def written_in(self, source: Source) -> bool:
        """Whether the source has it anywhere. This parses nothing."""
        document = source.document
        if isinstance(self.value, Name):
            return self.value.occurs_in(document.folded)
        if self.value:
            return Name(0, 0, self.text).occurs_in(document.folded)
        if document not in _STEMS:
            _STEMS[document] = stems(document.text.replace("\\n", " "))
        return self.stem in _STEMS[document]

    def met_by(self, field: Field, value_only: bool = False) -> Agreement:
        match self.value:
            case None:
                found = self.stem in field.value_stems or (not value_only and self.stem in field.name_stems)
            case Name():
                found = self.value.occurs_in(field.value.casefold() if value_only else field.folded)
            case Moment():
                found = any(same_moment(self.value, seen) for seen in field.moments)
            case Quantity():
                return max((agreement(self.value, seen) for seen in field.quantities), default=Agreement.NONE)
        return Agreement.EXACT if found else Agreement.NONE


def _is_label(text: str, value: Value) -> bool:
    bare = isinstance(value, Quantity) and not value.units and value.number.is_integer()
    label = _LABELS.search(text, max(value.start - 12, 0), value.start)
    return bool(label) and (bare or text[: value.start].endswith("#"))


class Terms:
    def __init__(self, claim: Claim) -> None:
        self.claim = claim
        text = claim.statement
        values = claimed_values(text)
        self.values = [Term(text[value.start : value.end], value, _is_label(text, value)) for value in values]
        self.wording = blanked(text, values)
        """The statement with its values blanked out."""
        wanted = set(content_stems(self.wording))
        first = {stem(word): word for word in reversed(words(self.wording))}
        self.words = [Term(word) for stemmed, word in reversed(first.items()) if stemmed in wanted]
        self.all = [*self.values, *self.words]
        self.negated = bool(NEGATION.search(self.wording))
        self.universal = bool(UNIVERSAL.search(self.wording))
        self.exclusive = bool(EXCLUSIVE.search(self.wording))
        self.reports_a_deed = claim.kind is Kind.ACTION or bool(_HAS_BEEN_DONE.search(self.wording))
        self.reports_a_look = bool(_LOOKED.search(self.wording))
        self.leans = bool(_LEANS.match(text)) and not any(
            isinstance(value, Name) for value in values[:1] if value.start < 12
        )
        """Whether only the words before the claim say what it is about."""

    @cached_property
    def search_terms(self) -> set[str]:
        named = (search_terms(term.text) for term in self.values)
        return {term.stem for term in self.words}.union(*named)

    @cached_property
    def context(self) -> list[Term]:
        """Names and words nearby, which decide between records that fit the claim itself equally well."""
        text = self.claim.context
        values = claimed_values(text)
        named = [Term(text[value.start : value.end], value) for value in values if isinstance(value, Name)]
        named += [Term(match[0], Name(0, 0, match[1])) for match in re.finditer(r"#(\d+)", text)]
        own = stems(self.claim.statement)
        return [
            *named[-4:],
            *(Term(stemmed) for stemmed in content_stems(blanked(text, values))[-8:] if stemmed not in own),
        ]

    @cached_property
    def quantifier(self) -> str | None:
        """`none`, `all` or `only`, for a claim that is built on one."""
        return next((name for name, pattern in _QUANTIFIERS.items() if pattern.match(self.wording)), None)

    @property
    def limits_itself(self) -> bool:
        """Whether it speaks only of the part that was read, or of a stated time."""
        dated = any(isinstance(term.value, Moment) for term in self.values)
        return dated or bool(_LIMITS_ITSELF.search(f"{self.wording} {self.claim.context}"))

    def position(self, term: Term) -> int:
        if term.value:
            return term.value.start
        whole_word = re.search(rf"(?<![A-Za-z]){re.escape(term.text)}(?![a-z])", self.wording)
        return whole_word.start() if whole_word else self.wording.find(term.text)

    @cached_property
    def subject(self) -> list[Term]:
        """What stands before the verb."""
        verb = first_verb(mask(self.claim.statement))
        return [term for term in self.all if verb and self.position(term) < verb.start]

    def quantities(self) -> list[tuple[Term, Quantity]]:
        return [(term, term.value) for term in self.values if isinstance(term.value, Quantity)]
