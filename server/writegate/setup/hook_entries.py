"""Writegate's own entries among the others in a host's hook file."""

from collections.abc import Iterator
from typing import Any

from writegate.setup.changes import SettingsFile
from writegate.setup.launch import runs
from writegate_tools.errors import InvalidInput


def events_in(file: SettingsFile) -> dict[str, list[Any]]:
    events = file.section("hooks")
    for event, entries in events.items():
        if not isinstance(entries, list):
            raise InvalidInput(f"`hooks.{event}` in `{file.path}` is not a list; repair it first")
    return events


def own_hooks(entries: list[Any]) -> Iterator[dict[str, Any]]:
    for entry in entries:
        if runs(entry, "hook"):
            yield entry
        yield from own_hooks(_group(entry))


def with_own(events: dict[str, list[Any]], own: dict[str, list[Any]]) -> dict[str, list[Any]]:
    """An entry that is already right keeps its place."""
    merged = {}
    for event in events | own:
        present, wanted = events.get(event, []), own.get(event, [])
        unchanged = [entry for entry in present if any(own_hooks([entry]))] == wanted
        entries = present if unchanged else _without_own(present) + wanted
        if entries or unchanged:
            merged[event] = entries
    return merged


def _without_own(entries: list[Any]) -> list[Any]:
    kept = []
    for entry in entries:
        if not any(own_hooks([entry])):
            kept.append(entry)
        elif others := _without_own(_group(entry)):
            kept.append(entry | {"hooks": others})
    return kept


def _group(entry: Any) -> list[Any]:
    hooks = entry.get("hooks") if isinstance(entry, dict) else None
    return hooks if isinstance(hooks, list) else []
