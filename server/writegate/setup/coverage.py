"""Which of a host's writes Writegate does not see."""

import shlex
import shutil
from collections.abc import AsyncIterator
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import Any, Literal

from writegate.gateway import list_upstream_tools
from writegate.setup.changes import SettingsFile
from writegate.setup.hook_entries import events_in, own_hooks
from writegate.setup.hosts import HOSTS, Host, host_named
from writegate.setup.launch import as_text, command_line, runs
from writegate.setup.plans import NAME, WRAPPED, has_plugin, hooks_are_off_in
from writegate_policies import Policy
from writegate_tools.errors import InvalidInput
from writegate_tools.guard import treatment_of
from writegate_tools.ledger.location import locate
from writegate_tools.settings import Settings


@dataclass(frozen=True)
class Finding:
    status: Literal["ok", "note", "FAIL"]
    message: str
    repair: str = ""


async def survey(names: tuple[str, ...], policy: Policy, tested: Settings) -> AsyncIterator[Finding]:
    """Without names, of the hosts that `install` was run for, so that no other host's servers are started."""
    found = False
    for host in map(host_named, names or HOSTS):
        try:
            if names or (host.folder.is_dir() and NAME in SettingsFile.read(host.servers_file).section(host.section)):
                found = True
                async for finding in _of_host(host, policy):
                    yield finding
                if options := _other_options(host, tested):
                    untested = f"{host.title} runs Writegate with {options}, which is not what was tested here"
                    yield Finding("note", untested, f"give `doctor` that, or run `writegate install {host.name}`")
        except InvalidInput as error:
            found = True
            yield Finding("FAIL", f"{host.title}: {error}")
    if not found:
        yield Finding(
            "note",
            "`writegate install` has not set up any host, so none was examined",
            "run `writegate install HOST`, or give --host for one that you set up in another way",
        )


async def _of_host(host: Host, policy: Policy) -> AsyncIterator[Finding]:
    install = f"run `writegate install {host.name}`"
    servers = SettingsFile.read(host.servers_file).section(host.section)
    own, hooks = [entry for entry in servers.values() if runs(entry, "serve")], _checking_hooks(host)
    for program in sorted({*(entry.get("command") for entry in own), *map(_program_of, hooks)} - {None}):
        if not shutil.which(program):
            yield Finding("FAIL", f"{host.title} starts Writegate with `{program}`, which is gone", f"{install} again")
    if any("--observe" in command_line(entry) for entry in (*own, *hooks)):
        yield Finding("note", f"{host.title}: Writegate only observes, and stops nothing", f"{install} to end that")
    if wrapped := SettingsFile.read(host.upstreams_file).section(WRAPPED):
        if any(str(host.upstreams_file) in command_line(entry) for entry in own):
            yield Finding("ok", f"{host.title}: behind the gateway are {', '.join(wrapped)}")
        else:
            yield Finding("FAIL", f"{host.title}: no gateway starts the wrapped {', '.join(wrapped)}", install)
    if hooks:
        yield Finding("ok", f"{host.title}: hooks check its shell, its edits and the tools of its servers")
        if host.last_step:
            yield Finding("note", f"{host.title}: whether its hooks are trusted was not examined", host.last_step)
        return
    if host.hooks_file:
        repair = f"{install}, and keep `disableAllHooks` out of its settings"
        yield Finding("note", f"{host.title}: no hook runs, so its shell and its edits bypass the gate", repair)
    else:
        unseen = "connectors and extensions, which its settings file does not list, bypass the gate"
        yield Finding("note", f"{host.title}: {unseen}")
    wrap = f"run `writegate install {host.name}{' --wrap' * (not host.hooks_file)}`"
    if host.servers_file.suffix == ".json" and any(not runs(entry, "serve") for entry in servers.values()):
        async for finding in _direct_servers(host, policy, wrap):
            yield finding
    # They are named and not started: opening a project is no consent to run what its files name.
    for file in (SettingsFile.read(Path(name)) for name in host.project_files):
        entries = file.section("mcpServers") | file.section("servers")
        if names := [name for name, entry in entries.items() if not runs(entry, "serve")]:
            yield Finding(
                "note", f"{host.title}: the servers in `{file.path}` bypass the gate: {', '.join(names)}", wrap
            )


def _other_options(host: Host, tested: Settings) -> str:
    entry = SettingsFile.read(host.servers_file).section(host.section).get(NAME)
    words = [str(word) for word in entry.get("args") or ()] if entry and runs(entry, "serve") else []
    given, ours = dict(pairwise(words)), as_text(tested)
    theirs = {name: given.get(f"--{name}", ours[name]) for name in ("db", "policy", "reviewer")}
    # The ledger prints without its password.
    shown = theirs | {"db": str(locate(theirs["db"]))}
    return shlex.join(word for name in theirs if theirs[name] != ours[name] for word in (f"--{name}", shown[name]))


async def _direct_servers(host: Host, policy: Policy, repair: str) -> AsyncIterator[Finding]:
    for listing in await list_upstream_tools(host.servers_file):
        subject = f"{host.title}: `{listing.server}`"
        if listing.trouble:
            unknown = f"{subject} bypasses the gate, and its tools could not be listed: {listing.trouble}"
            yield Finding("note", unknown, repair)
        elif writes := [call.name for call in listing.tools.values() if treatment_of(call, policy).is_write]:
            yield Finding("note", f"{subject} has write tools that bypass the gate: {', '.join(writes)}", repair)
        else:
            yield Finding("note", f"{subject} has no write tool, but what it reads is not captured as evidence", repair)


def _checking_hooks(host: Host) -> list[dict[str, Any]]:
    """Those that run before a call, since only they can stop one."""
    if not host.hooks_file or hooks_are_off_in(SettingsFile.read(host.servers_file)):
        return []
    file = SettingsFile.read(host.hooks_file)
    projects = [".claude/settings.json", ".claude/settings.local.json"] * (host.name == "claude-code")
    if any(settings.value.get("disableAllHooks") for settings in (file, *map(SettingsFile.read, map(Path, projects)))):
        return []
    before = [entry for event, entries in events_in(file).items() if event.lower() == "pretooluse" for entry in entries]
    return [*own_hooks(before), *[{"command": NAME}] * has_plugin(file)]


def _program_of(hook: dict[str, Any]) -> str:
    if "args" in hook:
        return str(hook["command"])
    words = shlex.shlex(command_line(hook).removeprefix("& "), posix=True)
    words.whitespace_split, words.escape, words.commenters = True, "", ""
    return words.get_token() or ""
