"""Reading a user's file."""

from pathlib import Path

from writegate_tools.errors import InvalidInput
from writegate_tools.limits import described


def read_text(path: Path, limit: int | None = None) -> str:
    try:
        # Room for a byte-order mark and CRLF; the text itself is held to the limit afterwards.
        if limit and path.stat().st_size > 2 * limit + 3:
            raise InvalidInput(f"`{path}` is {path.stat().st_size:,} bytes, over the limit of {described(limit)}")
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        raise InvalidInput(f"`{path}` is not UTF-8 text (byte {error.start}); save it as UTF-8") from error
    except OSError as error:
        raise InvalidInput(f"cannot read `{path}`: {error.strerror}") from error
