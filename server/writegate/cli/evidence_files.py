"""`--source CLASS:FILE`."""

import shlex
from collections.abc import Sequence
from pathlib import Path

import click

from writegate.cli.options import option
from writegate_tools import limits
from writegate_tools.errors import InvalidInput
from writegate_tools.files import read_text


class _SourceList(click.types.StringParamType):
    def split_envvar_value(self, rv: str) -> Sequence[str]:
        """Quotes keep a path with spaces whole, and a backslash stays a separator of folders."""
        try:
            return shlex.split(rv.replace("\\", "\\\\"))
        except ValueError as error:
            raise InvalidInput(f"WRITEGATE_SOURCE cannot be read: {error}") from error


source_option = option(
    "--source",
    "sources",
    type=_SourceList(),
    multiple=True,
    metavar="CLASS:FILE",
    help="A file of evidence that is live, reference, recorded or memory. Repeat it for each file.",
)


def read_source(source: str) -> tuple[str, str, str]:
    """Its content, class and path."""
    from writegate_tools.results import CLASSES

    provenance, _, path = source.partition(":")
    if provenance not in CLASSES or not path:
        raise InvalidInput(f"`--source {source}` is not CLASS:FILE; the classes are {', '.join(CLASSES)}")
    content = read_text(Path(path).expanduser(), limits.SOURCE_BYTES)
    limits.require_within(f"the source `{path}`", content, limits.SOURCE_BYTES)
    return content, provenance, path
