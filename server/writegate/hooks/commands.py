"""Shell commands: checking what one would write, and recording what it did."""

from collections import defaultdict
from collections.abc import Iterable
from functools import partial
from pathlib import Path

from anyio.to_thread import run_sync

from writegate.hooks.commits import diff_of
from writegate.hooks.events import Event
from writegate.hooks.looking import Looking
from writegate.hooks.outputs import Output
from writegate.hooks.protected import Protected
from writegate_tools.guard import Capture, Clearance, Guard, Prose, ToolCall
from writegate_tools.guard.arguments import untagged
from writegate_tools.ledger.watches import ANY_FILE
from writegate_tools.work.disk import is_folder
from writegate_tools.work.shell import UNKNOWN, Commit, Edit, Effects, effects_of

_BACKGROUND = ("run_in_background", "is_background", "isBackground")
_TAGS_IN_FILE = "its text has [REF|…] tags that cannot be taken out here, as in a file. Take them out and call again"


class Commands:
    def __init__(self, guard: Guard, protected: Protected) -> None:
        self._guard, self._protected, self._files = guard, protected, guard.runtime.policy.files
        self._written: dict[str, set[Path]] = defaultdict(set)
        self._looking = Looking(guard)

    def note_written(self, task: str, paths: Iterable[Path]) -> None:
        self._written[task].update(paths)

    async def check(self, event: Event) -> tuple[list[Clearance], str]:
        """One clearance for each program that writes, and the command to run, which has no tags in its prose."""
        guard, command = self._guard, event.command or ""
        effects = await self._effects(event, command)
        prose = await run_sync(self._prose, effects)
        if reasons := await run_sync(self._refusals, effects):
            return [guard.refuse(event.tool, reason.rstrip(".")) for reason in reasons], command
        if _texts(prose) != (clean := [untagged(text) for text in _texts(prose)]):
            rewritten = await run_sync(self._prose, await self._effects(event, untagged(command)))
            if [text.split() for text in _texts(rewritten)] != [text.split() for text in clean]:
                return [guard.refuse(event.tool, _TAGS_IN_FILE)], command
            command = untagged(command)
        await self._looking.before_a_run(event)
        if prose or effects.commits:
            await self._looking.before_a_write(event, effects)
            # What the same command edits first has been edited by the time of the write.
            await self._note(event.task, [edit for edit in effects.edits if not is_folder(edit.path)])
        for commit in effects.commits:
            prose["git commit"] += await self._documents_in(commit, event.task)
        writes = [(tool, pieces) for tool, pieces in prose.items() if pieces]
        return [await guard.check_prose(*write, event.task, looked=True) for write in writes], command

    async def record(self, event: Event, output: Output) -> Capture | None:
        effects, capture = await self._effects(event, event.command or ""), None
        await self._note(event.task, effects.edits[: effects.edits_before_output])
        is_running = event.tool == "Monitor" or any(event.arguments.get(name) is True for name in _BACKGROUND)
        # Writegate's own reports quote the agent's drafts.
        if output.text is not None and not is_running and not effects.runs_writegate:
            capture = await self._guard.record(_call(event.command or ""), event.task, output.text, output.failed)
        await self._note(event.task, effects.edits[effects.edits_before_output :])
        if capture:
            await self._looking.after_a_run(event, output.text or "", capture.key)
        return capture

    async def _effects(self, event: Event, command: str) -> Effects:
        parse = partial(effects_of, command, event.folder, tool=event.tool, own_files=self._written[event.task])
        return await run_sync(parse, abandon_on_cancel=True)

    def _refusals(self, effects: Effects) -> list[str]:
        unseen = [
            f"the text that `{edit.path.name.replace(UNKNOWN, '…')}` would have is known only by running the command. "
            "Change it with the edit tool, or write it from a heredoc with a quoted delimiter (<<'EOF')"
            for edit in self._checked_edits(effects)
            if UNKNOWN in edit.after
        ]
        unseen += [
            f"a script would change `{path.name}` before the commit. Run the script first, and then commit"
            for commit in effects.commits
            for path, text in commit.files.items()
            if UNKNOWN in text and self._files.surface(str(path), committed=False)
            if all(edit.path != path for edit in effects.edits) and path not in effects.removed
        ]
        protected = self._protected.refusal(effects.edits, effects.touched)
        return list(dict.fromkeys(filter(None, [protected, *effects.refusals, *unseen])))

    def _checked_edits(self, effects: Effects) -> list[Edit]:
        def is_checked(path: Path | None) -> bool:
            return bool(path and self._files.surface(str(path), committed=False))

        return [edit for edit in effects.edits if is_checked(edit.path) and not is_checked(edit.copied_from)]

    def _prose(self, effects: Effects) -> dict[str, list[Prose]]:
        prose: dict[str, list[Prose]] = defaultdict(list)
        for edit in self._checked_edits(effects):
            prose[edit.path.name] += self._guard.prose_in_edit(str(edit.path), edit.before, edit.after)
        for post in effects.posts:
            prose[post.tool] += [Prose(text, post.surface) for text in post.texts]
        return prose

    async def _documents_in(self, commit: Commit, task: str) -> list[Prose]:
        """The rest of the diff is captured, as the evidence for the message."""
        diff, is_merge = await run_sync(diff_of, commit, abandon_on_cancel=True)
        await self._looking.capture_diff(task, "git diff --cached", diff)
        # A merge brings in other people's documents.
        return [] if is_merge else await run_sync(self._guard.prose_in_commit, diff)

    async def _note(self, task: str, edits: list[Edit]) -> None:
        self.note_written(task, [edit.path for edit in edits])
        for edit in edits:
            anywhere = is_folder(edit.path) or (UNKNOWN in edit.path.name and edit.written)
            path = ANY_FILE if anywhere else str(edit.path).replace(UNKNOWN, "unknown.txt")
            await self._guard.note_edit(task, path, edit.written)


def _call(command: str) -> ToolCall:
    return ToolCall("Bash", {"command": command})


def _texts(prose: dict[str, list[Prose]]) -> list[str]:
    return [piece.text for pieces in prose.values() for piece in pieces]
