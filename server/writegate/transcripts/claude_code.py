"""Claude Code's transcripts."""

import re
from pathlib import Path

from writegate.transcripts.conversation import Reader, Record, text_in

_NOT_RUN = re.compile(r"The user doesn't want to (?:proceed|take)|Permission (?:to use|for) |\[Request interrupted")
_USER_SAID = re.compile(r"(?s)the user said:\s*(.+)")
_REMINDER = re.compile(r"(?s)\s*<system-reminder>.*?</system-reminder>\s*")
_LINE_NUMBER = re.compile(r"(?m)^ *\d+[→\t]")
_FROM_THE_HOST = ("<local-command-", "Stop hook feedback:")


class ClaudeCodeReader(Reader):
    host = "claude-code"

    def __init__(self, path: Path) -> None:
        super().__init__(path)
        self._has_begun = False
        self._queued: list[str] = []
        self._agent_of_call: dict[str, str] = {}

    def read(self, record: Record) -> None:
        conversation = self.conversation
        self.enter(record.get("cwd"))
        agent = str(record.get("agentId") or "sub-agent") if record.get("isSidechain") else ""
        if not conversation.id and (session := record.get("sessionId")) and "message" in record:
            conversation.id, conversation.parent = (f"{session}-{agent}", session) if agent else (session, "")
        is_first, self._has_begun = not self._has_begun, self._has_begun or "uuid" in record
        if is_first and record.get("parentUuid"):
            conversation.lacks_its_beginning = True
            conversation.gaps.append("it begins in the middle of the conversation")
        elif record.get("isCompactSummary") and not conversation.steps:
            conversation.lacks_its_beginning = True
            conversation.gaps.append("it begins with a summary of earlier work")
        match record:
            case {"type": "user" | "assistant"}:
                self._message(record, agent)
            case {"type": "progress", "data": {"type": "agent_progress", "message": dict(inner), **data}}:
                agent = self._agent_of_call[record.get("parentToolUseID", "")] = str(data.get("agentId", "sub-agent"))
                self._message(inner, agent)
            case {"type": "system", "subtype": "stop_hook_summary" | "turn_duration"}:
                self.end_turn()
            case {"type": "queue-operation", "operation": "enqueue"}:
                self._queued.append(text_in(record.get("content")))
            case {"type": "queue-operation", "operation": operation} if self._queued:
                # What is `remove`d is handed to the agent in the middle of its turn, and has no record of its own.
                if (text := self._queued.pop(0)) and operation == "remove":
                    self.prompt(text)

    def _message(self, record: Record, agent: str) -> None:
        content = record["message"]["content"]
        blocks = content if isinstance(content, list) else []
        if record["type"] == "assistant":
            # The host writes its own notices, such as a usage limit, as the assistant's.
            if record["message"].get("model") != "<synthetic>" and (text := text_in(content)):
                self.say(f"{self.said(agent)}\n\n{text}".strip(), agent)
            for block in (block for block in blocks if block["type"] == "tool_use"):
                self.unsay(agent)
                self.call(block["id"], block["name"], block["input"])
        elif results := [block for block in blocks if block["type"] == "tool_result"]:
            for block in results:
                self._result(block, record.get("toolUseResult") if len(results) == 1 else None)
        elif (text := text_in(content)).startswith("[Request interrupted"):
            self.unsay(agent)
        else:
            self.end_turn(agent)
            # A sub-agent's prompt and the summary after a compaction are a model's words, not the user's.
            if not (agent or record.get("isMeta") or record.get("isCompactSummary") or text.startswith(_FROM_THE_HOST)):
                self.prompt(text)

    def _result(self, block: Record, details: object) -> None:
        call, text = block["tool_use_id"], _REMINDER.sub("", text_in(block.get("content")))
        if not (before := self.calls.get(call)):
            return
        tool, arguments = before.payload["tool_name"], before.payload["tool_input"]
        if block.get("is_error"):
            if not _NOT_RUN.match(text):
                self.failure(call, text)
            elif said := _USER_SAID.search(text):
                self.prompt(said[1])
            return
        files = {}
        match details:
            case {"status": "completed", "content": list(report)} if agent := self._agent_of_call.get(call):
                self.say(text_in(report), agent)
                self.end_turn(agent)
            case {"status": "completed", "agentId": str(agent), "totalToolUseCount": calls} if calls:
                self.conversation.sub_agents.add(f"{self.conversation.id}-{agent}")
            case {"filePath": str(path), "originalFile": str(original)}:
                before.files[path] = original
            case {"file": {"filePath": str(path), "content": str(content), "numLines": shown, "totalLines": total}}:
                files = {path: content} if shown == total else {}
            case None if tool == "Read" and text:
                # A sub-agent's results are saved only as the model saw them.
                content, is_part = _LINE_NUMBER.sub("", text), bool(arguments.keys() & {"offset", "limit"})
                lines = content.count("\n") + 1
                details = {"file": {"content": content, "numLines": lines, "totalLines": lines + is_part}}
            case None if tool == "Bash":
                details = {"stdout": text}
        self.result(call, block.get("content") if details is None else details, files)
