"""Running the user's program without a shell, so that it neither outlives the deadline nor fills the memory."""

import os
import shlex
import shutil
import signal
import sys
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import anyio
from anyio.abc import ByteReceiveStream, Process

from writegate_tools.errors import InvalidInput
from writegate_tools.review.reviewer import ReviewerError

_OUTPUT_BYTES = 1_000_000
# Writegate's own hooks return at once on the first. The others keep `@path` in a source from attaching a file.
_INSIDE_REVIEWER = dict.fromkeys(
    ("WRITEGATE_REVIEWING", "CLAUDE_CODE_DISABLE_ATTACHMENTS", "CLAUDE_CODE_DISABLE_FILE_MENTIONS"), "1"
)


@dataclass(frozen=True)
class Output:
    program: str
    status: int
    stdout: str
    stderr: str


def split_command(command: str) -> list[str]:
    try:
        words = [w.strip('"') for w in shlex.split(command, posix=False)] if os.name == "nt" else shlex.split(command)
    except ValueError as error:
        raise InvalidInput(f"the reviewer's command cannot be read: {error}") from error
    if not words:
        raise InvalidInput("`command:` needs a program to run")
    return words


def find_program(program: str, variables: Mapping[str, str]) -> str:
    """Windows would not find npm's `.cmd` files by itself."""
    if Path(program).name != program:
        return program
    if not (path := shutil.which(program, path=variables.get("PATH"))):
        raise ReviewerError(f"`{program}` could not be run: it is not on the PATH")
    return path


async def run_program(
    arguments: Sequence[str], prompt: str, variables: Mapping[str, str], folder: Path | None = None
) -> Output:
    """What the program printed, given the prompt on standard input."""
    program = arguments[0]
    command, environment = [find_program(program, variables), *arguments[1:]], {**variables, **_INSIDE_REVIEWER}
    try:
        process = await anyio.open_process(command, cwd=folder, env=environment, start_new_session=True)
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
    return Output(program, status, reply.decode(errors="replace"), complaint.decode(errors="replace"))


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
