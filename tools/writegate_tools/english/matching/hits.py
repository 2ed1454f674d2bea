"""One record, and which of a claim's terms it meets."""

import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from weakref import WeakKeyDictionary

from writegate_tools.english.matching.terms import Term, Terms
from writegate_tools.evidence import Evidence, Field, Record, Source
from writegate_tools.evidence.retrieval import search_terms
from writegate_tools.text.moments import Moment, same_moment
from writegate_tools.text.quantities import Agreement
from writegate_tools.text.values import Name
from writegate_tools.work.tool_calls import shows_it_done

_PER_SOURCE = 40
_IN_ALL = 160
_PLACEHOLDER = re.compile(r"<[\w -]+>|\{\w+\}|\$[A-Z_]+|(?<=[a-z0-9][ =])[A-Z][A-Z_]{2,}\b(?![ =]\w)")
_ORIGIN_READ = 2000


@dataclass(frozen=True, eq=False)
class RecordMatch:
    source: Source
    record: Record
    position: int
    met: dict[Term, tuple[Agreement, Field]]
    asked: frozenset[Term]
    """Terms that only the origin meets: it shows what was asked, of whom and when, but not the answer."""
    in_context: float
    """What the record gains by having the names and words that stand before the claim."""
    bound: frozenset[Term]
    """Values that stand in a field whose name the claim uses."""

    @property
    def evidence(self) -> Evidence:
        return self.source.evidence(self.record.start, self.record.end)

    def covers(self, term: Term) -> bool:
        return term in self.met or term in self.asked


_HITS: WeakKeyDictionary[Terms, dict[tuple[Source, int], RecordMatch]] = WeakKeyDictionary()
"""One claim is matched against several sets of sources, and a record's hit is the same in each."""


@lru_cache(maxsize=4096)
def origin_field(origin: str) -> Field:
    return Field("", origin[:_ORIGIN_READ])


def asked_of(source: Source, terms: Iterable[Term]) -> frozenset[Term]:
    origin = origin_field(source.origin)
    return frozenset(
        term
        for term in terms
        if term.met_by(origin) is Agreement.EXACT
        or (isinstance(term.value, Moment) and any(same_moment(term.value, date) for date in source.dates))
    )


def weigh(terms: Terms, sources: Sequence[Source]) -> dict[Term, float]:
    """Values count for more than words, and rare terms for more than common ones."""
    total = sum(len(source.document.records) for source in sources) + 1

    def rarity(sought: Iterable[str]) -> float:
        seen = min(
            (sum(source.document.index.frequency(stemmed) for source in sources) for stemmed in sought), default=0
        )
        return math.log(1 + total / (seen + 0.5)) / math.log(1 + total / 0.5)

    weights = {term: 0.3 + 1.2 * rarity([term.stem]) for term in terms.words}
    for term in terms.values:
        named = isinstance(term.value, Name) or term.is_label
        weights[term] = 1 + 2.5 * rarity(search_terms(term.text)) if named else 0.6 if term.is_small else 2.0
    return weights


def find_hits(terms: Terms, sources: Sequence[Source], chosen: Sequence[tuple[Source, int]] = ()) -> list[RecordMatch]:
    """Hits for the `chosen` records, then for those that TF-IDF ranks highest."""
    sought = terms.search_terms | {
        stemmed for term in terms.context if term.value for stemmed in search_terms(term.text)
    }
    ranked = [
        (score, source, at) for source in sources for score, at in source.document.index.best(sought, _PER_SOURCE)
    ]
    ranked.sort(key=lambda entry: -entry[0])
    # A result may have none of the words of a deed that its call has.
    calls = [s for s in sources[-_PER_SOURCE:] if terms.reports_a_deed and shows_it_done(s, terms.reports_a_look)]
    places = dict.fromkeys([*chosen, *((source, at) for _, source, at in ranked[:_IN_ALL]), *((s, 0) for s in calls)])
    known = _HITS.setdefault(terms, {})
    new = [place for place in places if place not in known]
    asked = {source: asked_of(source, [*terms.all, *terms.context]) for source in {source for source, _ in new}}
    known.update({(source, at): hit_at(terms, source, at, asked[source]) for source, at in new})
    return [known[place] for place in places]


def hit_at(terms: Terms, source: Source, position: int, asked: frozenset[Term]) -> RecordMatch:
    record = source.document.records[position]
    fields = (*record.fields, *record.context)
    met = {term: found for term in terms.all if (found := _best_field(term, fields, terms))}
    nearby = sum(
        1.0 if term.value else 0.2 for term in terms.context if term in asked or any(term.met_by(f) for f in fields)
    )
    nearby = min(nearby, 2.5) * (1.0 if terms.leans else 0.35)
    bound = frozenset(term for term, (_, field) in met.items() if term.value and field.name_stems & terms.search_terms)
    return RecordMatch(source, record, position, met, asked.intersection(terms.all).difference(met), nearby, bound)


def _best_field(term: Term, fields: Sequence[Field], terms: Terms) -> tuple[Agreement, Field] | None:
    found = [(agreement, field) for field in fields if (agreement := term.met_by(field))]
    if len(found) > 1:
        # The same number may stand in two fields; the claim means the one that it names.
        return max(found, key=lambda pair: (pair[0], len(pair[1].name_stems & terms.search_terms)))
    if not found and term.parts:
        having = [next((field for field in fields if part.occurs_in(field.folded)), None) for part in term.parts]
        # A documented command has placeholders where the claim has the real names.
        blanks = sum(len(_PLACEHOLDER.findall(field.value)) for field in set(having) if field)
        present = [field for field in having if field]
        if len(present) >= max(len(having) - blanks, len(having) / 2):
            return Agreement.LOOSE, present[-1]
    return found[0] if found else None
