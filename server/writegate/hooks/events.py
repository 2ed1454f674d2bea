"""The hosts' payloads, read into one form. A payload's own shape counts, since one host runs another's hooks."""

import json
import re
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Literal

from writegate.hooks.outputs import Output, decoded, failure_in, output_in
from writegate.hooks.stops import STOP_EVENTS, Stop, stop_in
from writegate.hooks.tool_names import SHELL_READERS, SHELLS, known_call, server_and_tool, typed_in
from writegate_tools.errors import InvalidInput

Moment = Literal["start", "prompt", "before", "after", "stop", "other"]
OWN_TOOLS = ("register_source", "cite", "verify_write")
_MOMENTS: dict[str, Moment] = {
    **dict.fromkeys(("sessionstart", "subagentstart"), "start"),
    **dict.fromkeys(("userpromptsubmit", "userpromptsubmitted", "beforesubmitprompt"), "prompt"),
    **dict.fromkeys(("pretooluse", "beforeshellexecution", "beforemcpexecution"), "before"),
    **dict.fromkeys(("posttooluse", "posttoolusefailure", "beforereadfile"), "after"),
    **dict.fromkeys(("aftershellexecution", "aftermcpexecution", "afterfileedit"), "after"),
    **dict.fromkeys(STOP_EVENTS, "stop"),
}
_RESULTS = ("tool_response", "tool_output", "tool_result", "result_json", "output", "content")
# These events of Cursor's have the tool's arguments at the top, and no name for it.
_IMPLIED = {
    "beforeshellexecution": ("Shell", "command"),
    "aftershellexecution": ("Shell", "command"),
    "beforereadfile": ("Read", "file_path"),
    "afterfileedit": ("Edit", "file_path", "edits"),
}
_FOLDERS = ("working_directory", "workdir", "cwd")
_OWN_SERVER = re.compile(r"(?i)(?:plugin[_:].+[_:]|user-)?writegate")
_LONGEST_TASK = 100


@dataclass(frozen=True)
class Event:
    host: str
    name: str
    moment: Moment
    task: str
    folder: Path
    prompt: str = ""
    tool: str = ""
    server: str = ""
    """Empty for a host's own tool, and `mcp` where the host does not say which server it is."""
    arguments: dict[str, Any] = field(default_factory=dict)
    output: Output | None = None
    stop: Stop | None = None
    workspace: Path = Path()
    """The conversation's folder, where `folder` is the call's."""
    transcript: str = ""
    in_sub_agent: bool = False
    in_auto_mode: bool = False
    batched: tuple["Event", ...] = ()
    """Further calls that the same answer decides."""

    @property
    def command(self) -> str | None:
        """What a shell is given, if this is a call to one."""
        if not self.server and (typed := typed_in(self.tool, self.arguments)) and self.moment == "before":
            return typed
        if self.server or self.tool.lower() not in SHELLS:
            return None
        if not isinstance(command := self.arguments.get("command", ""), str):
            raise InvalidInput(f"the `command` of `{self.tool}` is not a string")
        return command

    @property
    def can_rewrite(self) -> bool:
        """In auto mode Claude Code may deny an MCP call that a hook changed after it had reviewed it."""
        is_reviewed = self.in_auto_mode and bool(self.server)
        return self.name.lower() == "pretooluse" and not (is_reviewed or typed_in(self.tool, self.arguments))

    @property
    def on_own_server(self) -> bool:
        return bool(_OWN_SERVER.fullmatch(self.server))

    @property
    def is_own_tool(self) -> bool:
        """The user may have given the server any name, and another server may have a `cite`."""
        name = next((name for name in OWN_TOOLS if self.tool == name or self.tool.endswith(f"_{name}")), "")
        shaped = {"register_source": {"provenance"}, "cite": {"claim", "claims"}, "verify_write": {"surface"}}
        return bool(self.server and name and (self.on_own_server or shaped[name] & self.arguments.keys()))


def read_event(host: str, payload: bytes) -> Event:
    try:
        given = json.loads(payload.decode("utf-8-sig", errors="replace"), strict=False)
    except (ValueError, RecursionError) as error:
        raise InvalidInput(f"the hook's input is not JSON ({error})") from error
    if not isinstance(given, dict):
        raise InvalidInput("the hook's input is not a JSON object")
    fields = {re.sub("(?<=[a-z])(?=[A-Z])", "_", key).lower(): v for key, v in given.items() if v is not None}
    host = _sender(host, given)
    name = str(fields.get("hook_event_name") or _event_implied(fields))
    task = re.sub(r"[^ -~]", "_", str(fields.get("conversation_id") or fields.get("session_id") or ""))
    moment = _MOMENTS.get(name.lower(), "other")
    roots = fields.get("workspace_roots")
    root = roots[0] if isinstance(roots, list) and roots else None
    event = Event(
        host,
        name,
        moment,
        task[-_LONGEST_TASK:],
        _folder(fields.get("cwd") or root),
        str(fields.get("prompt") or fields.get("initial_prompt") or ""),
        workspace=_folder(root or fields.get("cwd")),
        transcript=str(fields.get("transcript_path", "")),
        in_sub_agent="agent_id" in fields,
        in_auto_mode=fields.get("permission_mode") == "auto",
    )
    if moment == "stop":
        return replace(event, stop=stop_in(name, fields))
    return _with_calls(event, fields) if moment in ("before", "after") else event


def _sender(host: str, given: dict[str, Any]) -> str:
    if given.keys() & {"cursor_version", "conversation_id"}:
        return "cursor"
    if host in ("claude-code", "vscode") and given.keys() & {"toolName", "toolCalls", "tool_result"}:
        return "copilot"
    is_vscode = isinstance(given.get("timestamp"), str) and not given.keys() & {"permission_mode", "tool_result"}
    return "vscode" if is_vscode and host in ("claude-code", "copilot") else host


def _event_implied(fields: dict[str, Any]) -> str:
    """Copilot does not name the event."""
    if fields.keys() & {"tool_name", "tool_calls"}:
        return (
            "PostToolUse"
            if fields.keys() & {*_RESULTS}
            else "PostToolUseFailure"
            if "error" in fields
            else "PreToolUse"
        )
    marks = {
        "prompt": "UserPromptSubmit",
        "source": "SessionStart",
        "stop_reason": "Stop",
        "agent_name": "SubagentStart",
    }
    if name := next((name for field, name in marks.items() if field in fields), None):
        return name
    raise InvalidInput("the hook's input has no `hook_event_name`")


def _folder(given: object) -> Path:
    """Without one, a relative path names no file, and so a write that needs the file is refused."""
    # Cursor on Windows gives the path of a URL: `/c:/work`.
    return Path(re.sub(r"^/(?=[A-Za-z]:[/\\])", "", str(given or Path.cwd())))


def _with_calls(event: Event, fields: dict[str, Any]) -> Event:
    calls = fields.get("tool_calls")
    if "tool_name" in fields or not (calls and isinstance(calls, list) and all(isinstance(c, dict) for c in calls)):
        return _with_call(event, fields)
    first, *others = (_with_call(event, {"tool_name": c.get("name", ""), "tool_args": c.get("args")}) for c in calls)
    return replace(first, batched=tuple(others))


def _with_call(event: Event, fields: dict[str, Any]) -> Event:
    name, given = str(fields.get("tool_name", "")), decoded(fields.get("tool_input", fields.get("tool_args", {})))
    if implied := _IMPLIED.get(event.name.lower()):
        name, given = implied[0], {key: fields[key] for key in implied[1:] if key in fields}
    if not name:
        raise InvalidInput(f"the input of `{event.name}` has no `tool_name`")
    name, arguments = known_call(event.host, name, given)
    server, tool = server_and_tool(event.host, name, is_mcp="mcp" in event.name.lower())
    if server == "mcp":
        server = str(fields.get("mcp_server_name") or server)
    folder = event.folder / next((str(arguments[key]) for key in _FOLDERS if arguments.get(key)), "")
    event = replace(event, tool=tool, server=server, arguments=arguments, folder=folder)
    if event.moment == "before":
        return event
    if "failure" in event.name.lower():
        return replace(event, output=failure_in(fields))
    result = next((fields[key] for key in _RESULTS if key in fields), None)
    if event.host == "codex" and tool == "apply_patch" and isinstance(result, str):
        return replace(event, output=Output(result, failed="Success." not in result))
    from_shell = not server and tool.lower() in (*SHELLS, *SHELL_READERS)
    result = decoded(result) if "tool_output" in fields else result
    return replace(event, output=output_in(result, event.host, bool(server), from_shell))
