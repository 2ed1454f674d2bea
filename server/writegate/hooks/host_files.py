"""What a host leaves out of a hook's payload, taken from the files that it has just read or written."""

import json
import re
from pathlib import Path

from writegate.hooks.events import Event
from writegate.hooks.outputs import PART_OF_FILE
from writegate_tools.work.shell import UNKNOWN, read_file

_LINES_READ_AT_ONCE = 2_000
_TRANSCRIPT_BYTES = 256_000
# Claude Code marks each copied message, or leaves the first conversation's id on it. Codex names it in its first line.
_PARENT = re.compile(r'"forkedFrom": ?\{"sessionId": ?"([\w-]+)"|"forked_from_id": ?"([\w-]+)"')
_SESSION = re.compile(r'"sessionId": ?"([\w-]+)"')


def file_as_read(event: Event) -> str | None:
    """The lines that a call to read a file asked for."""
    arguments = event.arguments
    name = next((arguments[key] for key in ("file_path", "filePath", "path") if arguments.get(key)), "")
    if UNKNOWN in (text := read_file(event.folder / str(name))):
        return None
    numbers = {key: value for key, value in arguments.items() if isinstance(value, int) and value > 0}
    first, lines = numbers.get("startLine", numbers.get("offset", 1)), text.removesuffix("\n").split("\n")
    count = min(numbers.get("limit", numbers.get("endLine", len(lines)) - first + 1), _LINES_READ_AT_ONCE)
    shown = lines[first - 1 : first - 1 + max(count, 0)]
    return "\n".join(shown if len(shown) == len(lines) else [*shown, PART_OF_FILE])


def forked_from(transcript: Path, conversation: str) -> str | None:
    """The conversation that this one is a copy of. Empty if there is none, and None if the file cannot tell yet."""
    start = _some_of(transcript, from_end=False)
    if marked := _PARENT.search(start):
        return marked[1] or marked[2]
    if first := _SESSION.search(start):
        return first[1] if first[1] != conversation == transcript.stem else ""
    return "" if '"session_meta"' in start else None


def codex_folder(event: Event) -> Path:
    """Codex gives hooks the conversation's folder, even for a command that names another."""
    for line in reversed(_some_of(Path(event.transcript), from_end=True).split("\n")):
        try:
            arguments = json.loads(json.loads(line)["payload"]["arguments"]) if '"function_call"' in line else {}
            if arguments.get("cmd", arguments.get("command")) == event.command:
                return event.folder / (arguments.get("workdir") or "")
        except (ValueError, LookupError, TypeError, AttributeError):
            continue
    return event.folder


def _some_of(transcript: Path, from_end: bool) -> str:
    try:
        with transcript.open("rb") as file:
            file.seek(max(transcript.stat().st_size - _TRANSCRIPT_BYTES, 0) if from_end else 0)
            return file.read(_TRANSCRIPT_BYTES).decode(errors="replace")
    except (OSError, ValueError):
        return ""
