"""What makes a captured file or run stale: the edits that are seen, and a look at the working tree."""

from functools import cache
from pathlib import Path

from writegate_policies import Policy
from writegate_tools.guard.own_words import phrases_in_file, remember
from writegate_tools.ledger.watches import outdate
from writegate_tools.ledger.working_trees import note_look, trees_of
from writegate_tools.runtime import Runtime
from writegate_tools.work.deeds import bears_on_runs
from writegate_tools.work.repository import changed_files, working_tree
from writegate_tools.work.runners import Check, check_of
from writegate_tools.work.runs import unknown_runner
from writegate_tools.work.shell.commands import Command, commands_in


def note_edit(runtime: Runtime, task: int, path: str, written: str = "") -> None:
    files = runtime.policy.files
    remember(runtime.ledger, task, phrases_in_file(path, written.splitlines(), files))
    outdate(runtime.ledger, task, path, bears_on_runs(path, files), runtime.clock())


def local_runs(script: str, output: str, policy: Policy) -> list[Command]:
    """The commands whose outcome depends on the working tree. CI's does not, and changes with time."""
    commands, named = commands_in(script), policy.guard.test_commands
    known = [command for command in commands if command.is_one_of(named) or check_of(command) not in (None, Check.CI)]
    return known or [commands[at] for at in unknown_runner(commands, output)]


def look_again(runtime: Runtime, task: int, folder: Path | None = None) -> None:
    """Compares each run's tree with today's. `folder` is where the code is published from, which may be a worktree."""
    if not runtime.on_agents_machine:
        return
    tree_in, files = cache(working_tree), runtime.policy.files
    for key, then in trees_of(runtime.ledger, task).items():
        trees = filter(None, map(tree_in, [folder, then.root] if folder else [then.root]))
        found = (changed_files(then, now, files) for now in trees)
        if (changed := next((names for names in found if names is not None), None)) is not None:
            note_look(runtime.ledger, task, key, changed, runtime.clock())
