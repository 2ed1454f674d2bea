"""Reading a user's file."""

import codecs
from pathlib import Path

from writegate_tools.errors import InvalidInput
from writegate_tools.limits import described

_ENCODINGS = ("utf-8", "utf-16le", "utf-16be", "utf-32le", "utf-32be", "windows-1252")


def most_bytes(limit: int) -> int:
    """The size that a text within `limit` can have in UTF-16, with a byte-order mark and CRLF."""
    return 4 * limit + 2


def decoded(data: bytes, what: str) -> str:
    """Text as editors and shells save it: UTF-8, UTF-16 with its byte-order mark, or Windows-1252."""
    from bs4 import UnicodeDammit

    if data in (b"", codecs.BOM_UTF8, codecs.BOM_UTF16_LE):
        return ""
    read = UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"])
    text, encoding = read.unicode_markup or "", read.original_encoding
    # A log may have a stray zero byte. A picture has them too, and UTF-16 without its mark has one in two.
    is_binary = "\0" in text and (encoding == "windows-1252" or 3 * text.count("\0") > len(text))
    if is_binary or encoding not in _ENCODINGS or read.contains_replacement_characters:
        raise InvalidInput(f"{what} is not UTF-8, UTF-16 or Windows-1252 text; save it as UTF-8")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def read_text(path: Path, limit: int | None = None) -> str:
    """The caller holds the text itself to `limit`. Here a file that cannot be within it is refused unread."""
    try:
        if limit and path.stat().st_size > most_bytes(limit):
            raise InvalidInput(f"`{path}` is {path.stat().st_size:,} bytes, over the limit of {described(limit)}")
        return decoded(path.read_bytes(), f"`{path}`")
    except OSError as error:
        raise InvalidInput(f"cannot read `{path}`: {error.strerror}") from error
