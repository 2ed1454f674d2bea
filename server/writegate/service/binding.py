"""Where the service listens, and the names by which it may be called."""

import re
from dataclasses import dataclass
from ipaddress import IPv4Address, IPv6Address, ip_address
from typing import Self

from writegate_tools import limits
from writegate_tools.errors import InvalidInput

DEFAULT_ADDRESS = "127.0.0.1:8750"
_LOOPBACK_NAMES = ("localhost", "127.0.0.1", "[::1]")
_HOST = re.compile(r"(?P<name>\[[0-9a-f:.]+\]|[a-z0-9._-]+)(?::(?P<port>[0-9]{1,5}))?")
_ORIGIN = re.compile(r"[a-z][a-z0-9+.-]*://[^/\s*]+")


@dataclass(frozen=True)
class Binding:
    address: IPv4Address | IPv6Address
    port: int
    hosts: tuple[str, ...]
    origins: tuple[str, ...]
    rate_limit: int

    @classmethod
    def from_options(
        cls,
        listen: str = DEFAULT_ADDRESS,
        allow_host: tuple[str, ...] = (),
        allow_origin: tuple[str, ...] = (),
        rate_limit: int = limits.REQUESTS_A_MINUTE,
    ) -> Self:
        hosts, origins = tuple(map(str.lower, allow_host)), tuple(map(str.lower, allow_origin))
        for host in hosts:
            if not (parts := _HOST.fullmatch(host)) or parts["port"]:
                raise InvalidInput(f"`{host}` is not a host's name; write it like gate.example.com, without a port")
        for origin in origins:
            if not _ORIGIN.fullmatch(origin):
                raise InvalidInput(f"`{origin}` is not an origin; write it like https://chat.example.com")
        return cls(*_address(listen), hosts, origins, rate_limit)

    @property
    def name(self) -> str:
        return f"[{self.address}]" if self.address.version == 6 else str(self.address)

    @property
    def is_private(self) -> bool:
        """Whether only this machine's programs are expected. A further name means that a proxy brings others."""
        return self.address.is_loopback and not self.hosts and not self.origins

    def allows_host(self, header: str) -> bool:
        """On any port, since a proxy or a container may map it."""
        parts = _HOST.fullmatch(header.lower())
        return bool(parts and parts["name"] in (*_LOOPBACK_NAMES, self.name, *self.hosts))

    def allows_origin(self, header: str) -> bool:
        return header.lower() in (*self.origins, *(f"http://{name}:{self.port}" for name in _LOOPBACK_NAMES))


def _address(listen: str) -> tuple[IPv4Address | IPv6Address, int]:
    wrong = InvalidInput(f"`{listen}` is not an IP address and a port; write it like {DEFAULT_ADDRESS} or [::1]:8750")
    if not (parts := _HOST.fullmatch(listen.lower())) or not parts["port"] or int(parts["port"]) > 65_535:
        raise wrong
    try:
        address = ip_address("127.0.0.1" if parts["name"] == "localhost" else parts["name"].strip("[]"))
    except ValueError:
        raise wrong from None
    return address, int(parts["port"])
