"""The warm process's work: a runtime that keeps up with its files, and an event loop that its callers share."""

import asyncio
import hashlib
import threading
import time
from concurrent.futures import Future
from dataclasses import dataclass
from pathlib import Path

import click

from writegate.cli.hook import idle_option, observe_option
from writegate.cli.options import with_settings
from writegate.hooks.answers import Answer, render
from writegate.hooks.events import Event, read_event
from writegate.hooks.responder import Responder
from writegate_tools.errors import InvalidInput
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
    def __init__(self, settings: Settings, observe: bool) -> None:
        self._settings, self._observe = settings, observe
        self._lock, self._loop = threading.Lock(), asyncio.new_event_loop()
        self._responder: Responder | None = None
        self._stamps: list[object] = []
        self._recent: dict[bytes, _Asked] = {}
        threading.Thread(target=self._loop.run_forever, daemon=True).start()

    def answer(self, host: str, payload: bytes, deadline: float) -> bytes:
        event = read_event(host, payload)
        with self._lock:
            answer = self._once(host, hashlib.sha256(payload).digest(), event)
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
        if self._responder is None or self._stamps != _stamps(self._responder):
            self._responder = None
            runtime = Runtime(self._settings)
            for reviewer in runtime.reviewers.values():
                reviewer.start()
            self._responder = Responder(Guard(runtime, self._observe))
            self._stamps = _stamps(self._responder)
        return self._responder


def _stamps(responder: Responder) -> list[object]:
    """These change when the rules are edited, or the ledger is removed or replaced."""
    ledger = responder.guard.runtime.settings.db
    edited = [path.exists() and path.stat().st_mtime_ns for path in responder.protected.rules]
    return [*edited, isinstance(ledger, Path) and ledger.exists() and ledger.stat().st_ino]


@click.command()
@observe_option
@idle_option
@with_settings
def _from_variables(settings: Settings, observe: bool, idle: float) -> tuple[DaemonRuntime, float]:
    return DaemonRuntime(settings, observe), idle


def open_runtime() -> tuple[DaemonRuntime, float]:
    """The desk, and for how many seconds it may be idle."""
    try:
        opened: tuple[DaemonRuntime, float] = _from_variables.main([], standalone_mode=False)
    except click.ClickException as error:
        raise InvalidInput(error.format_message().rstrip(".")) from error
    return opened
