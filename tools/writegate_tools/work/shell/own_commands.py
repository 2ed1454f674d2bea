"""Writegate's commands that are for a person: they approve, give access, or change the record or the gate."""

import re

from writegate_tools.work.shell.effects import UNKNOWN, program_name

RESERVED = (
    "approve",
    "token",
    "console",
    "serve",
    "hook",
    "install",
    "uninstall",
    "calibrate",
    "retract",
    "prune",
    "erase",
    "copy",
)
FOR_A_PERSON = (
    "only a person may approve a write or change Writegate, from a terminal of their own. "
    "Fix the draft, or tell the user what you need and why."
)
_MENTION = re.compile(rf"(?i)\bwritegate\b(?:\.\w+)*\W{{1,6}}(?:{'|'.join(RESERVED)})\b(?![\w/.-])")
_IMPORT = re.compile(
    r"\bwritegate(?:_tools\.(?:ledger|guard)|\.(?:hooks|cli|__main__))\b|\bwritegate_tools\b.*\bledger\b"
)
_PACKAGE_MANAGERS = ("pip", "pip3", "pipx", "uv", "python", "python3")


def refusal(words: list[str]) -> str | None:
    names = [program_name(word.removeprefix("-m")).removesuffix(".__main__") for word in words]
    for position, name in enumerate(names):
        command = next((word for word in words[position + 1 :] if not word.startswith("-")), "")
        if name == "writegate" and (command in RESERVED or UNKNOWN in command):
            return FOR_A_PERSON
        # Under another name, as through a link or a variable.
        if (name == "approve" and re.fullmatch(r"v_\d+", command)) or (
            position == 0 and UNKNOWN in name and command in ("approve", "token", "console")
        ):
            return FOR_A_PERSON
    removes = names[0] in _PACKAGE_MANAGERS and "uninstall" in names and "writegate" in names
    kills = names[0] in ("pkill", "killall") and any("writegate" in word for word in words)
    return FOR_A_PERSON if removes or kills else None


def mentioned_in(text: str) -> bool:
    return bool(_MENTION.search(text))


def imported_in(code: str) -> bool:
    return bool(_IMPORT.search(code))
