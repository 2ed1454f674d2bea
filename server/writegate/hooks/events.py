"""The hosts' payloads, read into one form. A payload's own shape counts, since one host runs another's hooks."""

import json
import re
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Literal

from writegate.hooks.outputs import Output, decoded, failure_in, output_in
from writegate_tools.errors import InvalidInput

Moment = Literal["start", "prompt", "before", "after", "other"]
OWN_TOOLS = ("register_source", "cite", "verify_write")
_MOMENTS: dict[str, Moment] = {
    "sessionstart": "start",
    **dict.fromkeys(("userpromptsubmit", "beforesubmitprompt"), "prompt"),
    **dict.fromkeys(("pretooluse", "beforeshellexecution", "beforemcpexecution"), "before"),
    **dict.fromkeys(("posttooluse", "posttoolusefailure", "beforereadfile"), "after"),
    **dict.fromkeys(("aftershellexecution", "aftermcpexecution", "afterfileedit"), "after"),
}
_RESULTS = ("tool_response", "tool_output", "tool_result", "result_json", "output", "content")
# These events of Cursor's have the tool's arguments at the top, and no name for it.
_IMPLIED = {
    "beforeshellexecution": ("Shell", "command"),
    "aftershellexecution": ("Shell", "command"),
    "beforereadfile": ("Read", "file_path"),
    "afterfileedit": ("Edit", "file_path", "edits"),
}
_SHELLS = "bash powershell shell monitor run_terminal_cmd run_in_terminal runinterminal runterminalcommand"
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

    @property
    def command(self) -> str | None:
        """What a shell is given, if this is a call to one."""
        if self.server or self.tool.lower() not in (*_SHELLS.split(), "send_to_terminal"):
            return None
        if not isinstance(command := self.arguments.get("command", ""), str):
            raise InvalidInput(f"the `command` of `{self.tool}` is not a string")
        return command

    @property
    def can_rewrite(self) -> bool:
        return self.name.lower() == "pretooluse"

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
    host = "cursor" if fields.keys() & {"cursor_version", "conversation_id"} else host
    name = str(fields.get("hook_event_name") or _event_implied(fields))
    task = re.sub(r"[^ -~]", "_", str(fields.get("conversation_id") or fields.get("session_id") or ""))
    moment = _MOMENTS.get(name.lower(), "other")
    event = Event(host, name, moment, task[-_LONGEST_TASK:], _folder(fields), str(fields.get("prompt", "")))
    return _with_call(event, fields) if moment in ("before", "after") else event


def _event_implied(fields: dict[str, Any]) -> str:
    if "tool_name" in fields:
        return "PostToolUse" if fields.keys() & set(_RESULTS) else "PreToolUse"
    if "prompt" in fields:
        return "UserPromptSubmit"
    raise InvalidInput("the hook's input has no `hook_event_name`")


def _folder(fields: dict[str, Any]) -> Path:
    """Without one, a relative path names no file, and so a write that needs the file is refused."""
    roots = fields.get("workspace_roots")
    return Path(str(fields.get("cwd") or (roots[0] if isinstance(roots, list) and roots else Path.cwd())))


def _with_call(event: Event, fields: dict[str, Any]) -> Event:
    name, arguments = str(fields.get("tool_name", "")), decoded(fields.get("tool_input", fields.get("tool_args", {})))
    if implied := _IMPLIED.get(event.name.lower()):
        name, arguments = implied[0], {key: fields[key] for key in implied[1:] if key in fields}
    if not name:
        raise InvalidInput(f"the input of `{event.name}` has no `tool_name`")
    if not isinstance(arguments, dict):
        arguments = {"command" if name.lower() in _SHELLS.split() else "input": arguments}
    server, tool = _server_and_tool(name, is_mcp="mcp" in event.name.lower())
    if server == "mcp":
        server = str(fields.get("mcp_server_name") or server)
    folder = event.folder / str(arguments.get("working_directory") or arguments.get("cwd") or "")
    event = replace(event, tool=tool, server=server, arguments=arguments, folder=folder)
    if event.moment == "before":
        return event
    if "failure" in event.name.lower():
        return replace(event, output=failure_in(fields))
    result = next((fields[key] for key in _RESULTS if key in fields), None)
    return replace(event, output=output_in(decoded(result) if "tool_output" in fields else result, bool(server)))


def _server_and_tool(name: str, is_mcp: bool) -> tuple[str, str]:
    if both := re.fullmatch(r"mcp__(.+?)__(.+)|mcp_(writegate)_(.+)", name):
        return both[1] or both[3], both[2] or both[4]
    # VS Code joins server and tool with one underscore, so the policy tries each place to part them.
    if is_mcp or name.startswith(("MCP:", "mcp_")):
        return "mcp", name.removeprefix("MCP:")
    return "", name
