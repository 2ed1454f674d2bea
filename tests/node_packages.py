"""The npm packages of tests/node/package.json, which `npm install` puts in that folder."""

import json
from pathlib import Path

from requirements import missing, needs

NODE_FOLDER = Path(__file__).parent / "node"
"""A script that is in this folder, or is given to `node --eval` there, can import the packages."""


def package(name):
    """The package's folder."""
    needs("node")
    if not (folder := NODE_FOLDER / "node_modules" / name).is_dir():
        missing(f"`{name}` is not installed; run `npm install` in tests/node")
    return folder


def command(name):
    """The command line that starts the package's program: the paths of Node and of the script."""
    programs = json.loads((package(name) / "package.json").read_text())["bin"]
    script = programs if isinstance(programs, str) else next(iter(programs.values()))
    return [needs("node"), str(package(name) / script)]
