"""What the hooks read from the repository themselves: the tree that a run saw, a branch's diff, what is pushed."""

from collections.abc import Sequence
from pathlib import Path

from anyio.to_thread import run_sync

from writegate.hooks.events import Event
from writegate_tools.guard import Guard, ToolCall
from writegate_tools.guard.own_words import captured
from writegate_tools.guard.watching import local_runs
from writegate_tools.ledger.working_trees import keep_tree
from writegate_tools.work.deeds import bears_on_runs, files_edited
from writegate_tools.work.diffs import without_files
from writegate_tools.work.origins import PUSH_STATE, call_of, only_looks
from writegate_tools.work.repository import WorkingTree, branch_diff, push_state, working_tree
from writegate_tools.work.shell import Effects
from writegate_tools.work.shell.commands import Command, commands_in
from writegate_tools.work.shell.flags import read_flags

_OPENS_A_REQUEST = ("gh pr create", "gh pr new", "glab mr create", "glab mr new")
_DESCRIBES_A_REQUEST = (*_OPENS_A_REQUEST, "gh pr edit", "glab mr update")
_BASE, _HEAD = "-B --base --target-branch", "-H --head --source-branch"
_RUNS_AWAITED = 50


class Looking:
    def __init__(self, guard: Guard) -> None:
        self._guard, self._runtime = guard, guard.runtime
        self._before: dict[tuple[str, str], WorkingTree | None] = {}

    async def before_a_run(self, event: Event) -> None:
        """A run that comes first sees the tree as it is now, whatever changes while it runs or after it."""
        if self._runtime.on_agents_machine and (runs := local_runs(event.command or "", "", self._runtime.policy)):
            earlier, later = _around(event, runs[-1])
            if later and not earlier:
                self._before = dict(list(self._before.items())[-_RUNS_AWAITED:])
                self._before[event.task, event.command or ""] = await run_sync(working_tree, _folder(event, runs[-1]))

    async def after_a_run(self, event: Event, output: str, key: str) -> None:
        runtime, tree = self._runtime, self._before.pop((event.task, event.command or ""), None)
        if not runtime.on_agents_machine or not (runs := local_runs(event.command or "", output, runtime.policy)):
            return
        # With changes on both sides, as in `git stash; pytest; git stash pop`, the run's tree was never to be seen.
        edited = (path for command in _around(event, runs[-1])[1] for path in files_edited(command)[0])
        edits_follow = any(bears_on_runs(path, runtime.policy.files) for path in edited)
        if tree := tree or (None if edits_follow else await run_sync(working_tree, _folder(event, runs[-1]))):
            await run_sync(lambda: keep_tree(runtime.ledger, runtime.task(event.task), key, tree))

    async def before_a_write(self, event: Event, effects: Effects) -> None:
        if not self._runtime.on_agents_machine:
            return
        commands = commands_in(event.command or "")
        request = next(filter(_is_about_this_branch, commands), None)
        folders = [commit.folder for commit in effects.commits] or ([_folder(event, request)] if request else [])
        await self._guard.look(event.task, *folders[-1:])
        if request:
            flags = read_flags(list(request.words), f"{_BASE} {_HEAD} -t --title -b --body -d --description")
            base, head = ("".join(flags.values(names)[-1:]).rpartition(":")[2] for names in (_BASE, _HEAD))
            diff, origin = await run_sync(branch_diff, _folder(event, request), base, head, abandon_on_cancel=True)
            await self.capture_diff(event.task, origin, diff)
        if effects.posts and not effects.commits and not any(command.runs("git push") for command in commands):
            await self._capture_push_state(event.task, _folder(event, commands[-1]))

    async def capture_diff(self, task: str, origin: str, diff: str) -> None:
        """A document is no evidence for itself, so only its name is kept."""
        files = self._runtime.policy.files
        if evidence := without_files(diff, lambda path: bool(files.surface(path, committed=True))):
            await self._guard.record(ToolCall("Bash", {"command": origin}), task, evidence)

    async def _capture_push_state(self, task: str, folder: Path) -> None:
        def state() -> str:
            sources = captured(self._runtime.ledger, self._runtime.task(task))
            made = (c for source in sources if "git " in source.origin for c in call_of(source).commands)
            return push_state(folder) if any(c.runs("git commit") or c.runs("git push") for c in made) else ""

        await self._guard.capture(await run_sync(state), "live", PUSH_STATE, task)


def _is_about_this_branch(command: Command) -> bool:
    """A request that is named by its number may be another branch's."""
    is_named = not any(map(command.runs, _OPENS_A_REQUEST)) and command.words[3:4] and command.words[3][:1] != "-"
    return any(map(command.runs, _DESCRIBES_A_REQUEST)) and not is_named


def _around(event: Event, run: Command) -> tuple[Sequence[Command], Sequence[Command]]:
    """The commands before and after this one that may change files."""
    working = [
        c for c in commands_in(event.command or "") if c is run or c.saved_to or not (c.is_helper or only_looks(c))
    ]
    at = working.index(run)
    return working[:at], working[at + 1 :]


def _folder(event: Event, command: Command) -> Path:
    """A host may report the folder as it is after the `cd`, from where the same path leads nowhere."""
    folder, commands = event.folder, commands_in(event.command or "")
    for earlier in commands[: commands.index(command)]:
        if earlier.program in ("cd", "pushd") and earlier.words[1:] and "\0" not in earlier.words[-1]:
            folder = folder / earlier.words[-1] if (folder / earlier.words[-1]).is_dir() else folder
    return folder
