"""What kind of thing a source is, and so what it can show to have been done."""

import re
import shlex
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto
from pathlib import Path, PureWindowsPath

from writegate_policies import Files, Provenance, like
from writegate_tools.work.diffs import by_file
from writegate_tools.work.disk import replaying
from writegate_tools.work.origins import Call, only_looks
from writegate_tools.work.shell import UNKNOWN, effects_of
from writegate_tools.work.shell.commands import PRINTERS, Command
from writegate_tools.work.shell.output import files_shown
from writegate_tools.work.summaries import summary_of_tests


class Role(Enum):
    REQUEST = auto()
    PLAN = auto()
    ISSUE = auto()
    MODEL_WORDS = auto()
    EDIT = auto()
    DIFF = auto()
    HISTORY = auto()
    """Commit messages."""
    SAVED_RESULTS = auto()
    RUN = auto()
    ACTION = auto()
    """A command or a tool call that may change something."""
    READING = auto()


SOME_FILE = "the working tree"
"""Stands for a file that changed, where it is not known which."""
_PLANNING_TOOLS = ("Todo*", "Task[CUGL]*", "*PlanMode", "update_plan", "manage_todo_list")
_AGENT_TOOLS = ("Task", "Agent", "TaskOutput", "SendMessage", "runSubagent")
_EDITING_TOOL = re.compile(r"(?i)(?:.*__)?(?:(?:multi|notebook)?edit|write|delete|create_?file|.*(?:patch|replace).*|"
    r"(?:edit|write|delete|insert)_?\w*(?:files?|notebook))")  # fmt: skip
_PLAN_FILE = re.compile(r"(?i)(?:^|[/\\\s\"])(?:\.(?:claude|cursor)[/\\]plans[/\\]|(?:todo|plan|tasks)\.(?:md|txt)\b)")
_READS_AN_ISSUE = re.compile(
    r"(?i)(?:get|read|view)_?(?:jira_?)?issue\b|\bissue[ _](?:view|read)\b|^GET \S+/issues?/[\w-]+$"
)
_PATH_ARGUMENT = re.compile(r'"?(?:\w*path|target_file)"?\s*[:=]\s*"([^"]+)"', re.IGNORECASE)
_RESULTS_FILE = ("*result*", "*report*", "*junit*", "*/TEST-*.xml", "TEST-*.xml")
_NOTES = ("*.txt", "*.log", "*.out", "*.diff", "*.patch", "*.png", "*.jpg", "*.gif", "LICENSE*", "CHANGELOG*")
_SCRATCH = re.compile(
    r"^(?:/private)?/(?:var/)?tmp/[^/]+$|(?:^|/)\.(?:claude|cursor|codex|git|vscode|idea)/(?!worktrees/)"
)
_REWRITES_CODE = re.compile(r"(?:^| )(?:--fix|--write|\S*:fix|fmt|format|gofmt|black|isort|rustfmt)(?: |$)")
_CHANGED_NOTHING = re.compile(r"All checks passed!|\d+ files? left unchanged\.?|Checked .* No fixes applied\.")
_FOLDER = Path("/working-folder")


@dataclass(frozen=True)
class Changes:
    """What a call did to the files that a run depends on."""

    files: tuple[str, ...] = ()
    """Those that it surely edited."""
    perhaps: bool = False
    """Whether it may have changed others, as a formatter or a checkout does."""


def bears_on_runs(path: str, files: Files) -> bool:
    """A document, a note or a scratch file does not."""
    kind = "docs" if _SCRATCH.search(path.replace("\\", "/")) else files.kind(path)
    return kind in ("code", "settings") or (kind == "other" and not like(Path(path).name, _NOTES))


def listed(paths: Sequence[str]) -> str:
    names = list(dict.fromkeys(PureWindowsPath(path).name for path in paths))
    shown = ", ".join(name if name == SOME_FILE else f"`{name}`" for name in names[:3])
    return f"{shown} and others" if names[3:] else shown


def role_of(call: Call, files: Files) -> Role:
    """Whether an action is a run is for `runs_in` to say."""
    source = call.source
    if source.is_report or source.provenance is Provenance.MEMORY or like(call.tool, _AGENT_TOOLS):
        return Role.MODEL_WORDS
    if source.is_said:
        return Role.REQUEST
    # A command that shows a document is kept as a reference, whose origin is not read as a script.
    is_a_saved_plan = not call.tool and not source.is_reading and _PLAN_FILE.search(source.origin)
    if is_a_saved_plan or like(call.tool, _PLANNING_TOOLS):
        return Role.PLAN
    if edited_files(call):
        return Role.EDIT
    if _READS_AN_ISSUE.search(source.origin[:200]) and call.only_looks:
        return Role.ISSUE
    if shown := files_read(call):
        is_a_plan = all(_PLAN_FILE.search(path) for path in shown)
        return Role.PLAN if is_a_plan else Role.SAVED_RESULTS if _are_results(call, shown, files) else Role.READING
    working = [command for command in call.commands if not command.is_helper and not command.runs("git add")]
    if working and all(c.runs("git diff") or c.runs("gh pr diff") for c in working):
        return Role.DIFF
    if working and all(c.runs("git log") or c.runs("git show") for c in working):
        return Role.HISTORY
    return Role.ACTION if source.is_reading and source.origin and not call.only_looks else Role.READING


def edited_files(call: Call) -> list[str]:
    """Of a call to an editing tool."""
    if not _EDITING_TOOL.fullmatch(call.tool):
        return []
    if call.arguments[:1] in ("{", "("):
        return _PATH_ARGUMENT.findall(call.arguments)
    return [call.arguments] if call.arguments else [file.path for file in by_file(call.text)]


def files_read(call: Call) -> list[str]:
    if like(call.tool, ("Read", "*read_file", "*read_text_file", "readFile")):
        return _PATH_ARGUMENT.findall(call.arguments) or call.arguments.split()[:1]
    return files_shown(call.script) if call.script else []


def _are_results(call: Call, paths: list[str], files: Files) -> bool:
    if any(files.kind(path) in ("code", "docs") for path in paths):
        return False
    is_named_so = all(like(path, _RESULTS_FILE) for path in paths) and re.search("(?i)pass|fail", call.text[:4000])
    return bool(is_named_so or summary_of_tests(call.text[-4000:]))


def changes_by(call: Call, files: Files, after: Command | None = None) -> Changes:
    """From the call alone, for where the working tree cannot be looked at. `after` is one of its own commands."""
    if call.was_refused or (call.tool and call.failed):
        return Changes()
    paths, perhaps = edited_files(call), False
    commands = call.commands[call.commands.index(after) + 1 :] if after else call.commands
    # What a program saves, such as a run's own report, is no change to the code.
    working = [c for c in commands if (c.saved_to and _types_text(c)) or not (c.is_helper or only_looks(c))]
    if sum(command.runs("git stash") for command in commands) == 2:
        working = [command for command in working if not command.runs("git stash")]
    for command in working:
        edited, is_sure = files_edited(command)
        # What is removed after a run is most often the agent's own scratch file.
        is_sure = is_sure and not call.failed and command.program != "rm"
        paths += edited if is_sure else []
        perhaps = perhaps or _may_rewrite_code(command, call.text)
        perhaps = perhaps or (not is_sure and any(bears_on_runs(path, files) for path in edited))
    counted = [path for path in paths if bears_on_runs(path, files)]
    sure = [path for path in counted if files.kind(path) != "other" and UNKNOWN not in path]
    return Changes(tuple(dict.fromkeys(sure)), perhaps or len(sure) < len(counted))


def _may_rewrite_code(command: Command, output: str) -> bool:
    only_checks = {"--check", "--diff", "-l"} & set(command.words)
    changed_nothing = _CHANGED_NOTHING.fullmatch(output.strip().rpartition("\n")[2])
    return bool(_REWRITES_CODE.search(str(command)[:200])) and not (only_checks or changed_nothing)


def files_edited(command: Command) -> tuple[list[str], bool]:
    """With no sight of the disk. The path is `*`, and not sure, where any file may have changed."""
    if command.saved_to and _types_text(command):
        return [command.saved_to], True
    with replaying({}):
        edits = effects_of(f"{shlex.join(command.words)} <<< {shlex.quote(command.given)}", _FOLDER).edits
    paths = [edit.path.as_posix().removeprefix(f"{_FOLDER.as_posix()}/") for edit in edits if edit.path != _FOLDER]
    return (paths, True) if len(paths) == len(edits) else (["*"], False)


def _types_text(command: Command) -> bool:
    return command.program in (*PRINTERS, "cat", "sed") or (command.program == "tee" and bool(command.given))
