"""Programs that edit files. Each returns false where it was called only to read."""

import re
from collections.abc import Callable
from functools import partial
from pathlib import Path

from writegate_tools.work.diffs import by_file
from writegate_tools.work.disk import is_folder, replayed_files
from writegate_tools.work.shell.effects import UNKNOWN, Edit, Shell
from writegate_tools.work.shell.flags import read_flags

_MOST_MATCHES = 500


def apply_patch(shell: Shell, patch: str) -> None:
    edits = [Edit(shell.path(file.path), file.before, file.after, file.added) for file in by_file(patch)]
    shell.effects.edits += edits
    shell.files |= {edit.path: UNKNOWN for edit in edits}
    if UNKNOWN in patch or not edits:
        shell.change(".")
        shell.forget_files()


def _patch(shell: Shell, arguments: list[str], stdin: str) -> bool:
    flags = read_flags(arguments, "-i --input -p -d -o")
    if not flags.has("--dry-run"):
        apply_patch(shell, shell.read(next(iter(flags.values("-i --input") + flags.operands[1:]), "-"), stdin))
        for word in flags.operands[:1]:
            shell.change(word)
    return True


def _tee(shell: Shell, arguments: list[str], stdin: str) -> bool:
    flags = read_flags(arguments, "")
    for word in flags.operands:
        shell.write(word, stdin, append=flags.has("-a --append"))
    return True


def _in_place(shell: Shell, arguments: list[str], _stdin: str) -> bool:
    """`sed -i` and `perl -pi -e`. On macOS `-i` is followed by a suffix, most often an empty one."""
    if not any(re.match(r"-[0-9aEInlprsuwz]*i|--in-place", word) for word in arguments):
        return False
    flags = read_flags(
        [word for word in arguments if not re.fullmatch(r"-\w*i\.\w+|\.\w+~?|", word)], "-e --expression -f"
    )
    scripts = flags.values("-e --expression -f") or flags.operands[:1]
    # What `s/old/new/` puts in is the agent's own text.
    written = "\n".join(part for script in scripts for part in re.split(r"(?<!\\)[/|#]", script)[2::3] or [script])
    for word in _matches(shell, [word for word in flags.operands if word not in scripts]):
        shell.change(word, written)
    return True


def _copy(shell: Shell, arguments: list[str], _stdin: str, *, removes: bool = False) -> bool:
    flags = read_flags(arguments, "-t --target-directory -m")
    *sources, target = flags.operands + flags.values("-t --target-directory") or [UNKNOWN]
    into_folder = target.endswith("/") or (UNKNOWN not in target and is_folder(shell.path(target)))
    for source in _matches(shell, sources):
        name = f"{target}/{Path(source).name}" if into_folder else target
        shell.write(name, shell.read(source), copied_from=shell.path(source))
    return _remove(shell, sources, "") if removes else True


def _link(shell: Shell, arguments: list[str], stdin: str) -> bool:
    shell.effects.touched += [(shell.folder, word) for word in arguments]
    return _copy(shell, arguments, stdin)


def _remove(shell: Shell, arguments: list[str], _stdin: str) -> bool:
    shell.effects.touched += [(shell.folder, word) for word in arguments]
    for word in _matches(shell, read_flags(arguments, "-s --size").operands):
        path = shell.path(word)
        shell.files[path] = UNKNOWN
        shell.effects.removed.append(path)
        shell.effects.edits.append(Edit(path, after=""))
    return True


def _dd(shell: Shell, arguments: list[str], stdin: str) -> bool:
    given = dict(word.split("=", 1) for word in arguments if "=" in word)
    if "of" in given:
        shell.write(given["of"], UNKNOWN if given.keys() - {"if", "of"} else shell.read(given.get("if", "-"), stdin))
    return "of" in given


def _set_content(shell: Shell, arguments: list[str], stdin: str, *, append: bool = False) -> bool:
    """PowerShell's flags have one dash and any case."""
    words = ["-" + word.lower() if re.fullmatch(r"-[A-Za-z]+", word) else word for word in arguments]
    flags = read_flags(words, "--path --filepath --literalpath --value --inputobject --encoding")
    path, *rest = flags.values("--path --filepath --literalpath") + flags.operands or [UNKNOWN]
    values = flags.values("--value --inputobject") + rest
    shell.write(path, " ".join(values) + "\n" if values else stdin, append=append or flags.has("--append"))
    return True


def _matches(shell: Shell, words: list[str]) -> list[str]:
    found = []
    for word in words:
        path = shell.path(word)
        is_pattern = re.search(r"[*?]", word) and UNKNOWN not in str(path) and "**" not in word
        matches = (
            Path(path.anchor).glob(str(path.relative_to(path.anchor)))
            if is_pattern and replayed_files() is None
            else ()
        )
        found += [str(match) for match, _ in zip(matches, range(_MOST_MATCHES), strict=False)] or [word]
    return found


PROGRAMS: dict[str, Callable[[Shell, list[str], str], bool]] = {
    **dict.fromkeys(("tee", "sponge"), _tee),
    **dict.fromkeys(("sed", "gsed", "perl"), _in_place),
    **dict.fromkeys(("cp", "install", "copy-item"), _copy),
    **dict.fromkeys(("mv", "move-item"), partial(_copy, removes=True)),
    **dict.fromkeys(("rm", "unlink", "shred", "truncate", "remove-item", "del"), _remove),
    **dict.fromkeys(("set-content", "out-file"), _set_content),
    "add-content": partial(_set_content, append=True),
    "ln": _link,
    "dd": _dd,
    "patch": _patch,
}
