"""Running the user's program without a shell, so that it neither outlives the deadline nor fills the memory."""

import os
import signal
import sys
from collections.abc import Sequence
from contextlib import suppress

import anyio
from anyio.abc import ByteReceiveStream, Process

from writegate_tools.review.reviewer import ReviewerError
from writegate_tools.text.shortening import shortened

_OUTPUT_BYTES = 1_000_000


async def run_program(arguments: Sequence[str], prompt: str) -> str:
    """What the program printed, given the prompt on standard input."""
    program = arguments[0]
    try:
        process = await anyio.open_process(arguments, start_new_session=True)
    except OSError as error:
        raise ReviewerError(f"`{program}` could not be run: {error.strerror}") from error
    reply, complaint = bytearray(), bytearray()
    async with process:
        try:
            async with anyio.create_task_group() as pipes:
                pipes.start_soon(_feed, process, prompt)
                pipes.start_soon(_collect, process, process.stdout, reply)
                pipes.start_soon(_collect, process, process.stderr, complaint)
            status = await process.wait()
        except BaseException:
            _kill(process)
            raise
    if max(len(reply), len(complaint)) > _OUTPUT_BYTES:
        raise ReviewerError(f"`{program}` printed more than {_OUTPUT_BYTES:,} bytes and was stopped")
    if status:
        said = shortened(complaint.decode(errors="replace"), 200)
        raise ReviewerError(f"`{program}` exited with status {status}" + (said and f": {said}"))
    return reply.decode(errors="replace")


async def _feed(process: Process, prompt: str) -> None:
    assert process.stdin
    # A program that stops without reading is better explained by its exit status and its own words.
    with suppress(anyio.BrokenResourceError, OSError):
        await process.stdin.send(prompt.encode())
        await process.stdin.aclose()


async def _collect(process: Process, stream: ByteReceiveStream | None, output: bytearray) -> None:
    assert stream
    async for chunk in stream:
        if len(output) > _OUTPUT_BYTES:
            _kill(process)
        else:
            output += chunk


def _kill(process: Process) -> None:
    """The whole group, since a chat program is often a wrapper script around the real one."""
    with suppress(ProcessLookupError, PermissionError):
        if sys.platform == "win32":
            process.kill()
        else:
            os.killpg(process.pid, signal.SIGKILL)
