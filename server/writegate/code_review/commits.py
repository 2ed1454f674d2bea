"""The commit that git is about to make."""

import os
import re

from writegate.code_review.repository import Changes, commit_named, empty_tree, git

_SCISSORS = re.compile(r"(?ms)^\S+ -{24} >8 -{24}$.*")
_GIT_SUBJECT = re.compile(
    r"""\A(?:(?:fixup|squash|amend)! .*|(?:Revert|Reapply) ".*"|Squashed commit of the following:"""
    r"|Merge (?:(?:remote-tracking )?branch(?:es)?|tags?|commit) '\S+'"
    r"(?:(?:,| and) '\S+')*(?: of \S+)?(?: into \S+)?)$",
    re.MULTILINE,
)
_GIT_LINES = re.compile(
    r"(?m)^(?:This reverts commit [0-9a-f]+\.|\(cherry picked from commit [0-9a-f]+\)|# Conflicts:(?:\n#\t.*)+)$"
)


def own_words(message: str) -> str:
    """What will stay in the message, less the lines that git wrote."""
    cleanup = git("config", "--default", "default", "commit.cleanup").strip()
    # Git tells a hook in this way that no editor was opened. Lines that begin with # then stay in the commit.
    edited = os.environ.get("GIT_EDITOR") != ":"
    if edited:
        message = _SCISSORS.sub("", message)
    if cleanup == "strip" or (edited and cleanup == "default"):
        message = git("stripspace", "--strip-comments", stdin=message)
    return _GIT_LINES.sub("", _GIT_SUBJECT.sub("", message)).strip()


def staged() -> Changes:
    return Changes(commit_named("HEAD") or empty_tree())


def whole_commit() -> Changes:
    """An amended message describes the old commit too. Git shows a hook an amendment only by keeping the date."""
    head = commit_named("HEAD")
    date = git("log", "-1", "--no-show-signature", "--date=raw", "--format=@%ad", head).strip() if head else ""
    if head and os.environ.get("GIT_AUTHOR_DATE") == date:
        return Changes(commit_named("HEAD^") or empty_tree())
    return staged()


def merged_in(changes: Changes) -> set[str]:
    """The files that a merge takes over unchanged, which are not the work of whoever merges."""
    other = commit_named("MERGE_HEAD")
    return changes.paths.keys() - Changes(other).paths.keys() if other else set()
