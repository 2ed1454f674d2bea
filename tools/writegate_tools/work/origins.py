"""How a source came about: the tool or the commands behind it, and whether they succeeded."""

import re
from dataclasses import dataclass
from functools import cached_property

from writegate_tools.evidence import Evidence, Source
from writegate_tools.evidence.coverage import exit_status
from writegate_tools.evidence.readers.text import cleaned
from writegate_tools.evidence.view import View
from writegate_tools.text.words import stems
from writegate_tools.work.shell.commands import SEARCHERS, VIEWERS, Command, commands_in

SHORT_OUTPUT = 600
PUSH_STATE = "git status of the remote-tracking branches, read by Writegate"
"""The origin of what Writegate itself sees to have been pushed."""
_REMARK = re.compile(r"\s\((?:run|fetched|at|as of|re-?run|again|exit|in background|background)\b[^()]*\)\s*$")
_SHELL_TOOL = re.compile(r"(?is)(?:\$|bash:|shell:)\s+(.*)|bash\((.*)\)")
_TOOL_CALL = re.compile(
    r"([A-Za-z][\w.-]{2,80}) ?([{(].*)|([A-Za-z]\w{0,40}__\w{1,64})()"
    r"|([A-Z][a-z]\w+|[\w-]+_\w*(?:file|patch|edit|replace)\w*)(?: (.*))?",
    re.DOTALL,
)
_LOOKS = stems("get list describe status show logs log history cat select ls ps diff view info search grep query")
_LOOKING_TOOL = _LOOKS | stems(
    "find fetch read lookup retrieve export calculate preview validate glob test lint check blame"
)
_MONITORS = {"journalctl", "df", "du", "free", "uptime", "top", "vmstat", "iostat", "netstat"}
_LOOKING_PROGRAMS = VIEWERS | SEARCHERS | _MONITORS | {"jq", "find", "wc", "xmllint", "pwd", "date"}
_OPENS_WITH_AN_ERROR = re.compile(
    r"(?i)\W*(?:error\b|fata|an error occurred|tool_use_error|HTTP/[\d.]+ [45]\d\d)(?!\W*(?:null|false))"
)
_ERROR_RESULT = re.compile(r'"is_?error": ?true', re.IGNORECASE)
_NEVER_RAN = re.compile(r"The user doesn't want to proceed|<tool_use_error>|\[Request interrupted by user")
_UNFINISHED = re.compile(r"stopped before it finished|Command timed out")
_DISCARDS = re.compile(r"git (?:reset .*--hard|checkout (?:\S+ )?(?:-- )?\.$|restore \.$)")
_DRY_RUN = re.compile(r"(?i)--dry-?run(?!=(?:false|none))|-WhatIf\b")


@dataclass(frozen=True, eq=False)
class Call:
    source: Source
    tool: str
    """The tool's name, where the origin is a call such as `close_issue {"id": 4}`."""
    arguments: str
    script: str
    """The shell command, where the origin may be one."""

    @cached_property
    def commands(self) -> tuple[Command, ...]:
        return commands_in(self.script) if self.script else ()

    @cached_property
    def _view(self) -> View:
        return cleaned(self.source.content)

    @property
    def text(self) -> str:
        return self._view.text

    def evidence(self, start: int, end: int) -> Evidence:
        """For a span of `text`."""
        return self.source.evidence(*self._view.original(start, end))

    @cached_property
    def status(self) -> int | None:
        return exit_status(self.text, self.source.origin)

    @property
    def was_refused(self) -> bool:
        """The host did not make the call."""
        return self.source.is_reading and bool(_NEVER_RAN.match(self.source.content))

    @property
    def is_unfinished(self) -> bool:
        return bool(_UNFINISHED.search(self.source.content[-200:]))

    @cached_property
    def failed(self) -> bool:
        if self.status is not None:
            return self.status != 0
        is_an_error = _OPENS_WITH_AN_ERROR.match(self.text) or _ERROR_RESULT.search(self.text[:SHORT_OUTPUT])
        return self.was_refused or (len(self.text) < SHORT_OUTPUT and bool(is_an_error))

    @property
    def is_dry_run(self) -> bool:
        return bool(_DRY_RUN.search(self.source.origin))

    @cached_property
    def came_to_nothing(self) -> bool:
        """Of several commands on one line, some may have worked."""
        working = [command for command in self.commands if not command.is_helper]
        is_one = len(working) <= 1 and "xargs" not in self.script
        return self.was_refused or (is_one and (self.failed or self.is_dry_run))

    @property
    def discards_edits(self) -> bool:
        return not self.failed and any(_DISCARDS.match(str(command)) for command in self.commands)

    @cached_property
    def only_looks(self) -> bool:
        if self.tool:
            return bool(stems(self.tool) & _LOOKING_TOOL)
        return all(command.is_helper or only_looks(command) for command in self.commands)


def only_looks(command: Command) -> bool:
    if command.program == "ssh" and command.words[2:] and not command.words[1].startswith("-"):
        remote = commands_in(" ".join(command.words[2:]))
        return not command.given and all(not c.saved_to and (c.is_helper or only_looks(c)) for c in remote)
    if command.program in _LOOKING_PROGRAMS:
        return not {"-i", "-delete", "-exec"} & set(command.words)
    return any(stems(word) <= _LOOKS for word in command.operands[:3] if word.isalpha() and stems(word))


def call_of(source: Source) -> Call:
    origin = _REMARK.sub("", source.origin[:4000]).strip()
    if shell := _SHELL_TOOL.fullmatch(origin):
        origin = shell[1] or shell[2] or ""
    elif call := _TOOL_CALL.fullmatch(origin):
        return Call(source, call[1] or call[3] or call[5], call[2] or call[6] or "", "")
    return Call(source, "", "", origin if source.is_reading else "")
