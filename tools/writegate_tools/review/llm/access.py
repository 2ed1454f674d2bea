"""The variables that reach a reviewer. A host starts the server and the hooks without those of the user's shell."""

import os
from collections.abc import Mapping
from pathlib import Path

Access = Mapping[str, Mapping[str, str]]
"""Saved variables, by the kind of reviewer."""
_KEYS = ("_API_KEY", "_AUTH_TOKEN")
_ADDRESSES = ("_BASE_URL", "_ENDPOINT", "OLLAMA_HOST")
# A program is found on the PATH, and finds its sign-in in the folder that its own variable names.
_OF_PROGRAMS = {"claude-code": ("CLAUDE_CONFIG_DIR",), "codex": ("CODEX_HOME",), "command": ()}


def kind_of(name: str) -> str:
    """`openai` for `openai-chat:gpt-5`, since both have the same key."""
    prefix = name.partition(":")[0]
    return prefix if prefix in _OF_PROGRAMS else prefix.partition("-")[0]


def is_key(variable: str) -> bool:
    return variable.endswith(_KEYS)


def address_in(variables: Mapping[str, str]) -> str:
    return next((variables[name] for name in sorted(variables) if name.endswith(_ADDRESSES)), "")


def variables_for(name: str, access: Access) -> dict[str, str]:
    """This reviewer's variables: those of the environment, completed by those that were saved."""
    kind = kind_of(name)
    saved = access.get(kind, {})
    if kind in _OF_PROGRAMS:
        # A relative entry would let a file in the open project stand in for the program.
        folders = [*saved.get("PATH", "").split(os.pathsep), *os.get_exec_path()]
        path = os.pathsep.join(dict.fromkeys(folder for folder in folders if Path(folder).is_absolute()))
        return {**saved, **{own: os.environ[own] for own in _OF_PROGRAMS[kind] if os.environ.get(own)}, "PATH": path}
    present = {
        variable: value
        for variable, value in os.environ.items()
        if value and variable.startswith(f"{kind.upper()}_") and variable.endswith(_KEYS + _ADDRESSES)
    }
    if address_in(present) == address_in(saved):
        return {**saved, **present}
    # A key goes only to the address that it came with, and drafts do not leave a saved address for a default one.
    return present if address_in(present) else dict(saved)
