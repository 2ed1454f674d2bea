"""Where a ledger is: a SQLite file, or a PostgreSQL database."""

import re
from dataclasses import dataclass
from pathlib import Path

from platformdirs import user_data_path

from writegate_tools.errors import InvalidInput

# Unescaped, `@`, `/` or `?` in a password would move part of it into the host, which error messages quote.
_URL = re.compile(
    r"(?P<scheme>postgres(?:ql)?://)(?:(?P<user>[^:@/?]*)(?::[^@/?]*)?@)?(?P<place>[^@?]*)(?:\?[^@]*)?", re.DOTALL
)
_NOT_A_FILE = re.compile(r"^[\w+.-]{2,}://|^postgres(?:ql)?:|\bpassword\s*=", re.IGNORECASE)
URL_FORM = "postgresql://USER:PASSWORD@HOST:PORT/DATABASE, with each @, /, ? and % in the password percent-encoded"


@dataclass(frozen=True, repr=False)
class PostgresUrl:
    """Prints without its password and parameters, so that it is safe in any message."""

    with_password: str

    def __post_init__(self) -> None:
        if not _URL.fullmatch(self.with_password):
            raise InvalidInput(f"the ledger must be a file, or a URL of the form {URL_FORM}")

    def __repr__(self) -> str:
        return _URL.sub(
            lambda url: url["scheme"] + (f"{url['user']}@" if url["user"] else "") + url["place"], self.with_password
        )


Location = Path | PostgresUrl


def locate(given: Location | str) -> Location:
    if isinstance(given, PostgresUrl):
        return given
    if isinstance(given, str) and _NOT_A_FILE.search(given):
        return PostgresUrl(given.strip())
    return Path(given).expanduser()


def as_argument(location: Location) -> str:
    """The value of WRITEGATE_DB that leads another process, in any folder, to this ledger. It may hold a password."""
    return location.with_password if isinstance(location, PostgresUrl) else str(location.expanduser().absolute())


def default_path() -> Path:
    return user_data_path("writegate") / "ledger.db"
