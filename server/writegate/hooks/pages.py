"""Claude Code's `Artifact`, which publishes a file as a web page."""

from writegate.hooks.events import Event
from writegate_tools.evidence.readers.html_text import visible_text
from writegate_tools.guard import Clearance, Guard, Prose, ToolCall
from writegate_tools.guard.arguments import untagged
from writegate_tools.work.shell import UNKNOWN, read_file


def publishes_a_page(event: Event) -> bool:
    return event.tool == "Artifact" and not event.server and bool(event.arguments.get("file_path"))


async def check_page(guard: Guard, event: Event) -> Clearance:
    rule = guard.treatment(ToolCall(event.tool, event.arguments)).rule
    if rule.treat != "write":
        return Clearance(True, event.arguments)
    path = event.folder / str(event.arguments["file_path"])
    if UNKNOWN in (page := read_file(path)):
        return guard.refuse(event.tool, f"`{path}` cannot be read as text of up to 1 MB")
    texts = [str(event.arguments.get(name) or "") for name in rule.prose]
    texts.append(page if path.suffix.lower() == ".md" else visible_text(page).text)
    if any(untagged(text) != text for text in texts):
        return guard.refuse(event.tool, "the page has [REF|…] tags. Take them out and call again")
    return await guard.check_prose(event.tool, [Prose(text, rule.surface) for text in texts], event.task)
