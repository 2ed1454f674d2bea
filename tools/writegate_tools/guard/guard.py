"""The guard. A failure in a check refuses the write, and a failure in a capture leaves the read alone."""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import anyio
from anyio.to_thread import run_sync

from writegate_policies import Provenance
from writegate_tools.errors import InvalidInput, LedgerError, WritegateError
from writegate_tools.guard import open_calls
from writegate_tools.guard.admission import admit
from writegate_tools.guard.backlog import backlog_of
from writegate_tools.guard.calls import Prose, ToolCall, Treatment, treatment_of
from writegate_tools.guard.capture import Capture, store
from writegate_tools.guard.clearance import OBSERVING, Clearance, passage_text
from writegate_tools.guard.drafts import Outgoing, drafts_of, outgoing, prose_in
from writegate_tools.guard.edits import Edit, edits_in_diff
from writegate_tools.guard.own_words import captured, phrases_in, statements_among
from writegate_tools.guard.record_decision import overruled, settle
from writegate_tools.guard.recording import Recording
from writegate_tools.guard.watching import look_again, note_edit
from writegate_tools.ledger.unchecked import add_unchecked
from writegate_tools.runtime import Runtime
from writegate_tools.secrets.logs import masking_logger
from writegate_tools.text.shortening import shortened
from writegate_tools.verify_write import Progress, verify_write

GRACE_SECONDS = 3.0
"""How long a check may take beyond the deadline of its verification."""
logger = masking_logger(__name__)


class Guard:
    def __init__(self, runtime: Runtime, observe: bool = False) -> None:
        self.runtime, self.observe = runtime, observe
        self._backlog = backlog_of(runtime)

    def treatment(self, call: ToolCall) -> Treatment:
        return treatment_of(call, self.runtime.policy)

    async def enter(self, task: str) -> None:
        """Mark the task as guarded, so that what the agent only declares counts for less."""
        await self.look(task)

    async def look(self, task: str, folder: Path | None = None) -> None:
        """Compare the working tree with the one that each run saw, where this is the agent's machine."""
        await run_sync(lambda: look_again(self.runtime, self._enter(task), folder), abandon_on_cancel=True)

    async def check(self, call: ToolCall, task: str, progress: Progress | None = None) -> Clearance:
        if not isinstance(call.arguments, Mapping):
            return self.refuse(call.label, "its arguments are not an object of names and values")
        treatment, files = self.treatment(call), self.runtime.policy.files
        if not treatment.is_write:
            return Clearance(True, call.arguments, OBSERVING * self.observe, tool=call.label, task=task)

        def prepare() -> tuple[str, Outgoing]:
            admit(self.runtime, call, treatment)
            earlier = captured(self.runtime.ledger, self._enter(task))
            if (out := outgoing(call, treatment, files, earlier)).pieces:
                look_again(self.runtime, self._enter(task))
            return open_calls.fingerprint(call), out

        def is_code() -> bool:
            admit(self.runtime, call, treatment)
            return treatment.kind == "edit" and not outgoing(call, treatment, files, []).pieces

        async def check() -> Clearance:
            """An edit without prose has nothing to check, so it need not wait for a ledger that is locked."""
            try:
                if self._backlog.is_empty() or not await run_sync(is_code):
                    return await self._check(call.label, task, prepare, progress)
            except LedgerError:
                if not await run_sync(is_code):
                    raise
            return Clearance(True, call.arguments, tool=call.label, task=task)

        if (clearance := await self._guarded(call.label, call.arguments, check)).warning:
            # Behind a gateway or in a program, the log is the only way to the user that does not go through the agent.
            logger.warning(clearance.warning)
        return clearance

    async def check_prose(
        self, tool: str, pieces: Sequence[Prose], task: str, progress: Progress | None = None, looked: bool = False
    ) -> Clearance:
        """For prose that the caller found itself. `tool` is the command's own words, such as `git commit`."""

        def prepare() -> tuple[str, Outgoing]:
            number = self._enter(task)
            if not looked:
                look_again(self.runtime, number)
            # A document's words were noted when it was edited, if they were the agent's.
            texts = [piece.text for piece in pieces if not piece.path]
            phrases = (phrase for text in texts for phrase in phrases_in(text, tool.partition(" ")[0]))
            return tool, Outgoing(pieces, statements_among(phrases))

        return await self._guarded(tool, {}, partial(self._check, tool, task, prepare, progress))

    def refuse(self, tool: str, reason: str, arguments: Mapping[str, Any] | None = None) -> Clearance:
        """For a write that could not be checked. The reason should say how to rephrase it."""
        add_unchecked(
            self.runtime.ledger, tool, reason, "observed" if self.observe else "refused", self.runtime.clock()
        )
        if self.observe:
            return Clearance(True, arguments or {}, f"{OBSERVING} It would have refused `{tool}`: {reason}.", tool=tool)
        message = f"Writegate refused `{tool}`, and nothing was written. It could not be checked: {reason}."
        return Clearance(False, arguments or {}, message, tool=tool)

    async def overrule(self, clearance: Clearance, approver: str) -> Clearance:
        """A person said yes. It counts once, and a write that could not be checked has no text to approve."""

        def spend() -> Clearance:
            ledger, task = self.runtime.ledger, self.runtime.task(clearance.task)
            for name, state in open_calls.take(ledger, task, lambda number, _: number == clearance.open_call).items():
                number = open_calls.keep(ledger, task, name, overruled(self.runtime, task, state, approver))
                message = passage_text(clearance.verifications, [approver])
                return replace(clearance, passes=True, asks=False, message=message, open_call=number)
            return replace(clearance, asks=False)

        return clearance if clearance.passes else await run_sync(spend)

    async def record(
        self, call: ToolCall, task: str, output: str, failed: bool | None = False, clearance: Clearance | None = None
    ) -> Capture | None:
        """`failed` is None when the outcome is not known. Returns None when nothing in the result is evidence."""

        def record(runtime: Runtime, number: int) -> Capture | None:
            if (treatment := self.treatment(call)).kind == "skip":
                return None
            recording = Recording(runtime, call, treatment, task, number, failed)
            return recording.record(output, clearance.open_call if clearance else None)

        return await self._keep(task, record)

    async def capture(self, content: str, provenance: str, origin: str, task: str) -> Capture | None:
        """For what is seen outside a tool call, such as the user's messages."""

        def capture(runtime: Runtime, number: int) -> Capture | None:
            return store(runtime, number, task, content, Provenance(provenance), origin) if content.strip() else None

        return await self._keep(task, capture)

    async def note_edit(self, task: str, path: str, written_text: str = "") -> None:
        """`path` is `*` when any file may have changed."""
        await self._keep(task, lambda runtime, number: note_edit(runtime, number, path, written_text))

    def prose_in_edit(self, path: str, before: str, after: str) -> list[Prose]:
        return prose_in(Edit(path, before, after), self.runtime.policy.files, committed=False)

    def prose_in_commit(self, diff: str) -> list[Prose]:
        """The more context the diff has, the better a line of code is told from a line of prose."""
        return [piece for edit in edits_in_diff(diff) for piece in prose_in(edit, self.runtime.policy.files, True)]

    def _enter(self, task: str) -> int:
        number = self.runtime.task(task)
        self.runtime.ledger.guard(number)
        return number

    async def _check(
        self, tool: str, task: str, prepare: Callable[[], tuple[str, Outgoing]], progress: Progress | None
    ) -> Clearance:
        await run_sync(self._backlog.require_empty, abandon_on_cancel=True)
        name, out = await run_sync(prepare, abandon_on_cancel=True)
        drafts = drafts_of(out.pieces).items()
        results = [
            await verify_write(self.runtime, text, surface, task, progress=None if at else progress)
            for at, (surface, text) in enumerate(drafts)
        ]
        undecided = Clearance(False, out.arguments, verifications=results, tool=tool, task=task)
        return await run_sync(settle, self.runtime, undecided, name, out, self.observe)

    async def _guarded(
        self, tool: str, arguments: Mapping[str, Any], check: Callable[[], Awaitable[Clearance]]
    ) -> Clearance:
        try:
            with anyio.fail_after(self.runtime.settings.deadline + GRACE_SECONDS):
                return await check()
        except TimeoutError:
            reason = "the time ran out. Call again, since finished work is kept"
        except InvalidInput as error:
            reason = str(error)
        except Exception as error:
            logger.exception("the check of `%s` failed", tool)
            cause = str(error) if isinstance(error, WritegateError) else shortened(repr(error), 200)
            reason = f"{cause}. Call again, and if it fails again tell the user to run `writegate doctor`"
        return self.refuse(tool, reason, arguments)

    async def _keep(self, task: str, work: Callable[[Runtime, int], Capture | None]) -> Capture | None:
        # The call has been made, so its result is kept even if the caller has given up waiting.
        with anyio.CancelScope(shield=True):
            kept = await run_sync(self._backlog.store, self.runtime, task, lambda at: work(at, self._enter(task)))
        return kept  # noqa: RET504 (mypy takes the scope for one that may swallow the return)
