"""The answer when the warm process gives none: whatever may be a write is refused, and other work goes on."""

import json
import re
import threading
from pathlib import Path

from writegate.hooks.answers import Answer, render
from writegate.hooks.events import Event, read_event

_PARSE_SECONDS = 5
_LONGEST_COMMAND = 20_000
# Without the policy, only the names that plainly write no prose are known.
_CODE = re.compile(r"(?i)\.(?:py|pyi|[cm]?[jt]sx?|go|rs|java|kt|c|h|cc|cpp|cs|swift|rb|php|sql|css|sh|log)$")
_READS = re.compile(
    r"(?i)read\w*|grep\w*|glob|ls|list_dir|\w*search|get_\w+|webfetch|fetch_webpage|view|task|agent|\w*todo\w*"
    r"|web_fetch|askuserquestion"
)


class _EveryFile:
    def __contains__(self, _path: object) -> bool:
        return True


def answer_alone(host: str, payload: bytes, reason: str, observing: bool) -> bytes:
    event = read_event(host, payload)
    repair = "If it happens again, tell the user to run `writegate doctor`."
    if event.stop:
        return render(
            event, Answer(warning=f"Writegate could not check the last message, which is not a pass: {reason}.")
        )
    if event.moment != "before":
        lost = "" if event.moment == "start" else " This was not captured, so it supports no claim."
        warning = f"Writegate is not working: {reason}."
        return render(event, Answer(message=f"{warning}{lost} {repair}", warning=warning))
    if not any(map(_may_write, (event, *event.batched))):
        return render(event, Answer())
    if observing:
        return render(event, Answer(message=f"Writegate is only observing, and could not check this call: {reason}."))
    message = f"Writegate refused `{event.tool}`, and nothing was written. It could not be checked: {reason}. {repair}"
    return render(event, Answer("deny", message))


def _may_write(event: Event) -> bool:
    if event.server:
        return not event.is_own_tool
    if (command := event.command) is None:
        paths = re.findall(r'"(?:file_path|filePath|path)": "([^"]*)"', json.dumps(event.arguments))
        patch = "\n".join(map(str, event.arguments.values())) if event.tool == "apply_patch" else ""
        paths += re.findall(r"(?m)^\*\*\* (?:\w+ File|Move to): (.*\S)", patch)
        return not (_READS.fullmatch(event.tool) or (paths and all(map(_CODE.search, paths))))
    harmless = threading.Event()
    # The command itself may be what the warm process could not cope with.
    parsing = threading.Thread(target=_parse, args=(event, command, harmless), daemon=True)
    if len(command) <= _LONGEST_COMMAND:
        parsing.start()
        parsing.join(_PARSE_SECONDS)
    return not harmless.is_set()


def _parse(event: Event, command: str, harmless: threading.Event) -> None:
    from writegate_tools.work.shell import effects_of

    effects = effects_of(command, event.folder, tool=event.tool, own_files=_EveryFile())
    documents = [
        edit for edit in effects.edits if not (_CODE.search(edit.path.name) or edit.path == Path(event.folder))
    ]
    if not (effects.posts or effects.commits or effects.refusals or documents):
        harmless.set()
