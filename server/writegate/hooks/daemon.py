"""The process that keeps the model and the ledger open between hooks. It listens before it loads anything."""

import os
import secrets
import socket
import sys
import threading
import time
import traceback
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

from writegate.hooks import address, installed_code
from writegate.hooks.client import ANSWERED, FAILED, GREETING_SECONDS
from writegate_tools import limits
from writegate_tools.errors import InvalidInput, WritegateError

Answering = Callable[[str, bytes, float], bytes]
_LOOK_SECONDS = 0.5
_TO_SPARE_SECONDS = 1.0


class _Listener:
    def __init__(self, file: str) -> None:
        self.file, self.socket = file, socket.create_server(("127.0.0.1", 0))
        self.theirs, self.ours = secrets.token_hex(16).encode(), secrets.token_hex(16).encode()
        self.address = b"%d %d %b %b" % (os.getpid(), self.socket.getsockname()[1], self.theirs, self.ours)
        self.last_call, self.code = time.monotonic(), installed_code.snapshot()

    def publish(self) -> bool:
        """False if another process was first."""
        draft = Path(f"{self.file}.{os.getpid()}")
        draft.touch(0o600)
        draft.write_bytes(self.address)
        with suppress(FileExistsError):
            os.link(draft, self.file)
        draft.unlink()
        return address.read(self.file) == self.address

    def serve(self) -> None:
        loading, calls = ThreadPoolExecutor().submit(_load), list[threading.Thread]()
        self.socket.settimeout(_LOOK_SECONDS)
        while address.read(self.file) == self.address and (calls or not self._is_idle(loading)):
            with suppress(TimeoutError, ConnectionError):
                calls.append(threading.Thread(target=self._attend, args=(self.socket.accept()[0], loading)))
                calls[-1].start()
            calls = [call for call in calls if call.is_alive()]
        address.withdraw(self.file, self.address)
        self.socket.close()
        for call in calls:
            call.join()

    def _is_idle(self, loading: Future[tuple[Answering, float]]) -> bool:
        # One that could not load makes way for a new try.
        return loading.done() and (bool(loading.exception()) or time.monotonic() - self.last_call > loading.result()[1])

    def _attend(self, connection: socket.socket, loading: Future[tuple[Answering, float]]) -> None:
        with suppress(OSError), connection, connection.makefile("rb") as stream:
            connection.settimeout(GREETING_SECONDS)
            if not secrets.compare_digest(stream.read(len(self.theirs)), self.theirs):
                return
            if installed_code.snapshot() != self.code:
                # A hook that is not greeted starts a new process.
                address.withdraw(self.file, self.address)
                return
            connection.sendall(self.ours)
            header, payload = stream.readline(100), stream.read(limits.HOOK_PAYLOAD_BYTES + 1)
            connection.sendall(_reply(header, payload, loading))
            self.last_call = time.monotonic()


def _reply(header: bytes, payload: bytes, loading: Future[tuple[Answering, float]]) -> bytes:
    try:
        host, seconds = header.decode().split()
        deadline = time.monotonic() + float(seconds) - _TO_SPARE_SECONDS
        if len(payload) > limits.HOOK_PAYLOAD_BYTES:
            raise InvalidInput(f"the call is over the limit of {limits.described(limits.HOOK_PAYLOAD_BYTES)}")
        answer, _ = loading.result(deadline - time.monotonic())
        return ANSWERED + answer(host, payload, deadline)
    except WritegateError as error:
        reason = str(error)
    except TimeoutError:
        reason = "the time ran out"
    except Exception as error:
        from writegate_tools.secrets.logs import masked_for_a_log

        print(masked_for_a_log(traceback.format_exc()), file=sys.stderr)
        reason = repr(error)[:300]
    return FAILED + reason.encode(errors="replace")


def _load() -> tuple[Answering, float]:
    from writegate.hooks.daemon_runtime import open_runtime

    runtime, idle = open_runtime()
    return runtime.answer, idle


if __name__ == "__main__":
    if (listener := _Listener(sys.argv[1])).publish():
        listener.serve()
    sys.stderr.flush()
    # A model that is still loading must not keep the process alive. An ordinary end stops a reviewer's program.
    if any(thread.name.startswith("load ") for thread in threading.enumerate()):
        os._exit(0)
