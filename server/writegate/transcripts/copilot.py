"""Copilot CLI's transcripts, `events.jsonl`. VS Code gives its hooks a transcript in the same form."""

import re

from writegate.transcripts.conversation import Reader, Record

_LINE_NUMBER = re.compile(r"(?m)^\d+\. ?")
_INSTRUCTIONS = re.compile(r"(?s)<custom_instruction>(.*?)</custom_instruction>")


class CopilotReader(Reader):
    host = "copilot"

    def read(self, record: Record) -> None:
        data = record.get("data", {})
        agent = str(data.get("parentToolCallId") or record.get("agentId") or "")
        match record["type"]:
            case "session.start" | "session.resume":
                self.conversation.id = self.conversation.id or str(data.get("sessionId", ""))
                self.enter(data.get("context", {}).get("cwd"))
            case "session.context_changed":
                self.enter(data.get("cwd"))
            case "system.message" if not agent and (found := _INSTRUCTIONS.findall(data["content"])):
                self.instructions("\n".join(found))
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
        tool, server = data["toolName"], data.get("mcpServerName")
        name = f"mcp__{server}__{data.get('mcpToolName', tool)}" if server else tool
        self.call(data["toolCallId"], name, data.get("arguments") or {})

    def _complete(self, data: Record) -> None:
        call, text = data["toolCallId"], data.get("result", {}).get("content")
        if not data.get("success", True):
            if (error := data.get("error", {})).get("code") not in ("denied", "rejected"):
                self.failure(call, str(error.get("message", "")))
            return
        files = {}
        match self.calls[call].payload if call in self.calls and text else None:
            case {"tool_name": "view", "tool_input": {"path": str(path), **rest}} if "view_range" not in rest:
                files = {path: _LINE_NUMBER.sub("", text)}
        self.result(call, {"textResultForLlm": text}, files)
