"""The gateway: other MCP servers' tools beside Writegate's own, with reads captured and writes checked."""

from writegate.gateway.listing import Listing, list_upstream_tools
from writegate.gateway.server import open_gateway

__all__ = ["Listing", "list_upstream_tools", "open_gateway"]
