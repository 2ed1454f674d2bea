"""Commands that are left running. Another tool reads their output later, and that call does not name the command."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path, PureWindowsPath

from writegate.hooks.events import Event
from writegate.hooks.outputs import NO_STATUS, STILL_RUNNING, Output
from writegate.hooks.tool_names import SHELL_READERS

_IDS = ("shellId", "sessionId", "session_id", "bash_id", "task_id")
_MOST_KEPT = 200


@dataclass
class Running:
    call: Event
    text: str
    edited: set[Path] = field(default_factory=set)
    """Since it started, so that its result is no newer than it is."""


class Background:
    def __init__(self) -> None:
        self._running: dict[tuple[str, str], Running] = {}

    def note_start(self, event: Event, output: Output) -> None:
        if output.shell:
            call = replace(event, arguments={"command": event.command})
            self._running[event.task, output.shell] = Running(call, _bare(output))
            self._running = dict(list(self._running.items())[-_MOST_KEPT:])

    def has_any(self, task: str) -> bool:
        return any(own == task for own, _ in self._running)

    def note_edits(self, task: str, paths: Iterable[Path]) -> None:
        edited = set(paths)
        for (own, _), running in self._running.items():
            running.edited |= edited if own == task else set()

    def read_by(self, event: Event, output: Output) -> tuple[Running, Output] | None:
        """The command whose output this call read, and all of that output so far."""
        key = (event.task, _shell_in(event))
        if output.text is None or not (running := self._running.get(key)):
            return None
        if event.tool == "Read":
            return running, Output(f"{output.text}\n{NO_STATUS}", None)
        new = _bare(output)
        status, _, rest = new.partition("\n") if new.startswith("Exit code ") else ("", "", new)
        running.text = rest if running.text in rest else f"{running.text}\n{rest}"
        if output.failed is not None:
            del self._running[key]
        parts = [status, running.text, STILL_RUNNING * (output.failed is None)]
        return running, Output("\n".join(filter(None, parts)), output.failed)


def _shell_in(event: Event) -> str:
    if event.tool == "Read":
        path = PureWindowsPath(str(event.arguments.get("file_path", "")))
        return path.stem if path.suffix == ".output" else ""
    is_reader = event.tool in (*SHELL_READERS, "BashOutput", "TaskOutput") and "failure" not in event.name.lower()
    return next((str(event.arguments[key]) for key in _IDS if is_reader and key in event.arguments), "")


def _bare(output: Output) -> str:
    return (output.text or "").removesuffix(STILL_RUNNING).removesuffix(NO_STATUS).rstrip("\n")
