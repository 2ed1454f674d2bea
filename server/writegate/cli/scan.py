"""`writegate scan`."""

from __future__ import annotations

import shlex
import sys
import tempfile
from collections.abc import Mapping
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import click

from writegate.cli.options import json_option, option, with_only
from writegate.cli.status import Status
from writegate.cli.terminal import say, say_json, visible
from writegate_tools import limits
from writegate_tools.errors import InvalidInput

if TYPE_CHECKING:
    from writegate.scan.writes import ScannedWrite
    from writegate.transcripts import Conversation
    from writegate_tools.runtime import Runtime
    from writegate_tools.settings import Settings


@click.command()
@click.argument("paths", nargs=-1, type=click.Path(exists=True, path_type=Path))
@option("--last", type=click.IntRange(1), default=10, metavar="N", help="Without PATHS, how many conversations; 10.")
@option("--all", "show_all", is_flag=True, help="List every write and every refused claim.")
@option("--console", is_flag=True, help="Open the result in the console afterwards.")
@json_option
@with_only("policy", "reviewer", "model_dir", "thresholds", "deadline", deadline=limits.REVIEW_SECONDS)
def scan(settings: Settings, paths: tuple[Path, ...], last: int, show_all: bool, console: bool, as_json: bool) -> None:
    """Find what agents claimed without having seen it, in conversations that are already saved.

    PATHS are transcripts of Claude Code, Codex or Copilot CLI, or folders of them; without any, this project's latest
    are read. Nothing in them is run, and your ledger is left alone. Run it again to resume. The exit status is 0
    whatever is found, and 3 if the reviewer failed.
    """
    import anyio

    from writegate.cli.scan_view import as_object, scan_view
    from writegate.scan.ledgers import first_keys, new_ledger, scans_folder
    from writegate.scan.scanning import read_conversations
    from writegate_tools.runtime import Runtime

    if as_json and console:
        raise click.UsageError("give either --json or --console.")
    conversations, skipped = read_conversations(paths or _recent(last))
    if not conversations:
        raise InvalidInput(skipped[0] if skipped else f"there is no transcript (*.jsonl) in `{paths[0]}`")
    _announce(settings, conversations)
    folder = scans_folder()
    runtime = Runtime(replace(settings, db=new_ledger(folder)))
    with closing(runtime.ledger):
        writes = anyio.run(_scan, runtime, conversations, first_keys(folder, list(conversations)))
        if as_json:
            say_json(as_object(runtime, conversations, writes, skipped))
        else:
            say(scan_view(runtime, conversations, writes, skipped, show_all))
            # Not wrapped to the terminal's width, so that it can be copied.
            click.echo(
                visible(f"To browse the evidence: writegate console --db {shlex.quote(str(runtime.settings.db))}")
            )
    if console:
        from writegate.cli.console import console as open_console

        open_console.main(["--db", str(runtime.settings.db)], standalone_mode=False)
    sys.exit(Status.UNVERIFIED if any(write.failure for write in writes) else 0)


def _recent(count: int) -> list[Path]:
    from writegate.transcripts.locations import host_folders, project_of, recent_transcripts

    project = project_of(Path.cwd())
    if not (found := recent_transcripts(project, count)):
        places = ", ".join(f"`{folder}`" for folder in host_folders())
        advice = "run this in a project where an agent has worked, or name a transcript or a folder"
        raise InvalidInput(f"no saved conversation about `{project}` is in {places}; {advice}")
    return found


def _announce(settings: Settings, conversations: Mapping[str, Conversation]) -> None:
    """Says what would go to a language model, and asks unless the command itself names that model."""
    import anyio

    from writegate.cli.scan_progress import progress_of
    from writegate.scan.scanning import scan
    from writegate.scan.trial import switch_off_reviewers
    from writegate_tools.runtime import Runtime

    with tempfile.TemporaryDirectory(prefix="writegate-scan-") as scratch:
        runtime = Runtime(replace(settings, db=Path(scratch, "ledger.db")))
        with closing(runtime.ledger):
            if not (models := [name for name in runtime.reviewers if name != "local"]):
                return
            switch_off_reviewers(runtime)
            with progress_of("Sizing up", conversations.values()) as progress:
                writes = anyio.run(scan, runtime, conversations, dict.fromkeys(conversations, 0), progress)
            sent = [w for w in writes if w.result and runtime.reviewer_for(w.surface).name in models]
            names = " and ".join(f"`{runtime.ledger.masked(name)}`" for name in models)
    size = sum(write.evidence_bytes + len(write.text) for write in sent) // 1000 + 1
    notice = (
        f"This sends {len(sent)} of the agent's texts to {names}, each with the messages and tool results before it: "
        f"up to about {size:,} kB in all, with secrets masked. What an earlier scan had answered is not sent again."
    )
    click.echo(visible(notice), err=True)
    given = click.get_current_context().get_parameter_source("reviewer") is click.core.ParameterSource.COMMANDLINE
    if not (given and models == [settings.reviewer]) and not _agrees():
        raise InvalidInput("nothing was sent; name the reviewer with --reviewer, or use `--reviewer local`")


def _agrees() -> bool:
    click.echo("Send them? [y/N] ", nl=False, err=True)
    answer = sys.stdin.readline() if sys.stdin else ""
    if not (answer and sys.stdin.isatty()):
        click.echo(err=True)
    return answer.strip().lower() in ("y", "yes")


async def _scan(
    runtime: Runtime, conversations: Mapping[str, Conversation], first_keys: Mapping[str, int]
) -> list[ScannedWrite]:
    from writegate.cli.scan_progress import progress_of
    from writegate.cli.waiting import load_reviewer
    from writegate.scan.scanning import scan

    for surface in {runtime.reviewer_for(surface).name: surface for surface in runtime.policy.surfaces}.values():
        await load_reviewer(runtime, surface)
    with progress_of("Checking", conversations.values()) as progress:
        return await scan(runtime, conversations, first_keys, progress)
