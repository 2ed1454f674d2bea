"""What a scan found, for a person and for a program."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from rich.console import Group, RenderableType
from rich.padding import Padding

from writegate.cli.terminal import grid, text
from writegate.cli.verdicts import origins_in
from writegate.scan.writes import WORST_FIRST, Finding, ScannedWrite
from writegate.transcripts import Conversation
from writegate_policies import Decision
from writegate_tools.results import ClaimResult
from writegate_tools.runtime import Runtime
from writegate_tools.text.shortening import shortened

_FINDINGS: dict[Finding, tuple[str, str, str]] = {
    "contradicted": ("Shown wrong", "the conversation shows otherwise", "red"),
    "not_shown": ("Not shown", "the agent had not seen what it claimed", "red"),
    "weak": ("Weakly backed", "its evidence was out of date, or not good enough for that place", "red"),
    "not_checked": ("Not checked", "the text could not be had; not a pass", "yellow"),
    "not_judged": ("Could not be judged", "not a pass, and not known to be wrong", "yellow"),
    "passed": ("Passed", "", "green"),
}
_CLAIMS_SHOWN, _QUOTES_SHOWN, _LINES_NAMED = 3, 2, 5
_LOCAL = (
    "`local` judges only short statements that a record shows. A language model can judge the rest: "
    "run this again with `--reviewer claude-code`, `--reviewer codex` or `--reviewer PROVIDER:MODEL`."
)


def as_object(
    runtime: Runtime, conversations: Mapping[str, Conversation], writes: Sequence[ScannedWrite], skipped: Sequence[str]
) -> dict[str, Any]:
    decisions = Counter(write.decision for write in writes)
    return {
        "writes": [write.as_json(origins_in(runtime.ledger, write.result) if write.result else {}) for write in writes],
        "decisions": {decision.value: decisions[decision] for decision in Decision},
        "conversations": [
            {
                "task": task,
                "host": one.host,
                "transcript": str(one.path),
                "unreadable_lines": one.unreadable_lines,
                "gaps": one.gaps,
            }
            for task, one in conversations.items()
        ],
        "skipped": list(skipped),
        "reviewer": runtime.ledger.masked(runtime.settings.reviewer),
        "ledger": str(runtime.settings.db),
    }


def scan_view(
    runtime: Runtime,
    conversations: Mapping[str, Conversation],
    writes: Sequence[ScannedWrite],
    skipped: Sequence[str],
    show_all: bool,
) -> Group:
    parts: list[RenderableType] = []
    counts = grid()
    for finding in WORST_FIRST:
        title, meaning, colour = _FINDINGS[finding]
        if not (found := [write for write in writes if write.finding == finding]):
            continue
        counts.add_row(text(f"{len(found):>4} {title.lower()}", colour), text(meaning, "dim"))
        if show_all or finding not in ("not_judged", "passed"):
            parts += [text(title.upper(), f"bold {colour}"), ""]
            parts += [_write_view(runtime, write, show_all) for write in found]
    parts += [text(f"{_counted(len(writes), 'write')} in {_counted(len(conversations), 'conversation')}", "bold")]
    parts += [counts, ""] if writes else []
    parts += [text(note, "yellow") for note in (*_notes(runtime, conversations, writes), *skipped)]
    parts += [text("`--all` lists everything.")] if writes and not show_all else []
    return Group(*parts)


def _write_view(runtime: Runtime, write: ScannedWrite, show_all: bool) -> Group:
    origins = origins_in(runtime.ledger, write.result) if write.result else {}
    failed = " (the call failed)" * (write.outcome == "failed")
    heading = text(f"{write.tool}{failed}: {_line(write.text.strip().partition(chr(10))[0], 90)}", "bold")
    identifier = f", {write.result.id}" if write.result else ""
    name = "/".join(write.transcript.parts[-2 if write.transcript.name == "events.jsonl" else -1 :])
    place = text(f"{write.at:%Y-%m-%d %H:%M} UTC, {name}:{write.line}{identifier}", "dim")
    details, claims = grid(), write.refused
    for claim in claims if show_all else claims[:_CLAIMS_SHOWN]:
        for label, words, style in _claim_rows(claim, origins):
            details.add_row(text(label, "dim"), text(words, style))
    if not show_all and len(claims) > _CLAIMS_SHOWN:
        details.add_row("", f"and {_counted(len(claims) - _CLAIMS_SHOWN, 'more claim')}")
    if write.reason:
        details.add_row(text("why", "dim"), text(write.reason))
    return Group(heading, place, *([Padding.indent(details, 2)] if details.row_count else []), "")


def _claim_rows(claim: ClaimResult, origins: Mapping[str, str]) -> Iterator[tuple[str, str, str]]:
    yield "claim", _line(claim.text, 300), "bold"
    yield "why", claim.reason, ""
    for piece in claim.grounds[:_QUOTES_SHOWN]:
        quote = _line(piece.quote, 200) or "(no output)"
        yield "seen", f"{piece.key}, {_line(origins.get(piece.key, ''), 80)}\n> {quote}", "italic"


def _notes(
    runtime: Runtime, conversations: Mapping[str, Conversation], writes: Sequence[ScannedWrite]
) -> Iterator[str]:
    if failures := [write.failure for write in writes if write.failure]:
        yield f"The check of {_counted(len(failures), 'write')} did not finish ({shortened(failures[0], 300)})."
        yield "Run the same command again to try those again."
    elif list(runtime.reviewers) == ["local"] and any(write.finding == "not_judged" for write in writes):
        yield _LOCAL
    for one in conversations.values():
        yield from (f"{one.path.name}: {gap}, so a true claim may look unsupported." for gap in one.gaps)
        if lines := one.unreadable_lines:
            named = ", ".join(map(str, lines[:_LINES_NAMED])) + "…" * (len(lines) > _LINES_NAMED)
            yield f"{one.path.name}: {_counted(len(lines), 'line')} could not be read ({named})."


def _line(words: str, characters: int) -> str:
    return shortened(" ".join(words.split()), characters)


def _counted(number: int, noun: str) -> str:
    return f"{number} {noun}{'s' * (number != 1)}"
