"""Copilot CLI's transcripts, `events.jsonl`. VS Code gives its hooks a transcript in the same form."""

import re
from pathlib import Path

from writegate.transcripts.conversation import Reader, Record

_SHELLS = ("bash", "powershell")
_POLLS = tuple(f"{verb}_{shell}" for verb in ("read", "write", "stop") for shell in _SHELLS)
_EXITED = re.compile(r"\n?<[^<>\n]*with exit code (-?\d+)>\s*$")
_RUNNING = re.compile(r"<command (?:with|started)[^<>\n]*?[iI]d: (\w+)[^<>\n]*>\s*$")
_LINE_NUMBER = re.compile(r"(?m)^\d+\. ?")


class CopilotReader(Reader):
    host = "copilot"

    def __init__(self, path: Path) -> None:
        super().__init__(path)
        self._polls: dict[str, tuple[str, str]] = {}

    def read(self, record: Record) -> None:
        data = record.get("data", {})
        agent = str(data.get("parentToolCallId") or record.get("agentId") or "")
        match record["type"]:
            case "session.start" | "session.resume":
                self.conversation.id = self.conversation.id or str(data.get("sessionId", ""))
                self.enter(data.get("context", {}).get("cwd"))
            case "session.context_changed":
                self.enter(data.get("cwd"))
            case "user.message" if not agent:
                self.end_turn()
                self.prompt(data["content"])
            case "assistant.message" if not data.get("toolRequests"):
                self.say(data["content"], agent)
            case "assistant.message" | "abort":
                self.unsay(agent)
            case "subagent.completed":
                self.end_turn(data["toolCallId"])
                if agent:
                    self.end_turn(agent)
            case "tool.execution_start":
                self._start(data)
            case "tool.execution_complete":
                self._complete(data)

    def _start(self, data: Record) -> None:
        call, tool, arguments = data["toolCallId"], data["toolName"], data.get("arguments") or {}
        if tool in _POLLS:
            self._polls[call] = (tool, str(arguments.get("shellId") or arguments.get("sessionId")))
        elif server := data.get("mcpServerName"):
            self.call(call, f"mcp__{server}__{data.get('mcpToolName', tool)}", arguments)
        else:
            self.call(call, tool, arguments)

    def _complete(self, data: Record) -> None:
        call, text = data["toolCallId"], data.get("result", {}).get("content")
        exited, running = _EXITED.search(text or ""), _RUNNING.search(text or "")
        printed = text[: end.start()] if (end := exited or running) else text
        status = int(exited[1]) if exited else None
        before = self.calls[call].payload if call in self.calls else {}
        if call in self._polls:
            tool, shell = self._polls[call]
            if tool.startswith("stop"):
                self.report_unfinished(shell)
            elif text and self.is_running(shell):
                self.printed(call, shell, printed, status)
        elif not data.get("success", True):
            if (error := data.get("error", {})).get("code") not in ("denied", "rejected"):
                self.failure(call, str(error.get("message", "")))
        elif before.get("tool_name") in _SHELLS and end:
            self.printed(call, running[1] if running else call, printed, status)
        elif before.get("tool_name") == "view" and text and "view_range" not in before["tool_input"]:
            self.result(call, {"textResultForLlm": text}, {before["tool_input"]["path"]: _LINE_NUMBER.sub("", text)})
        else:
            self.result(call, text and {"textResultForLlm": text})
