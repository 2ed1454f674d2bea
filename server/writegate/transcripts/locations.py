"""Where the hosts keep their transcripts."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from writegate.transcripts.reading import read_transcript
from writegate_tools.errors import InvalidInput

_LINES_FOR_FOLDER = 30


def transcripts_in(path: Path) -> list[Path]:
    """A folder's, or a file with those of its sub-agents."""
    if path.is_dir():
        return sorted(path.rglob("*.jsonl"))
    return [path, *sorted((path.parent / path.stem / "subagents").rglob("*.jsonl"))]


def project_of(folder: Path) -> Path:
    """A home folder that is itself a repository would take in every project."""
    above = (place for place in (folder, *folder.parents) if place != Path.home())
    return next((place for place in above if (place / ".git").exists()), folder)


def host_folders() -> tuple[Path, Path, Path]:
    def home(variable: str, default: str) -> Path:
        return Path(os.environ.get(variable) or Path.home() / default)

    return (
        home("CLAUDE_CONFIG_DIR", ".claude") / "projects",
        home("CODEX_HOME", ".codex") / "sessions",
        home("COPILOT_HOME", ".copilot") / "session-state",
    )


def recent_transcripts(project: Path, count: int) -> list[Path]:
    """The files of the latest conversations that were started in the project."""
    found: list[Path] = []
    sub_agents: list[tuple[str, Path]] = []
    ids: set[str] = set()
    for path in sorted(_candidates(project), key=lambda path: path.stat().st_mtime, reverse=True):
        try:
            start = read_transcript(path, _LINES_FOR_FOLDER)
        except InvalidInput:
            continue
        is_named_for_it = path.parent.name == _claude_code_name(project)
        if is_named_for_it or (start.folder and Path(start.folder).resolve().is_relative_to(project)):
            if start.parent:
                sub_agents.append((start.parent, path))
            elif len(ids) < count:
                ids.add(start.id)
                found += transcripts_in(path)
    return found + [path for parent, path in sub_agents if parent in ids]


def _candidates(project: Path) -> Iterator[Path]:
    claude_code, codex, copilot = host_folders()
    patterns = {
        claude_code: [f"{_claude_code_name(project)}*/*.jsonl"],
        codex: ["**/rollout-*.jsonl"],
        copilot: ["*/events.jsonl", "*.jsonl"],
    }
    for folder, own in patterns.items():
        yield from (path for pattern in own for path in folder.glob(pattern) if path.is_file())


def _claude_code_name(project: Path) -> str:
    return re.sub(r"[^A-Za-z0-9]", "-", str(project))
