"""`writegate git-hook`."""

from __future__ import annotations

import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from writegate.cli.evidence_files import read_source, source_option
from writegate.cli.formats import report, status_of
from writegate.cli.options import FILE, option, with_settings_for_one_run
from writegate_tools import limits
from writegate_tools.files import read_text

if TYPE_CHECKING:
    from writegate.code_review.findings import Checked
    from writegate_tools.settings import Settings

_TOOL = "writegate git-hook"


@click.command("git-hook")
@click.argument("stage", type=click.Choice(["commit-msg", "pre-commit"]))
@click.argument("message_file", type=FILE, required=False)
@source_option
@option("--observe", is_flag=True, help="Record each decision, and stop no commit.")
@with_settings_for_one_run
def git_hook(
    settings: Settings, stage: str, message_file: Path | None, sources: tuple[str, ...], observe: bool
) -> None:
    """Check a commit's message and changed documents.

    commit-msg checks MESSAGE_FILE against the staged diff. pre-commit checks what is new in staged documents against
    the code and the policy's references. The exit status is that of `writegate check`.
    """
    import anyio

    if (stage == "commit-msg") != bool(message_file):
        raise click.UsageError("commit-msg takes the file that holds the message, and pre-commit takes no file.")
    checks = anyio.run(_check, settings, message_file, sources, observe)
    report(checks, "text")
    sys.exit(status_of(checks))


async def _check(
    settings: Settings, message_file: Path | None, sources: tuple[str, ...], observe: bool
) -> list[Checked]:
    from writegate.cli.waiting import load_reviewer
    from writegate.code_review import commits
    from writegate.code_review.checks import Material, Review
    from writegate_tools.guard import Guard, Prose
    from writegate_tools.guard.arguments import untagged
    from writegate_tools.runtime import Runtime

    changes = commits.whole_commit() if message_file else commits.staged()
    given = [Material(*read_source(source)) for source in sources]
    review = Review(Guard(Runtime(settings), observe), _TOOL, changes, given)
    if message_file:
        # With `git commit --verbose` the file holds the diff too.
        message = read_text(message_file, limits.SOURCE_BYTES)
        pieces = [Prose(commits.own_words(message), "commit")]
    else:
        pieces = review.documents(runbooks_only=False, skipped=commits.merged_in(changes))
    pieces = [piece for piece in pieces if piece.text and not review.is_cleared(piece)]
    for surface in {piece.surface for piece in pieces}:
        await load_reviewer(review.guard.runtime, surface)
    if not (message_file and pieces):
        return await review.check_documents(pieces)
    checked = await review.check_summary(pieces[0], "the commit message")
    if checked.passes and untagged(message) != message:
        message_file.write_bytes(untagged(message).encode())
    return [checked]
