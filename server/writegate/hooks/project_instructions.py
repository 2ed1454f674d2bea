"""The project's instructions. A host gives them to the agent with no tool call, so no hook would show them."""

from anyio.to_thread import run_sync

from writegate.hooks.events import Event
from writegate_tools.guard import Guard, ToolCall
from writegate_tools.work.shell import UNKNOWN, read_file

_FILES = ("AGENTS.md", "CLAUDE.md", ".github/copilot-instructions.md")


async def capture_instructions(guard: Guard, event: Event) -> None:
    """As if the agent had read them, so that an edit outdates them and the policy can keep them out."""
    for path in (event.folder / name for name in _FILES):
        text = await run_sync(read_file, path)
        if text.strip() and text != UNKNOWN:
            await guard.record(ToolCall("Read", {"file_path": str(path)}), event.task, text)
