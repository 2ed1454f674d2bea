"""Which task a conversation belongs to. A fork, and on some hosts a sub-agent, goes on with one under a new id."""

import time
from dataclasses import dataclass
from pathlib import Path

from writegate.hooks.events import Event
from writegate.hooks.host_files import forked_from
from writegate_tools.runtime import Runtime

_FIRST_CALL_SECONDS = 300
"""How long after a sub-agent is started its first call may come."""
_MOST_FORKS = 20


@dataclass(frozen=True)
class _Delegation:
    task: str
    workspace: Path
    prompt: str
    at: float


class Conversations:
    def __init__(self, runtime: Runtime) -> None:
        self._ledger = runtime.ledger
        self._tasks: dict[str, str] = {}
        self._delegations: list[_Delegation] = []

    def task_of(self, event: Event) -> str:
        now = time.monotonic()
        self._delegations = [item for item in self._delegations if now - item.at < _FIRST_CALL_SECONDS]
        if event.task and event.task not in self._tasks and (found := self._first_seen(event)):
            self._tasks[event.task] = found
        task = self._tasks.get(event.task, event.task)
        if event.name.lower() == "subagentstart" or (event.moment == "before" and event.tool in ("Task", "Agent")):
            prompt = str(event.arguments.get("prompt", "")).strip()
            self._delegations = [*self._delegations, _Delegation(task, event.workspace, prompt, now)]
        return task

    def _first_seen(self, event: Event) -> str | None:
        if event.host in ("claude-code", "codex"):
            return _first_of_forks(event) if event.transcript else event.task
        # Cursor and Copilot never name a sub-agent's parent. What the user starts begins with the user's message.
        parents = {
            item.task
            for item in self._delegations
            if item.workspace == event.workspace
            and (event.moment in ("before", "after") or (item.prompt and item.prompt in event.prompt))
        }
        return parents.pop() if len(parents) == 1 and not self._is_a_task(event.task) else event.task

    def _is_a_task(self, label: str) -> bool:
        with self._ledger.reading() as db:
            return bool(db.rows("SELECT id FROM tasks WHERE label = ? AND owner = ?", label, self._ledger.owner or ""))


def _first_of_forks(event: Event) -> str | None:
    """Read from the transcripts each time that a process starts, so nothing has to be stored."""
    task, transcript = event.task, Path(event.transcript)
    if (parent := forked_from(transcript, task)) is None:
        return None
    for _ in range(_MOST_FORKS):
        if not parent:
            break
        # Codex has a folder for each day.
        folder, pattern = (
            (transcript.parent.parent.parent.parent, f"[0-9]*/[0-9]*/[0-9]*/rollout-*-{parent}.jsonl")
            if event.host == "codex"
            else (transcript.parent, f"{parent}.jsonl")
        )
        task, earlier = parent, next(folder.glob(pattern), None)
        parent = forked_from(earlier, task) if earlier else ""
    return task
