"""`--format`, and the exit status of several checks together."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

import click

from writegate.cli.options import option
from writegate.cli.status import Status
from writegate.cli.terminal import say_json, visible

if TYPE_CHECKING:
    from writegate.code_review.findings import Checked

format_option = option(
    "--format",
    "form",
    type=click.Choice(["text", "github", "sarif"]),
    default="text",
    help="text (the default), github for annotations in a workflow, or sarif.",
)


def report(checks: Sequence[Checked], form: str) -> None:
    from writegate.code_review.findings import annotations, sarif

    if form == "sarif":
        say_json(sarif(checks))
        return
    lines = annotations(checks) if form == "github" else [line for checked in checks for line in _as_text(checked)]
    for line in lines:
        click.echo(visible(line).encode())


def status_of(checks: Sequence[Checked]) -> Status:
    refused = [checked.result for checked in checks if not checked.passes]
    if any(result and result.decision == "block" for result in refused):
        return Status.BLOCK
    return Status.UNVERIFIED if refused else Status.ALLOW


def _as_text(checked: Checked) -> list[str]:
    from writegate_tools.guard.clearance import findings_text

    if checked.passes or not checked.result:
        return [f"{checked.name}: {checked.message}"]
    approval = f"To let this text through once, run `writegate approve {checked.result.id}` and try again."
    return [f"{checked.name}: {findings_text([checked.result])}", approval]
