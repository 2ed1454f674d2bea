"""`writegate check`."""

from __future__ import annotations

import sys
import uuid
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from writegate.cli.evidence_files import read_source, source_option
from writegate.cli.formats import format_option, report
from writegate.cli.options import json_option, option, with_settings_for_one_run
from writegate.cli.status import Status
from writegate.cli.terminal import say, say_json
from writegate_tools import limits
from writegate_tools.errors import InvalidInput
from writegate_tools.files import decoded, most_bytes, read_text

if TYPE_CHECKING:
    from writegate_tools.results import Verification
    from writegate_tools.runtime import Runtime, Settings


@click.command()
@click.argument("draft", default="-")
@option("--surface", required=True, metavar="NAME", help="Where the draft is to go, such as ticket or runbook.")
@source_option
@option("--task", metavar="LABEL", help="Also use, and add to, this task's sources. By default the task is a new one.")
@option("--all", "in_full", is_flag=True, help="Also print the draft, the claims that passed and the score.")
@json_option
@format_option
@with_settings_for_one_run
def check(
    settings: Settings,
    draft: str,
    surface: str,
    sources: tuple[str, ...],
    task: str | None,
    in_full: bool,
    as_json: bool,
    form: str,
) -> None:
    """Check a draft against its sources.

    DRAFT is a file; without one, or with -, standard input is read. The exit status is 0 for allow, 1 for block,
    2 for a wrong call and 3 for unverified.
    """
    import anyio

    from writegate.cli.verdicts import decision_view, origins_in
    from writegate.code_review.findings import Checked
    from writegate_tools.runtime import Runtime

    if as_json and form != "text":
        raise click.UsageError("give either --json or --format.")
    # A wrong call is refused before anything is downloaded or stored.
    runtime = Runtime(settings)
    runtime.require_surface(surface)
    task = f"check-{uuid.uuid4().hex[:12]}" if task is None else task
    limits.require_within("`--task`", task, limits.TASK_BYTES)
    evidence = [read_source(source) for source in sources]
    text = _read_draft(draft)

    result = anyio.run(_verify, runtime, text, surface, evidence, task)
    if as_json:
        say_json(result.model_dump(mode="json"))
    elif form != "text":
        name, path = ("standard input", "") if draft == "-" else (draft, _from_here(Path(draft)))
        report([Checked(name, text, result, result.decision == "allow", path=path)], form)
    else:
        say(decision_view(text, result, origins_in(runtime.ledger, result), in_full))
    sys.exit(Status[result.decision.name])


async def _verify(
    runtime: Runtime, text: str, surface: str, evidence: Sequence[tuple[str, str, str]], task: str
) -> Verification:
    from writegate.cli.waiting import load_reviewer
    from writegate_tools.register_source import register_source
    from writegate_tools.verify_write import verify_write

    # Loaded first, so that live sources do not go stale during a download.
    await load_reviewer(runtime, surface)
    for content, provenance, path in evidence:
        try:
            await register_source(runtime, content, provenance, path, task=task)
        except InvalidInput as error:
            raise InvalidInput(f"`{path}`: {error}") from error
    return await verify_write(runtime, text, surface, task)


def _from_here(path: Path) -> str:
    """An annotation finds its file only by a path from the top of the repository, where a workflow runs."""
    whole = path.absolute()
    return (whole.relative_to(Path.cwd()) if whole.is_relative_to(Path.cwd()) else whole).as_posix()


def _read_draft(draft: str) -> str:
    text = _read_standard_input() if draft == "-" else read_text(Path(draft), limits.DRAFT_BYTES)
    limits.require_within("the draft", text, limits.DRAFT_BYTES)
    if not text.strip():
        raise InvalidInput("the draft is empty")
    return text


def _read_standard_input() -> str:
    if sys.stdin is None:
        raise InvalidInput("standard input is closed; name a file as the draft")
    if sys.stdin.isatty():
        click.echo("Type the draft and end it with Ctrl-D, or name a file instead.", err=True)
    room = most_bytes(limits.DRAFT_BYTES)
    data = sys.stdin.buffer.read(room + 1)
    if len(data) > room:
        raise InvalidInput(f"the draft is over the limit of {limits.described(limits.DRAFT_BYTES)}")
    return decoded(data, "standard input")
