"""What Writegate does at each moment of a conversation."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from anyio.to_thread import run_sync

from writegate.hooks.answers import Answer, can_ask
from writegate.hooks.commands import Commands
from writegate.hooks.conversations import Conversations
from writegate.hooks.events import Event
from writegate.hooks.final_answer import FinalAnswers
from writegate.hooks.handover import announce
from writegate.hooks.host_files import codex_folder
from writegate.hooks.pages import check_page, publishes_a_page
from writegate.hooks.project_instructions import capture_instructions
from writegate.hooks.prompts import is_the_users, note_prompt_in_call
from writegate.hooks.protected import Protected
from writegate.hooks.results import Results, call_in, edits_of
from writegate_tools.guard import OBSERVING, Clearance, Guard
from writegate_tools.guard.arguments import untagged
from writegate_tools.guard.clearance import findings_text
from writegate_tools.guard.prose import prose_leaves

INTRODUCTION = (
    "Writegate is on. It captures each tool result as a source with a key such as d_3, so do not register those. "
    "Before a comment, issue, pull request, commit or runbook edit is written, it checks each claim in the text "
    "against those sources: state only what you have seen, and read again whatever may have changed. "
    "Put the text in the command itself, or in a file saved beforehand. A refusal names each claim and its fix."
)
_TAGS_STAY = "its tags cannot be taken out in this hook. Send the text without [REF|…] tags"


class Responder:
    def __init__(self, guard: Guard, answers: bool = False) -> None:
        self._final_answers = FinalAnswers(guard) if answers else None
        self.guard, self.protected = guard, Protected(guard.runtime)
        self._commands = Commands(guard, self.protected)
        self._conversations, self._results = Conversations(guard.runtime), Results(guard, self._commands)

    async def respond(self, event: Event) -> Answer:
        event = await run_sync(self._placed, event)
        if self._final_answers and (final := await self._final_answers.respond(event)):
            return final
        match event.moment:
            case "start":
                await self.guard.enter(event.task)
                await capture_instructions(self.guard, event)
                label = f" In Writegate's own tools, `task` is `{event.task}`." if event.task else ""
                return Answer(message=f"{INTRODUCTION}{label} {OBSERVING * self.guard.observe}".strip())
            case "prompt" if await run_sync(is_the_users, self.guard.runtime, event):
                capture = await self.guard.capture(event.prompt, "recorded", "the user's message", event.task)
                return self._results.told(capture)
            case "before" if event.batched:
                answers = [await self.respond(replace(call, batched=(), name="")) for call in (event, *event.batched)]
                refusals = [answer.message for answer in answers if answer.decision in ("ask", "deny")]
                warning = "\n".join(answer.warning for answer in answers if answer.warning)
                return Answer("deny", "\n\n".join(refusals)) if refusals else Answer(message=warning, warning=warning)
            case "before":
                answer = await self._before(event)
                if event.server and answer.decision != "deny" and (event.on_own_server or event.host == "cursor"):
                    await run_sync(announce, self.guard.runtime, event.task, answer.arguments or event.arguments)
                return answer
            case "after":
                return await self._results.record(event)
        return Answer()

    def _placed(self, event: Event) -> Event:
        event = replace(event, task=self._conversations.task_of(event))
        note_prompt_in_call(self.guard.runtime, event)
        is_codex_command = event.host == "codex" and event.transcript and event.command
        return replace(event, folder=codex_folder(event)) if is_codex_command else event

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
            return self._decided(event, clearances, {"command": command} if command != event.command else {})
        if publishes_a_page(event):
            return self._decided(event, [await check_page(self.guard, event)], {})
        call, edits = call_in(event), edits_of(self.guard, event)
        prose = [] if event.can_rewrite else prose_leaves(call, self.guard.treatment(call))
        if any(untagged(leaf.text) != leaf.text for leaf in prose) and not self.guard.observe:
            # Before the check, which would spend a person's approval.
            return self._decided(event, [self.guard.refuse(call.label, _TAGS_STAY)], {})
        self._results.expect(event.task, edits)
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
            message = "\n".join(dict.fromkeys(c.message for c in clearances if c.message))
            return replace(answer, message=message, warning="\n".join(c.warning for c in clearances if c.warning))
        if can_ask(event) and all(clearance.asks for clearance in stopped):
            findings = findings_text([result for clearance in stopped for result in clearance.refused])
            question = "Writegate did not pass this text. If you allow it, that is recorded as your override."
            return replace(answer, decision="ask", message=f"{question}\n{findings}")
        return Answer("deny", "\n\n".join(clearance.message for clearance in stopped))
