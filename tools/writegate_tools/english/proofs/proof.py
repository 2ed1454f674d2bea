"""What the stored proofs show about one claim."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from writegate_tools.english.matching import Calculation, Match, Terms, match_claim
from writegate_tools.english.matching.counting import counting_terms
from writegate_tools.english.proofs.calculation import calculation_from
from writegate_tools.errors import ProofError
from writegate_tools.evidence import Source
from writegate_tools.evidence.proof import Proof
from writegate_tools.evidence.queries import run_query
from writegate_tools.evidence.quotes import locate_quote

_MOST_QUOTED_RECORDS = 8
_MOST_QUERIES = 3


@dataclass
class CheckedProofs:
    quoted: list[tuple[Source, int]] = field(default_factory=list)
    queried: list[Calculation] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)

    @property
    def sources(self) -> list[Source]:
        return [*(source for source, _ in self.quoted), *(source for w in self.queried for source in w.sources)]


def pointed_at(
    proofs: Sequence[Proof], terms: Terms, sources: Sequence[Source], beside: Sequence[Source]
) -> tuple[Match | None, str]:
    """The match that starts from the author's proofs, and why the latest one that failed does not count."""
    checked = check_proofs(proofs, terms, sources)
    problem = "".join(checked.problems[-1:])
    if not checked.quoted and not checked.queried:
        return None, problem
    return match_claim(
        terms, list(dict.fromkeys([*checked.sources, *beside])), checked.quoted, checked.queried
    ), problem


def check_proofs(proofs: Sequence[Proof], terms: Terms, scope: Sequence[Source]) -> CheckedProofs:
    """The latest quote and the latest few queries count."""
    checked = CheckedProofs()
    for proof in [proof for proof in proofs if proof.quote][-1:]:
        try:
            pieces = locate_quote(proof.quote, _named(proof, scope))
        except ProofError as error:
            checked.problems.append(str(error))
            continue
        places = [
            (source, at) for source, piece in pieces for at in source.document.positions_at(piece.start, piece.end)
        ]
        checked.quoted = list(dict.fromkeys(places))
        if len(checked.quoted) > _MOST_QUOTED_RECORDS:
            checked.quoted = []
            checked.problems.append(
                f"the quote runs over more than {_MOST_QUOTED_RECORDS} records; quote less, or give a query"
            )
    for query in list(dict.fromkeys(proof.query for proof in proofs if proof.query))[-_MOST_QUERIES:]:
        try:
            checked.queried.append(calculation_from(run_query(query, tuple(scope)), terms))
        except ProofError as error:
            checked.problems.append(str(error))
    if checked.queried and (count := _unaccounted_count(checked, terms)):
        returned = "; ".join(calculation.text for calculation in checked.queried)
        checked.problems.append(f"nothing in the query's answer is the claim's `{count}`: it returned {returned}")
        checked.queried = []
    return checked


def _named(proof: Proof, sources: Sequence[Source]) -> Sequence[Source]:
    """Where a newer reading has replaced the source that it names, the quote may still be in that one."""
    return [source for source in sources if source.key in proof.sources] or sources


def _unaccounted_count(checked: CheckedProofs, terms: Terms) -> str | None:
    """Small numbers are in any source by chance, so one true count must not carry a false one beside it."""
    explained = {term for calculation in checked.queried for term in calculation.explains}
    counts = [term for term in counting_terms(terms) if term.is_small and term not in explained]
    if not counts:
        return None
    match = match_claim(terms, list(dict.fromkeys(checked.sources)), checked.quoted)
    stated = {term for hit in match.covering for term in (hit.met if hit.record.is_text else hit.bound)}
    counted = {
        term
        for calculation in match.calculations
        if calculation.method != "arithmetic"
        for term in calculation.explains
    }
    return next((term.text for term in counts if term not in counted | stated), None)
