"""What Writegate does at each moment of a conversation."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from anyio.to_thread import run_sync

from writegate.hooks.answers import Answer, can_ask
from writegate.hooks.commands import Commands
from writegate.hooks.events import Event
from writegate.hooks.final_answer import FinalAnswers
from writegate.hooks.handover import announce
from writegate.hooks.protected import Protected
from writegate_tools.guard import OBSERVING, Capture, Clearance, Guard, ToolCall
from writegate_tools.guard.clearance import findings_text
from writegate_tools.guard.edits import Edit, edits_in

INTRODUCTION = (
    "Writegate is on. It captures each tool result as a source with a key such as d_3, so do not register those. "
    "Before a comment, issue, pull request, commit or runbook edit is written, it checks each claim in the text "
    "against those sources: state only what you have seen, and read again whatever may have changed. "
    "Put the text in the command itself, or in a file saved beforehand. A refusal names each claim and its fix."
)
# A host hands these to the model as if the user had typed them, but they are another model's words.
_NOT_THE_USER = re.compile(r"\s*<(?:task-notification|teammate-message|agent-message|system-reminder)\b")
_TAGS_STAY = "its tags cannot be taken out in this hook. Send the text without [REF|…] tags"


class Responder:
    def __init__(self, guard: Guard, answers: bool = False) -> None:
        self._final_answers = FinalAnswers(guard) if answers else None
        self.guard, self.protected = guard, Protected(guard.runtime)
        self._commands = Commands(guard, self.protected)
        self._awaited: set[tuple[str, str]] = set()

    async def respond(self, event: Event) -> Answer:
        if self._final_answers and (final := await self._final_answers.respond(event)):
            return final
        match event.moment:
            case "start":
                await self.guard.enter(event.task)
                label = f" In Writegate's own tools, `task` is `{event.task}`." if event.task else ""
                return Answer(message=f"{INTRODUCTION}{label} {OBSERVING * self.guard.observe}".strip())
            case "prompt" if not _NOT_THE_USER.match(event.prompt):
                return self._told(await self.guard.capture(event.prompt, "recorded", "the user's message", event.task))
            case "before" if event.batched:
                answers = [await self.respond(replace(call, batched=(), name="")) for call in (event, *event.batched)]
                refusals = [answer.message for answer in answers if answer.decision in ("ask", "deny")]
                return Answer("deny", "\n\n".join(refusals)) if refusals else Answer()
            case "before":
                answer = await self._before(event)
                if event.server and answer.decision != "deny" and (event.on_own_server or event.host == "cursor"):
                    await run_sync(announce, self.guard.runtime, event.task, answer.arguments or event.arguments)
                return answer
            case "after":
                return self._told(await self._after(event))
        return Answer()

    async def _before(self, event: Event) -> Answer:
        if event.is_own_tool:
            await self.guard.enter(event.task)
            # These tools only add to the ledger, and a host may not apply new arguments without a decision.
            return Answer("allow" if event.on_own_server else "", arguments={**event.arguments, "task": event.task})
        if event.on_own_server:
            # The gateway checks it; a second check would spend a person's approval.
            return Answer()
        if event.command is not None:
            clearances, command = await self._commands.check(event)
            return self._decided(event, clearances, {"command": command} if event.command else {})
        call, edits = _call(event), self._edits(event)
        self._awaited.update((event.task, edit.path) for edit in edits)
        if reason := await run_sync(self.protected.refusal_of_tool, edits):
            return self._decided(event, [self.guard.refuse(call.label, reason)], {})
        clearance = await self.guard.check(call, event.task)
        return self._decided(event, [clearance], clearance.arguments)

    def _decided(self, event: Event, clearances: Sequence[Clearance], changed: Mapping[str, Any]) -> Answer:
        arguments = {**event.arguments, **changed}
        answer = Answer(arguments=arguments if arguments != event.arguments else None)
        if answer.arguments and not event.can_rewrite:
            clearances = [*clearances, self.guard.refuse(event.tool, _TAGS_STAY)]
        stopped = [clearance for clearance in clearances if not clearance.passes]
        if not stopped:
            return replace(answer, message="\n".join(dict.fromkeys(c.message for c in clearances if c.message)))
        if can_ask(event) and all(clearance.asks for clearance in stopped):
            findings = findings_text([result for clearance in stopped for result in clearance.refused])
            question = "Writegate did not pass this text. If you allow it, that is recorded as your override."
            return replace(answer, decision="ask", message=f"{question}\n{findings}")
        return Answer("deny", "\n\n".join(clearance.message for clearance in stopped))

    async def _after(self, event: Event) -> Capture | None:
        output = event.output
        if not output or not output.ran or event.is_own_tool or event.on_own_server:
            return None
        if event.command is not None:
            return await self._commands.record(event, output)
        call = _call(event)
        edits = [] if output.failed else self._edits(event)
        self._commands.note_written(event.task, [Path(edit.path) for edit in edits])
        for edit in edits:
            # With no sight of the file beforehand, what is on disk cannot show which words are the agent's.
            if (event.task, edit.path) not in self._awaited:
                await self.guard.note_edit(event.task, edit.path, "\n".join(edit.added_lines))
        self._awaited -= {(event.task, edit.path) for edit in edits}
        if output.text is None and not self.guard.treatment(call).is_write:
            return None
        return await self.guard.record(call, event.task, output.text or "", output.failed)

    def _edits(self, event: Event) -> list[Edit]:
        treatment = self.guard.treatment(_call(event))
        found = edits_in(event.arguments, treatment.rule) if treatment.kind == "edit" else []
        return [replace(edit, path=str(event.folder / edit.path)) for edit in found]

    def _told(self, capture: Capture | None) -> Answer:
        if capture is None:
            return Answer()
        parts = (f"Writegate kept this as {capture.key} ({capture.provenance}).", capture.notice)
        return Answer(message=" ".join(filter(None, (*parts, OBSERVING * self.guard.observe))))


def _call(event: Event) -> ToolCall:
    # Many of VS Code's own tools take an `explanation`, which only its user sees.
    arguments = {name: value for name, value in event.arguments.items() if event.server or name != "explanation"}
    return ToolCall(event.tool, arguments, event.server)
