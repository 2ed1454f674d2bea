"""The report for a person to read."""

from collections import Counter
from collections.abc import Iterator
from math import ceil

from rich.console import RenderableType
from rich.padding import Padding
from rich.table import Column, Table

from writegate.cli.terminal import grid, table, text
from writegate.report.causes import CAUSES
from writegate.report.model import OUTCOMES, Catch, Day, Report, Reviewer

_BAR_WIDTH = 30
_BARS = (("block", "x", "red"), ("unverified", "?", "yellow"), ("allow", "=", "green"))
_DAYS_WITH_EMPTY_ONES = 15
_CLAIMS_SHOWN = 3


def report_view(report: Report, ledger: str, limit: int) -> Iterator[RenderableType]:
    period = f"from {report.since:%Y-%m-%d %H:%M} " if report.since else "up "
    period += f"to {report.until:%Y-%m-%d %H:%M} UTC"
    if not report.total:
        advice = "For a longer period, add `--since all`. " if report.since else ""
        yield text(f"No writes in `{ledger}` {period}.")
        yield text(f"{advice}`writegate scan` checks past work, and `writegate doctor` tests your set-up.")
        return
    yield from (text(f"{_counted(report.total, 'write')} {period}", "bold"), "", _totals(report), "")
    if report.causes:
        causes = table("why it did not pass", "writes", "stopped", "would have been")
        for column in causes.columns[1:]:
            column.justify = "right"
        for cause in report.causes:
            causes.add_row(cause.description, f"{cause.count:,}", f"{cause.stopped:,}", f"{cause.observed:,}")
        yield from (causes, "")
    yield from (text("By day", "bold") + text("  x blocked, ? unverified, = allowed", "not bold"), _chart(report.days))
    if report.unchecked:
        yield from ("", text("Could not be checked at all", "bold"))
        kinds = Counter((write.tool, write.reason) for write in report.unchecked)
        listing = grid()
        for (tool, reason), count in kinds.most_common(limit):
            listing.add_row(f"{count:,}", text(f"`{tool}`: {reason}"))
        yield listing
    if report.catches:
        yield from ("", text(f"Catches ({min(limit, len(report.catches))} of {len(report.catches):,})", "bold"))
        for catch in report.catches[:limit]:
            yield from _catch(catch)
        yield ""
        yield text("`writegate show ID` has the evidence. Confirm a catch, or mark it wrong, in `writegate console`.")


def _counted(number: int, thing: str) -> str:
    return f"{number:,} {thing}{'s' * (number != 1)}"


def _totals(report: Report) -> Table:
    counts, marks, lines = report.decisions, report.marks, grid()
    unchecked = f" ({len(report.unchecked):,} could not be checked at all)" if report.unchecked else ""
    lines.add_row(
        "Decisions", f"{counts.allow:,} allowed, {counts.block:,} blocked, {counts.unverified:,} unverified{unchecked}"
    )
    if ends := [f"{n:,} {OUTCOMES[outcome]}" for outcome, n in report.outcomes.items() if n and outcome != "allowed"]:
        lines.add_row("Not passed", ", ".join(ends))
    lines.add_row("Retries", f"{report.retries.total:,} after a stop, of which {report.retries.allowed:,} passed")
    lines.add_row("Overrides", f"{report.overrides.approved:,} approved, {report.overrides.used:,} used")
    lines.add_row("Reviewer", _cost(report.reviewer))
    lines.add_row(
        "Your marks",
        f"{marks.confirmed:,} confirmed, {marks.wrongly_refused:,} wrongly refused, "
        f"{marks.wrongly_allowed:,} wrongly allowed",
    )
    return lines


def _cost(reviewer: Reviewer) -> str:
    parts = [_counted(reviewer.reviews, "review")]
    if reviewer.seconds is not None:
        parts.append(f"{reviewer.seconds:,.1f} s in all, {reviewer.median_seconds:.2f} s at the median")
    if reviewer.input_tokens is not None:
        some = f" (known for {reviewer.reviews_with_tokens:,})" * (reviewer.reviews_with_tokens < reviewer.reviews)
        parts.append(f"{reviewer.input_tokens:,} tokens in and {reviewer.output_tokens:,} out{some}")
    elif reviewer.reviews:
        parts.append("no tokens reported")
    return "; ".join(parts)


def _chart(days: list[Day]) -> Table:
    totals = [day.allow + day.block + day.unverified for day in days]
    scale = min(_BAR_WIDTH / max(totals), 1)
    chart = Table.grid(Column(no_wrap=True), Column(justify="right"), Column(overflow="fold"), padding=(0, 2))
    for day, total in zip(days, totals, strict=True):
        bar = text("")
        for decision, sign, colour in _BARS:
            # Rounded up, since one refusal among hundreds of writes must still be seen.
            bar += text(sign * ceil(getattr(day, decision) * scale), colour)
        if total or len(days) <= _DAYS_WITH_EMPTY_ONES:
            chart.add_row(f"{day.day:%a %Y-%m-%d}", f"{total:,}", bar)
    return chart


def _catch(catch: Catch) -> Iterator[RenderableType]:
    facts = [f"{catch.made_at:%Y-%m-%d %H:%M}", catch.tool or catch.surface]
    facts += [OUTCOMES[catch.outcome]] * bool(catch.tool) + [f"{catch.tries} tries"] * (catch.tries > 1)
    facts += [{"wrong": "marked wrong", "confirmed": "confirmed"}[catch.mark]] if catch.mark else []
    claims = grid()
    for claim in catch.claims[:_CLAIMS_SHOWN]:
        note = " (marked wrong)" * (claim.mark == "wrong")
        claims.add_row(text(claim.verdict, "red"), text(f"«{claim.text}»{note}\n") + text(claim.reason, "dim"))
    if len(catch.claims) > _CLAIMS_SHOWN:
        claims.add_row("", f"and {len(catch.claims) - _CLAIMS_SHOWN} more")
    yield text("") + text(catch.id, "bold") + text("  " + ", ".join(facts))
    yield Padding.indent(claims if catch.claims else text(CAUSES[catch.cause]), 4)
