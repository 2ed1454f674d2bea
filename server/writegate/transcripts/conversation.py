"""A saved conversation, and what the three formats' readers share."""

from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

Record = dict[str, Any]


@dataclass(frozen=True)
class Step:
    at: datetime
    path: Path
    line: int
    payload: Record
    files: dict[str, str] = field(default_factory=dict)
    """The whole text that these files had at this step, where the transcript shows it."""

    @property
    def call(self) -> str:
        return str(self.payload.get("tool_use_id", ""))

    @property
    def answer(self) -> str:
        return str(self.payload.get("last_assistant_message", ""))


@dataclass
class Conversation:
    host: str
    path: Path
    id: str = ""
    parent: str = ""
    """For a sub-agent's transcript, the id of the conversation that started it."""
    folder: str = ""
    steps: list[Step] = field(default_factory=list)
    unreadable_lines: list[int] = field(default_factory=list)
    sub_agents: set[str] = field(default_factory=set)
    """The ids of those whose calls are in transcripts of their own."""
    gaps: list[str] = field(default_factory=list)
    """What the agent saw and the transcript lacks."""
    lacks_its_beginning: bool = False


class Reader:
    """Takes a transcript's records in order. A record of a kind that it does not know adds no step."""

    host: str

    def __init__(self, path: Path) -> None:
        self.conversation = Conversation(self.host, path)
        self.at, self.line, self.folder = datetime.fromtimestamp(0, UTC), 0, ""
        self.calls: dict[str, Step] = {}
        self._said: dict[str, Step] = {}

    def read(self, record: Record) -> None:
        raise NotImplementedError

    def finish(self) -> None:
        for agent in sorted(self._said, reverse=True):
            self.end_turn(agent)

    def enter(self, folder: object) -> None:
        self.folder = str(folder or self.folder)
        self.conversation.folder = self.conversation.folder or self.folder

    def _step(self, event: str, **fields: Any) -> Step:
        payload = {"hook_event_name": event, "cwd": self.folder or "/", **fields}
        return Step(self.at, self.conversation.path, self.line, payload)

    def instructions(self, text: str) -> None:
        start = self._step("SessionStart")
        self.conversation.steps.append(replace(start, files={"AGENTS.md": text}))

    def prompt(self, text: str) -> None:
        self.conversation.steps.append(self._step("UserPromptSubmit", prompt=text))

    def call(self, call: str, tool: str, arguments: object) -> None:
        fields = {"tool_use_id": call, "tool_name": tool, "tool_input": arguments}
        self.calls[call] = self._step("PreToolUse", **fields)
        self.conversation.steps.append(self.calls[call])

    def result(self, call: str, response: object, files: dict[str, str] | None = None) -> None:
        self._after(call, {"hook_event_name": "PostToolUse", "tool_response": response}, files or {})

    def failure(self, call: str, error: str) -> None:
        self._after(call, {"hook_event_name": "PostToolUseFailure", "error": error}, {})

    def _after(self, call: str, fields: Record, files: dict[str, str]) -> None:
        # A transcript may begin between a call and its result.
        if before := self.calls.get(call):
            self.conversation.steps.append(Step(self.at, before.path, self.line, before.payload | fields, files))

    def say(self, text: str, agent: str = "") -> None:
        """The final message, unless the agent goes on working."""
        event = {"event": "SubagentStop", "agent_id": agent} if agent else {"event": "Stop"}
        self._said[agent] = self._step(**event, last_assistant_message=text)

    def said(self, agent: str = "") -> str:
        return self._said[agent].answer if agent in self._said else ""

    def unsay(self, agent: str = "") -> None:
        self._said.pop(agent, None)

    def end_turn(self, agent: str = "") -> None:
        if (step := self._said.pop(agent, None)) and step.answer.strip():
            self.conversation.steps.append(step)


def text_in(content: Any) -> str:
    """Of a string, or of a list of blocks."""
    if isinstance(content, list):
        return "\n".join(block["text"] for block in content if isinstance(block.get("text"), str))
    return str(content or "")
