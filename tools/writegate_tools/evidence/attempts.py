"""What a source shows about the call or command behind it: whether it changed anything, and how it went."""

import re
from functools import lru_cache

from writegate_tools.evidence.source import Source
from writegate_tools.text.words import stems

_ONLY_LOOKS = stems("""
    get list describe status show logs history cat select ls ps diff view info search grep query test pytest lint check
""")
_LOOKING_TOOL = _ONLY_LOOKS | stems("find fetch read lookup retrieve export calculate preview validate")
_TOOL_CALL = re.compile(r"([A-Za-z][\w.-]{2,80}) ?([{(].*)|([A-Za-z]\w{0,40}__\w{1,64})$", re.DOTALL)
_SEVERAL_COMMANDS = re.compile(r";|&&|\|\||\n|\bxargs\b")
_OPENS_WITH_AN_ERROR = re.compile(
    r"(?i)\W*(?:error\b|fata|an error occurred|HTTP/[\d.]+ [45]\d\d)(?!\W*(?:null|false))"
)
_ERROR_RESULT = re.compile(r'"is_?error": ?true', re.IGNORECASE)
_DRY_RUN = re.compile(r"(?i)--dry-?run(?!=(?:false|none))|-WhatIf\b")
_LESS_THAN_DONE = re.compile(
    r"(?i)error|fail|denied|forbidden|refus|reject|invalid|unauthori|timed? ?out|exception|dry.?run|queued|\bnot\b"
    r"|\b(?:cannot|can't|unable|declined)\b|\b(?:ok|success\w*)\W{1,4}false|\b(?:status|code)\w*\W{1,4}[45]\d\d\b"
)
SHORT_OUTPUT = 600


def only_looks(source: Source) -> bool:
    return not stems(source.origin[:2000]).isdisjoint(_ONLY_LOOKS)


def failed(source: Source) -> bool:
    status, text = source.document.exit_status, source.document.text
    if status is not None:
        return status != 0
    return len(text) < SHORT_OUTPUT and bool(_OPENS_WITH_AN_ERROR.match(text) or _ERROR_RESULT.search(text))


def came_to_nothing(source: Source) -> bool:
    """Of several commands on one line, some may have worked."""
    return not _SEVERAL_COMMANDS.search(source.origin) and (failed(source) or bool(_DRY_RUN.search(source.origin)))


def tool_call(source: Source) -> tuple[str, str] | None:
    """The tool's name and its arguments, where the origin is a call such as `close_issue {"id": 4}`."""
    call = _TOOL_CALL.match(source.command) if source.is_reading else None
    return (call[1] or call[3], call[2] or "") if call else None


@lru_cache(maxsize=256)
def shows_it_done(source: Source, looking: bool) -> bool:
    """A tool has no exit status, so a result without a word of trouble stands for one. A read shows only a look."""
    call = tool_call(source)
    if not call or not source.document.records or (not looking and stems(call[0]) & _LOOKING_TOOL):
        return False
    return not (failed(source) or _LESS_THAN_DONE.search(f"{call[1][:2000]} {source.document.text[:2000]}"))
