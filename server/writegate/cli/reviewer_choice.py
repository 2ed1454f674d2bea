"""How `install` asks for a reviewer, and examines it."""

import sys
import tempfile
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path

import anyio
import click
from click.core import ParameterSource

from writegate.cli.terminal import grid, say, text
from writegate.setup import reviewers
from writegate.setup.examining import examined, keep_result
from writegate.setup.launch import for_any_folder
from writegate_tools.review import ReviewerError
from writegate_tools.review.llm.access import variables_for
from writegate_tools.review.llm.examination import Examination
from writegate_tools.review.llm.reviewer import LlmReviewer
from writegate_tools.runtime import Runtime
from writegate_tools.settings import Settings


@dataclass(frozen=True)
class Choice:
    settings: Settings
    was_chosen: bool
    """False if the reviewer is only the saved or the default one."""
    new: list[str]
    """The language models that this run chose, by name or through the policy."""
    uses_local: bool


def choose(settings: Settings, may_ask: bool, examine: bool) -> Choice:
    # What this shell has replaces what was saved, so that a key can be changed by installing again.
    access = {kind: variables for kind, variables in settings.access.items() if not variables_for(kind, {})}
    settings = replace(settings, access=access)
    was_chosen = click.get_current_context().get_parameter_source("reviewer") is not ParameterSource.DEFAULT
    if not was_chosen and may_ask and sys.stdin.isatty() and sys.stdout.isatty():
        settings, was_chosen = replace(settings, reviewer=_ask(settings)), True
    elif not was_chosen and settings.reviewer != "local":
        say(text(f"The reviewer stays `{settings.reviewer}`, as saved."))
    settings = replace(settings, reviewer=for_any_folder(settings.reviewer))
    # The hooks fail closed, so a mistyped option would otherwise stop every write after the restart.
    with tempfile.TemporaryDirectory(prefix="writegate-install-") as scratch:
        runtime = Runtime(replace(settings, db=Path(scratch, "ledger.db")))
        with closing(runtime.ledger):
            new = [name for name in runtime.reviewers if name != "local" and (was_chosen or name != settings.reviewer)]
            for name in new:
                say(text(f"The reviewer is `{name}`. {reviewers.terms_of(name, access)}"))
                if examine and isinstance(reviewer := runtime.reviewers[name], LlmReviewer):
                    keep_result(settings.db, name, _passed_examination(reviewer, settings.deadline))
    return Choice(settings, was_chosen, new, "local" in runtime.reviewers)


def _ask(settings: Settings) -> str:
    saved = [settings.reviewer] * (settings.reviewer != "local")
    names = list(dict.fromkeys([*saved, *anyio.run(reviewers.found, settings.access)]))
    rows = grid()
    for number, name in enumerate(names, 1):
        mark = "" if number > 1 else " (in use)" if saved else " (recommended)" * (name != "local")
        rows.add_row(f"{number}.", text(name + mark, "bold"))
        rows.add_row("", text(reviewers.terms_of(name, settings.access)))
    say("A reviewer reads each draft with what the agent saw, secrets masked. These were found:", "", rows, "")
    if names == ["local"]:
        say("No API key, `claude`, `codex` or running Ollama was found. With one of them, run this again.", "")
    answers = {str(number): name for number, name in enumerate(names, 1)} | {"y": names[0], "yes": names[0]}
    answers |= {"n": "local", "no": "local"} | {name: name for name in names}

    def understood(answer: str) -> str:
        if not (name := answers.get(answer.strip().lower()) or (answer.strip() if ":" in answer else "")):
            raise click.UsageError(f"give a number from 1 to {len(names)}, or a name such as claude-code:opus.")
        return name

    return str(click.prompt("Which reviewer? Give its number or a name", default="1", value_proc=understood))


def _passed_examination(reviewer: LlmReviewer, deadline: float) -> Examination:
    say("Examining it on made-up drafts, with true and false statements.")
    try:
        examination = anyio.run(examined, reviewer, deadline)
    except ReviewerError as error:
        say(text(f"It gave no verdict: {error}", "bold red"), text(f"repair: {reviewer.repair}"))
        raise click.ClickException("nothing was changed. Repair that reviewer, or choose another.") from error
    if not examination.passed:
        say(text(f"It failed: {examination.reason}", "bold red"))
        raise click.ClickException("nothing was changed. Choose a more capable reviewer.")
    say(text(f"It passed: {examination.reason}, in at most {examination.seconds:.1f} s a draft.", "green"))
    return examination
