"""Choosing the few records that between them cover a claim."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from writegate_policies import Provenance
from writegate_tools.english.claims import Claim
from writegate_tools.english.matching.arithmetic import ORDER, against_another_row, order_of, work_out
from writegate_tools.english.matching.calculations import Calculation
from writegate_tools.english.matching.counting import SUPERLATIVE, counting_terms, ranking, tally
from writegate_tools.english.matching.hits import RecordMatch, asked_of, find_hits, weigh
from writegate_tools.english.matching.terms import Term, Terms
from writegate_tools.evidence import Evidence, Source, Table
from writegate_tools.evidence.readers.diffs import CHANGES
from writegate_tools.text.quantities import Agreement
from writegate_tools.work.tool_calls import shows_it_done

_MOST_COVERING = 5
_ASKED_SHARE = 0.45
_DEED_BONUS = 1.0


@dataclass(frozen=True, eq=False)
class Match:
    terms: Terms
    sources: tuple[Source, ...]
    weights: dict[Term, float]
    ranked: tuple[RecordMatch, ...]
    """Every record that was looked at, best first."""
    covering: tuple[RecordMatch, ...]
    """Each of these meets a term that the ones before it do not."""
    calculations: tuple[Calculation, ...]
    silent: tuple[Source, ...]
    """Sources with no output whose origin bears on the claim."""
    quoted: bool = False

    @property
    def claim(self) -> Claim:
        return self.terms.claim

    @cached_property
    def explained(self) -> frozenset[Term]:
        return frozenset(term for calculation in self.calculations for term in calculation.explains)

    @cached_property
    def unmet(self) -> list[Term]:
        asked = {term for source in self.silent for term in asked_of(source, self.terms.all)} | self.explained
        return [term for term in self.terms.all if term not in asked and not any(h.covers(term) for h in self.covering)]

    @cached_property
    def coverage(self) -> float:
        return 1 - sum(self.weights[term] for term in self.unmet) / (sum(self.weights.values()) or 1)

    @cached_property
    def needed(self) -> list[RecordMatch]:
        """The hits that the claim rests on. One that adds a stray word is not among them."""
        needed = list(self.covering[:1])
        for hit in self.covering[1:]:
            added = [term for term in hit.met if not any(other.covers(term) for other in needed)]
            if len(added) > 1 or any(term.value and not term.is_small for term in added):
                needed.append(hit)
        return needed

    @cached_property
    def evidence(self) -> tuple[Evidence, ...]:
        worked = (piece for calculation in self.calculations if calculation.explains for piece in calculation.evidence)
        empty = (source.evidence(0, 0) for source in self.silent)
        pieces = tuple(dict.fromkeys([*(hit.evidence for hit in self.needed), *worked, *empty]))
        return pieces or tuple(piece for calculation in self.calculations for piece in calculation.evidence)


def match_claim(
    terms: Terms,
    sources: Sequence[Source],
    quoted: Sequence[tuple[Source, int]] = (),
    queried: Sequence[Calculation] = (),
) -> Match:
    """`quoted` and `queried` are the author's proofs. They come first, and retrieval fills in the rest."""
    weights = weigh(terms, sources)
    hits = find_hits(terms, sources, quoted)
    ranked = _ranked(hits, terms, weights)
    covering = _cover(terms, ranked, weights, hits[: len(quoted)])
    silent = _silent(terms, sources, weights, covering)
    if silent and (
        not covering or _gain(covering[0], set(terms.all), weights) < _asked_weight(silent[0], terms, weights) / 2
    ):
        covering = hits[: len(quoted)]
    calculations = [*queried, *(() if queried else _calculations(terms, covering, ranked))]
    return Match(
        terms, tuple(sources), weights, tuple(ranked), tuple(covering), tuple(calculations), silent, bool(quoted)
    )


def ranked_hits(terms: Terms, sources: Sequence[Source]) -> list[RecordMatch]:
    """A match's `ranked` alone, without the counts and sums that take most of its time."""
    return _ranked(find_hits(terms, sources), terms, weigh(terms, sources))


def _ranked(hits: list[RecordMatch], terms: Terms, weights: dict[Term, float]) -> list[RecordMatch]:
    return sorted(hits, key=lambda hit: (-_fit(hit, terms, weights), *_preference(hit)))


def _gain(hit: RecordMatch, wanted: set[Term], weights: dict[Term, float]) -> float:
    met = sum(
        weights[term] * (1 if how is Agreement.EXACT else 0.7) for term, (how, _) in hit.met.items() if term in wanted
    )
    # A value that stands under the very field that the claim names is no coincidence.
    met += 0.8 * len(hit.bound & wanted)
    asked = sum(weights[term] for term in hit.asked if term in wanted)
    return met + _ASKED_SHARE * asked + hit.in_context


def _fit(hit: RecordMatch, terms: Terms, weights: dict[Term, float]) -> float:
    """A runbook or a request says in the same words what should be done, and only a run shows that it was."""
    gain = _gain(hit, set(terms.all), weights)
    if not terms.reports_a_deed:
        return gain
    if hit.source.provenance is Provenance.REFERENCE or hit.source.is_said:
        return 0.4 * gain
    return gain + _DEED_BONUS * shows_it_done(hit.source, terms.reports_a_look)


def _preference(hit: RecordMatch) -> tuple[int, float, int]:
    return -hit.source.provenance.strength, -hit.source.observed_at.timestamp() // 5, -hit.position


def _cover(
    terms: Terms, ranked: list[RecordMatch], weights: dict[Term, float], given: list[RecordMatch]
) -> list[RecordMatch]:
    chosen = sorted(given, key=ranked.index) or ranked[:1]
    while len(chosen) < _MOST_COVERING + len(given):
        wanted = {term for term in terms.all if not any(term in hit.met for hit in chosen)}
        open_terms = {term for term in wanted if not any(term in hit.asked for hit in chosen)}
        options = [hit for hit in ranked if wanted & hit.met.keys() or open_terms & hit.asked]
        if not options:
            break
        # Between equals, the record that is about the same thing as the rest of the claim.
        chosen.append(
            max(options, key=lambda hit: _gain(hit, wanted, weights) + 0.3 * _gain(hit, set(terms.all), weights))
        )
    return chosen


def _asked_weight(source: Source, terms: Terms, weights: dict[Term, float]) -> float:
    return sum(weights[term] for term in asked_of(source, terms.all))


def _silent(
    terms: Terms, sources: Sequence[Source], weights: dict[Term, float], covering: list[RecordMatch]
) -> tuple[Source, ...]:
    empty = [source for source in sources if not source.document.records]
    best = max(empty, key=lambda source: _asked_weight(source, terms, weights), default=None)
    if best is None or not covering:
        return (best,) if best else ()
    return (best,) if _asked_weight(best, terms, weights) >= 0.5 * _gain(covering[0], set(terms.all), weights) else ()


def table_of(hit: RecordMatch) -> Table | None:
    tables = hit.source.document.tables
    return next((table for table in tables if len(table.records) > 1 and hit.record in table.records), None)


def _tables(hits: Sequence[RecordMatch]) -> list[tuple[Source, Table]]:
    found = [(hit.source, table) for hit in hits if (table := table_of(hit))]
    for source in dict.fromkeys(hit.source for hit in hits):
        found += [(source, table) for table in source.document.tables[:1] if len(table.records) > 1]
        if (
            source is hits[0].source
            and hits[0].record.is_text
            and not table_of(hits[0])
            and source.is_reading
            and len(source.document.records) > 2
        ):
            found.append((source, source.document.lines))
    return [entry for entry in dict.fromkeys(found) if entry[1].records[0].group != CHANGES][:3]


def _calculations(terms: Terms, covering: list[RecordMatch], ranked: list[RecordMatch]) -> Iterator[Calculation]:
    if not covering:
        return
    # A number that only some other row happens to have may still be a sum or a difference.
    unmet = {term for term, _ in terms.quantities() if term not in covering[0].met}
    counts = set(counting_terms(terms))
    options = [list(tally(terms, source, table, unmet)) for source, table in _tables([*covering, *ranked[:3]])]
    tallied = max(
        options, key=lambda found: len({term for calculation in found for term in calculation.explains}), default=[]
    )
    over_lines = any(calculation.text.startswith("lines") and not calculation.explains for calculation in tallied)
    if not (over_lines and not counts & unmet and not terms.negated):
        yield from tallied
    counted = {term for calculation in tallied for term in calculation.explains}
    unmet -= counted
    for term in (term for term, _ in terms.quantities() if term in unmet and not term.is_label):
        stated = not term.is_small and any(hit.met.get(term, (None,))[0] is Agreement.EXACT for hit in covering)
        near = list(dict.fromkeys([*covering, *ranked[:3]]))
        if not stated and (
            calculation := work_out(terms, term, near, counted) or against_another_row(terms, term, covering[0], ranked)
        ):
            yield calculation
    if SUPERLATIVE.search(terms.wording) and (table := table_of(covering[0])):
        yield from ranking(terms, covering[0], table)
    if ORDER.search(terms.wording) and (order := order_of(covering)):
        yield order
