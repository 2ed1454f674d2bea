"""What a hook answers, in each host's form."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal

from writegate.hooks.events import Event
from writegate.hooks.stops import render_stop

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
    """Cursor and Codex accept `ask` before a tool call, and then let the call through."""
    return event.host not in ("cursor", "codex")


def render(event: Event, answer: Answer) -> bytes:
    message = answer.message
    if len(message) > _LONGEST_MESSAGE:
        message = f"{message[: _LONGEST_MESSAGE - 1_000]}\n…\n{message[-1_000:]}"
    if event.stop:
        return render_stop(event.host, event.name, message if answer.decision == "deny" else "", answer.warning)
    form = {"cursor": _for_cursor, "copilot": _for_copilot, "vscode": _for_vscode}.get(event.host, _nested)
    # Copilot shows its user only lines of this form, and takes them out before it reads the answer.
    shown = [{"type": "progress", "message": answer.warning}] if event.host == "copilot" and answer.warning else []
    return "".join(f"{json.dumps(line)}\n" for line in (*shown, _filled(form(event, answer, message)))).encode()


def _nested(event: Event, answer: Answer, message: str) -> dict[str, Any]:
    """Claude Code's form, which Codex and VS Code also read."""
    stops = answer.decision in ("ask", "deny")
    # Codex takes new arguments only with `allow`, which there skips no question to the user.
    decision = answer.decision or ("allow" if event.host == "codex" and answer.arguments else "")
    specific = {
        "permissionDecision": decision,
        "permissionDecisionReason": stops and message,
        "updatedInput": answer.arguments,
        # VS Code shows the reason to the user, and the context to the model.
        "additionalContext": (not stops or (event.host == "vscode" and decision == "deny")) and message,
    }
    nested = _filled(specific) and {"hookEventName": event.name, **_filled(specific)}
    return {"hookSpecificOutput": nested, "systemMessage": answer.warning}


def _for_copilot(_event: Event, answer: Answer, message: str) -> dict[str, Any]:
    said = "permissionDecisionReason" if answer.decision in ("ask", "deny") else "additionalContext"
    return {"permissionDecision": answer.decision, said: message, "modifiedArgs": answer.arguments}


def _for_vscode(event: Event, answer: Answer, message: str) -> dict[str, Any]:
    """Its own harness reads the one form, and its Copilot harness the other."""
    return _nested(event, answer, message) | _for_copilot(event, answer, message)


def _for_cursor(event: Event, answer: Answer, message: str) -> dict[str, Any]:
    if answer.decision == "deny":
        return {"permission": "deny", "agent_message": message, "user_message": message}
    # A hook that fails closed has failed unless it says `allow`.
    if event.moment == "before" or event.name in ("beforeReadFile", "subagentStart"):
        told = {"user_message": answer.warning, "agent_message": answer.warning and message}
        return {"permission": "allow", "updated_input": answer.arguments, **told}
    if event.moment == "prompt":
        return {"continue": True}
    return {"additional_context": event.name in ("sessionStart", "postToolUse") and message}


def _filled(fields: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if value}
