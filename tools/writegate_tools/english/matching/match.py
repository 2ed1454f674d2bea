"""Choosing the few records that between them cover a claim."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from writegate_policies import Provenance
from writegate_tools.english.claims import Claim
from writegate_tools.english.matching.arithmetic import ORDER, against_another_row, order_of, work_out
from writegate_tools.english.matching.counting import SUPERLATIVE, counting_needs, ranking, tally
from writegate_tools.english.matching.hits import Hit, asked_of, find_hits, weigh
from writegate_tools.english.matching.needs import Need, Needs
from writegate_tools.english.matching.workings import Working
from writegate_tools.evidence import Evidence, Source, Table
from writegate_tools.evidence.readers.diffs import CHANGES
from writegate_tools.text.quantities import Agreement
from writegate_tools.work.tool_calls import shows_it_done

_MOST_COVERING = 5
_ASKED_SHARE = 0.45
_DEED_BONUS = 1.0


@dataclass(frozen=True, eq=False)
class Match:
    needs: Needs
    sources: tuple[Source, ...]
    weights: dict[Need, float]
    ranked: tuple[Hit, ...]
    """Every record that was looked at, best first."""
    covering: tuple[Hit, ...]
    """Each of these meets a need that the ones before it do not."""
    workings: tuple[Working, ...]
    silent: tuple[Source, ...]
    """Sources with no output whose origin bears on the claim."""
    quoted: bool = False

    @property
    def claim(self) -> Claim:
        return self.needs.claim

    @cached_property
    def explained(self) -> frozenset[Need]:
        return frozenset(need for working in self.workings for need in working.explains)

    @cached_property
    def unmet(self) -> list[Need]:
        asked = {need for source in self.silent for need in asked_of(source, self.needs.all)} | self.explained
        return [need for need in self.needs.all if need not in asked and not any(h.covers(need) for h in self.covering)]

    @cached_property
    def coverage(self) -> float:
        return 1 - sum(self.weights[need] for need in self.unmet) / (sum(self.weights.values()) or 1)

    @cached_property
    def needed(self) -> list[Hit]:
        """The hits that the claim rests on. One that adds a stray word is not among them."""
        needed = list(self.covering[:1])
        for hit in self.covering[1:]:
            added = [need for need in hit.met if not any(other.covers(need) for other in needed)]
            if len(added) > 1 or any(need.value and not need.is_small for need in added):
                needed.append(hit)
        return needed

    @cached_property
    def evidence(self) -> tuple[Evidence, ...]:
        worked = (piece for working in self.workings if working.explains for piece in working.evidence)
        empty = (source.evidence(0, 0) for source in self.silent)
        pieces = tuple(dict.fromkeys([*(hit.evidence for hit in self.needed), *worked, *empty]))
        return pieces or tuple(piece for working in self.workings for piece in working.evidence)


def match_claim(
    needs: Needs, sources: Sequence[Source], quoted: Sequence[tuple[Source, int]] = (), queried: Sequence[Working] = ()
) -> Match:
    """`quoted` and `queried` are the author's proofs. They come first, and retrieval fills in the rest."""
    weights = weigh(needs, sources)
    hits = find_hits(needs, sources, quoted)
    ranked = _ranked(hits, needs, weights)
    covering = _cover(needs, ranked, weights, hits[: len(quoted)])
    silent = _silent(needs, sources, weights, covering)
    if silent and (
        not covering or _gain(covering[0], set(needs.all), weights) < _asked_weight(silent[0], needs, weights) / 2
    ):
        covering = hits[: len(quoted)]
    workings = [*queried, *(() if queried else _workings(needs, covering, ranked))]
    return Match(needs, tuple(sources), weights, tuple(ranked), tuple(covering), tuple(workings), silent, bool(quoted))


def ranked_hits(needs: Needs, sources: Sequence[Source]) -> list[Hit]:
    """A match's `ranked` alone, without the counts and sums that take most of its time."""
    return _ranked(find_hits(needs, sources), needs, weigh(needs, sources))


def _ranked(hits: list[Hit], needs: Needs, weights: dict[Need, float]) -> list[Hit]:
    return sorted(hits, key=lambda hit: (-_fit(hit, needs, weights), *_preference(hit)))


def _gain(hit: Hit, wanted: set[Need], weights: dict[Need, float]) -> float:
    met = sum(
        weights[need] * (1 if how is Agreement.EXACT else 0.7) for need, (how, _) in hit.met.items() if need in wanted
    )
    # A value that stands under the very field that the claim names is no coincidence.
    met += 0.8 * len(hit.bound & wanted)
    asked = sum(weights[need] for need in hit.asked if need in wanted)
    return met + _ASKED_SHARE * asked + hit.in_context


def _fit(hit: Hit, needs: Needs, weights: dict[Need, float]) -> float:
    """A runbook or a request says in the same words what should be done, and only a run shows that it was."""
    gain = _gain(hit, set(needs.all), weights)
    if not needs.reports_a_deed:
        return gain
    if hit.source.provenance is Provenance.REFERENCE or hit.source.is_said:
        return 0.4 * gain
    return gain + _DEED_BONUS * shows_it_done(hit.source, needs.reports_a_look)


def _preference(hit: Hit) -> tuple[int, float, int]:
    return -hit.source.provenance.strength, -hit.source.observed_at.timestamp() // 5, -hit.position


def _cover(needs: Needs, ranked: list[Hit], weights: dict[Need, float], given: list[Hit]) -> list[Hit]:
    chosen = sorted(given, key=ranked.index) or ranked[:1]
    while len(chosen) < _MOST_COVERING + len(given):
        wanted = {need for need in needs.all if not any(need in hit.met for hit in chosen)}
        open_needs = {need for need in wanted if not any(need in hit.asked for hit in chosen)}
        options = [hit for hit in ranked if wanted & hit.met.keys() or open_needs & hit.asked]
        if not options:
            break
        # Between equals, the record that is about the same thing as the rest of the claim.
        chosen.append(
            max(options, key=lambda hit: _gain(hit, wanted, weights) + 0.3 * _gain(hit, set(needs.all), weights))
        )
    return chosen


def _asked_weight(source: Source, needs: Needs, weights: dict[Need, float]) -> float:
    return sum(weights[need] for need in asked_of(source, needs.all))


def _silent(
    needs: Needs, sources: Sequence[Source], weights: dict[Need, float], covering: list[Hit]
) -> tuple[Source, ...]:
    empty = [source for source in sources if not source.document.records]
    best = max(empty, key=lambda source: _asked_weight(source, needs, weights), default=None)
    if best is None or not covering:
        return (best,) if best else ()
    return (best,) if _asked_weight(best, needs, weights) >= 0.5 * _gain(covering[0], set(needs.all), weights) else ()


def table_of(hit: Hit) -> Table | None:
    tables = hit.source.document.tables
    return next((table for table in tables if len(table.records) > 1 and hit.record in table.records), None)


def _tables(hits: Sequence[Hit]) -> list[tuple[Source, Table]]:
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


def _workings(needs: Needs, covering: list[Hit], ranked: list[Hit]) -> Iterator[Working]:
    if not covering:
        return
    # A number that only some other row happens to have may still be a sum or a difference.
    unmet = {need for need, _ in needs.quantities() if need not in covering[0].met}
    counts = set(counting_needs(needs))
    options = [list(tally(needs, source, table, unmet)) for source, table in _tables([*covering, *ranked[:3]])]
    tallied = max(options, key=lambda found: len({need for working in found for need in working.explains}), default=[])
    over_lines = any(working.text.startswith("lines") and not working.explains for working in tallied)
    if not (over_lines and not counts & unmet and not needs.negated):
        yield from tallied
    counted = {need for working in tallied for need in working.explains}
    unmet -= counted
    for need in (need for need, _ in needs.quantities() if need in unmet and not need.is_label):
        stated = not need.is_small and any(hit.met.get(need, (None,))[0] is Agreement.EXACT for hit in covering)
        near = list(dict.fromkeys([*covering, *ranked[:3]]))
        if not stated and (
            working := work_out(needs, need, near, counted) or against_another_row(needs, need, covering[0], ranked)
        ):
            yield working
    if SUPERLATIVE.search(needs.wording) and (table := table_of(covering[0])):
        yield from ranking(needs, covering[0], table)
    if ORDER.search(needs.wording) and (order := order_of(covering)):
        yield order
