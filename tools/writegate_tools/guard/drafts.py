"""What a write would publish: the prose to check, the arguments to send, and the words to know again afterwards."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from writegate_policies import Files
from writegate_tools.evidence import Source
from writegate_tools.guard.arguments import Leaf, leaves, rewritten, untagged
from writegate_tools.guard.calls import Prose, ToolCall, Treatment
from writegate_tools.guard.changed_text import changed_text
from writegate_tools.guard.edits import Edit, edits_in, in_context
from writegate_tools.guard.own_words import Phrase, names, phrases_in, phrases_in_file, statements_among
from writegate_tools.guard.prose import paragraphs, prose_leaves

_IDENTIFIES = re.compile(r"(?i)(?:id|number|key)$")
_FENCE = re.compile(r"(?m)^ {0,3}(`{3,}|~{3,})")


@dataclass(frozen=True)
class Outgoing:
    pieces: Sequence[Prose]
    phrases: list[Phrase]
    arguments: Mapping[str, Any] = field(default_factory=dict)
    diff: str = ""


def outgoing(call: ToolCall, treatment: Treatment, files: Files, earlier: Sequence[Source]) -> Outgoing:
    rule, committed = treatment.rule, treatment.kind == "write"
    found = prose_leaves(call, treatment)
    texts = paragraphs(found)
    if rule.replaces and (before := _last_read(call.server, _identifiers(call), earlier)):
        texts = [changed_text(before, text, front_matter=False) for text in texts]
    pieces = [Prose(text, rule.surface) for text in texts]
    phrases = statements_among(phrase for text in texts for phrase in phrases_in(text, call.server or call.name))
    edits = edits_in(call.arguments, rule)
    # A write's paths are those of a repository elsewhere, not of this disk.
    in_full = edits if committed else in_context(edits)
    known = [_with_old_text(edit, call.server, earlier) for edit in in_full]
    for edit in known:
        pieces += prose_in(edit, files, committed)
        phrases += phrases_in_file(edit.path, edit.added_lines, files)
    places = {leaf.place for leaf in found}
    documents = {edit.after for edit in edits if files.surface(edit.path, committed)}

    def sent(leaf: Leaf) -> str:
        in_document = leaf.text in documents or (documents and leaf.name == rule.patch)
        return untagged(leaf.text) if leaf.within(places) or in_document else leaf.text

    # An upstream may be on another machine, and its caller has no right to see the file of that name on this one.
    shown = edits if call.server else in_full
    diff = "\n".join(edit.diff for edit in shown if edit.after is not None and not files.is_never_captured(edit.path))
    return Outgoing(pieces, phrases, rewritten(call.arguments, sent), diff)


def prose_in(edit: Edit, files: Files, committed: bool) -> list[Prose]:
    surface = files.surface(edit.path, committed)
    text = changed_text(edit.before or "", edit.after or "") if surface else ""
    return [Prose(text, surface, edit.path)] if surface and text.strip() else []


def _with_old_text(edit: Edit, server: str, earlier: Sequence[Source]) -> Edit:
    """Where the old file cannot be had, the task's own reading of it shows what was there."""
    return replace(edit, before=_last_read(server, [edit.path], earlier)) if edit.before is None else edit


def _identifiers(call: ToolCall) -> list[str]:
    return [str(value) for name, value in call.arguments.items() if value and _IDENTIFIES.search(name)]


def _last_read(server: str, identifiers: Sequence[str], earlier: Sequence[Source]) -> str:
    """The texts that this server gave when it was asked for these identifiers."""
    readings = [
        source
        for source in earlier
        if identifiers and source.origin.startswith(server) and all(names(source.origin, i) for i in identifiers)
    ]
    return "\n\n".join(_closed(text) for source in readings for text in paragraphs(list(leaves(source.content))))


def drafts_of(pieces: Sequence[Prose]) -> dict[str, str]:
    """One draft for each surface, so that a title is read with its body."""
    drafts: dict[str, list[str]] = {}
    for piece in pieces:
        if piece.text.strip("\ufeff \t\r\n"):
            drafts.setdefault(piece.surface, []).append(piece.text)
    return {surface: "\n\n".join([*map(_closed, texts[:-1]), texts[-1]]) for surface, texts in drafts.items()}


def _closed(text: str) -> str:
    """A block of code that one piece leaves open must not swallow the next."""
    opened = ""
    for fence in _FENCE.findall(text):
        opened = fence if not opened else "" if fence.startswith(opened) else opened
    return f"{text}\n{opened}" if opened else text
