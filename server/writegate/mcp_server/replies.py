"""Results as text that is complete alone, since some hosts show the model nothing else."""

from writegate_policies import Decision
from writegate_tools.decision.refusal import refusal_lines
from writegate_tools.results import Citations, Quote, Registration, Verification
from writegate_tools.text.shortening import shortened

_HEADLINES = {
    Decision.ALLOW: "ALLOW: write the clean text below, unchanged.",
    Decision.BLOCK: "BLOCK: do not write this. Fix the claims below and verify again.",
    Decision.UNVERIFIED: "UNVERIFIED: not a pass, so do not write it yet. Settle the claims below and verify again.",
}


def registration_text(result: Registration) -> str:
    if result.provenance == "agent":
        return _report_text(result)
    fresh = f", fresh until {result.fresh_until:%Y-%m-%d %H:%M:%S} UTC" if result.fresh_until else ""
    lines = [f"{result.key}: {result.provenance}, {result.acquired}{fresh}. Tag: [REF|{result.key}]"]
    if result.partial:
        lines.append(f"It is only a part ({result.partial}), so it cannot show none, all or only.")
    lines += [
        f"Table {table.name}, {table.rows} rows: {shortened(', '.join(table.columns), 400)}"
        for table in result.tables[:8]
    ]
    return "\n".join(lines)


def _report_text(result: Registration) -> str:
    lines = [f"{result.key}: a report. Tag: [REF|{result.key}]"]
    if result.cites:
        lines.append(f"Claims that cite it are checked against its sources: {shortened(', '.join(result.cites), 400)}.")
    else:
        lines.append("It cites no source, so it supports nothing. A report needs tags such as [REF|d_1].")
    if result.dead_tags:
        lines.append(f"These of its tags name no standing source: {shortened(', '.join(result.dead_tags), 400)}.")
    return "\n".join(lines)


def sources_text(evidence: list[Quote]) -> str:
    def named(piece: Quote) -> str:
        via = f", via {' then '.join(piece.via)}" if piece.via else ""
        return f"{piece.key} ({piece.provenance}, {piece.acquired}{via})"

    return ", ".join(dict.fromkeys(map(named, evidence)))


def citations_text(result: Citations) -> str:
    lines = []
    for citation in result.results:
        lines += [f"{citation.verdict.upper()}: {citation.cited}", f"  why: {citation.reason}"]
        lines += [f"  sources: {sources_text(citation.evidence)}"] * bool(citation.evidence)
        lines += [f"  fix: {citation.fix}"] * bool(citation.fix)
    return "\n".join(lines)


def verification_text(result: Verification) -> str:
    refused = [claim for claim in result.claims if claim.blocking]
    lines = [
        _HEADLINES[result.decision],
        f"{result.id}: score {result.score}, threshold {result.threshold}; "
        f"{len(refused)} of {len(result.claims)} claims refused.",
    ]
    lines += refusal_lines(result)
    if used := [piece for claim in refused or result.claims if claim.sources for piece in claim.evidence]:
        lines.append(f"Sources: {sources_text(used)}.")
    if result.receipt:
        expiry = result.receipt.expires_at
        lines += [f"The pass lapses at {expiry:%H:%M:%S} UTC, when its evidence goes stale."] if expiry else []
        lines += ["Clean text:", result.clean_text]
    return "\n".join(lines)
