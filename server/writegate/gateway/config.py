"""The upstream servers that a host's config file names."""

import json
import os
import re
from dataclasses import dataclass
from hashlib import sha256
from io import StringIO
from pathlib import Path
from typing import Any, Literal, Self

import json5
from dotenv import dotenv_values
from pydantic import AliasChoices, BaseModel, ConfigDict, Field, ValidationError, model_validator

from writegate_tools.errors import InvalidInput
from writegate_tools.files import read_text

NESTED = "WRITEGATE_NESTED"
"""Set for every upstream. A gateway that finds it opens no upstreams, so a file that names itself cannot loop."""

_SECTIONS = ("mcpServers", "servers")
_VARIABLE = re.compile(r"\$\{(?:(?P<kind>env|input):)?(?P<name>[\w./-]+?)(?::-(?P<default>[^}]*))?\}")
_WRITEGATE_SERVE = re.compile(r"(^|[\\/ ])writegate(\.exe|[@=]\S+)? serve\b")
_HOST_FOLDERS = (".vscode", ".cursor", ".gemini")


class Launch(BaseModel):
    """How to reach one server. Each host adds keys of its own, which are ignored."""

    model_config = ConfigDict(frozen=True, coerce_numbers_to_str=True)

    type: Literal["stdio", "http", "streamable-http", "streamableHttp", "sse"] | None = None
    command: str = ""
    args: list[str] = []
    env: dict[str, str | None] = {}
    env_file: str = Field("", validation_alias="envFile")
    cwd: str | None = None
    url: str = Field("", validation_alias=AliasChoices("url", "httpUrl", "serverUrl"))
    headers: dict[str, str] = {}
    included: list[str] | None = Field(None, validation_alias="includeTools")
    excluded: list[str] = Field([], validation_alias=AliasChoices("excludeTools", "disabledTools"))

    @model_validator(mode="after")
    def _one_way(self) -> Self:
        if bool(self.command) == bool(self.url):
            raise ValueError("it needs either `command` or `url`")
        if self.url and not self.url.lower().startswith(("http://", "https://")):
            raise ValueError("`url` must begin with http:// or https://")
        return self

    @property
    def is_sse(self) -> bool:
        return self.type == "sse" or (not self.type and self.url.partition("?")[0].rstrip("/").endswith("/sse"))

    def offers(self, tool: str) -> bool:
        return tool not in self.excluded and (self.included is None or tool in self.included)


@dataclass(frozen=True)
class Entry:
    name: str
    written: Any
    file: Path

    @property
    def fingerprint(self) -> str:
        return sha256(json.dumps([str(self.file), self.name, self.written], sort_keys=True).encode()).hexdigest()

    def launch(self) -> Launch:
        """With variables filled in. A fault here is this entry's alone, so the other servers still start."""
        if not isinstance(self.written, dict):
            raise InvalidInput("its entry is not a JSON object")
        try:
            launch = Launch.model_validate(self._expanded(self.written))
        except ValidationError as error:
            faults = (
                (f"`{'.'.join(map(str, fault['loc']))}`: " if fault["loc"] else "")
                + fault["msg"].removeprefix("Value error, ")
                for fault in error.errors()
            )
            raise InvalidInput(f"its entry is wrong: {'; '.join(faults)}") from error
        inherited = {name: value for name, value in os.environ.items() if not name.startswith("WRITEGATE_")}
        from_file = (
            dotenv_values(stream=StringIO(read_text(self._workspace / launch.env_file))) if launch.env_file else {}
        )
        return launch.model_copy(update={"env": {**inherited, **from_file, **launch.env, NESTED: "1"}})

    @property
    def _workspace(self) -> Path:
        folder = self.file.parent
        return folder.parent if folder.name in _HOST_FOLDERS and folder.parent != Path.home() else Path.cwd()

    def _expanded(self, value: Any) -> Any:
        if isinstance(value, dict):
            return {key: self._expanded(item) for key, item in value.items()}
        if isinstance(value, list):
            return [self._expanded(item) for item in value]
        return _VARIABLE.sub(self._value_of, value) if isinstance(value, str) else value

    def _value_of(self, found: re.Match[str]) -> str:
        name, default = found["name"], found["default"]
        known = {
            "userHome": str(Path.home()),
            "workspaceFolder": str(self._workspace),
            "workspaceFolderBasename": self._workspace.name,
            "pathSeparator": os.sep,
            "/": os.sep,
        }
        if not found["kind"] and name in known:
            return known[name]
        if found["kind"] == "input":
            name = "WRITEGATE_INPUT_" + re.sub(r"\W", "_", name).upper()
        value = os.environ.get(name)
        if default is not None:
            return value or default
        if value is None:
            raise InvalidInput(f"its entry uses `{found[0]}`, but the variable {name} is not set for Writegate")
        return value


def read_entries(file: Path) -> list[Entry]:
    """Those that are switched on, and are not Writegate itself."""
    file = file.expanduser().absolute()
    try:
        config = json5.loads(read_text(file))
    except (ValueError, RecursionError) as error:
        raise InvalidInput(f"`{file}` is not JSON: {str(error).replace('<string>:', 'line ')}") from error
    sections = [config[key] for key in _SECTIONS if key in config] if isinstance(config, dict) else []
    if not sections or not all(isinstance(section, dict) for section in sections):
        raise InvalidInput(f"`{file}` has no `mcpServers` or `servers` object that names the servers")
    servers = {name: written for section in sections for name, written in section.items()}
    return [Entry(name, written, file) for name, written in servers.items() if not _left_out(written)]


def _left_out(written: Any) -> bool:
    if not isinstance(written, dict):
        return False
    arguments = written.get("args")
    line = " ".join(map(str, [written.get("command"), *(arguments if isinstance(arguments, list) else [])]))
    return written.get("disabled") is True or written.get("enabled") is False or bool(_WRITEGATE_SERVE.search(line))
