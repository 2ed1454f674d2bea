"""The files of a replayed conversation, as far as its transcript shows them."""

from pathlib import Path

from writegate.hooks.events import Event
from writegate_tools.guard import Guard, ToolCall
from writegate_tools.guard.edits import edits_in
from writegate_tools.work.shell import UNKNOWN, effects_of


def follow(files: dict[Path, str], event: Event, guard: Guard) -> None:
    """After a call, keeps the text that it gave a file, and forgets a file whose new text it does not show."""
    if not event.output or not event.output.ran:
        return
    if event.command is not None:
        _follow_command(files, event)
    elif not event.output.failed:
        treatment = guard.treatment(ToolCall(event.tool, event.arguments, event.server))
        for edit in edits_in(event.arguments, treatment.rule) if treatment.kind == "edit" else []:
            old = files.pop(path := event.folder / edit.path, None)
            if edit.after and (edit.before is None or _adds(event, edit.path)):
                files[path] = edit.after
            elif old and edit.before and edit.after is not None and old.count(edit.before) == 1:
                files[path] = old.replace(edit.before, edit.after)
            elif old and not (edit.before or edit.after) and edit.after is not None:
                # The heading of a patch, which its hunks follow.
                files[path] = old


def _adds(event: Event, path: str) -> bool:
    return any(f"*** Add File: {path}\n" in str(value) for value in event.arguments.values())


def _follow_command(files: dict[Path, str], event: Event) -> None:
    command = event.command or ""
    for edit in effects_of(command, event.folder, tool=event.tool).edits:
        old = files.get(edit.path, "")
        for path in [path for path in files if path.is_relative_to(edit.path)]:
            del files[path]
        # A patch's edit has only its hunks, so it does not start from the whole text.
        if edit.after and UNKNOWN not in edit.after and edit.before == old:
            files[edit.path] = edit.after
    match command.split(), event.output:
        case ["cat", name], output if output and output.text and output.failed is False:
            if "truncated" not in output.text[-100:]:
                files[event.folder / name] = output.text
