"""What a tool's result shows about the call behind it."""

import re
from functools import lru_cache

from writegate_tools.evidence import Source
from writegate_tools.work.origins import call_of

_LESS_THAN_DONE = re.compile(
    r"(?i)error|fail|denied|forbidden|refus|reject|invalid|unauthori|timed? ?out|exception|dry.?run|queued|\bnot\b"
    r"|\b(?:cannot|can't|unable|declined)\b|\b(?:ok|success\w*)\W{1,4}false|\b(?:status|code)\w*\W{1,4}[45]\d\d\b"
)


def tool_call(source: Source) -> tuple[str, str] | None:
    """The tool's name and its arguments, where the origin is a call such as `close_issue {"id": 4}`."""
    call = call_of(source)
    is_a_call = call.arguments[:1] in ("{", "(") or ("__" in call.tool and not call.arguments)
    return (call.tool, call.arguments) if source.is_reading and call.tool and is_a_call else None


@lru_cache(maxsize=256)
def shows_it_done(source: Source, looking: bool) -> bool:
    """A tool has no exit status, so a result without a word of trouble stands for one. A read shows only a look."""
    call = call_of(source)
    if not tool_call(source) or not call.text.strip() or (call.only_looks and not looking):
        return False
    return not (call.failed or _LESS_THAN_DONE.search(f"{call.arguments[:2000]} {call.text[:2000]}"))
