"""Changing JSON that a person keeps, with its comments, trailing commas and layout left as they are."""

import json
import re
from dataclasses import dataclass
from typing import Any

_STRING = r'"[^"\\\n]*(?:\\.[^"\\\n]*)*"'
_COMMENT = re.compile(rf"{_STRING}|(//[^\r\n]*|/\*[\s\S]*?\*/|\A\ufeff)")
_TRAILING_COMMA = re.compile(rf"{_STRING}|(,)(?=\s*[\]}}])")
_BETWEEN = re.compile(r"[\s,:]*")
_DECODER = json.JSONDecoder()

Place = tuple[str | int, ...]


@dataclass(frozen=True)
class Verbatim:
    """A value as it was written in another file, so that its comments move with it."""

    text: str


@dataclass(frozen=True)
class _Member:
    key: str | int
    start: int
    value_start: int
    end: int


def parse(text: str) -> Any:
    return json.loads(_plain(text), object_pairs_hook=_without_repeats)


def is_empty(text: str) -> bool:
    return not _plain(text).strip()


def comments(text: str) -> list[str]:
    return sorted(comment for comment in _COMMENT.findall(text) if comment.startswith("/"))


def verbatim(text: str, *place: str) -> Verbatim:
    start, end = _span(_plain(text), place)
    return Verbatim(text[start:end].replace("\r\n", "\n").replace("\n" + _indent_at(text, start), "\n"))


def rewritten(text: str, value: Any) -> str:
    """The text with the fewest members added, removed or replaced that make it mean `value`."""
    return _changed(text, (), parse(text), value)


def _changed(text: str, place: Place, old: Any, new: Any) -> str:
    if old == new:
        return text
    if isinstance(old, dict) and isinstance(new, dict):
        for key, value in new.items():
            text = _changed(text, (*place, key), old[key], value) if key in old else _added(text, place, key, value)
        for key in old.keys() - new.keys():
            text = _removed(text, place, key)
        return text
    if isinstance(old, list) and isinstance(new, list):
        gone, to_add = [], list(new)
        for position, item in enumerate(old):
            if to_add and item == to_add[0]:
                del to_add[0]
            else:
                gone.append(position)
        for item in to_add:
            text = _added(text, place, None, item)
        for position in reversed(gone):
            text = _removed(text, place, position)
        return text
    start, end = _span(_plain(text), place)
    return text[:start] + _written(new, text).replace("\n", _newline(text) + _indent_at(text, start)) + text[end:]


def _added(text: str, place: Place, key: str | None, value: Any) -> str:
    plain, newline = _plain(text), _newline(text)
    start, end = _span(plain, place)
    members, outer = _members(plain, start), _indent_at(text, start)
    on_own_line = members and "\n" in text[start : members[-1].start]
    indent = _indent_at(text, members[-1].start) if on_own_line else outer + _unit(text)
    name = "" if key is None else f"{json.dumps(key, ensure_ascii=False)}: "
    addition = f"\n{name}{_written(value, text)}".replace("\n", newline + indent)
    # After any comment on the last member, which is that member's.
    at = len(text[: end - 1].rstrip())
    closing = "" if "\n" in text[at:end] else newline + outer
    if not members:
        return text[:at] + addition + closing + text[at:]
    last = members[-1].end
    if "," in _blanked(_COMMENT, text[last:at]):
        return f"{text[:at]}{addition},{closing}{text[at:]}"
    return f"{text[:last]},{text[last:at]}{addition}{closing}{text[at:]}"


def _removed(text: str, place: Place, key: str | int) -> str:
    plain, bare = _plain(text), _blanked(_COMMENT, text)
    opening, closing = _span(plain, place)
    members = _members(plain, opening)
    member = next(member for member in members if member.key == key)
    before, after = text[: member.start], text[member.end :]
    following = bare[member.end : closing].lstrip()
    if following.startswith(","):
        comma = closing - len(following) - member.end
        after = after[:comma] + after[comma + 1 :]
    elif len(members) > 1:
        comma = bare.rindex(",", 0, member.start)
        before = before[:comma] + before[comma + 1 :]
    if (line_end := re.match(r"[ \t]*\r?\n", after)) and before.rstrip(" \t").endswith("\n"):
        before, after = before.rstrip(" \t"), after[line_end.end() :]
    if len(before.rstrip()) == opening + 1 and after.lstrip()[0] in "]}":
        return before.rstrip() + after.lstrip()
    return before + after


def _plain(text: str) -> str:
    """Strict JSON with every value at the offset that it has in the text."""
    return _blanked(_TRAILING_COMMA, _blanked(_COMMENT, text))


def _blanked(pattern: re.Pattern[str], text: str) -> str:
    return pattern.sub(lambda found: re.sub(r"[^\n]", " ", found[1]) if found[1] else found[0], text)


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """Only the last of two equal keys counts, so taking it out would bring the first to life."""
    members: dict[str, Any] = {}
    for key, value in pairs:
        if key in members:
            raise ValueError(f"the key `{key[:80]}` is there twice")
        members[key] = value
    return members


def _span(plain: str, place: Place) -> tuple[int, int]:
    start, end = len(plain) - len(plain.lstrip()), len(plain.rstrip())
    for key in place:
        start, end = next((m.value_start, m.end) for m in _members(plain, start) if m.key == key)
    return start, end


def _members(plain: str, opening: int) -> list[_Member]:
    members: list[_Member] = []
    at = _next_token(plain, opening + 1)
    while plain[at] not in "]}":
        key, after_key = _DECODER.raw_decode(plain, at) if plain[opening] == "{" else (len(members), at)
        value_start = _next_token(plain, after_key)
        members.append(_Member(key, at, value_start, _DECODER.raw_decode(plain, value_start)[1]))
        at = _next_token(plain, members[-1].end)
    return members


def _next_token(plain: str, at: int) -> int:
    return next(_BETWEEN.finditer(plain, at)).end()


def _written(value: Any, text: str) -> str:
    if isinstance(value, Verbatim):
        return value.text
    return json.dumps(value, indent=_unit(text), ensure_ascii=False)


def _unit(text: str) -> str:
    return first[1] if (first := re.search(r'\n([ \t]+)"', text)) else "  "


def _newline(text: str) -> str:
    return "\r\n" if "\r\n" in text else "\n"


def _indent_at(text: str, at: int) -> str:
    line = text[text.rfind("\n", 0, at) + 1 : at]
    return line[: len(line) - len(line.lstrip(" \t"))]
