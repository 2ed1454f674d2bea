"""The warm process's work: a runtime that keeps up with its files, and an event loop that its callers share."""

import asyncio
import hashlib
import threading
import time
from concurrent.futures import Future
from dataclasses import dataclass, replace
from pathlib import Path

from pydantic import TypeAdapter

from writegate import settings
from writegate.hooks.answers import Answer, render
from writegate.hooks.client import CHECK_MARGIN_SECONDS, DEFAULT_TIMEOUT_SECONDS
from writegate.hooks.events import Event, read_event
from writegate.hooks.responder import Responder
from writegate_tools import limits
from writegate_tools.guard import Guard
from writegate_tools.runtime import Runtime
from writegate_tools.settings import Settings

_TWIN_SECONDS = 60


@dataclass(frozen=True)
class _Asked:
    at: float
    hosts: set[str]
    answer: Future[Answer]


class DaemonRuntime:
    def __init__(self, observe: bool, answers: bool) -> None:
        self._observe, self._answers = observe, answers
        self._lock, self._loop = threading.Lock(), asyncio.new_event_loop()
        self._responder: Responder | None = None
        self._stamps: list[object] = []
        self._recent: dict[bytes, _Asked] = {}
        threading.Thread(target=self._loop.run_forever, daemon=True).start()

    def answer(self, host: str, payload: bytes, deadline: float) -> bytes:
        event = read_event(host, payload)
        with self._lock:
            answer = self._once(host, _digest(event, payload), event)
        try:
            return render(event, answer.result(deadline - time.monotonic()))
        finally:
            # The hook has refused by now, so the check must not go on to spend an approval.
            answer.cancel()

    def _once(self, host: str, digest: bytes, event: Event) -> Future[Answer]:
        """Cursor and VS Code also run the hooks in Claude Code's settings, so one event may arrive under two names."""
        now = time.monotonic()
        self._recent = {key: asked for key, asked in self._recent.items() if now - asked.at < _TWIN_SECONDS}
        if digest not in self._recent or host in self._recent[digest].hosts:
            answer = asyncio.run_coroutine_threadsafe(self._current().respond(event), self._loop)
            self._recent[digest] = _Asked(now, set(), answer)
        self._recent[digest].hosts.add(host)
        return self._recent[digest].answer

    def _current(self) -> Responder:
        chosen, responder = chosen_settings(), self._responder
        if responder is None or responder.guard.runtime.settings != chosen or self._stamps != _stamps(responder):
            self._responder = None
            runtime = Runtime(chosen)
            runtime.on_agents_machine = True
            for reviewer in runtime.reviewers.values():
                reviewer.start()
            responder = self._responder = Responder(Guard(runtime, self._observe), self._answers)
            self._stamps = _stamps(responder)
        return responder


def _digest(event: Event, payload: bytes) -> bytes:
    """Copilot and VS Code load each other's hooks, and Copilot spells one event differently for the two."""
    same = (event.moment, event.task, event.prompt, event.tool, event.arguments, event.output, event.stop)
    return hashlib.sha256(ascii(same).encode() if event.host in ("copilot", "vscode") else payload).digest()


def chosen_settings() -> Settings:
    """A verification has all the time that the host's entry leaves, unless the user gave it less."""
    longest = (settings.variable("timeout", int) or DEFAULT_TIMEOUT_SECONDS) - CHECK_MARGIN_SECONDS
    chosen = settings.from_variables(deadline=longest)
    return replace(chosen, deadline=min(chosen.deadline, longest))


def _stamps(responder: Responder) -> list[object]:
    """These change when the rules are edited, or the ledger is removed or replaced."""
    ledger = responder.guard.runtime.settings.db
    edited = [path.exists() and path.stat().st_mtime_ns for path in responder.protected.rules]
    return [*edited, isinstance(ledger, Path) and ledger.exists() and ledger.stat().st_ino]


def open_runtime() -> tuple[DaemonRuntime, float]:
    """The runtime, and for how many seconds it may be idle."""
    idle = settings.variable("idle", settings.seconds) or limits.IDLE_HOOK_SECONDS
    flags = (bool(settings.variable(name, TypeAdapter(bool).validate_python)) for name in ("observe", "answers"))
    return DaemonRuntime(*flags), idle
