"""Where each host keeps its settings."""

import os
import sys
from dataclasses import dataclass
from pathlib import Path

from platformdirs import user_config_path

HOSTS = ("claude-desktop", "claude-code", "cursor", "vscode")


@dataclass(frozen=True)
class Host:
    name: str
    title: str
    servers_file: Path
    hooks_file: Path | None = None
    section: str = "mcpServers"
    project_files: tuple[str, ...] = ()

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
    claude = Path(moved).expanduser() if (moved := os.environ.get("CLAUDE_CONFIG_DIR")) else None
    hosts = (
        Host("claude-desktop", "Claude Desktop", apps / "Claude/claude_desktop_config.json"),
        Host(
            "claude-code",
            "Claude Code",
            (claude or home) / ".claude.json",
            (claude or home / ".claude") / "settings.json",
            project_files=(".mcp.json",),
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
            home / ".copilot/hooks/writegate.json",
            section="servers",
            project_files=(".vscode/mcp.json", ".mcp.json"),
        ),
    )
    return next(host for host in hosts if host.name == name)


def _applications_folder() -> Path:
    """Electron's `appData`. On macOS it does not follow XDG_CONFIG_HOME, as platformdirs does."""
    if sys.platform == "darwin":
        return Path.home() / "Library/Application Support"
    return user_config_path(roaming=True)
