"""`writegate pull-request`."""

from __future__ import annotations

import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from writegate.cli.evidence_files import read_source, source_option
from writegate.cli.formats import format_option, report, status_of
from writegate.cli.options import FILE, option, with_settings_for_one_run
from writegate_tools import limits
from writegate_tools.files import read_text

if TYPE_CHECKING:
    from writegate.code_review.checks import Review
    from writegate.code_review.findings import Checked
    from writegate_tools.settings import Settings


@click.command("pull-request")
@option("--event", type=FILE, help="GitHub's JSON for the event, which has the text and both commits.")
@option("--base", metavar="COMMIT", help="Without --event: the branch that HEAD is to be merged into.")
@option("--description", type=FILE, help="Without --event: a file with the title and the description.")
@source_option
@option("--observe", is_flag=True, help="Report what would be refused as warnings, and exit 0.")
@format_option
@with_settings_for_one_run
def pull_request(
    settings: Settings,
    event: Path | None,
    base: str | None,
    description: Path | None,
    sources: tuple[str, ...],
    observe: bool,
    form: str,
) -> None:
    """Check a pull request's description and changed runbooks.

    The description is checked against the diff and the sources, such as the tests' output. What is new in runbooks
    and skills is checked against the code and the policy's references. The exit status is that of `writegate check`.
    """
    import anyio

    from writegate.code_review.checks import Material, Review
    from writegate.code_review.pull_requests import PullRequest, from_event
    from writegate_tools.guard import Guard
    from writegate_tools.runtime import Runtime

    if event and not (base or description):
        request = from_event(event)
    elif base and description and not event:
        request = PullRequest(read_text(description, limits.DRAFT_BYTES), base, "HEAD")
    else:
        raise click.UsageError("give either --event, or both --base and --description.")
    limits.require_within("the description", request.description, limits.DRAFT_BYTES)
    changes, given = request.changes(), [Material(*read_source(source)) for source in sources]
    review = Review(Guard(Runtime(settings), observe), "writegate pull-request", changes, given)
    checks = anyio.run(_check, review, request.description.strip())
    report(checks, form)
    if not checks and form == "text":
        click.echo("The description is empty and no runbook has new text, so there is nothing to check.")
    sys.exit(status_of(checks))


async def _check(review: Review, description: str) -> list[Checked]:
    from writegate.cli.waiting import load_reviewer
    from writegate_tools.guard import Prose

    summaries = [Prose(description, "pull_request")] if description else []
    documents = review.documents(runbooks_only=True)
    for surface in {piece.surface for piece in summaries + documents}:
        await load_reviewer(review.guard.runtime, surface)
    checks = [await review.check_summary(piece, "the description") for piece in summaries]
    return checks + await review.check_documents(documents)
