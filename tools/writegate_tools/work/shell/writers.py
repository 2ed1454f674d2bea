"""The other programs that commit or post prose: which of their commands do, and in which flags."""

import re
from dataclasses import dataclass
from itertools import takewhile

from writegate_tools.work.shell import curl
from writegate_tools.work.shell.effects import UNKNOWN, Commit, Shell
from writegate_tools.work.shell.flags import read_flags
from writegate_tools.work.shell.forges import ADVICE


@dataclass(frozen=True)
class _Command:
    words: str
    """A pattern for the subcommands."""
    surface: str
    text: str
    files: str = ""
    text_operand: int | None = None
    """The position of the text after the subcommands, if it can be given without a flag."""


_MESSAGE = "-m --message"
_VERSION = (_Command("version", "commit", _MESSAGE),)
_MERCURIAL = (_Command("commit|ci|amend", "commit", _MESSAGE, "-l --logfile"),)
_COMMANDS = {
    "jj": (_Command("describe|desc|commit|ci|new|squash|split|metaedit", "commit", _MESSAGE),),
    "gt": (
        _Command("(?:branch |commit )?(?:create|c|modify|m|amend|squash|sq|cc|ca|bc)", "commit", _MESSAGE),
        _Command("submit|ss|s", "pull_request", "--comment"),
    ),
    "jira": (
        _Command("issues? comments? add", "ticket", "", "-T --template", text_operand=1),
        _Command("(?:issue|epic)s? (?:create|edit|update|clone)", "ticket", "-s --summary -b --body", "-T --template"),
        _Command("issues? (?:move|transition|mv|worklog add)", "ticket", "--comment"),
    ),
    "acli": (
        _Command(
            "jira workitem (?:create|edit|comment(?: create| update)?)",
            "ticket",
            "-s --summary -d --description -b --body",
            "-F --body-file --description-file",
        ),
    ),
    "az": (
        _Command("repos pr (?:create|update)", "pull_request", "--title -d --description --merge-commit-message"),
        _Command("boards work-item (?:create|update)", "ticket", "--title -d --description --discussion"),
        _Command("devops wiki page (?:create|update)", "ticket", "--content --comment", "--file-path"),
    ),
    "svn": (_Command("commit|ci", "commit", _MESSAGE, "-F --file"),),
    **dict.fromkeys(("hg", "sl"), _MERCURIAL),
    **dict.fromkeys(("npm", "pnpm", "yarn"), _VERSION),
}
_OTHER_VALUES = "-R --repository --cwd -p --project"
_TASK_RUNNERS = ("make", "gmake", "just", "task")
_TASK_SURFACES = {
    **dict.fromkeys(("commit", "push", "release", "tag"), "commit"),
    **dict.fromkeys(("pr", "mr"), "pull_request"),
    **dict.fromkeys(("issue", "ticket", "comment"), "ticket"),
}
_TEXT_VARIABLE = re.compile(r"(?is)(?:\w+_)?(?:m|msg|message|title|body|description|desc|notes|comment)=(.*)")
PROGRAMS = frozenset({*_COMMANDS, *_TASK_RUNNERS, "curl", "wget"})


def run(shell: Shell, program: str, arguments: list[str], stdin: str) -> None:
    if {"--help", "--dry-run"} & set(arguments):
        return
    if program in ("curl", "wget"):
        curl.run(shell, program, arguments, stdin)
    elif program in _TASK_RUNNERS:
        _run_task(shell, program, arguments)
    for command in _COMMANDS.get(program, ()):
        given = _with_one_value_each(shell, arguments, command) if program == "az" else arguments
        flags = read_flags(given, f"{command.text} {command.files} {_OTHER_VALUES}")
        if not (named := re.match(rf"({command.words})(?: |$)", " ".join(flags.operands))):
            continue
        texts = flags.values(command.text) + [shell.read(name, stdin) for name in flags.values(command.files)]
        if command.text_operand is not None:
            texts += flags.operands[len(named[1].split()) + command.text_operand :]
        piped = program == "jira" and stdin != UNKNOWN and stdin not in texts
        if piped or flags.has("--stdin") or (command.text_operand is not None and not texts):
            texts.append(stdin)
        shell.post(f"{program} {named[1]}", command.surface, texts, ADVICE)
        if program in ("jj", "gt") and command.surface == "commit" and texts:
            # Jujutsu has no staging: every file is in the change.
            everything = [shell.folder] * (program == "jj" or flags.has("-a --all"))
            added = (*shell.staged, *everything)
            shell.effects.commits.append(Commit(shell.folder, added, flags.has("-u --update"), dict(shell.files)))


def _with_one_value_each(shell: Shell, arguments: list[str], command: _Command) -> list[str]:
    """`az` takes each word after a flag as a line of its value, and `@name` as a file."""
    words = list(takewhile(lambda word: not word.startswith("-"), arguments))
    flag = ""
    for word in arguments[len(words) :]:
        if re.match(r"--?[a-z]", word):
            flag, _, word = word.partition("=")
        if word and flag in f"{command.text} {command.files}".split():
            words += [flag, shell.read(word[1:]) if re.fullmatch(r"@\S+", word) else word]
    return words


def _run_task(shell: Shell, program: str, arguments: list[str]) -> None:
    """A task's recipe is not read, so its name and its variables' names have to tell."""
    names = [part for word in arguments if "=" not in word and " " not in word for part in re.split(r"[-_:]", word)]
    if surface := next((_TASK_SURFACES[name] for name in names if name in _TASK_SURFACES), None):
        texts = [found[1] for word in arguments if (found := _TEXT_VARIABLE.fullmatch(word))]
        texts += [word for word in arguments if program == "just" and " " in word and "=" not in word]
        shell.post(program, surface, texts, ADVICE)
