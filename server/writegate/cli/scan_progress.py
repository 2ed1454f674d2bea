"""A scan's progress, on standard error: a bar at a terminal, and otherwise a line for each conversation."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from itertools import count

import click
from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn

from writegate.cli.terminal import visible
from writegate.scan import scanning
from writegate.transcripts import Conversation


@contextmanager
def progress_of(doing: str, conversations: Collection[Conversation]) -> Iterator[scanning.Progress]:
    terminal, numbers = Console(stderr=True), count(1)
    columns = (BarColumn(20), TaskProgressColumn(), TextColumn("{task.description}", markup=False))
    with Progress(*columns, console=terminal, transient=True, disable=not terminal.is_terminal) as bar:
        steps = bar.add_task("", total=sum(len(conversation.steps) for conversation in conversations))

        def progress(conversation: Conversation, done: int) -> None:
            if done:
                bar.advance(steps)
                return
            label = f"{doing} conversation {next(numbers)} of {len(conversations)}"
            bar.update(steps, description=label)
            if not terminal.is_terminal:
                click.echo(visible(f"{label}: {conversation.path.name}"), err=True)

        yield progress
