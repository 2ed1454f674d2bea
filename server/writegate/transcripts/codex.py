"""Codex's transcripts, which it calls rollouts."""

import json
import re

from writegate.transcripts.conversation import Reader, Record, text_in

_NO_WEB_PAGES = "Codex does not save what its web searches found"
_INSTRUCTIONS = re.compile(r"(?s)\A# AGENTS\.md instructions.*?<INSTRUCTIONS>(.*)</INSTRUCTIONS>")


class CodexReader(Reader):
    host = "codex"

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
            case "response_item", {"type": "message", "role": "user"}:
                if found := _INSTRUCTIONS.search(text_in(item["content"])):
                    self.instructions(found[1])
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
            case "response_item", {"type": "web_search_call"} if _NO_WEB_PAGES not in self.conversation.gaps:
                self.conversation.gaps.append(_NO_WEB_PAGES)
            case "response_item", {"type": "function_call"}:
                self._call(item, json.loads(item["arguments"] or "{}"))
            case "response_item", {"type": "custom_tool_call"}:
                self._call(item, {"input": item["input"]})
            case "response_item", {"type": "local_shell_call"}:
                self._call(item | {"name": "shell"}, item["action"])
            case "response_item", {"type": "function_call_output" | "custom_tool_call_output"}:
                self._output(item["call_id"], text_in(item["output"]))

    def _call(self, item: Record, arguments: Record) -> None:
        name, server = item["name"], str(item.get("namespace", ""))
        self.unsay(self._agent)
        self.call(item["call_id"], f"{server.rstrip('_')}__{name}" if server.startswith("mcp__") else name, arguments)

    def _output(self, call: str, output: str) -> None:
        if output.startswith('{"output":'):
            older = json.loads(output)
            output = f"Exit code: {older['metadata']['exit_code']}\nOutput:\n{older['output']}"
        self.result(call, output)


def _parent(meta: Record) -> str:
    match meta:
        case {"source": {"subagent": {"thread_spawn": {"parent_thread_id": str(parent)}}}}:
            return parent
    return ""
