"""What each host's hook file needs."""

import math
import re
import shlex
import sys
from itertools import pairwise
from typing import Any

from writegate.hooks.client import CHECK_MARGIN_SECONDS
from writegate.hooks.client import HOSTS as HOSTS
from writegate.hooks.stops import with_stop_hooks
from writegate_tools.errors import InvalidInput

HOST_TIMEOUT_SECONDS = 180
"""A language model's review can take minutes. The hook is told this time, and always answers within it."""
_LONGEST_DEADLINE_SECONDS = 3_600

# Only these can write. The hosts' other tools skip the hook that fails closed, so a missing program never stops them.
_CLAUDE_CODE_WRITERS = "Bash|PowerShell|Monitor|Write|Edit|MultiEdit|NotebookEdit|Artifact|mcp__.*"
_CODEX_WRITERS = "^(Bash|apply_patch|mcp__.*)$"
_POWERSHELL_EXIT_2 = "; if (-not $?) { exit 2 }"
_CURSOR_WRITERS = "Shell|Write|Edit|StrReplace|ApplyPatch|Delete|MCP:.*"


def hook_settings(host: str, command: list[str]) -> dict[str, Any]:
    """`command` is the whole call, such as `["/usr/bin/writegate", "hook", "cursor", "--observe"]`."""
    if host not in HOSTS:
        raise InvalidInput(f"`{host[:80]}` has no hooks; the hosts with hooks are {', '.join(HOSTS)}")
    forms = {"claude-code": _claude_code, "codex": _codex, "copilot": _copilot, "cursor": _cursor, "vscode": _vscode}
    deadlines = [float(value) for flag, value in pairwise(command) if flag == "--deadline"]
    needed = [math.ceil(min(deadline, _LONGEST_DEADLINE_SECONDS)) + CHECK_MARGIN_SECONDS for deadline in deadlines]
    timeout = max([HOST_TIMEOUT_SECONDS, *needed])
    settings = forms[host]([*command, "--timeout", str(timeout)], timeout)
    return with_stop_hooks(host, settings) if "--answers" in command else settings


def _claude_code(command: list[str], timeout: int) -> dict[str, Any]:
    # On Windows the shell may be Git Bash or PowerShell, which quote differently; with `args` there is no shell.
    run = {"command": command[0], "args": command[1:]} if sys.platform == "win32" else {"command": shlex.join(command)}
    hook = {"type": "command", **run, "timeout": timeout}
    return {
        "hooks": {
            "SessionStart": [{"hooks": [{**hook}]}],
            "SubagentStart": [{"hooks": [{**hook}]}],
            "UserPromptSubmit": [{"hooks": [{**hook}]}],
            "PreToolUse": [{"matcher": _CLAUDE_CODE_WRITERS, "hooks": [{**hook, "onFailure": "block"}]}],
            "PostToolUse": [{"matcher": "*", "hooks": [{**hook}]}],
            "PostToolUseFailure": [{"matcher": "*", "hooks": [{**hook}]}],
        }
    }


def _codex(command: list[str], timeout: int) -> dict[str, Any]:
    line = _for_powershell(command) if sys.platform == "win32" else shlex.join(command)
    hook = {"type": "command", "command": line, "timeout": timeout}
    # Codex stops a call on exit status 2 alone, and only with a reason on standard error.
    failing_closed = line + (_POWERSHELL_EXIT_2 if sys.platform == "win32" else " || exit 2")
    return {
        "hooks": {
            **{event: [{"hooks": [{**hook}]}] for event in ("SessionStart", "SubagentStart", "UserPromptSubmit")},
            "PreToolUse": [{"matcher": _CODEX_WRITERS, "hooks": [{**hook, "command": failing_closed}]}],
            "PostToolUse": [{"hooks": [{**hook}]}],
        }
    }


def _copilot(command: list[str], timeout: int) -> dict[str, Any]:
    lines = {"bash": shlex.join(command), "powershell": _for_powershell(command)}
    hook = {"type": "command", **lines, "timeoutSec": timeout}
    events = ("sessionStart", "subagentStart", "userPromptSubmitted", "preToolUse", "postToolUse", "postToolUseFailure")
    return {"version": 1, "hooks": {event: [{**hook}] for event in events}}


def _cursor(command: list[str], timeout: int) -> dict[str, Any]:
    line = _for_powershell(command) if sys.platform == "win32" else shlex.join(command)
    hook = {"command": line, "timeout": timeout}
    return {
        "version": 1,
        "hooks": {
            "sessionStart": [{**hook}],
            "subagentStart": [{**hook}],
            "beforeSubmitPrompt": [{**hook}],
            "preToolUse": [{**hook, "matcher": _CURSOR_WRITERS, "failClosed": True}],
            "beforeReadFile": [{**hook}],
            "postToolUse": [{**hook}],
            "postToolUseFailure": [{**hook}],
        },
    }


def _vscode(command: list[str], timeout: int) -> dict[str, Any]:
    line, windows = shlex.join(command), _for_powershell(command)
    # Its own harness reads `windows`, and its Copilot harness `powershell`.
    hook = {"type": "command", "command": line, "windows": windows, "powershell": windows, "timeout": timeout}
    # VS Code has no setting for this: it stops a call on exit status 2 alone.
    failing_closed = {"command": f"{line} || exit 2", "windows": windows + _POWERSHELL_EXIT_2}
    failing_closed["powershell"] = failing_closed["windows"]
    return {
        "hooks": {
            "SessionStart": [{**hook}],
            "UserPromptSubmit": [{**hook}],
            "PreToolUse": [hook | failing_closed],
            "PostToolUse": [{**hook}],
            "PostToolUseFailure": [{**hook}],
        }
    }


def _for_powershell(command: list[str]) -> str:
    words = [word if re.fullmatch(r"[\w:\\/.-]+", word) else "'" + word.replace("'", "''") + "'" for word in command]
    return "& " * (words[0] != command[0]) + " ".join(words)
