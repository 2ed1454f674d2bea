"""A decision for a person to read: the marked draft, each claim with its evidence, and the score."""

from collections.abc import Mapping

from rich.console import Group, RenderableType
from rich.padding import Padding
from rich.panel import Panel
from rich.table import Column, Table
from rich.text import Text

from writegate.cli.terminal import grid, text
from writegate.report.causes import cause_of, refused_claims
from writegate_policies import Decision, Verdict
from writegate_tools.ledger import Ledger
from writegate_tools.results import ClaimResult, Verification
from writegate_tools.text.shortening import shortened

DECISION_STYLES = {Decision.ALLOW: "bold green", Decision.BLOCK: "bold red", Decision.UNVERIFIED: "bold yellow"}
_MEANINGS = {
    Decision.ALLOW: "this may be written",
    Decision.BLOCK: "do not write this",
    Decision.UNVERIFIED: "a check could not be made, so this is not a pass",
}
_QUOTES_SHOWN, _QUOTES_IN_BRIEF = 5, 2


def origins_in(ledger: Ledger, result: Verification) -> dict[str, str]:
    keys = {piece.key for claim in result.claims for piece in claim.evidence}
    return {key: origin for key, (origin, _) in ledger.origins(keys).items()}


def decision_view(draft: str, result: Verification, origins: Mapping[str, str], in_full: bool = True) -> Group:
    return Group(*(_whole(draft, result, origins) if in_full else _refused(result, origins)), _outcome_view(result))


def _refused(result: Verification, origins: Mapping[str, str]) -> list[RenderableType]:
    parts: list[RenderableType] = []
    # When a reviewer fails, every claim is left open for the same reason, which is said once.
    left_open: dict[tuple[str, str], list[tuple[int, ClaimResult]]] = {}
    for number, claim in refused_claims(result):
        if claim.verdict is Verdict.UNVERIFIED:
            left_open.setdefault((claim.reason, claim.fix), []).append((number, claim))
        else:
            parts += [_claim_view(number, claim, origins, _QUOTES_IN_BRIEF), ""]
    for *others, (number, claim) in left_open.values():
        parts += [_heading(*other) for other in others]
        alike = claim.model_copy(update={"evidence": []}) if others else claim
        parts += [_claim_view(number, alike, origins, _QUOTES_IN_BRIEF), ""]
    if result.decision is Decision.BLOCK and cause_of(result) == "score":
        parts += [_score_view(result), ""]
    if not result.claims:
        parts.append("The draft makes no claim that needs a source.")
    elif passed := sum(not claim.blocking for claim in result.claims):
        rest = f"For their evidence and the score, add --all or run `writegate show {result.id}`."
        parts.append(text(f"Claims that passed: {passed} of {len(result.claims)}. {rest}"))
    return parts


def _whole(draft: str, result: Verification, origins: Mapping[str, str]) -> list[RenderableType]:
    title = text(f"Draft for {result.surface}")
    parts: list[RenderableType] = [Panel(_marked(draft, result.claims), title=title, title_align="left"), ""]
    for number, claim in enumerate(result.claims, 1):
        parts += [_claim_view(number, claim, origins, _QUOTES_SHOWN), ""]
    if not result.claims:
        parts += ["The draft makes no claim that needs a source.", ""]
    return [*parts, _score_view(result), ""]


def _colour(claim: ClaimResult) -> str:
    if claim.verdict is Verdict.UNVERIFIED:
        return "yellow"
    return "red" if claim.blocking else "cyan" if claim.verdict is Verdict.GUESS else "green"


def _marked(draft: str, claims: list[ClaimResult]) -> Text:
    marked, done = text(""), 0
    for number, claim in enumerate(claims, 1):
        # Claims may share words, and each word is shown once.
        start, end = max(claim.start, done), max(claim.end, done)
        marked += text(draft[done:start]) + text(f"«{draft[start:end]}»", _colour(claim))
        marked += text(f"[{number} {claim.verdict}]", f"bold {_colour(claim)}")
        done = end
    return marked + text(draft[done:].rstrip())


def _heading(number: int, claim: ClaimResult) -> Text:
    label = text(f"[{number} {claim.verdict}] ", f"bold {_colour(claim)}")
    return text("") + label + text(shortened(claim.text, 400), "bold")


def _claim_view(number: int, claim: ClaimResult, origins: Mapping[str, str], quotes: int) -> Group:
    details = grid()
    details.columns[0].min_width = len("evidence")
    blocking = ", blocking" if claim.blocking else ""
    handled = "left open" if claim.verdict is Verdict.UNVERIFIED else "decided"
    details.add_row(text("kind", "dim"), text(f"{claim.kind}; {handled} by the {claim.decided_by}{blocking}"))
    # What was found for a doubtful claim is only the best candidate, and must not read as its support.
    label = "evidence" if claim.sources else "nearest"
    for piece in claim.evidence[:quotes]:
        source = f"{piece.key} ({piece.provenance}, {piece.acquired}) {shortened(origins.get(piece.key, ''), 200)}"
        quote = f"> {shortened(piece.quote, 300)}" if piece.quote.strip() else "(an absence, so no quote)"
        details.add_row(text(label, "dim"), text(f"{source}\n") + text(quote, "italic"))
        label = ""
    if len(claim.evidence) > quotes:
        details.add_row("", f"and {len(claim.evidence) - quotes} more, which --json lists")
    repeats_evidence = any(claim.reason == f"{piece.key} has `{shortened(piece.quote)}`" for piece in claim.evidence)
    if claim.blocking or not repeats_evidence:
        details.add_row(text("reason", "dim"), text(claim.reason))
    if claim.fix:
        details.add_row(text("fix", "bold"), text(claim.fix))
    return Group(_heading(number, claim), Padding.indent(details, 4))


def _score_view(result: Verification) -> Table:
    lines = Table.grid(Column(justify="right", min_width=6), Column(overflow="fold"), padding=(0, 2))
    for position, line in enumerate(result.score_lines):
        lines.add_row(f"{line.points:+}" if position else str(line.points), text(line.label))
    lines.add_row(f"= {result.score}", f"score, against a threshold of {result.threshold}", style="bold")
    return lines


def _outcome_view(result: Verification) -> Group:
    lines = [
        text(f"The {tier.name} did not finish; run `writegate doctor`. {tier.detail}", "yellow")
        for tier in result.tiers
        if tier.status == "failed"
    ]
    if result.receipt and result.receipt.expires_at:
        lapse = f"{result.receipt.expires_at:%Y-%m-%d %H:%M:%S} UTC"
        lines.append(text(f"The pass holds until {lapse}, when its evidence goes stale."))
    blocking = sum(claim.blocking for claim in result.claims)
    tally = f" ({blocking} of {len(result.claims)} claims refused)" if blocking else ""
    decision = text("") + text(result.decision.upper(), DECISION_STYLES[result.decision])
    return Group(*lines, decision + text(f" {result.id}: {_MEANINGS[result.decision]}{tally}"))
