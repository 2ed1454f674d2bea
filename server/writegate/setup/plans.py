"""What `install` and `uninstall` change for a host. Nothing here writes."""

import shlex
from dataclasses import dataclass, field
from typing import Any

from writegate.hooks.config import hook_settings
from writegate.setup import jsonc, toml_text
from writegate.setup.changes import Change, SettingsFile, backups_of
from writegate.setup.hook_entries import events_in, own_hooks, with_own
from writegate.setup.hosts import Host
from writegate.setup.launch import PROGRAM, command_line, runs
from writegate.setup.wrapping import reason_to_leave, variables_for
from writegate_tools.errors import InvalidInput

NAME = "writegate"
WRAPPED = "mcpServers"


@dataclass
class Plan:
    changes: list[Change] = field(default_factory=list)
    """In an order in which stopping halfway loses no server."""
    notes: list[str] = field(default_factory=list)

    def change(self, file: SettingsFile, after: str | None, summary: list[str]) -> None:
        if after != file.stored:
            self.changes.append(Change(file.path, file.stored, after, summary))


def has_plugin(settings: SettingsFile) -> bool:
    return any(name.startswith(f"{NAME}@") and on for name, on in settings.section("enabledPlugins").items())


def hooks_are_off_in(servers: SettingsFile) -> bool:
    """Codex's switch, under its name and its older one."""
    return servers.is_toml and False in map(servers.section("features").get, ("hooks", "codex_hooks"))


def installation(host: Host, options: list[str], wrap: bool, observe: bool, answers: bool) -> Plan:
    plan = Plan()
    file, upstreams = SettingsFile.read(host.servers_file), SettingsFile.read(host.upstreams_file)
    hooks = SettingsFile.read(host.hooks_file) if host.hooks_file else None
    servers, wrapped = file.section(host.section), upstreams.section(WRAPPED)
    _require_no_other_set_up(host, servers, hooks)
    others = [name for name in servers if name != NAME]
    reasons = {name: reason_to_leave(name, servers[name], host, file, hooks) for name in others if wrap}
    moved = [name for name, reason in reasons.items() if not reason]
    plan.notes += [f"`{name}` was not wrapped: {reason}." for name, reason in reasons.items() if reason]
    if moved:
        texts = {name: jsonc.verbatim(file.text, host.section, name) for name in moved}
        plan.change(upstreams, upstreams.with_section(WRAPPED, wrapped | texts), [f"+ server {name}" for name in moved])
        wrapped = wrapped | {name: servers[name] for name in moved}

    gateway = ["--upstreams", str(upstreams.path), *["--observe"] * observe] if wrapped else []
    command = [*PROGRAM, "serve", *gateway, *options]
    entry = _server_entry(host, servers.get(NAME, {}), command, variables_for(wrapped, host))
    summary = [f"- server {name}, which moves behind the gateway" for name in moved]
    summary += [f"+ server {NAME}: {shlex.join(command)}"] * (entry != servers.get(NAME))
    kept = {name: server for name, server in servers.items() if name not in moved}
    plan.change(file, file.with_section(host.section, kept | {NAME: entry}), summary)

    if hooks:
        command = [*PROGRAM, "hook", host.name, *["--observe"] * observe, *["--answers"] * answers, *options]
        frame = hook_settings(host.name, command)
        own = frame.pop("hooks")
        after = hooks.with_section("hooks", with_own(events_in(hooks), own), **frame)
        plan.change(hooks, after, [f"+ hooks on {', '.join(own)}: {shlex.join(command)}"])
        plan.notes += filter(None, [host.last_step])
        if hooks_are_off_in(file):
            plan.notes.append(f"No hook runs until you take `hooks = false` out of `[features]` in `{file.path}`.")
        if hooks.value.get("disableAllHooks"):
            plan.notes.append(f"No hook runs until you take `disableAllHooks` out of `{hooks.path}`.")
    elif not wrap and (others or not wrapped):
        plan.notes.append(f"{host.title} has no hooks, so a server's writes are checked only if you add --wrap.")
    return plan


def removal(host: Host) -> Plan:
    plan = Plan()
    file, upstreams = SettingsFile.read(host.servers_file), SettingsFile.read(host.upstreams_file)
    servers, wrapped = file.section(host.section), upstreams.section(WRAPPED)
    ours = _is_ours(servers.get(NAME), host)
    back = {name: jsonc.verbatim(upstreams.text, WRAPPED, name) for name in wrapped if name not in servers}
    if ours or back:
        kept = {name: server for name, server in servers.items() if not (ours and name == NAME)}
        summary = [f"- server {NAME}"] * ours + [f"+ server {name}, back from behind the gateway" for name in back]
        plan.change(file, _as_before(file, file.with_section(host.section, kept | back), host), summary)
    plan.change(upstreams, None, ["- the whole file"])
    plan.notes += [
        f"`{name}` is in `{file.path}` again, and stays as it is there; the wrapped entry is in the backup."
        for name in wrapped
        if name in servers
    ]
    if NAME in servers and not ours:
        plan.notes.append(f"The server `{NAME}` in `{file.path}` was set up by hand, and stays.")
    if host.hooks_file:
        hooks = SettingsFile.read(host.hooks_file)
        events = events_in(hooks)
        if own := [event for event, entries in events.items() if any(own_hooks(entries))]:
            after = _as_before(hooks, hooks.with_section("hooks", with_own(events, {})), host)
            plan.change(hooks, after, [f"- hooks on {', '.join(own)}"])
    return plan


def _is_ours(entry: Any, host: Host) -> bool:
    """Whether replacing or removing it loses nothing but Writegate."""
    if not runs(entry, "serve"):
        return False
    line = command_line(entry)
    has_upstreams = "--upstreams" in line or "WRITEGATE_UPSTREAMS" in (entry.get("env") or ())
    return not has_upstreams or str(host.upstreams_file) in line


def _require_no_other_set_up(host: Host, servers: dict[str, Any], hooks: SettingsFile | None) -> None:
    for name, entry in servers.items():
        if not _is_ours(entry, host) if name == NAME else runs(entry, "serve"):
            raise InvalidInput(
                f"the server `{name}` in `{host.servers_file}` was set up by hand; "
                "take it out first, and put any servers that are behind it back in that file"
            )
    if hooks and has_plugin(hooks):
        raise InvalidInput("the Writegate plugin is on, so every call would be checked twice; uninstall it first")


def _server_entry(host: Host, present: dict[str, Any], command: list[str], variables: dict[str, str]) -> dict[str, Any]:
    """What the user added to it stays, such as a reviewer's key."""
    environment = {"env": variables | (present.get("env") or {})} if variables else {}
    return host.server_fields | present | {"command": command[0], "args": command[1:]} | environment


def _as_before(file: SettingsFile, after: str, host: Host) -> str | None:
    """A backup that says the same also has the user's order and layout. A file that `install` made goes."""
    content = _content(SettingsFile(file.path, after))
    for backup in backups_of(file.path, host.folder):
        earlier = SettingsFile.read(backup)
        if _content(earlier) == content:
            return earlier.stored
    return None if content == ({}, []) and not file.path.is_symlink() else after


def _content(file: SettingsFile) -> tuple[dict[str, Any], list[str]]:
    """Without the empty sections, and the `version`, that adding an entry may have brought."""
    settings = {key: value for key, value in file.value.items() if value != {} and (key, value) != ("version", 1)}
    return settings, (toml_text if file.is_toml else jsonc).comments(file.text)
