"""What a hook answers, in each host's form."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal

from writegate.hooks.events import Event

_LONGEST_MESSAGE = 9_000
"""Claude Code moves anything over 10,000 characters to a file."""


@dataclass(frozen=True)
class Answer:
    decision: Literal["", "allow", "ask", "deny"] = ""
    """A pass is no decision, since `allow` would skip the host's own question to the user."""
    message: str = ""
    arguments: Mapping[str, Any] | None = None
    warning: str = ""
    """For the user."""


def can_ask(event: Event) -> bool:
    """Cursor accepts `ask` before a tool call, and then lets the call through."""
    return event.host != "cursor"


def render(event: Event, answer: Answer) -> bytes:
    message = answer.message
    if len(message) > _LONGEST_MESSAGE:
        message = f"{message[: _LONGEST_MESSAGE - 1_000]}\n…\n{message[-1_000:]}"
    fields = (_for_cursor if event.host == "cursor" else _for_claude_code_and_vscode)(event, answer, message)
    return json.dumps(_filled(fields)).encode() + b"\n"


def _for_claude_code_and_vscode(event: Event, answer: Answer, message: str) -> dict[str, Any]:
    stops = answer.decision in ("ask", "deny")
    decision = {"permissionDecision": answer.decision, "permissionDecisionReason": stops and message}
    # VS Code shows the reason to the user, and the context to the model.
    tells = not stops or (event.host == "vscode" and answer.decision == "deny")
    specific = _filled({**decision, "updatedInput": answer.arguments, "additionalContext": tells and message})
    nested = {"hookSpecificOutput": specific and {"hookEventName": event.name, **specific}}
    # VS Code's Copilot harness reads the same things from the top.
    flat = {**decision, "modifiedArgs": answer.arguments} if event.host == "vscode" else {}
    return {**nested, **flat, "systemMessage": answer.warning}


def _for_cursor(event: Event, answer: Answer, message: str) -> dict[str, Any]:
    if answer.decision == "deny":
        return {"permission": "deny", "agent_message": message, "user_message": message}
    # A hook that fails closed has failed unless it says `allow`.
    if event.moment == "before" or event.name == "beforeReadFile":
        return {"permission": "allow", "updated_input": answer.arguments}
    if event.moment == "prompt":
        return {"continue": True}
    return {"additional_context": event.name in ("sessionStart", "postToolUse") and message}


def _filled(fields: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if value}
