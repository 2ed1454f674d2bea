"""Which of a host's servers work the same behind the gateway."""

import json
import os
import re
from collections.abc import Mapping
from typing import Any
from urllib.parse import urlsplit

from writegate.setup.changes import SettingsFile
from writegate.setup.hosts import Host

_VARIABLE = re.compile(r"\$\{(?:(\w+):(?!-))?([^}]*)\}")
_HOST_FEATURES = ("oauth", "auth", "headersHelper", "sandboxEnabled")
_LOCAL = ("localhost", "127.0.0.1", "::1")


def reason_to_leave(name: str, entry: Any, host: Host, servers: SettingsFile, hooks: SettingsFile | None) -> str:
    """Empty for a server that can be moved."""
    if servers.is_toml:
        return f"{host.title}'s hooks check its calls, and the gateway does not read its form of entry"
    if isinstance(entry, dict) and entry.get("tools", ["*"]) not in (["*"], "*"):
        return "its entry allows only some of its tools, and the gateway would offer them all"
    if not isinstance(entry, dict) or not (entry.get("command") or entry.get("url")):
        return "its entry has neither `command` nor `url`"
    projects = [project for project in servers.section("projects").values() if isinstance(project, dict)]
    off_somewhere = any(name in (project.get("disabledMcpServers") or ()) for project in projects)
    if entry.get("disabled") is True or entry.get("enabled") is False or off_somewhere:
        return "it is switched off" + " in some projects" * off_somewhere
    if feature := next((key for key in _HOST_FEATURES if entry.get(key)), None):
        return f"it uses `{feature}`, which only {host.title} provides"
    if "url" in entry and not entry.get("headers") and not _is_local(str(entry["url"])):
        return f"it has no `headers`, so it probably signs in through {host.title}"
    for variable in _VARIABLE.finditer(json.dumps(entry)):
        if host.name == "claude-desktop" and (variable[2] not in (entry.get("env") or ()) or variable[2] in os.environ):
            return f"{host.title} passes `${{…}}` in its entry on as it is, and the gateway would fill it in"
        if variable[1] not in (None, "env", "input") or variable[2].startswith("workspace"):
            return f"only {host.title} knows the value of `{variable[0]}`"
    permissions = hooks.section("permissions") if hooks else {}
    rules = json.dumps([permissions.get("deny"), permissions.get("ask")])
    if re.search(rf'"mcp__{re.escape(name)}(?:__|["*])', rules):
        return "a `deny` or `ask` rule names its tools, and would not match their new names"
    return ""


def variables_for(wrapped: Mapping[str, Any], host: Host) -> dict[str, str]:
    """The host fills these in for the gateway, as it did for each server, so no secret has to be copied."""
    variables = {}
    for variable in _VARIABLE.finditer(json.dumps(wrapped)):
        if variable[1] == "input":
            variables["WRITEGATE_INPUT_" + re.sub(r"\W", "_", variable[2]).upper()] = variable[0]
        # Claude Desktop fills in nothing, so there `${NAME}` stands for itself and reaches the server as before.
        elif variable[1] == "env" or host.name == "claude-desktop":
            variables[variable[2]] = variable[0]
    return variables


def _is_local(url: str) -> bool:
    try:
        return urlsplit(url).hostname in _LOCAL
    except ValueError:
        return False
