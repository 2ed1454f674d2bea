"""A program's flags, read as getopt and its relatives read them."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from writegate_tools.work.shell.effects import UNKNOWN


@dataclass
class Flags:
    given: list[tuple[str, str]] = field(default_factory=list)
    operands: list[str] = field(default_factory=list)

    def has(self, names: str) -> bool:
        return bool(self.values(names))

    def values(self, names: str) -> list[str]:
        return [value for name, value in self.given if name in names.split()]

    @property
    def has_unknown_name(self) -> bool:
        return any(UNKNOWN in name for name, _ in self.given)


def read_flags(words: Sequence[str], with_values: str, *, abbreviated: bool = False) -> Flags:
    """`with_values` names the flags that take one. Git also takes any start of a long flag for the whole."""
    flags, takes_value, rest = Flags(), with_values.split(), iter(words)
    for word in rest:
        if word == "--":
            flags.operands += rest
        elif word.startswith("--"):
            name, joined, value = word.partition("=")
            if abbreviated and name not in takes_value:
                name = next((whole for whole in takes_value if whole.startswith(name)), name)
            flags.given.append((name, value if joined or name not in takes_value else next(rest, "")))
        elif word.startswith("-") and word != "-":
            for position, letter in enumerate(word[1:], 2):
                if f"-{letter}" in takes_value:
                    flags.given.append((f"-{letter}", word[position:].removeprefix("=") or next(rest, "")))
                    break
                flags.given.append((f"-{letter}", ""))
        else:
            flags.operands.append(word)
    return flags
