"""Programs that some tests need. A user's machine may lack them; CI may not."""

import os
import shutil

import pytest


def needs(program):
    """The program's path."""
    if not (path := shutil.which(program)):
        missing(f"`{program}` is not on the PATH")
    return path


def missing(reason):
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)
