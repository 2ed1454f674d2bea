"""The hook itself: hands the payload to the warm process and prints the answer. Each import costs every call."""

import os
import sys
import time
from _socket import AF_INET, IPPROTO_TCP, SHUT_WR, SOCK_STREAM, TCP_NODELAY, socket

from writegate.hooks import address

HOSTS = ("claude-code", "codex", "copilot", "cursor", "vscode")
DEFAULT_TIMEOUT_SECONDS, SHORTEST_TIMEOUT_SECONDS = 60, 30
"""After its time-out a host lets the call through. An entry that has another one says so with `--timeout`."""
REFUSAL_SECONDS = 12.0
"""Kept back from the time-out, for refusing without the warm process."""
CHECK_MARGIN_SECONDS = 20
"""How long before the time-out a verification ends, so that its own answer is the one that the agent gets."""
GREETING_SECONDS = 10.0
ANSWERED, FAILED = b"+", b"-"
_SETTINGS = ("--db", "--policy", "--reviewer", "--model-dir", "--thresholds", "--deadline", "--config-dir")
_WITH_VALUES = (*_SETTINGS, "--idle", "--timeout")
_FLAGS = ("--observe", "--answers")
_MOST_STARTS = 3


def plain_options(words: list[str]) -> dict[str, str] | None:
    """The options after the host, as variables. None for a call that the full command line should explain."""
    if not words or words[0] not in HOSTS:
        return None
    options, rest = {}, iter(words[1:])
    for word in rest:
        flag, joined, value = word.partition("=")
        value = "1" if word in _FLAGS else (value if joined else next(rest, "")) if flag in _WITH_VALUES else ""
        if not value:
            return None
        options["WRITEGATE_" + flag[2:].upper().replace("-", "_")] = value
    timeout = options.get("WRITEGATE_TIMEOUT", str(DEFAULT_TIMEOUT_SECONDS))
    return options if timeout.isdecimal() and int(timeout) >= SHORTEST_TIMEOUT_SECONDS else None


def run(host: str, options: dict[str, str]) -> int:
    if os.environ.get("WRITEGATE_REVIEWING"):
        # The host is Writegate's own reviewer, which would otherwise capture the evidence and review itself.
        print("{}")
        return 0
    # Never from the environment, which cannot know what the entry's time-out is.
    options = {"WRITEGATE_TIMEOUT": str(DEFAULT_TIMEOUT_SECONDS), **options}
    deadline, payload = time.monotonic() + int(options["WRITEGATE_TIMEOUT"]) - REFUSAL_SECONDS, b""
    try:
        payload = sys.stdin.buffer.read()
        reply = _ask(address.environment(options), host, payload, deadline)
    except Exception as error:
        reply = FAILED + ("the time ran out" if isinstance(error, TimeoutError) else str(error)).encode(
            errors="replace"
        )
    if not reply.startswith(ANSWERED):
        reason = reply[1:].decode(errors="replace") or "its background process stopped without an answer"
        observing = {**os.environ, **options}.get("WRITEGATE_OBSERVE", "").lower() in ("1", "true", "yes", "on")
        try:
            from writegate.hooks.fallback import answer_alone
            from writegate.hooks.lost_result import note_lost_result

            note_lost_result(host, payload, options)
            reply = ANSWERED + answer_alone(host, payload, reason, observing)
        except Exception as error:
            print(f"Writegate could not check this call, which is not a pass: {error}", file=sys.stderr)
            # This is the one status that stops a call on every host. At a stop it would keep the agent going.
            return 1 if observing or b'"stop_hook_active"' in payload else 2
    sys.stdout.buffer.write(reply[1:])
    return 0


def _ask(variables: dict[str, str], host: str, payload: bytes, deadline: float) -> bytes:
    connection = _connect(variables, deadline)
    try:
        connection.settimeout(_left(deadline))
        connection.sendall(f"{host} {_left(deadline)}\n".encode() + payload)
        connection.shutdown(SHUT_WR)
        connection.settimeout(_left(deadline))
        return b"".join(iter(lambda: connection.recv(1 << 16), b""))
    finally:
        connection.close()


def _connect(variables: dict[str, str], deadline: float) -> socket:
    file = address.address_file(variables)
    for _ in range(_MOST_STARTS):
        if found := address.read(file) or _start(file, variables, deadline):
            if connection := _greeted(found, min(GREETING_SECONDS, _left(deadline))):
                return connection
            address.withdraw(file, found)
    raise OSError(f"its background process does not start; see `{file}.log`")


def _greeted(found: bytes, seconds: float) -> socket | None:
    """Each side gives its password before the payload is sent, since the port of a dead process can be anyone's."""
    connection = socket(AF_INET, SOCK_STREAM)
    try:
        _, port, ours, theirs = found.split()
        connection.settimeout(seconds)
        connection.setsockopt(IPPROTO_TCP, TCP_NODELAY, 1)
        connection.connect(("127.0.0.1", int(port)))
        connection.sendall(ours)
        if connection.recv(len(theirs)) == theirs:
            return connection
    except (OSError, ValueError):
        pass
    connection.close()
    return None


def _start(file: str, variables: dict[str, str], deadline: float) -> bytes:
    import subprocess

    # A host waits until the hook's pipes are closed, and may kill its whole group.
    apart = 0
    if sys.platform == "win32":
        apart = subprocess.CREATE_NO_WINDOW | subprocess.CREATE_NEW_PROCESS_GROUP
    with open(f"{file}.log", "ab") as log:  # noqa: PTH123
        process = subprocess.Popen(
            [sys.executable, "-P", "-m", "writegate.hooks.daemon", file],
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            cwd=address.folder(),
            env=variables,
            start_new_session=True,
            creationflags=apart,
        )
    while not address.read(file) and process.poll() is None:
        time.sleep(min(0.02, _left(deadline)))
    return address.read(file)


def _left(deadline: float) -> float:
    if (seconds := deadline - time.monotonic()) <= 0:
        raise TimeoutError
    return seconds
