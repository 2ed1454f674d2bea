"""What a tool that the policy does not list is for, going by its name and its arguments' names.

In doubt it is a write to a ticket, so that prose which goes somewhere unknown is checked.
"""

import re
from collections.abc import Mapping
from typing import Any

from writegate_policies import Files, ToolRule
from writegate_tools.guard.arguments import words_in_name
from writegate_tools.text.words import table

READ = ToolRule(names=("*",), treat="read")
WRITE = ToolRule(names=("*",), treat="write")
_NO_PROSE = ToolRule(names=("*",), treat="write", not_prose=("*",))

_SEARCHES = table("search query find lookup grep")
_LOOKS = _SEARCHES | table("get list read fetch browse describe view show")
_EDITS = table("edit replace insert write patch apply create update append rename modify")
_CHANGES = _EDITS | table("add send save set submit publish reply respond upsert delete mark and or")
_PLACES = table("""
    post comment comments note notes message review issue ticket thread discussion annotation report log feedback
    finding gist snippet page commit request pr mr task
""")
_MESSAGES = table("body message comment note notes reply reason")
_TEXTS = _MESSAGES | table("text content description details title subject summary markdown")
_FILE = re.compile(r"(?i)(?:relative|absolute|target)?_?(?:path|file|file_?(?:path|name))|pathInProject")
_BROWSERS = table("browser puppeteer playwright selenium chrome devtools click keyboard")
_ELEMENTS = table("selector locator xpath")


def looks_something_up(name: str) -> bool:
    return not _LOOKS.isdisjoint(words_in_name(name))


def may_post(name: str) -> bool:
    """`post` is a verb in `slack_post`, and a noun in `get_post`."""
    words = words_in_name(name)
    return bool(_CHANGES.intersection(words) or (_PLACES.intersection(words) and words[0] not in _LOOKS))


def rule_for(name: str, server: str, arguments: Mapping[str, Any], files: Files) -> ToolRule:
    words = {*words_in_name(name)}
    given = {word for key in arguments for word in words_in_name(str(key))[-1:]}
    if looks_something_up(name) and not may_post(name) and not given & (_MESSAGES if words & _SEARCHES else _TEXTS):
        return READ
    if words & _PLACES or given & (_MESSAGES - {"body"}):
        return WRITE
    if (words.union(words_in_name(server)) & _BROWSERS or given & _ELEMENTS) and not words & {"send", "publish"}:
        return _NO_PROSE
    paths = [key for key, value in arguments.items() if _FILE.fullmatch(str(key)) and isinstance(value, str)]
    if words & _EDITS and paths and all(files.kind(arguments[key]) in ("code", "settings") for key in paths):
        # With no `new`, since the call does not say which part of the file its text replaces.
        return ToolRule(names=("*",), treat="edit", path=tuple(paths))
    return WRITE
