"""Programs that some tests need. A user's machine may lack them; CI may not."""

import os
import shutil

import pytest


def needs(program):
    """The program's path."""
    if path := shutil.which(program):
        return path
    (pytest.fail if os.environ.get("CI") else pytest.skip)(f"`{program}` is not on the PATH")
