"""The files that make up the gate, which the agent behind it may not change."""

import re
from collections.abc import Sequence
from pathlib import Path

from writegate.hooks import address
from writegate.settings import ACCESS_FILE, SETTINGS_FILE
from writegate_policies import PACKS
from writegate_tools.guard import edits as tool_edits
from writegate_tools.runtime import Runtime
from writegate_tools.work.shell import UNKNOWN, Edit, read_file

_HOST_SETTINGS = re.compile(
    r"/\.(?:claude/settings[\w.]*|(?:cursor|codex)/hooks|(?:github/)?copilot/settings[\w.]*|(?:github|copilot)/hooks/[^/]+)\.json$"
    r"|/\.codex/config\.toml$"
)
_OWN_HOOK = re.compile(r'(?i)"[^"\n]*writegate[^"\n]*"')
_HOOKS_OFF = re.compile(
    r'"disableAllHooks"\s*:\s*true|"WRITEGATE_\w+"\s*:\s*"[^"]*"|"writegate[^"]*"\s*:\s*false'
    r"|hooks\s*=\s*false"
)


class Protected:
    def __init__(self, runtime: Runtime) -> None:
        settings = runtime.settings
        policy = [] if settings.policy in PACKS else [Path(settings.policy)]
        self._rules = [path.resolve() for path in [*policy, *filter(None, [settings.thresholds])]]
        self.rules = [*self._rules, *(path.parent / name for path in policy for name in runtime.policy.references)]
        """The files that the runtime was made from."""
        ledger = [Path(f"{settings.db}{end}") for end in ("", "-wal", "-shm")] if isinstance(settings.db, Path) else []
        saved = [settings.config_dir / name for name in (SETTINGS_FILE, ACCESS_FILE)] if settings.config_dir else []
        self._records = [path.resolve() for path in (*ledger, *saved, Path(address.folder()))]

    def refusal_of_tool(self, edits: Sequence[tool_edits.Edit]) -> str:
        whole = tool_edits.in_context(edits)
        return self.refusal(
            [Edit(Path(e.path), e.before or "", UNKNOWN if e.after is None else e.after) for e in whole]
        )

    def refusal(self, edits: Sequence[Edit], touched: Sequence[tuple[Path, str]] = ()) -> str:
        """Empty if the call leaves them alone. `touched` has the words given to programs that may change anything."""
        named = [_real(folder / word) for folder, word in touched if len(word) < 1_000]
        found = [
            *(edit.path for edit in edits if _is_among(_real(edit.path), self._rules + self._records)),
            *(edit.path for edit in edits if _turns_hooks_off(edit)),
            *(path for path in named if _is_among(path, self._records)),
            *(path for path in self._records if any(str(path) in word for _, word in touched)),
        ]
        advice = "is part of the gate, which only a person may change. Tell the user what you need and why"
        return f"`{found[0]}` {advice}" if found else ""


def _real(path: Path) -> Path:
    try:
        return path.resolve()
    except (OSError, ValueError, RuntimeError):
        return path


def _is_among(path: Path, protected: Sequence[Path]) -> bool:
    return any(path.is_relative_to(other) for other in protected)


def _turns_hooks_off(edit: Edit) -> bool:
    """A host's settings are the agent's to edit otherwise."""
    if not _HOST_SETTINGS.search(_real(edit.path).as_posix()):
        return False
    before = edit.before or read_file(edit.path, missing="")
    if UNKNOWN in edit.after:
        return bool(_OWN_HOOK.search(before) or _HOOKS_OFF.search(edit.written))
    removed = any(edit.after.count(hook) < before.count(hook) for hook in _OWN_HOOK.findall(before))
    return removed or bool(set(_HOOKS_OFF.findall(edit.after)) - set(_HOOKS_OFF.findall(before)))
