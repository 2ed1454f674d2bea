"""What a write would publish: the prose to check, the arguments to send, and the words to know again afterwards."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from writegate_policies import Files, like
from writegate_tools.errors import InvalidInput
from writegate_tools.evidence import Source
from writegate_tools.guard.arguments import Leaf, leaves, paragraphs, prose_leaves, rewritten, untagged
from writegate_tools.guard.calls import Prose, ToolCall, Treatment
from writegate_tools.guard.changed_text import changed_text, new_text
from writegate_tools.guard.edits import Edit, edits_in, on_disk
from writegate_tools.guard.own_words import Phrase, having, names, phrases_in, phrases_in_file
from writegate_tools.guard.wording import words_of

_TEXT_ELSEWHERE = re.compile(r"(?i)(?:body|content|text|message|description|comment|note)s?_?(?:file|path)(?:_?path)?$")
_IDENTIFIES = re.compile(r"(?i)(?:id|number|key)$")
_FENCE = re.compile(r"(?m)^ {0,3}(`{3,}|~{3,})")


class Undetermined(InvalidInput):
    """The text of a write is not in the call. The message says how to rephrase it."""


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
    if rule.replaces and (originals := _readings_of_the_same(call, earlier)):
        texts = [new_text(text, lambda part: not _stood_in(part, originals)) for text in texts]
    pieces = [Prose(text, rule.surface) for text in texts]
    phrases = [phrase for text in texts for phrase in phrases_in(text, call.server or call.name)]
    edits, places = edits_in(call.arguments, rule), {leaf.place for leaf in found}
    for edit in edits:
        whole = edit if committed else on_disk(edit)
        pieces += _prose_in(whole, files, committed, earlier)
        phrases += phrases_in_file(edit.path, whole.added_lines, files)
        if files.surface(edit.path, committed):
            places |= {leaf.place for leaf in leaves(call.arguments) if _holds(leaf, edit, treatment)}
    arguments = rewritten(call.arguments, lambda leaf: untagged(leaf.text) if leaf.place in places else leaf.text)
    # An upstream may be on another machine, and its caller has no right to see the file of that name on this one.
    shown = [on_disk(edit) if edit.before is None and not call.server else edit for edit in edits]
    return Outgoing(pieces, phrases, arguments, "\n".join(edit.diff for edit in shown if edit.after is not None))


def require_text(call: ToolCall, treatment: Treatment, files: Files) -> None:
    rule = treatment.rule
    for leaf in leaves(call.arguments) if treatment.kind == "write" else ():
        name = ".".join(leaf.names)
        if leaf.text and (
            like(name, rule.prose_files) or (_TEXT_ELSEWHERE.search(name) and leaf.under(rule.not_prose) is None)
        ):
            raise Undetermined(
                f"its text is in the file that `{name}` names, which could change after a check. "
                f"Put the text itself in the call, and leave `{name}` out"
            )
    edits = edits_in(call.arguments, rule)
    if treatment.kind == "edit" and not edits:
        raise Undetermined(
            "the call does not show which file it changes. Use a tool that takes a path and the new text"
        )
    for edit in edits:
        if edit.after is None and files.surface(edit.path, committed=False) and not _only_removes(call, edit):
            raise Undetermined(
                f"the call does not show the text that `{edit.path}` would have. "
                "Use a tool that takes the path and the new text"
            )


def _only_removes(call: ToolCall, edit: Edit) -> bool:
    return "delete" in call.name.lower() or call.arguments.get("source") == edit.path


def _holds(leaf: Leaf, edit: Edit, treatment: Treatment) -> bool:
    name = "".join(leaf.names[-1:])
    return name == treatment.rule.patch or (name in treatment.rule.new and leaf.text == edit.after)


def prose_in(edit: Edit, files: Files, committed: bool) -> list[Prose]:
    surface = files.surface(edit.path, committed)
    text = changed_text(edit.before or "", edit.after or "") if surface else ""
    return [Prose(text, surface, edit.path)] if surface and text.strip() else []


def _prose_in(edit: Edit, files: Files, committed: bool, earlier: Sequence[Source]) -> list[Prose]:
    """Where the old file cannot be had, the task's own reading of it shows what was there."""
    pieces = prose_in(edit, files, committed)
    originals = [source for source in earlier if edit.before is None and names(source.origin, edit.path)]
    if not originals:
        return pieces
    return [replace(piece, text=new_text(piece.text, lambda part: not _stood_in(part, originals))) for piece in pieces]


def _readings_of_the_same(call: ToolCall, earlier: Sequence[Source]) -> list[Source]:
    identifiers = [str(value) for name, value in call.arguments.items() if _IDENTIFIES.search(name)]
    if not identifiers:
        return []
    same_server = [source for source in earlier if source.origin.startswith(call.server)]
    return [source for source in same_server if all(names(source.origin, value) for value in identifiers)]


def _stood_in(part: str, originals: Sequence[Source]) -> bool:
    """As a whole sentence, so that dropping a "not" from either end of one counts as a change."""
    words = words_of(untagged(part))
    between = r"(?:[\W_]|\\[nt]|</?\w+>)+"
    whole = re.compile(rf"(?i)(?:^|\\n|[^\w ])[ *_`]*{between.join(map(re.escape, words))} *(?:$|[^\w ])")
    return bool(words) and any(whole.search(source.content) for source in having(words, originals))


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
