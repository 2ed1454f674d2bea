"""Saving the settings that every command, hook and server then starts from."""

import json
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any

from writegate.settings import ACCESS_FILE, SETTINGS_FILE, default_folder
from writegate.setup.changes import Change, exact_text
from writegate.setup.launch import chosen_in
from writegate.setup.plans import Plan
from writegate_tools.review.llm.access import is_key, kind_of, variables_for
from writegate_tools.settings import Settings


def saving(settings: Settings, reviewers: Collection[str], own_policy: bool) -> Plan:
    """`reviewers` are those whose variables to save. A repository's `own_policy` is not for any other."""
    folder, plan = settings.config_dir or default_folder(), Plan()
    chosen = chosen_in(settings)
    if own_policy:
        chosen.pop("policy", None)
        chosen |= {name: value for name, value in _stored(folder / SETTINGS_FILE).items() if name == "policy"}
    plan.changes += _change(folder / SETTINGS_FILE, chosen, [f"+ {name}: {value}" for name, value in chosen.items()])
    reaching = {kind_of(name): variables for name in reviewers if (variables := variables_for(name, settings.access))}
    # Those of the other reviewers stay, since another host may use one.
    access = _stored(folder / ACCESS_FILE) | reaching
    summary = [f"+ for {kind}: {', '.join(variables)}" for kind, variables in reaching.items()]
    if changes := _change(folder / ACCESS_FILE, access, summary):
        plan.changes += changes
        plan.notes += [
            f"{variable} is kept in `{folder / ACCESS_FILE}`, which only you can read, and in no host's settings."
            for variables in reaching.values()
            for variable in filter(is_key, variables)
        ]
    return plan


def forgetting(settings: Settings) -> Plan:
    files = [(settings.config_dir or default_folder()) / name for name in (SETTINGS_FILE, ACCESS_FILE)]
    return Plan([change for file in files for change in _change(file, {}, [])])


def _change(file: Path, content: Mapping[str, Any], summary: list[str]) -> list[Change]:
    if content == _stored(file):
        return []
    after = json.dumps(content, indent=2) + "\n" if content else None
    return [Change(file, exact_text(file), after, summary if content else ["- the whole file"], is_own=True)]


def _stored(file: Path) -> dict[str, Any]:
    return dict(json.loads(file.read_bytes())) if file.exists() else {}
