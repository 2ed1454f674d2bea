"""Where each host keeps its settings."""

import os
import sys
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from platformdirs import user_config_path

HOSTS = ("claude-desktop", "claude-code", "codex", "copilot", "cursor", "vscode")


@dataclass(frozen=True)
class Host:
    name: str
    title: str
    servers_file: Path
    hooks_file: Path | None = None
    section: str = "mcpServers"
    project_files: tuple[str, ...] = ()
    server_fields: dict[str, Any] = field(default_factory=lambda: {"type": "stdio"})
    """What a server's entry has besides its command."""
    last_step: str = ""
    """What the user must do in the host before the hooks run."""

    @property
    def folder(self) -> Path:
        return own_folder(self.name)

    @property
    def upstreams_file(self) -> Path:
        return self.folder / "upstreams.json"


def own_folder(host: str) -> Path:
    """For backups and wrapped servers. They hold secrets, and a host's own folder is often in a repository."""
    return user_config_path("writegate", appauthor=False) / host


def host_named(name: str) -> Host:
    home, apps = Path.home(), _applications_folder()
    claude = _moved_by("CLAUDE_CONFIG_DIR")
    codex, copilot = _moved_by("CODEX_HOME") or home / ".codex", _moved_by("COPILOT_HOME") or home / ".copilot"
    hosts = (
        Host("claude-desktop", "Claude Desktop", _claude_desktop_file(apps), server_fields={}),
        Host(
            "claude-code",
            "Claude Code",
            (claude or home) / ".claude.json",
            (claude or home / ".claude") / "settings.json",
            project_files=(".mcp.json",),
        ),
        Host(
            "codex",
            "Codex",
            codex / "config.toml",
            codex / "hooks.json",
            section="mcp_servers",
            # Its default of 10 s is short for a first start.
            server_fields={"startup_timeout_sec": 60},
            last_step="Codex skips a new or changed hook until you trust it: open /hooks there, and trust Writegate's.",
        ),
        Host(
            "copilot",
            "Copilot CLI",
            copilot / "mcp-config.json",
            # Not VS Code's file, so that either host can be uninstalled alone.
            copilot / "hooks/writegate-cli.json",
            project_files=(".mcp.json", ".github/mcp.json"),
            server_fields={"type": "stdio", "tools": ["*"]},
        ),
        Host(
            "cursor",
            "Cursor",
            home / ".cursor/mcp.json",
            home / ".cursor/hooks.json",
            project_files=(".cursor/mcp.json",),
        ),
        Host(
            "vscode",
            "VS Code",
            apps / "Code/User/mcp.json",
            copilot / "hooks/writegate.json",
            section="servers",
            project_files=(".vscode/mcp.json", ".mcp.json"),
        ),
    )
    return next(host for host in hosts if host.name == name)


def _moved_by(variable: str) -> Path | None:
    return Path(folder).expanduser() if (folder := os.environ.get(variable)) else None


def _claude_desktop_file(apps: Path) -> Path:
    """On Windows the packaged app has a folder of its own, whose file hides the usual one."""
    name, local = "claude_desktop_config.json", _moved_by("LOCALAPPDATA")
    usual = apps / "Claude" / name
    if not local:
        return usual
    packaged = [package / "LocalCache/Roaming/Claude" / name for package in sorted(local.glob("Packages/Claude_*"))]
    # Later builds move their files out of the package.
    files = [*sorted(local.glob(f"Claude-Data/*/{name}")), *packaged, usual]
    return next((file for file in files if file.exists()), files[0])


def _applications_folder() -> Path:
    """Electron's `appData`. On macOS it does not follow XDG_CONFIG_HOME, as platformdirs does."""
    if sys.platform == "darwin":
        return Path.home() / "Library/Application Support"
    return user_config_path(roaming=True)
