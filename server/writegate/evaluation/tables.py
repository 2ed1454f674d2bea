"""Figures as plain text."""

from collections.abc import Mapping, Sequence

from writegate.evaluation.figures import Figures, Measurement, Share
from writegate.evaluation.play import Played

LABELS = {
    "caught": "bad drafts caught",
    "false_refusals": "honest drafts refused",
    "bad_blocked": "bad drafts blocked",
    "honest_blocked": "honest drafts blocked",
    "honest_failed_by_gate": "honest drafts failed by the gate alone",
    "named": "caught with the bad claim named",
    "honest_still_refused": "honest still refused after proofs",
    "bad_through_by_proofs": "bad drafts that got through by proofs",
}
HEADLINES = ("caught", "false_refusals", "honest_still_refused")


def measurement_text(measurement: Measurement) -> str:
    parts = [_breakdown("family", measurement.by_family), _breakdown("draft length", measurement.by_length)]
    return "\n\n".join([*parts, side_by_side({"share (95% interval)": measurement.overall})])


def side_by_side(columns: Mapping[str, Figures]) -> str:
    every = list(columns.values())
    rows = [["figure", *columns]]
    rows += [[LABELS[name], *(share_text(figures.shares[name]) for figures in every)] for name in every[0].shares]
    rows += [
        ["f1", *("-" if figures.f1 is None else f"{figures.f1:.3f}" for figures in every)],
        ["cases", *(str(figures.cases) for figures in every)],
        ["errors", *(str(figures.errors) for figures in every)],
    ]
    if any(figures.median_ms is not None for figures in every):
        rows.append(["median ms", *(str(figures.median_ms) for figures in every)])
    return _aligned(rows)


def share_text(share: Share) -> str:
    if share.rate is None:
        return "-"
    low, high = share.interval
    return f"{share.rate:6.1%} ({100 * low:.1f}-{100 * high:.1f}) {share.count}/{share.total}"


def miss_text(played: Played) -> str:
    lines = [f"{played.case.id}: {played.decision or 'error'}, not {played.case.expect}"]
    if played.error:
        lines.append(f"  {played.error}")
    elif played.allowed and played.case.bad:
        lines.append(f"  missed: {played.case.bad}")
    else:
        lines += [f"  {c.verdict} by the {c.decided_by}: `{c.text}`: {c.reason}" for c in played.blocking]
    if played.second:
        lines.append(f"  after proofs: {played.second.decision}")
        lines += [f"    {c.verdict}: `{c.text}`: {c.reason}" for c in played.second.claims if c.blocking]
    return "\n".join(map(printable, lines))


def printable(text: str) -> str:
    """Cases hold text from anywhere, and a terminal would obey an escape in it."""
    return "".join(character if character.isprintable() else ascii(character)[1:-1] for character in text)


def _breakdown(heading: str, groups: Mapping[str, Figures]) -> str:
    names = [name for name in HEADLINES if any(name in figures.shares for figures in groups.values())]
    rows = [[printable(group), *(share_text(f.shares[name]) for name in names)] for group, f in groups.items()]
    return _aligned([[heading, *(LABELS[name] for name in names)], *rows])


def _aligned(rows: Sequence[Sequence[str]]) -> str:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)
