"""`curl` and `wget` to the well-known endpoints of chat, trackers and forges. Any other address is left alone."""

import re
from urllib.parse import parse_qsl

from writegate_tools.work.shell.api_requests import Fields, fields_in_json, prose_in, surface_of
from writegate_tools.work.shell.effects import UNKNOWN, Shell
from writegate_tools.work.shell.flags import read_flags
from writegate_tools.work.shell.forges import ADVICE

# By path where it can be, since these products are also self-hosted.
_CHAT = re.compile(
    r"""hooks\.slack\.com/ | /services/T\w+/B\w+/ | /api/chat\.(?:post|update|schedule|me) | /api/(?:v\d+/)?webhooks/\d
    | discord(?:app)?\.com/api/.*(?:webhooks|messages) | webhook\.office\.com/ | /workflows/[^/]+/triggers/
    | graph\.microsoft\.com/.*/(?:chats|channels)/.*/messages | chat\.googleapis\.com/ | /api/v4/posts
    | /hooks/[a-z0-9]{26}\b | /bot[^/]*/(?:sendMessage|editMessageText) | /api/v1/chat\.postMessage""",
    re.VERBOSE,
)
_INCIDENTS = re.compile(r"(?:pagerduty\.com|statuspage\.io|incident\.io)/.*(?:incident|enqueue)|/now/table/incident")
_TICKETS = re.compile(
    r"""/rest/api/(?:\d+|latest)/issue\b | /rest/api/content\b | /wiki/api/v2/ | /rest/servicedeskapi/request\b
    | /repos/.+/(?:issues|pulls|releases|comments|pull-requests)\b | /repositories/.+/(?:issues|pullrequests)\b
    | /api/v4/projects/.+/(?:issues|merge_requests|releases|wikis)\b | /_apis/(?:wit/workitems|git/.+/pullrequests)
    | api\.(?:github\.com|linear\.app)/graphql | api\.notion\.com/v1/(?:pages|blocks|comments) | /api/v2/tickets\b""",
    re.VERBOSE | re.IGNORECASE,
)
_THIS_MACHINE = re.compile(r"(?:https?://)?(?:localhost|127\.0\.0\.1|0\.0\.0\.0|\[::1\])[:/]")
_CHAT_VARIABLE = re.compile(r"(?i)(?:slack|discord|teams|mattermost|chat)\w*(?:hook|url)|^webhook(?:_url)?$")
_BODIES = {"curl": "-d --data --data-raw --data-binary --data-ascii --json", "wget": "--post-data --body-data"}
_FIELDS = {"curl": "--data-urlencode -F --form --form-string", "wget": ""}
_FILES = {"curl": "-T --upload-file", "wget": "--post-file --body-file"}
_OTHER_VALUES = "-X --request --method -H --header -u --user -o -O --output -w -A -b -c -e -m --max-time --url"


def run(shell: Shell, program: str, arguments: list[str], stdin: str) -> None:
    with_values = f"{_BODIES[program]} {_FIELDS[program]} {_FILES[program]} {_OTHER_VALUES}"
    flags = read_flags(arguments, with_values.replace(" -O ", " ") if program == "curl" else with_values)
    if "".join(flags.values("-X --request --method")).upper() in ("GET", "HEAD", "DELETE"):
        return
    targets = [(url, _surface(shell, url)) for url in (*flags.values("--url"), *flags.operands)]
    if not (known := [(url, surface) for url, surface in targets if surface]):
        return
    fields: Fields = []
    for flag, value in flags.given:
        if flag in _BODIES[program].split():
            from_file = value.startswith("@") and flag != "--data-raw" and program == "curl"
            fields += _in_body(shell.read(value[1:], stdin) if from_file else value)
        elif flag in _FILES[program].split():
            fields += _in_body(shell.read(value, stdin))
        elif flag in _FIELDS[program].split():
            fields += _in_field(shell, value, stdin)
    url, surface = known[0]
    if fields or flags.has("-X --request --method"):
        address, _, query = url.partition("?")
        shell.post(program, surface, prose_in(address, fields + parse_qsl(query)), ADVICE)


def _surface(shell: Shell, url: str) -> str:
    if _THIS_MACHINE.match(url) or re.search(r"/(?:assets|attachments?|uploads)\b", url):
        return ""
    # A webhook's address is a secret, so it is usually in a variable, whose name is all that can be seen.
    if _CHAT.search(url) or (url == UNKNOWN and any(map(_CHAT_VARIABLE.search, shell.variables_read))):
        return "chat"
    return "incident_record" if _INCIDENTS.search(url) else surface_of(url) if _TICKETS.search(url) else ""


def _in_body(body: str) -> Fields:
    if body.lstrip()[:1] in ("{", "[", UNKNOWN):
        return fields_in_json(body)
    return [field for name, value in parse_qsl(body) for field in _opened(name, value)]


def _in_field(shell: Shell, field: str, stdin: str) -> Fields:
    """`name=text`, and from a file `name@file` or `name=<file`."""
    if from_file := re.fullmatch(r"([^=@]*)(?:@|=<)(.+)", field):
        return _opened(from_file[1], shell.read(from_file[2], stdin))
    return _opened(*field.partition("=")[::2])


def _opened(name: str, value: str) -> Fields:
    return fields_in_json(value) if name in ("payload", "payload_json", "blocks", "attachments") else [(name, value)]
