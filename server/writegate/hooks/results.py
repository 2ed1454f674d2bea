"""After a call: keeping its result as a source, and telling the agent what was kept."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from anyio.to_thread import run_sync

from writegate.hooks.answers import Answer
from writegate.hooks.background import Background
from writegate.hooks.commands import Commands
from writegate.hooks.events import Event
from writegate.hooks.host_files import file_as_read
from writegate.hooks.outputs import NO_STATUS, Output
from writegate_tools.guard import OBSERVING, Capture, Guard, ToolCall
from writegate_tools.guard.arguments import leaves
from writegate_tools.guard.edits import Edit, edits_in
from writegate_tools.guard.prose import looks_something_up
from writegate_tools.work.shell import effects_of
from writegate_tools.work.shell.commands import SEARCHERS, commands_in
from writegate_tools.work.shell.flags import read_flags

_NOT_PASSED_ON = (
    "This host does not show Writegate the result of `{}`, so it supports no claim. "
    "Before you report what it found, search in the terminal too."
)
_STATUS_NOT_PASSED_ON = (
    "This host does not show Writegate a command's exit status, so one that prints nothing supports no claim. "
    'If you need it as evidence, run it again with `; echo "exit $?"` at its end.'
)
_BRACKETS = re.compile(r"(?:^|[;&|]) *\[\[? ")
_EMPTY_MEANS_NONE = (*SEARCHERS, "find", "fd", "ls", "git status", "git diff", "git grep", "git log", "git ls-files")


class Results:
    def __init__(self, guard: Guard, commands: Commands) -> None:
        self._guard, self._commands, self._background = guard, commands, Background()
        self._awaited: set[tuple[str, str]] = set()

    def expect(self, task: str, edits: Sequence[Edit]) -> None:
        """These edits were seen before they were made."""
        self._awaited.update((task, edit.path) for edit in edits)

    async def record(self, event: Event) -> Answer:
        output = event.output
        if not output or not output.ran or event.is_own_tool or event.on_own_server:
            return Answer()
        if event.command is not None:
            if output.text == NO_STATUS and _answers_by_status(event.command):
                await self._after_command(event, Output(None, None))
                return Answer(message=_STATUS_NOT_PASSED_ON)
            if output.text == NO_STATUS and _lists(event.command):
                output = Output("", None)
            return self.told(await self._after_command(event, output))
        if read := self._background.read_by(event, output):
            running, so_far = read
            capture = await self._commands.record(running.call, so_far)
            for path in running.edited:
                await self._guard.note_edit(event.task, str(path))
            return self.told(capture)
        call = call_in(event)
        if not output.failed:
            await self._note_edits(event)
        if output.is_on_disk or (output.text is None and event.host == "vscode" and event.tool == "read_file"):
            output = Output(await run_sync(file_as_read, event))
        if output.text is None and not self._guard.treatment(call).is_write:
            is_search = event.host in ("cursor", "vscode") and event.tool != "Read" and looks_something_up(call)
            return Answer(message=_NOT_PASSED_ON.format(event.tool) * is_search)
        return self.told(await self._guard.record(call, event.task, output.text or "", output.failed))

    async def _after_command(self, event: Event, output: Output) -> Capture | None:
        if self._background.has_any(event.task):
            effects = await run_sync(lambda: effects_of(event.command or "", event.folder, tool=event.tool))
            self._background.note_edits(event.task, [edit.path for edit in effects.edits])
        self._background.note_start(event, output)
        return await self._commands.record(event, output)

    async def _note_edits(self, event: Event) -> None:
        edits, is_listed = edits_of(self._guard, event), self._guard.treatment(call_in(event)).listed
        self._commands.note_written(event.task, [Path(edit.path) for edit in edits])
        self._background.note_edits(event.task, [Path(edit.path) for edit in edits])
        for edit in edits:
            if not is_listed:
                texts = (leaf.text for leaf in leaves(event.arguments) if " " in leaf.text)
                await self._guard.note_edit(event.task, edit.path, "\n".join(texts))
            # With no sight of the file beforehand, what is on disk cannot show which words are the agent's.
            elif (event.task, edit.path) not in self._awaited:
                await self._guard.note_edit(event.task, edit.path, "\n".join(edit.added_lines))
        self._awaited -= {(event.task, edit.path) for edit in edits}

    def told(self, capture: Capture | None) -> Answer:
        if capture is None:
            return Answer()
        parts = (f"Writegate kept this as {capture.key} ({capture.provenance}).", capture.notice)
        return Answer(message=" ".join(filter(None, (*parts, OBSERVING * self._guard.observe))))


def call_in(event: Event) -> ToolCall:
    # Many of VS Code's own tools take an `explanation`, which only its user sees.
    arguments = {name: value for name, value in event.arguments.items() if event.server or name != "explanation"}
    return ToolCall(event.tool, arguments, event.server)


def edits_of(guard: Guard, event: Event) -> list[Edit]:
    treatment = guard.treatment(call_in(event))
    found = edits_in(event.arguments, treatment.rule) if treatment.kind == "edit" else []
    return [replace(edit, path=str(event.folder / edit.path)) for edit in found]


def _answers_by_status(script: str) -> bool:
    """Whether the command asks a question, and prints nothing whichever the answer is."""
    commands = [command for command in commands_in(script) if not command.is_helper]
    is_quiet = any(c.runs("git diff") or c.program in SEARCHERS for c in commands if _is_told_to_be_quiet(c.words))
    return is_quiet or any(c.program in ("test", "cmp") for c in commands) or bool(_BRACKETS.search(script))


def _is_told_to_be_quiet(words: Sequence[str]) -> bool:
    return read_flags(words, "").has("-q --quiet")


def _lists(script: str) -> bool:
    """Such a command prints its errors, so with no output at all it found nothing."""
    commands = [command for command in commands_in(script) if not command.is_helper]
    return "/dev/null" not in script and bool(commands) and all(any(map(c.runs, _EMPTY_MEANS_NONE)) for c in commands)
