"""What the stored proofs show about one claim."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from writegate_tools.english.matching import Match, Needs, Working, match_claim
from writegate_tools.english.matching.counting import counting_needs
from writegate_tools.english.proofs.working import working_from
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
    queried: list[Working] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)

    @property
    def sources(self) -> list[Source]:
        return [*(source for source, _ in self.quoted), *(source for w in self.queried for source in w.sources)]


def pointed_at(
    proofs: Sequence[Proof], needs: Needs, sources: Sequence[Source], beside: Sequence[Source]
) -> tuple[Match | None, str]:
    """The match that starts from the author's proofs, and why the latest one that failed does not count."""
    checked = check_proofs(proofs, needs, sources)
    problem = "".join(checked.problems[-1:])
    if not checked.quoted and not checked.queried:
        return None, problem
    return match_claim(
        needs, list(dict.fromkeys([*checked.sources, *beside])), checked.quoted, checked.queried
    ), problem


def check_proofs(proofs: Sequence[Proof], needs: Needs, scope: Sequence[Source]) -> CheckedProofs:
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
            checked.queried.append(working_from(run_query(query, tuple(scope)), needs))
        except ProofError as error:
            checked.problems.append(str(error))
    if checked.queried and (count := _unaccounted_count(checked, needs)):
        returned = "; ".join(working.text for working in checked.queried)
        checked.problems.append(f"nothing in the query's answer is the claim's `{count}`: it returned {returned}")
        checked.queried = []
    return checked


def _named(proof: Proof, sources: Sequence[Source]) -> Sequence[Source]:
    """A source that was captured again has another key, and the quote is then looked for in all."""
    return [source for source in sources if source.key in proof.sources] or sources


def _unaccounted_count(checked: CheckedProofs, needs: Needs) -> str | None:
    """Small numbers are in any source by chance, so one true count must not carry a false one beside it."""
    explained = {need for working in checked.queried for need in working.explains}
    counts = [need for need in counting_needs(needs) if need.is_small and need not in explained]
    if not counts:
        return None
    match = match_claim(needs, list(dict.fromkeys(checked.sources)), checked.quoted)
    stated = {need for hit in match.covering for need in (hit.met if hit.record.is_text else hit.bound)}
    counted = {need for working in match.workings if working.method != "arithmetic" for need in working.explains}
    return next((need.text for need in counts if need not in counted | stated), None)
