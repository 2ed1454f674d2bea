"""Commands that print one word, such as a date or a version. A message that takes one in can still be checked."""

import re

_GIT_VALUES = re.compile(r"(?:describe|rev-parse|symbolic-ref|branch --show-current|rev-list --count)\b")
_VERSION_OF_PACKAGE = re.compile(r"""\.version|require\(['"]\./package\.json['"]\)\.version|pkg get version""")


def placeholder(program: str, arguments: list[str]) -> str | None:
    """What stands for the output. It is never the value, which the hook cannot know or did not see."""
    line = " ".join(word for word in arguments if program == "git" or not word.startswith("-"))
    if program == "date":
        pattern = next((word[1:] for word in arguments if word.startswith("+")), "%c")
        return re.sub(r"%[-_:]?\w(?:[-/:._TZ ]?%[-_:]?\w)*", "[date]", pattern)
    if program in ("whoami", "hostname"):
        return "[name]"
    if program == "git" and _GIT_VALUES.match(line) and not re.search(r"--(?:show-top|git-|absolute|show-c?dup)", line):
        return "[revision]"
    reads_a_version = program == "cat" and re.fullmatch(r"(?i)(?:\S*/)?\.?version(?:\.txt)?", line)
    asks = program in ("jq", "node", "npm") and _VERSION_OF_PACKAGE.fullmatch(line.removesuffix(" package.json"))
    return "[version]" if reads_a_version or asks else None
