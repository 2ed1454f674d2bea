"""Printing. Drafts, sources and reviewers' replies are other people's text, and must not drive the terminal."""

from __future__ import annotations

import json
import os
import re
import sys
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rich.console import RenderableType
    from rich.table import Table
    from rich.text import Text

# Control characters other than tab and line feed, the marks that reorder text, and lone surrogates.
_UNPRINTABLE = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_WIDEST = 120


def visible(words: str) -> str:
    return _UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1], words.replace("\r\n", "\n"))


def text(words: str, style: str = "") -> Text:
    from rich.text import Text

    return Text(visible(words), style, overflow="fold")


def table(*headings: str, title: str = "") -> Table:
    from rich import box
    from rich.table import Column, Table

    columns = (Column(heading, overflow="fold") for heading in headings)
    shown = text(title, "bold") if title else None
    return Table(*columns, title=shown, title_justify="left", box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)


def grid() -> Table:
    """Labels on the left, and text that wraps on the right."""
    from rich.table import Column, Table

    return Table.grid(Column(no_wrap=True), Column(overflow="fold"), padding=(0, 2))


def say(*parts: RenderableType) -> None:
    from rich.console import Console

    console = Console(markup=False, emoji=False, highlight=False)
    console.width = min(console.width, _WIDEST)
    with console.capture() as captured:
        for part in parts:
            console.print(part)
    _write("".join(line.rstrip(" ") + "\n" for line in captured.get().splitlines()))


def say_json(value: object) -> None:
    _write(json.dumps(value, indent=2) + "\n")


def _write(output: str) -> None:
    encoding = sys.stdout.encoding or "utf-8"
    try:
        sys.stdout.write(output.encode(encoding, "backslashreplace").decode(encoding))
        sys.stdout.flush()
    except BrokenPipeError:
        # A reader such as `head` has left. The exit status must still be the decision's.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
