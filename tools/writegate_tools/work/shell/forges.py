"""`gh` and `glab`: which of their commands post prose, and in which flags."""

import re
from dataclasses import dataclass

from writegate_tools.work.shell.api_requests import fields_in_json, prose_in, surface_of
from writegate_tools.work.shell.effects import UNKNOWN, Shell
from writegate_tools.work.shell.flags import Flags, read_flags


@dataclass(frozen=True)
class _Command:
    text: str
    files: str = ""
    other_values: str = ""
    needs_text: bool = False


_TITLE, _BODY, _BODY_FILE = "-t --title ", "-b --body ", "-F --body-file"
_DESCRIPTION, _NOTES_FILE = "-d --description", "-F --notes-file"
_COMMENT = _Command(_BODY, _BODY_FILE, needs_text=True)
_CLOSING = _Command("-c --comment", other_values="-r")
_CREATE = _Command(_TITLE + _BODY, _BODY_FILE, "-a -B -H -l -m -p -r -T", needs_text=True)
_EDIT = _Command(_TITLE + _BODY, _BODY_FILE, "-B -m")
_NOTE = _Command("-m --message", needs_text=True)
_GLAB_EDIT = _Command(_TITLE + _DESCRIPTION, "--description-file", "-a -b -H -i -l -m -s -u")
_GH_RELEASE = _Command(_TITLE + "-n --notes", _NOTES_FILE)
_COMMANDS = {
    "gh issue comment": _COMMENT,
    "gh issue create": _CREATE,
    "gh issue edit": _EDIT,
    "gh issue close": _CLOSING,
    "gh issue reopen": _CLOSING,
    "gh pr comment": _COMMENT,
    "gh pr create": _CREATE,
    "gh pr edit": _EDIT,
    "gh pr close": _CLOSING,
    "gh pr reopen": _CLOSING,
    "gh pr revert": _EDIT,
    "gh pr review": _Command(_BODY, _BODY_FILE),
    "gh pr merge": _Command("-t --subject " + _BODY, _BODY_FILE, "-A"),
    "gh discussion comment": _COMMENT,
    "gh discussion create": _CREATE,
    "gh discussion edit": _EDIT,
    "gh release create": _GH_RELEASE,
    "gh release edit": _GH_RELEASE,
    "gh project item-create": _Command("--title --body"),
    "gh project item-edit": _Command("--title --body"),
    "glab issue note": _NOTE,
    "glab issue create": _GLAB_EDIT,
    "glab issue update": _GLAB_EDIT,
    "glab incident note": _NOTE,
    "glab mr note": _NOTE,
    "glab mr create": _GLAB_EDIT,
    "glab mr update": _GLAB_EDIT,
    "glab mr merge": _Command("-m --message --squash-message"),
    "glab stack save": _Command("-m --message -d --description"),
    "glab stack amend": _Command("-m --message -d --description"),
    "glab release create": _Command("-n --name -N --notes", _NOTES_FILE, "-a -D -m -r -T"),
}
_SYNONYMS = {"gh": {"new": "create"}, "glab": {"new": "create", "comment": "note", "accept": "merge"}}
_SURFACES = {"pr": "pull_request", "mr": "pull_request", "incident": "incident_record", "stack": "commit"}
_POST_NOTHING = ("list", "resolve", "reopen", "delete")
_FIELDS = "-f --raw-field -F --field"
_DOCUMENT = re.compile(r"(?i)\.(?:mdx?|markdown|rst|adoc|txt)$")
ADVICE = (
    "Put the text in the command itself, in single quotes or a heredoc with a quoted delimiter (<<'EOF'); "
    "or save it to a file first, then name that file in a command that runs nothing else."
)


def run(shell: Shell, program: str, arguments: list[str], stdin: str) -> None:
    group, action, *_ = [*read_flags(arguments, "-R --repo").operands, "", ""]
    if group == "api":
        _api(shell, program, read_flags(arguments, f"{_FIELDS} -X --method -H --header --input -q --jq -t -p"), stdin)
        return
    tool = f"{program} {group} {_SYNONYMS[program].get(action, action)}"
    if UNKNOWN in group or (UNKNOWN in action and any(name.startswith(f"{program} {group} ") for name in _COMMANDS)):
        shell.undetermined(program, "Write its subcommand out.")
    elif command := _COMMANDS.get(tool):
        flags = read_flags(arguments, f"-R --repo {command.text} {command.files} {command.other_values}")
        if not flags.has("-h --help --dry-run --delete-last") and {*flags.operands[2:3]}.isdisjoint(_POST_NOTHING):
            shell.post(tool, _SURFACES.get(group, "ticket"), _texts(shell, program, command, flags, stdin), ADVICE)
    elif tool in ("gh gist create", "gh gist edit"):
        _gist(shell, tool, arguments, stdin)
    elif tool in ("gh pr checkout", "glab mr checkout"):
        shell.change(".")
        shell.forget_files()
    elif tool in ("gh alias set", "glab alias set") and re.search(r"comment|note|create|edit|review", str(arguments)):
        shell.undetermined(tool, "Run the command itself, without an alias.")
    elif action in ("download", "clone"):
        shell.forget_files()


def _texts(shell: Shell, program: str, command: _Command, flags: Flags, stdin: str) -> list[str]:
    texts = flags.values(command.text) + [shell.read(name, stdin) for name in flags.values(command.files)]
    # `glab` opens an editor for a description of `-`.
    from_editor = flags.has("-e --editor --recover") if program == "gh" else "-" in texts
    from_commits = flags.has("-f --fill --fill-first --fill-verbose -w --web")
    missing = not texts and command.needs_text and not from_commits
    if missing and command is _NOTE:
        return [stdin]
    return [*texts, UNKNOWN] if from_editor or missing or flags.has_unknown_name else texts


def _api(shell: Shell, program: str, flags: Flags, stdin: str) -> None:
    endpoint = next(iter(flags.operands[1:]), "")
    if "".join(flags.values("-X --method")).upper() in ("GET", "HEAD", "DELETE") or endpoint.strip("/") == "markdown":
        return
    fields = []
    for flag, field in flags.given:
        name, _, value = field.partition("=")
        if flag in _FIELDS.split():
            from_file = flag in ("-F", "--field") and value.startswith("@")
            fields.append((name, shell.read(value[1:], stdin) if from_file else value))
    for name in flags.values("--input"):
        fields += fields_in_json(shell.read(name, stdin))
    shell.post(f"{program} api", surface_of(endpoint), prose_in(endpoint, fields), ADVICE)


def _gist(shell: Shell, tool: str, arguments: list[str], stdin: str) -> None:
    """Its description, and those of its files that are documents."""
    flags = read_flags(arguments, "-d --desc -f --filename -a --add -r --remove")
    given = flags.operands[2:] or ["-"] if tool.endswith("create") else flags.operands[3:] + flags.values("-a --add")
    piped = "".join(flags.values("-f --filename")) or "gistfile.txt"
    documents = [name for name in given if _DOCUMENT.search(piped if name == "-" else name)]
    texts = [shell.read(name, stdin) for name in documents]
    # What another program pipes in is that program's output, such as a log.
    texts = [text for name, text in zip(documents, texts, strict=True) if name != "-" or text != UNKNOWN]
    if not flags.has("-h --help"):
        shell.post(tool, "ticket", flags.values("-d --desc") + texts, ADVICE)
