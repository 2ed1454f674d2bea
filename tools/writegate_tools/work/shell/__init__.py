"""What a shell command would post and edit, worked out without running it. No ledger, policy or model is needed."""

from writegate_tools.work.shell.effects import UNKNOWN, Commit, Edit, Effects, Post, read_file
from writegate_tools.work.shell.script import effects_of

__all__ = ["UNKNOWN", "Commit", "Edit", "Effects", "Post", "effects_of", "read_file"]
