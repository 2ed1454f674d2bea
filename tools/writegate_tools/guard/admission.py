"""Calls that are refused before any claim is read: their text is not in them, or they reach for the gate itself."""

import re
from pathlib import Path

from writegate_policies import PACKS, Files, like
from writegate_tools.errors import InvalidInput
from writegate_tools.guard.arguments import leaves
from writegate_tools.guard.calls import ToolCall, Treatment
from writegate_tools.guard.edits import Edit, edits_in, in_context
from writegate_tools.runtime import Runtime

_TEXT_ELSEWHERE = re.compile(r"(?i)(?:body|content|text|message|description|comment|note)s?_?(?:file|path)(?:_?path)?$")
_APPROVES = re.compile(r"(?i)\bwritegate\W+approve\b")
_WHOLE_SENTENCES = re.compile(r"(?s)\s*(?:[-*+>#|`\d].*|[^\Wa-z].*(?:[.!?:`]\W*|\n))")
_REPHRASE = "Use a tool that takes the path and the new text"


def admit(runtime: Runtime, call: ToolCall, treatment: Treatment) -> None:
    """Raises `InvalidInput`, which says how to rephrase the call."""
    rule = treatment.rule
    found = list(leaves(call.arguments)) if treatment.kind == "write" else []
    # A tool that the policy does not know may be a terminal.
    if not treatment.listed and _APPROVES.search(" ".join(leaf.text for leaf in found)):
        raise InvalidInput("only a person may run `writegate approve`, in a terminal of their own")
    for leaf in found:
        name = ".".join(leaf.names)
        if leaf.text and (
            like(name, rule.prose_files) or (_TEXT_ELSEWHERE.search(name) and not leaf.under(rule.not_prose))
        ):
            raise InvalidInput(
                f"its text is in the file that `{name}` names, which could change after a check. "
                f"Put the text itself in the call, and leave `{name}` out"
            )
    edits = edits_in(call.arguments, rule)
    if treatment.kind == "edit":
        if not edits:
            raise InvalidInput(f"the call does not show which file it changes. {_REPHRASE}")
        _spare_the_gate(runtime, edits)
        _require_text(call, edits, runtime.policy.files)


def _spare_the_gate(runtime: Runtime, edits: list[Edit]) -> None:
    db, policy = runtime.settings.db, runtime.settings.policy
    own = [f"{db}{ending}" for ending in ("", "-wal", "-shm")] if isinstance(db, Path) else []
    own += [] if policy in PACKS else [policy]
    for edit in edits:
        if _resolved(edit.path) in map(_resolved, own):
            raise InvalidInput(f"`{edit.path}` is Writegate's ledger or policy, which only a person may change")


def _resolved(path: str) -> Path:
    return (Path(path).expanduser() if path.startswith("~/") else Path(path)).resolve()


def _require_text(call: ToolCall, edits: list[Edit], files: Files) -> None:
    checked = [edit for edit in edits if files.surface(edit.path, committed=False)]
    # Deleting a document, or moving one that was already checked, publishes nothing new.
    removes = "delete" in call.name.lower() or any(call.arguments.get("source") == edit.path for edit in checked)
    for edit in in_context(checked):
        if edit.after is None and not removes:
            raise InvalidInput(f"the call does not show the text that `{edit.path}` would have. {_REPHRASE}")
        if edit.is_fragment and edit.before and not _WHOLE_SENTENCES.fullmatch(edit.before):
            raise InvalidInput(
                f"it replaces a part of a sentence, and the rest could not be found in `{edit.path}`. "
                "Give the file's absolute path, or replace whole sentences"
            )
