"""Whose words a prompt is. Hosts also submit a model's words as if the user had typed them."""

import re

from writegate.hooks.events import Event
from writegate_tools.guard.own_words import DISTINCTIVE, Phrase, recall, remember
from writegate_tools.guard.text_or_code import words_of
from writegate_tools.runtime import Runtime

_FROM_THE_HOST = re.compile(
    r"\s*<(?:task[-_]notification|system[-_](?:reminder|notification)|subagent_notification|[\w-]+-message\s)"
    r"|\s*<(?:teammate|agent|cross-session)-message\b"
)
_TAKE_A_PROMPT = ("CronCreate", "ScheduleWakeup", "Task", "Agent", "runSubagent", "manage_schedule")
_PLACE = "the agent's prompt"


def note_prompt_in_call(runtime: Runtime, event: Event) -> None:
    """In the ledger, since a scheduled prompt may come hours later."""
    if (
        not event.server
        and event.tool in _TAKE_A_PROMPT
        and (words := words_of(str(event.arguments.get("prompt", ""))))
    ):
        remember(runtime.ledger, runtime.task(event.task), [Phrase(words, _PLACE, anywhere=False)])


def is_the_users(runtime: Runtime, event: Event) -> bool:
    if event.in_sub_agent or _FROM_THE_HOST.match(event.prompt):
        return False
    said = f" {' '.join(words := words_of(event.prompt))} "
    return not any(
        phrase.words == words or (len(phrase.words) >= DISTINCTIVE and f" {' '.join(phrase.words)} " in said)
        for phrase in recall(runtime.ledger, runtime.task(event.task))
        if phrase.place == _PLACE
    )
