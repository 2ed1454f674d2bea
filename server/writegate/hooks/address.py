"""Where a warm process can be found. Each set of settings and each installation has a process of its own."""

# Importing pathlib would take as long as the rest of a quick hook.
# ruff: noqa: PTH100, PTH103, PTH107, PTH111, PTH113, PTH116, PTH118, PTH123
import os
import sys
from _socket import gethostname
from hashlib import sha256

_PATHS = ("WRITEGATE_DB", "WRITEGATE_MODEL_DIR", "WRITEGATE_THRESHOLDS", "WRITEGATE_CONFIG_DIR")
# What else decides which ledger, model or account is used. A host's variables for one conversation must not count.
_STARTS = ("WRITEGATE_", "XDG_DATA_", "XDG_CONFIG_", "HF_", "PG", "AWS_", "AZURE_", "GOOGLE_", "PYTHONPATH")
_ENDS = ("_API_KEY", "_AUTH_TOKEN", "_BASE_URL", "_PROXY", "OLLAMA_HOST", "CLAUDE_CONFIG_DIR", "CODEX_HOME")


def environment(options: dict[str, str]) -> dict[str, str]:
    """The warm process's variables. It serves every project, so its paths are absolute."""
    variables = {**os.environ, **options}
    policy = os.path.expanduser(variables.get("WRITEGATE_POLICY", ""))
    for name in (*_PATHS, "WRITEGATE_POLICY") if os.path.isfile(policy) else _PATHS:
        if variables.get(name) and "://" not in variables[name]:
            variables[name] = os.path.abspath(os.path.expanduser(variables[name]))
    return variables


def folder() -> str:
    return os.path.join(os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache"), "writegate", "hooks")


def address_file(variables: dict[str, str]) -> str:
    """It holds the process's id, its port and two passwords. Removing it stops the process."""
    os.makedirs(private := folder(), mode=0o700, exist_ok=True)
    status = os.stat(private)
    if sys.platform != "win32" and (status.st_uid != os.getuid() or status.st_mode & 0o077):
        raise OSError(f"the folder `{private}` must belong to you and be closed to others (chmod 700)")
    settings = sorted(item for item in variables.items() if item[0].startswith(_STARTS) or item[0].endswith(_ENDS))
    identity = repr((gethostname(), os.path.expanduser("~"), sys.executable, __file__, settings))
    return os.path.join(private, sha256(identity.encode(errors="replace")).hexdigest()[:24])


def read(file: str) -> bytes:
    try:
        with open(file, "rb") as opened:
            return opened.read()
    except FileNotFoundError:
        return b""


def withdraw(file: str, address: bytes) -> None:
    """Unless another process has taken its place."""
    try:
        if read(file) == address:
            os.remove(file)
    except FileNotFoundError:
        return
