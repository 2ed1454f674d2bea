"""Each host's name for a tool, as the server and the tool that the policy knows."""

import re
import shlex
import sys
from typing import Any

SHELLS = (
    *("bash", "powershell", "shell", "monitor", "run_terminal_cmd", "run_in_terminal", "runinterminal"),
    *("runterminalcommand", "send_to_terminal"),
)
SHELL_READERS = ("read_bash", "read_powershell", "write_bash", "write_powershell", "write_stdin")
"""These give more of the output of a command that was left running."""

# Copilot itself reports most of these names to a hook whose event is spelled `PreToolUse`.
_COPILOT = {
    **{"bash": "Bash", "powershell": "PowerShell", "view": "Read", "create": "Write", "edit": "Edit"},
    **{"str_replace_editor": "Edit", "str_replace": "Edit", "grep": "Grep", "rg": "Grep", "glob": "Glob"},
    **{"web_search": "WebSearch", "ask_user": "AskUserQuestion", "task": "Agent"},
}
# Plans, notes and messages between agents. They are not in the policy, where `send_message` could be anyone's tool.
_OWN_NOTES = {
    "codex": re.compile(
        r"update_plan|\w*_agents?|collaboration\w+|send_(?:input|message)|followup_task|wait|view_image|\w+_goal"
    ),
    **dict.fromkeys(
        ("copilot", "vscode"),
        re.compile(
            r"report_intent|update_todo|(?:session_store_)?sql|\w+_memory|\w+_(?:sub)?agents?|exit_plan_mode|show_file"
            r"|(?:stop|list)_(?:bash|powershell)"
        ),
    ),
}
_CODEX_SHELLS = ("exec_command", "shell_command", "shell", "local_shell")


def known_call(host: str, name: str, given: Any) -> tuple[str, dict[str, Any]]:
    """The tool's name, and its arguments as an object."""
    arguments = given if isinstance(given, dict) else {"command" if name.lower() in SHELLS else "input": given}
    if host in _OWN_NOTES and not name.startswith("mcp_") and _OWN_NOTES[host].fullmatch(name):
        return "TodoWrite", arguments
    if host == "codex" and name in _CODEX_SHELLS:
        return "Bash", _codex_command(arguments)
    # On Windows these hosts report PowerShell under this name too.
    if name == "Bash" and sys.platform == "win32" and host in ("codex", "copilot", "vscode"):
        return "PowerShell", arguments
    if host in ("copilot", "vscode"):
        name = _COPILOT.get(name, name)
    if name == "Edit" and "path" in arguments and arguments.get("command") == "view":
        return "Read", arguments
    is_patch = any(str(arguments.get(key)).lstrip().startswith("*** Begin Patch") for key in ("input", "patch"))
    return "apply_patch" if name == "Edit" and is_patch else name, arguments


def _codex_command(arguments: dict[str, Any]) -> dict[str, Any]:
    """Codex's saved conversations have these forms. Its hooks are given `Bash` and a string."""
    command = arguments.get("cmd", arguments.get("command", ""))
    if isinstance(command, list):
        command = command[2] if len(command) == 3 and command[1] in ("-c", "-lc") else shlex.join(map(str, command))
    return {**{key: value for key, value in arguments.items() if key != "cmd"}, "command": command}


def typed_in(tool: str, arguments: dict[str, Any]) -> str:
    """A command line that reaches a shell through a tool which is not one."""
    match tool, arguments:
        case "create_and_run_task", {"task": {"command": str(command), **task}}:
            words = task.get("args")
            return f"{command} {shlex.join(map(str, words))}" if isinstance(words, list) else command
        case "write_bash" | "write_powershell", {"input": str(keys)}:
            return keys.replace("{enter}", "\n")
    return ""


def server_and_tool(host: str, name: str, is_mcp: bool) -> tuple[str, str]:
    if both := re.fullmatch(r"mcp__(.+?)__(.+)|mcp_(writegate)_(.+)|(writegate)-(.+)", name):
        return both[1] or both[3] or both[5], both[2] or both[4] or both[6]
    # VS Code joins server and tool with `_`, and Copilot with `-`, so the policy tries each place to part them.
    if is_mcp or name.startswith(("MCP:", "mcp_")) or ("-" in name and host in ("copilot", "vscode")):
        return "mcp", name.removeprefix("MCP:")
    return "", name
