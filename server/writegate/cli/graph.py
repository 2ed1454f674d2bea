"""`writegate graph`."""

from __future__ import annotations

from typing import TYPE_CHECKING

import click

from writegate.cli.options import option, with_only
from writegate.cli.terminal import visible
from writegate_tools.errors import InvalidInput

if TYPE_CHECKING:
    from writegate_tools.runtime import Settings


@click.command()
@click.argument("identifier", metavar="[ID]", default="")
@option("--task", metavar="LABEL", help="The task to draw. Without it or an ID, the latest default task.")
@option(
    "--format",
    "form",
    type=click.Choice(["mermaid", "dot", "json", "html", "text"]),
    default="mermaid",
    help="mermaid by default. `text` lists the sources of each decision, with their paths and quotes.",
)
@option("--open", "in_browser", is_flag=True, help="Show the interactive page in your browser.")
@with_only("db")
def graph(settings: Settings, identifier: str, task: str | None, form: str, in_browser: bool) -> None:
    """Print the lineage of a task, or of one decision.

    ID is one that `writegate log` lists, such as v_12.
    """
    from writegate_tools.ledger import Ledger
    from writegate_tools.lineage import graph_of_decision, graph_of_task, open_in_browser, render

    task_from = click.get_current_context().get_parameter_source("task")
    if identifier and task_from is click.core.ParameterSource.COMMANDLINE:
        raise InvalidInput("give a decision's id or `--task`, not both")
    ledger = Ledger(settings.db, create=False)
    drawn = graph_of_decision(ledger, identifier) if identifier else graph_of_task(ledger, task or "")
    if in_browser:
        path, opened = open_in_browser(drawn)
        click.echo(visible(f"Opened {path}" if opened else f"No browser was found. The page is {path}"))
    else:
        # Graphviz and Mermaid read UTF-8, whatever the terminal's encoding is.
        click.echo(render(drawn, form).encode(), nl=False)
