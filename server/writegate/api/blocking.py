"""The same, for code that is not async."""

import weakref
from collections.abc import Awaitable, Callable
from contextlib import ExitStack
from functools import cached_property, partial, wraps
from typing import Concatenate, ParamSpec, TypeVar

from anyio.from_thread import BlockingPortal, start_blocking_portal

from writegate.api.asynchronous import AsyncWritegate, Opened

P = ParamSpec("P")
T = TypeVar("T")


def _blocking(
    method: Callable[Concatenate[AsyncWritegate, P], Awaitable[T]],
) -> Callable[Concatenate["Writegate", P], T]:
    @wraps(method)
    def call(self: "Writegate", /, *arguments: P.args, **named: P.kwargs) -> T:
        return self._portal.call(partial(method, self._twin, *arguments, **named))

    return call


class Writegate(Opened):
    ready = _blocking(AsyncWritegate.ready)
    register_source = _blocking(AsyncWritegate.register_source)
    cite = _blocking(AsyncWritegate.cite)
    verify_write = _blocking(AsyncWritegate.verify_write)
    graph = _blocking(AsyncWritegate.graph)
    impact = _blocking(AsyncWritegate.impact)
    retract = _blocking(AsyncWritegate.retract)

    @cached_property
    def _twin(self) -> AsyncWritegate:
        twin = object.__new__(AsyncWritegate)
        twin._runtime = self._runtime
        return twin

    @cached_property
    def _portal(self) -> BlockingPortal:
        """One loop in a thread of its own: a notebook's is already running, and an LLM's connections belong to one."""
        stack = ExitStack()
        weakref.finalize(self, stack.close)
        return stack.enter_context(start_blocking_portal())
