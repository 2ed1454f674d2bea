"""Policies from TOML text: the shipped packs, and a user's file that extends one."""

import tomllib
from importlib.resources import files
from typing import Any

from pydantic import ValidationError

from writegate_policies.policy import Policy

PACKS = ("default", "strict", "rag")


class PolicyError(ValueError):
    """A policy that cannot be used. The message names the key."""


def load_pack(name: str) -> Policy:
    return _validated(_pack(name))


def parse_policy(text: str, name: str) -> Policy:
    try:
        table = tomllib.loads(text)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise PolicyError(f"not valid TOML: {error}") from error
    return _validated(_extended({"name": name, "extends": "default"} | table))


def _pack(name: object) -> dict[str, Any]:
    if name not in PACKS:
        raise PolicyError(f"`extends`: unknown pack `{name}`; the packs are {', '.join(PACKS)}")
    return _extended(_shipped(name))


def _shipped(name: object) -> dict[str, Any]:
    return tomllib.loads(files(__package__).joinpath(f"{name}.toml").read_text(encoding="utf-8"))


def _extended(table: dict[str, Any]) -> dict[str, Any]:
    own = {key: value for key, value in table.items() if key != "extends"}
    base = _pack(table["extends"]) if "extends" in table else _shipped("calls")
    if isinstance(own.get("tools"), list):
        own["tools"] = own["tools"] + base["tools"]
    return _merged(base, own)


def _merged(base: dict[str, Any], changes: dict[str, Any]) -> dict[str, Any]:
    return base | {
        key: _merged(base[key], value) if isinstance(value, dict) and isinstance(base.get(key), dict) else value
        for key, value in changes.items()
    }


def _validated(table: dict[str, Any]) -> Policy:
    try:
        return Policy.model_validate(table)
    except ValidationError as error:
        problems = []
        for problem in error.errors():
            key = ".".join(str(part) for part in problem["loc"] if part != "[key]")
            message = "unknown key" if problem["type"] == "extra_forbidden" else problem["msg"]
            problems.append((f"`{key}`: " if key else "") + message.removeprefix("Value error, "))
        raise PolicyError("; ".join(problems)) from error
