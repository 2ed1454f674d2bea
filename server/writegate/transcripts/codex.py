"""Codex's transcripts, which it calls rollouts."""

import json
import re
import shlex
from pathlib import Path
from typing import Any

from writegate.transcripts.conversation import Reader, Record, text_in

_SHELLS = ("exec_command", "shell_command", "shell", "container.exec")
_HEADER = re.compile(r"(?:(?:Chunk ID|Wall time|Exit code|Process|Original token|Total output)[^\n]*\n)+Output:\n?")
_STATUS = re.compile(r"(?:Exit code:|exited with code) (-?\d+)")
_SESSION = re.compile(r"running with session ID (\d+)")


class CodexReader(Reader):
    host = "codex"

    def __init__(self, path: Path) -> None:
        super().__init__(path)
        self._polls: dict[str, str] = {}

    @property
    def _agent(self) -> str:
        return self.conversation.id if self.conversation.parent else ""

    def read(self, record: Record) -> None:
        item = record.get("payload", {})
        match record["type"], item:
            case "session_meta", _ if not self.conversation.id:
                self.conversation.id, self.conversation.parent = str(item.get("id", "")), _parent(item)
                self.enter(item.get("cwd"))
            case "turn_context", _:
                self.enter(item.get("cwd"))
            # The items with the user's role also have the project's instructions, which nobody typed.
            case "event_msg", {"type": "user_message"}:
                self.end_turn(self._agent)
                if not self._agent:
                    self.prompt(item["message"])
            case "event_msg", {"type": "task_complete"}:
                if not self.said(self._agent):
                    self.say(item.get("last_agent_message") or "", self._agent)
                self.end_turn(self._agent)
            case "event_msg", {"type": "turn_aborted"}:
                self.unsay(self._agent)
            case "response_item", {"type": "message", "role": "assistant"} if item.get("phase") != "commentary":
                self.say(text_in(item["content"]), self._agent)
            case "response_item", {"type": "function_call"}:
                self._call(item, json.loads(item["arguments"] or "{}"))
            case "response_item", {"type": "custom_tool_call"}:
                self._call(item, {"input": item["input"]})
            case "response_item", {"type": "local_shell_call"}:
                self._call(item | {"name": "shell"}, item["action"])
            case "response_item", {"type": "function_call_output" | "custom_tool_call_output"}:
                self._output(item["call_id"], text_in(item["output"]))

    def _call(self, item: Record, arguments: Record) -> None:
        call, name = item["call_id"], item["name"]
        self.unsay(self._agent)
        if name == "write_stdin":
            self._polls[call] = str(arguments["session_id"])
        elif name in _SHELLS:
            command = _script(arguments.get("cmd") or arguments["command"])
            self.call(call, "Bash", {"command": command}, Path(self.folder, arguments.get("workdir") or ""))
        else:
            server = str(item.get("namespace", ""))
            self.call(call, f"{server.rstrip('_')}__{name}" if server.startswith("mcp__") else name, arguments)

    def _output(self, call: str, output: str) -> None:
        header, text = _split(output)
        status = int(found[1]) if (found := _STATUS.search(header)) else None
        tool = self.calls[call].payload["tool_name"] if call in self.calls else ""
        if call in self._polls:
            if header and self.is_running(self._polls[call]):
                self.printed(call, self._polls[call], text, status)
        elif tool == "Bash" and header:
            self.printed(call, session[1] if (session := _SESSION.search(header)) else call, text, status)
        elif tool == "Bash" or status or (tool == "apply_patch" and not text.startswith("Success")):
            self.failure(call, text)
        else:
            self.result(call, text)


def _split(output: str) -> tuple[str, str]:
    """What Codex says of the run, and what the program printed."""
    if found := _HEADER.match(output):
        return found[0], output[found.end() :]
    if output.startswith('{"output":'):
        older = json.loads(output)
        return f"Exit code: {older['metadata']['exit_code']}", older["output"]
    return "", output


def _script(command: Any) -> str:
    match command:
        case str():
            return command
        case [_, "-lc" | "-c", str(script)]:
            return script
    return shlex.join(command)


def _parent(meta: Record) -> str:
    match meta:
        case {"source": {"subagent": {"thread_spawn": {"parent_thread_id": str(parent)}}}}:
            return parent
    return ""
