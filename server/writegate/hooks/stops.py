"""The hosts' stop hooks: what they send, and what they take for an answer."""

import json
from copy import deepcopy
from dataclasses import dataclass
from typing import Any

STOP_EVENTS = ("stop", "agentstop", "subagentstop", "afteragentresponse")
_HOOKS = {"copilot": ("agentStop", "subagentStop"), "cursor": ("afterAgentResponse", "stop", "subagentStop")}


@dataclass(frozen=True)
class Stop:
    text: str | None = None
    """The last message, where the host passes it on."""
    transcript: str = ""
    agent: str = ""
    """Empty for the main agent."""
    continued: bool = False
    """Whether a stop hook has already sent the agent back in this turn."""
    is_final: bool = True
    """False for a turn that was cut short, and for the helpers that a host runs for itself."""


def stop_in(name: str, fields: dict[str, Any]) -> Stop:
    text = next((fields[k] for k in ("last_assistant_message", "response", "summary", "text") if k in fields), None)
    is_sub_agent = name.lower() == "subagentstop" or ("agent_name" in fields and "stop_reason" in fields)
    agent = next((fields[k] for k in ("agent_id", "subagent_id", "agent_name", "task") if fields.get(k)), "sub-agent")
    return Stop(
        text=text if isinstance(text, str) else None,
        transcript=str(fields.get("agent_transcript_path" if is_sub_agent else "transcript_path", "")),
        agent=str(agent) if is_sub_agent else "",
        continued=bool(fields.get("stop_hook_active") or fields.get("loop_count")),
        is_final=fields.get("status", "completed") == "completed" and fields.get("agent_type") != "",
    )


def with_stop_hooks(host: str, settings: dict[str, Any]) -> dict[str, Any]:
    """Like the hook at the start, these never fail closed, which would keep the agent from stopping."""
    hooks = deepcopy(settings["hooks"])
    at_start = hooks.get("SessionStart") or hooks["sessionStart"]
    hooks |= {event: deepcopy(at_start) for event in _HOOKS.get(host, ("Stop", "SubagentStop"))}
    if host == "claude-code":
        # In auto mode a sub-agent hands its report over through a tool.
        hooks["PreToolUse"][0]["matcher"] += "|SubagentHandback"
    return settings | {"hooks": hooks}


def render_stop(host: str, name: str, feedback: str, warning: str) -> bytes:
    """`feedback` sends the agent back to work, and `warning` is for the user."""
    fields: dict[str, Any] = {"decision": "block", "reason": feedback} if feedback else {}
    lines = []
    if host == "cursor":
        # Its stop hooks have no way to tell the user anything.
        fields = {"followup_message": feedback} if feedback else {}
    elif host == "vscode" and feedback:
        fields["hookSpecificOutput"] = {"hookEventName": name, **fields}
    elif host == "copilot" and warning:
        lines = [{"type": "progress", "message": warning}]
    elif warning:
        fields["systemMessage"] = warning
    return "".join(f"{json.dumps(line)}\n" for line in (*lines, fields)).encode()
