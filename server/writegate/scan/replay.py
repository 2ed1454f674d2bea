"""One conversation through the hooks' responder, by the transcript's clock and with none of today's files."""

import json
import re
from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from writegate.hooks.events import Event, read_event
from writegate.hooks.final_answer import FINAL_ANSWER, SUB_AGENT_REPORT
from writegate.hooks.responder import Responder
from writegate.hooks.results import edits_of
from writegate.scan.files import follow
from writegate.scan.writes import Outcome, ScannedWrite
from writegate.transcripts import Conversation, Step
from writegate_tools.errors import InvalidInput
from writegate_tools.guard import Clearance, Guard
from writegate_tools.ledger.writes import writes_after
from writegate_tools.runtime import Runtime
from writegate_tools.work.disk import replaying

Progress = Callable[[int], None]
"""Takes the number of steps that are done, from 0."""

_OUTCOMES: dict[bool | None, Outcome] = {False: "done", True: "failed", None: "unknown"}
_SURFACES = {"commit": r"\bgit\b.*\b(?:commit|tag)\b", "pull_request": r"\b(?:pr|mr|pull.request)\b"}
_MOST_DECISIONS_IN_CALL = 1_000


class _Observer(Guard):
    """A write that cannot be checked has no decision, so it is noted here."""

    def __init__(self, runtime: Runtime) -> None:
        super().__init__(runtime, observe=True)
        self.unchecked: list[tuple[str, str]] = []

    def refuse(self, tool: str, reason: str, arguments: Mapping[str, Any] | None = None) -> Clearance:
        self.unchecked.append((tool, reason))
        return super().refuse(tool, reason, arguments)


class Replay:
    def __init__(self, runtime: Runtime, conversation: Conversation, task: str) -> None:
        self._runtime, self._conversation, self._task = runtime, conversation, task
        self._guard = _Observer(runtime)
        self._responder = Responder(self._guard, answers=True)
        self._files: dict[Path, str] = {}
        self._awaiting: dict[str, list[ScannedWrite]] = {}
        self._evidence_bytes, self._has_edits = 0, False
        with runtime.ledger.reading() as db:
            self._last_decision = db.last_id("decisions")

    async def run(self, progress: Progress) -> list[ScannedWrite]:
        writes: list[ScannedWrite] = []
        progress(0)
        with replaying(self._files):
            for done, step in enumerate(self._conversation.steps, 1):
                try:
                    await self._play(step)
                except InvalidInput as error:
                    if step.payload["hook_event_name"] == "PreToolUse":
                        self._guard.refuse(str(step.payload["tool_name"]), str(error))
                    else:
                        self._conversation.unreadable_lines.append(step.line)
                if step.payload["hook_event_name"] == "PreToolUse" or step.answer:
                    self._awaiting[step.call] = self._new_writes(step)
                    writes += self._awaiting[step.call]
                progress(done)
        return writes

    async def _play(self, step: Step) -> None:
        self._runtime.clock = lambda: step.at
        event = read_event(self._conversation.host, json.dumps({**step.payload, "session_id": self._task}).encode())
        if event.on_own_server and not event.is_own_tool:
            # The hooks leave such a call to the gateway, which is not here.
            event = replace(event, server="mcp")
        self._files |= {event.folder / path: text for path, text in step.files.items()}
        await self._responder.respond(event)
        follow(self._files, event, self._guard)
        self._note_result(step, event)

    def _note_result(self, step: Step, event: Event) -> None:
        self._evidence_bytes += len(event.prompt.encode(errors="replace"))
        if event.output:
            self._has_edits = self._has_edits or bool(edits_of(self._guard, event))
            self._evidence_bytes += len((event.output.text or "").encode(errors="replace"))
            for write in self._awaiting.pop(step.call, []):
                write.outcome = _OUTCOMES[event.output.failed] if event.output.ran else "failed"

    def _new_writes(self, step: Step) -> list[ScannedWrite]:
        """From the ledger, where their secrets are masked."""
        ledger = self._runtime.ledger
        where: dict[str, Any] = {"at": step.at, "transcript": step.path, "line": step.line}
        where |= {"outcome": "done" if step.answer else "unknown", "evidence_bytes": self._evidence_bytes}
        where["lacks_evidence"] = self._conversation.lacks_its_beginning and not self._has_edits
        writes = []
        for logged in ledger.decisions_where("decisions.id > ?", [self._last_decision], _MOST_DECISIONS_IN_CALL)[::-1]:
            result, self._last_decision = logged.result, int(logged.result.id.removeprefix("v_"))
            tool = next((write.tool for write in writes_after(ledger, result.id)), "")
            writes.append(ScannedWrite(logged.text, result.surface, tool, result=result, **where))
        for tool, reason in self._guard.unchecked:
            task = self._runtime.task(self._task)
            text, why = (ledger.masked(t.encode(errors="replace").decode(), task) for t in (_call_text(step), reason))
            # The rest of a reason tells the agent how to rephrase its call.
            why = re.split(r"\. (?=[A-Z])", why)[0]
            writes.append(ScannedWrite(text, _surface(tool, why), tool, result=None, reason=why, **where))
        self._guard.unchecked.clear()
        return writes


def _call_text(step: Step) -> str:
    match step.payload.get("tool_input", step.answer):
        case {"command": str(text)} | {"cmd": str(text)} | str(text):
            return text
        case arguments:
            return json.dumps(arguments, ensure_ascii=False)


def _surface(tool: str, reason: str) -> str:
    """A refusal names only the program that would have written."""
    if tool in (FINAL_ANSWER, SUB_AGENT_REPORT):
        return "chat"
    return next((name for name, pattern in _SURFACES.items() if re.search(pattern, f"{tool} {reason}")), "ticket")
