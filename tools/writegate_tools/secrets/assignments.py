"""Values that a secret's name marks, in a file of settings, code, a table, a command line or a sentence."""

import re
from collections.abc import Iterator

from writegate_tools.secrets.names import NAME_PARTS, is_secret_name, marks
from writegate_tools.secrets.values import (
    Span,
    is_phrase,
    is_place,
    is_random,
    is_wordlike,
    reads_as_words,
    speaks_of_secrets,
)

QUOTED = r"""\\"(?P<escaped>(?:[^"\\\n]|\\[^"n]){1,4000}+)\\"|"(?P<double>(?:[^"\\\n]|\\.){1,4000}+)"
    |'(?P<single>[^'\n]{1,4000}+)'"""
LINE_START = r"(?:[ \t]*\d+(?:\t|\?|:)|[\w./-]+:(?:\d+:)?)?[ \t+#>-]*+"
"""A reader's line number, grep's file name, or the mark of a diff, a list or a comment."""
_NAME_END = re.compile(r"[\w-]{0,60}+")
_NAME_START = re.compile(r"[\w.-]{0,80}+")
_ASSIGNED = re.compile(
    rf"""(?x) (?:
        (?P<pair>\\?["']?,?(?:\s|\\n){{1,80}}+(?:\d+[\t?]\s*+|\+\s*+)?\\?["']?(?:[A-Z][a-z]+)?[vV]alue\\?["']?\ ?[:=]\ ?
            | \\?["'],\\?["'](?:[A-Z][a-z]+)?[vV]alue\\?["']:)
      | (?P<argument>["'],\ ?(?=["']))
      | (?P<element>>(?:<!\[CDATA\[)?)
      | (?:\\?["'`]|\*\*)?\]?(?::\ ?&?[A-Za-z][\w\[\]]{{1,30}}+(?=\ =\ ))?[ \t]{{0,40}}+
        (?P<sign>=>|:=|\?=|=(?!=)|:(?!:)|\|(?!\|)) (?:\*\*\ )?[ \t]{{0,40}}+
      | (?P<verb>`?(?:\ for\ \S{{1,60}})?\ (?:is|was|to|is\ now|is\ set\ to):?\ )
      | (?P<gap>[ \t]{{1,60}}+)
    ) (?:[bu]?(?:{QUOTED})|`(?P<ticked>[^`\n]{{1,200}}+)`|(?P<bare>(?:[^\s\\]|\\(?![nr"])){{1,4000}}+))"""
)
_BEGINS_LINE = re.compile(rf"{LINE_START}(?:(?:export|set|ENV|ARG) )?")
_REST_OF_LINE = re.compile(r"(?:[^\s]|[ \t]++(?![#\s])){0,4000}+")
_BLOCK = re.compile(r"\r?\n([ \t]++)(\S[^\n]*+(?:\n\1[^\n]*+)*+)")
_NEXT_FIELD = re.compile(r"[&;,](?=[A-Za-z_][\w ]{2,30}=)|[\"'`](?:[,;)}\].]|$)|</")
_CODE = re.compile(
    r"[&*!(\[{]*+[A-Za-z_$]\w*+(?:(?:\??\.|::|->)[A-Za-z_]\w*+)*+(?:[(\[<{].*|[,;)!?]*+)|[(\[{].{0,2}|/.*/\w?[,;]?"
)
_CALLED = re.compile(r"[(\[<{]|\.|::|->")
# In a manifest these give the name of a Secret.
_NAMES_ANOTHER = re.compile(r"(?i)^(?:secret|credentials?)$|existing|pull|tls|from")
_VALUE_FIRST = re.compile(r"- value: [\"']?([^\n]{1,4000}?)[\"']?\r?\n +name: (\w+)")
_CODE_FILE = re.compile(r"\.(?:py|[jt]sx?|go|rs|java|kt|rb|php|cs|c|cc|cpp|h|swift|scala|md)\b")
_SETTINGS_FILE = re.compile(r"\benv\b|printenv|\.(?:ya?ml|ini|cfg|conf|cnf|properties)\b|credentials|\.\w+rc\b")


def by_name(text: str, lower: str, origin: str) -> Iterator[Span]:
    in_code = bool(_CODE_FILE.search(origin))
    in_settings = not in_code and bool(_SETTINGS_FILE.search(origin))
    yield from (pair.span(1) for pair in _VALUE_FIRST.finditer(text) if marks(pair[2]) in ("password", "key"))
    done = 0
    for at in sorted(at for part in NAME_PARTS for at in _places(part, lower)):
        if at < done:
            continue
        done = end = _end_of(_NAME_END, text, at)
        start = at - _end_of(_NAME_START, text[max(at - 80, 0) : at][::-1], 0)
        start += text[start - 1 : start + 1] == "\\n"
        if is_secret_name(text[start:end]) and (assigned := _ASSIGNED.match(text, end)):
            span = _value(text, start, assigned, in_code, in_settings)
            yield from [span] if span else []
            # Each character is read a few times at most, however often a name is repeated inside a value.
            done = span[1] if span else max(end, assigned.end() - 200)


def _places(part: str, lower: str) -> Iterator[int]:
    at = -1
    while (at := lower.find(part, at + 1)) >= 0:
        yield at


def _end_of(pattern: re.Pattern[str], text: str, at: int) -> int:
    return found.end() if (found := pattern.match(text, at)) else at


def _value(text: str, name_start: int, assigned: re.Match[str], in_code: bool, in_settings: bool) -> Span | None:
    name, group = text[name_start : assigned.start()], assigned.lastgroup or "bare"
    before = text[max(name_start - 120, 0) : name_start].rpartition("\n")[2]
    begins_line = bool(_BEGINS_LINE.fullmatch(before))
    is_variable, is_flag = name.isupper() and not assigned["verb"], name.startswith("--")
    # Here the text's own syntax says that a value follows. Elsewhere it may be the next word of a sentence or of code.
    is_setting = bool(assigned["pair"] or (assigned["element"] and before.endswith("<"))) or (
        assigned["sign"] in ("=", ":") and (is_variable or is_flag or (begins_line and in_settings))
    )
    if name.lower() == "pass" and not (assigned["sign"] and (in_settings or group != "bare")):
        return None
    if assigned[group].startswith(('""', "''")) or before.endswith("/") or (assigned["element"] and not is_setting):
        return None
    if assigned["argument"] and not (before.endswith(("('", '("', "( '")) and is_variable and "def" in before.lower()):
        is_setting, is_variable = False, False
    start, end = assigned.span(group)
    if group == "bare":
        written, unspaced = assigned[group], text[start - 1] == "="
        if assigned["element"]:
            end = start + len(re.split(r"</|\]\]>|\n", text[start : start + 4000], maxsplit=1)[0])
            written = text[start:end]
        elif assigned[group] in ("|", "|-", ">", ">-") and (block := _BLOCK.match(text, end)):
            return block.span(2) if is_random(block[2]) or marks(name) == "password" else None
        elif is_setting and (begins_line or assigned["pair"]) and not in_code and (in_settings or not unspaced):
            end = _end_of(_REST_OF_LINE, text, start)
        elif not (is_variable and (begins_line or before.endswith('"')) and unspaced):
            cut = _NEXT_FIELD.search(text, start, end)
            end = start + len(text[start : cut.start() if cut else end].rstrip(".,;:)}"))
        elif before.endswith('"'):
            end = start + len(assigned[group].partition('"')[0])
        if not (is_setting and (in_settings or unspaced) and not in_code) and _is_code(written, is_variable):
            return None
    value = text[start:end]
    if is_place(value) and not (is_setting and marks(name) == "password" and "/" not in value):
        return None
    if marks(name) == "maybe":
        is_secret = is_random(value) and len(value) >= 16 and " " not in value and not assigned["gap"]
    elif marks(name) == "key" and not (is_variable and (is_setting or assigned["argument"])):
        is_secret = _is_generated(value) or (is_setting and is_phrase(value) and not _NAMES_ANOTHER.search(name))
    elif marks(name) == "key":
        is_secret = len(value) >= 8 and not (in_code and is_wordlike(value)) and not speaks_of_secrets(value)
    elif is_setting or (is_flag and not value.startswith("-") and (group != "bare" or value.count("-") > 1)):
        is_secret = not (in_code and speaks_of_secrets(value))
    else:
        is_secret = _is_password(value, assigned, begins_line and not in_code)
    return (start, end) if is_secret else None


def _is_code(value: str, is_variable: bool) -> bool:
    """A call, an attribute or a variable, which says where the secret comes from."""
    if not (_CODE.fullmatch(value) and reads_as_words(value)) or re.search(r"[#%^@]|^\w*\d{2}", value):
        return False
    return bool(_CALLED.search(value)) or value.endswith((",", ";", ")")) or (not is_variable and "_" in value)


def _is_generated(value: str) -> bool:
    mixed = len(value) >= 12 and all(re.search(kind, value) for kind in ("[a-z]", "[A-Z]", r"\d|[^\w./-]"))
    return " " not in value and (is_random(value) or mixed)


def _is_password(value: str, assigned: re.Match[str], begins_line: bool) -> bool:
    if speaks_of_secrets(value) or len(value) < 4 or value.startswith("--"):
        return False
    if assigned.lastgroup not in ("bare", "ticked"):
        is_sentence = " " in value and (value[0].isupper() or value[-1] in ".:? ")
        return not is_sentence and not (assigned["argument"] and is_wordlike(value))
    if not is_wordlike(value):
        is_chosen = len(value) >= 6 and bool(re.search(r"[A-Za-z]\d|\d[A-Za-z]|\w[!@#$%^&*+]", value))
        return bool(assigned["sign"]) or is_chosen or is_random(value)
    ends_line = assigned.string[assigned.end() : assigned.end() + 1] in "\r\n"
    is_long = is_phrase(value) and assigned.lastgroup == "bare"
    is_field = bool(assigned["sign"]) or len(assigned["gap"] or "") > 1
    return (is_field and (is_long or (begins_line and ends_line))) or (is_long and not assigned["gap"])
