"""Values that are secrets because of where they came from: a Kubernetes Secret, a file of credentials, or a command
that exists to print one."""

import re
from collections.abc import Iterator

from writegate_tools.secrets.assignments import QUOTED
from writegate_tools.secrets.names import is_secret_name, marks
from writegate_tools.secrets.values import Span, is_id, is_phrase, is_place, is_random, is_wordlike

_PRINTS_A_SECRET = re.compile(
    r"""(?x) \b(?:gh|glab|fly|flyctl|heroku)\ auth[ :]token | print-(?:access|identity)-token | \ create\ token
    | get-(?:login-password|access-token|authorization-token|secret-value) | ^\S*(?:get|read|access)_secret(?:_value)?\b
    | secrets\ versions\ access | --with-decryption | keyvault\ secret\ show | \bvault\ (?:kv\ get|read|print\ token)
    | \bop\ (?:read|item\ get) | \b(?:go)?pass\ show | ^pass\ \w+/ | \bbw\ get | find-(?:generic|internet)-password
    | secret-tool\ lookup | keyring\ get | doppler\ secrets | \bwhoami\ (?:-t|--show-token) | view-secret
    | \bget\ secrets?\b.*(?:jsonpath|template|\|\ ?[jy]q).*data\b | \bopenssl\ rand | \bpwgen\b | \bwg\ genkey
    | \bsops\ (?:-d|--decrypt|decrypt) | ansible-vault\ view | -c\ .*secrets\.token_ | rails\ secret\b
    | account\ keys\ list"""
)
_PRINTS_A_NAME = re.compile(
    r"""(?x) (?:printenv | config:get | config(?:ure)?\ get | (?:terraform|tofu|stack)\ output | \bjq)\ ([\w. '"-]+)
    | (?:echo|printf|Write-Output)\ (?:-n\ |\S{0,3}%s\S{0,3}\ )?"?\$\{?(?:env:)?(\w+)\}?"?(?:$|[\s'])"""
)
_CUTS_OUT = re.compile(r"""grep (?:-\w+ )?["']?\^?([A-Z_]++)[^|\n]*\| ?(?:cut|awk|sed) """)
_FILE_READ = re.compile(r"""(?i)\b(?:cat|head|tail|less|bat|type|get-content) ([^|;&<>\n]+)|path": "([^"]+)"|^(\S+)$""")
_HOLDS_A_SECRET = re.compile(r"/run/secrets/.|\.key$|(?<![a-z])(?:token|password|pass|secret|api[_-]?key)(?:\.txt)?$")
_HOLDS_CREDENTIALS = re.compile(
    r"""(?x) \.env(?:rc)?\b(?!\.(?:example|sample|template|[jt]s)) | [._]netrc | \.(?:npm|pypi)rc | \.my\.cnf | \.s3cfg
    | (?:credentials|secrets?)(?:\.(?:json|ya?ml|toml|ini|tfvars|properties))?$ | \.docker/config\.json"""
)
# These only search for such a command, or speak of one.
_MENTIONS = re.compile(r"(?i)(?:grep|rg|git|gh (?:pr|issue)|find|ls|man|glob|task|agent|edit|write|web\w+) ")
_SUBSTITUTION = re.compile(r"\$\([^()]*\)")
_SEVERAL_COMMANDS = re.compile(r"&&|;|\n|>|\|(?! ?(?:base64|[jy]q|head|tr|cut)\b)")
_FAILED = re.compile(r"(?i)\b(?:error|fatal|warning|denied|not|no|usage|exit|failed|cannot|unable|please)\b")
_LINE = re.compile(r"(?m)^(?:[ \t]*+\d++[\t?])?+[ \t]*+(\S(?:[^\r\n]*\S)?)")
_FIELD = re.compile(
    rf"""(?xm) (?<![\w./-])(?P<name>[\w./-]{{1,100}}+)(?:\\?["']?[ \t]*+(?:=(?!=)|:(?=[ "\\]))[ \t]*+|[ \t]{{2,}}+)
    (?:(?=\\?["'](?!\{{))(?:{QUOTED})|(?P<bare>(?:[^\s"'{{\[|>]|[{{\[|>](?=\w))(?:[^\r\n]{{0,4000}}\S)?))"""
)
_VALUE_NAMES = re.compile(r"(?i)value|secret(?:string|binary)|data|plaintext|computed")
_PGPASS = re.compile(r"(?m)^[^:\n]{1,200}+:(?:\d++|\*):[^:\n]++:[^:\n]++:([^\r\n]++)")
_KIND = re.compile(r"""kind\\?"?: ?\\?"?(\w+)""")
_DATA = re.compile(
    r"""(?xm) ^(?:\ *+\d++[\t?]|\+)?+(?P<indent>\ *+)(?P<item>-\ )?(?:data|stringData):\r?$
    | "(?:data|stringData)\\?":\ ?\{(?P<members>[^{}]*+)\}"""
)
_YAML_LINE = re.compile(
    r"\r?\n(?: *+\d++[\t?]|\+)?+( *+)(?:([\w./\"-]++):(?: ++|(?=\s)))?[\"']?([^\r\n]*?)[\"']?(?=\r?\n|$)"
)


def by_origin(text: str, origin: str) -> Iterator[Span]:
    # What a command substitution prints goes to the command around it.
    whole = _SUBSTITUTION.sub("", origin[:2000]).strip()
    command = " ; ".join(part for part in re.split(r" ?(?:&&|;|\n) ?", whole) if not _MENTIONS.match(part))
    files = [word.strip("\"'") for word in _arguments(_FILE_READ, command)]
    if re.search(r"\bget secrets?\b", command) or ("Secret" in text and "Secret" in _KIND.findall(text)):
        yield from _in_kubernetes_secrets(text)
        if re.search(r"\.data(?![.\w])", command):
            yield from (span for _, span in _fields(text) if re.fullmatch(r"[\w+/]+=*", text[slice(*span)]))
    if any("pgpass" in file for file in files):
        yield from (found.span(1) for found in _PGPASS.finditer(text))
    names_one = any(map(is_secret_name, _arguments(_PRINTS_A_NAME, command)))
    names_one |= any(map(is_secret_name, _CUTS_OUT.findall(whole)))
    if names_one or _PRINTS_A_SECRET.search(command) or any(map(_HOLDS_A_SECRET.search, files)):
        is_alone = not _SEVERAL_COMMANDS.search(re.sub(r"^cd \S+ && |2>\S+|; ?echo$", "", whole))
        yield from _printed(text, is_alone)
    elif any(map(_HOLDS_CREDENTIALS.search, files)):
        yield from (span for name, span in _fields(text) if _is_unnamed_key(name, text[slice(*span)]))


def _arguments(pattern: re.Pattern[str], command: str) -> list[str]:
    return [word for found in pattern.finditer(command) for word in found[found.lastindex or 0].split()]


def _fields(text: str, start: int = 0, end: int | None = None) -> Iterator[tuple[str, Span]]:
    for field in _FIELD.finditer(text, start, len(text) if end is None else end):
        yield field["name"], field.span(field.lastgroup or 0)


def _is_unnamed_key(name: str, value: str) -> bool:
    return marks(name) != "ordinary" and is_random(value) and not is_place(value) and not re.search(r"[ @]", value)


def _printed(text: str, alone: bool) -> Iterator[Span]:
    """`alone` is whether the text is only that command's output."""
    lines = list(_LINE.finditer(text))
    for line in lines:
        value = line[1]
        is_whole = alone and len(lines) == 1 and not (" " in value and _FAILED.search(value))
        is_first = alone and line is lines[0] and is_phrase(value) and value.islower() and not _FAILED.search(value)
        is_structured = re.match(r'[\[{]\s*(?:["{\[\]}]|$)|map\[|"?[\w.-]+"?: |[A-Z_]{3,}=[^=]', value)
        if is_structured or (" " in value and not is_whole and not is_first) or is_place(value):
            continue
        if is_whole or is_first or (len(value) >= 8 and not is_wordlike(value) and (alone or is_random(value))):
            quoted = len(value) > 2 and value[0] == value[-1] == '"'
            yield line.start(1) + quoted, line.end(1) - quoted
    for name, span in _fields(text):
        value = text[slice(*span)]
        is_named = (_VALUE_NAMES.fullmatch(name) and name != "Key") or is_secret_name(name)
        is_plain = is_wordlike(value) or is_id(value) or " " in value
        is_other = alone and marks(name) != "ordinary" and (is_phrase(value) or not is_plain)
        if not is_place(value) and value != "Value" and (is_named or is_other or _is_unnamed_key(name, value)):
            yield span
    yield from (found.span(1) for found in re.finditer(r"(?<=[\[ ])[\w.-]+:([A-Za-z0-9+/]{8,}={0,2})(?=[ \]])", text))


def _in_kubernetes_secrets(text: str) -> Iterator[Span]:
    # A ConfigMap has `data` too. Its kind comes after that in kubectl's output, and before it in most manifests.
    for part in re.finditer(r"(?ms).+?(?:^---|^- (?=apiVersion)|^ {8}\{$|\Z)", text):
        if "ConfigMap" in (kinds := _KIND.findall(part[0])) and "Secret" not in kinds:
            continue
        for data in _DATA.finditer(text, *part.span()):
            is_encoded = "stringData" not in data[0][:200]
            fields = _fields(text, *data.span("members")) if data["members"] is not None else _indented(text, data)
            yield from (span for name, span in fields if is_encoded or marks(name) != "ordinary")


def _indented(text: str, heading: re.Match[str]) -> Iterator[tuple[str, Span]]:
    at, depth = heading.end(), len(heading["indent"]) + len(heading["item"] or "")
    while (line := _YAML_LINE.match(text, at)) and len(line[1]) > depth:
        at = line.end()
        yield line[2] or "", line.span(3)
