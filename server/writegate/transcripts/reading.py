"""From files to conversations."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from heapq import merge
from itertools import islice
from pathlib import Path

from writegate.transcripts.claude_code import ClaudeCodeReader
from writegate.transcripts.codex import CodexReader
from writegate.transcripts.conversation import Conversation, Reader, Record, Step
from writegate.transcripts.copilot import CopilotReader
from writegate_tools.errors import InvalidInput


def read_transcript(path: Path, lines: int | None = None) -> Conversation:
    """With `lines`, only that many from its start."""
    reader, unreadable = None, []
    for number, record in islice(_records(path), lines):
        if record is None:
            unreadable.append(number)
        elif reader := reader or _reader_for(record, path):
            try:
                reader.line, reader.at = number, _time(record) or reader.at
                reader.read(record)
            # None of these formats is documented, so a record of a known kind may have any shape.
            except (AttributeError, LookupError, TypeError, ValueError):
                unreadable.append(number)
    if reader is None:
        raise InvalidInput(f"`{path}` is not a conversation saved by Claude Code, Codex or Copilot CLI")
    reader.finish()
    return replace(reader.conversation, id=reader.conversation.id or path.stem, unreadable_lines=unreadable)


def _records(path: Path) -> Iterator[tuple[int, Record | None]]:
    try:
        with path.open(encoding="utf-8-sig", errors="replace", newline="\n") as file:
            yield from ((number, _parsed(line)) for number, line in enumerate(file, 1) if line.strip())
    except OSError as error:
        raise InvalidInput(f"cannot read `{path}`: {error.strerror}") from error


def _parsed(line: str) -> Record | None:
    try:
        record = json.loads(line, strict=False)
    except (ValueError, RecursionError):
        return None
    return record if isinstance(record, dict) else None


def _reader_for(record: Record, path: Path) -> Reader | None:
    match record:
        case {"type": "session_meta" | "response_item" | "event_msg" | "turn_context", "payload": dict()}:
            return CodexReader(path)
        case {"type": str(kind), "data": dict()} if kind.startswith(("session.", "user.", "assistant.", "tool.")):
            return CopilotReader(path)
        case {"type": "user" | "assistant", "message": dict()} | {"type": str(), "sessionId": str()}:
            return ClaudeCodeReader(path)
    return None


def _time(record: Record) -> datetime | None:
    try:
        at = datetime.fromisoformat(record["timestamp"])
    except (KeyError, TypeError, ValueError):
        return None
    return at.replace(tzinfo=at.tzinfo or UTC).astimezone(UTC)


def with_sub_agents(conversations: Sequence[Conversation]) -> list[Conversation]:
    """A sub-agent's steps join those of its conversation, as they do under the hooks."""
    by_id = {conversation.id: conversation for conversation in conversations}
    alone = []
    for conversation in conversations:
        if conversation.sub_agents - by_id.keys():
            conversation.gaps.append("the transcript of a sub-agent is missing")
        top, passed = conversation, {conversation.id}
        while top.parent in by_id and top.parent not in passed:
            passed.add(top.parent)
            top = by_id[top.parent]
        if top is conversation or top.parent in by_id:
            alone.append(conversation)
        else:
            # The conversation's own transcript may repeat the sub-agent's steps.
            known = {_identity(step) for step in top.steps if step.call or step.answer}
            new = [step for step in conversation.steps if _identity(step) not in known]
            top.steps = list(merge(top.steps, new, key=lambda step: step.at))
    return alone


def _identity(step: Step) -> tuple[str, str]:
    return step.payload["hook_event_name"], step.call or step.answer.strip()
