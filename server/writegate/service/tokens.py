"""Bearer tokens. Each is 256 random bits, so a plain hash is enough to keep a copy of the ledger from revealing it."""

import hashlib
import re
import secrets
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from typing import Literal

from writegate_tools.errors import InvalidInput
from writegate_tools.ledger import Ledger
from writegate_tools.ledger.keys import number_in

_NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9._@+-]{0,63}")
_SECRET = re.compile(r"wg_[0-9a-f]{64}")


class Role(StrEnum):
    AGENT = "agent"
    APPROVER = "approver"
    MONITOR = "monitor"


@dataclass(frozen=True)
class Token:
    id: str
    name: str
    role: Role
    team: str | None
    issued_at: datetime
    expires_at: datetime | None
    revoked_at: datetime | None

    @property
    def owner(self) -> str:
        """Prefixed, so that a caller who is named like a team is not in it."""
        return f"team:{self.team}" if self.team else f"caller:{self.name}"

    def state(self, now: datetime) -> Literal["active", "expired", "revoked"]:
        if self.revoked_at:
            return "revoked"
        return "expired" if self.expires_at and self.expires_at <= now else "active"


def issue(
    ledger: Ledger, name: str, role: Role, team: str | None, now: datetime, expiry: datetime | None = None
) -> tuple[Token, str]:
    for given in (name, team):
        if given is not None and not _NAME.fullmatch(given):
            raise InvalidInput(f"`{given[:80]}` cannot be a name; use up to 64 letters, digits and . _ @ + -")
    secret = f"wg_{secrets.token_hex(32)}"
    times = {"issued_at": now.isoformat(), "expires_at": expiry.isoformat() if expiry else None}
    with ledger.writing() as db:
        number = db.insert("tokens", hash=_hashed(secret), name=name, role=role.value, team=team, **times)
    return Token(f"t_{number}", name, role, team, now, expiry, None), secret


def revoke(ledger: Ledger, identifier: str, now: datetime) -> Token:
    if not (number := number_in(identifier, "t")):
        # Not quoted, since it may be the token itself.
        raise InvalidInput("give the token's id, such as t_3; `writegate token list` shows the ids")
    with ledger.writing() as db:
        db.execute("UPDATE tokens SET revoked_at = ? WHERE id = ? AND revoked_at IS NULL", now.isoformat(), number)
    for token in _where(ledger, "id = ?", number):
        return token
    raise InvalidInput(f"no token `{identifier}` in `{ledger.location}`; `writegate token list` shows the ids")


def issued(ledger: Ledger) -> list[Token]:
    return _where(ledger, "1 = 1")


def any_issued(ledger: Ledger) -> bool:
    with ledger.reading() as db:
        return bool(db.rows("SELECT id FROM tokens LIMIT 1"))


def find(ledger: Ledger, secret: str) -> Token | None:
    return next(iter(_where(ledger, "hash = ?", _hashed(secret))), None) if _SECRET.fullmatch(secret) else None


def _hashed(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()


def _where(ledger: Ledger, condition: str, *arguments: object) -> list[Token]:
    select = f"SELECT id, name, role, team, issued_at, expires_at, revoked_at FROM tokens WHERE {condition} ORDER BY id"
    with ledger.reading() as db:
        return [
            Token(f"t_{number}", name, Role(role), team, datetime.fromisoformat(made), _time(expiry), _time(revoked))
            for number, name, role, team, made, expiry, revoked in db.rows(select, *arguments)
        ]


def _time(text: str | None) -> datetime | None:
    return datetime.fromisoformat(text) if text else None
