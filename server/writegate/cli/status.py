"""Exit statuses. Scripts rely on them to tell a refusal from a failure."""

from enum import IntEnum


class Status(IntEnum):
    ALLOW = 0
    BLOCK = 1
    WRONG_CALL = 2
    UNVERIFIED = 3
    INTERRUPTED = 130
