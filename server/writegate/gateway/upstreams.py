"""All the upstreams, and which of them a name or a URI belongs to."""

from collections.abc import Iterable
from contextlib import suppress
from typing import Any, Literal
from urllib.parse import quote

import anyio
from anyio.abc import TaskGroup
from mcp import MCPError, types
from mcp.shared.uri_template import UriTemplate

from writegate.gateway.catalog import Kind
from writegate.gateway.names import public_names
from writegate.gateway.upstream import CALL_WAIT_SECONDS, Upstream

OWN_TOOLS, OWN_PROMPT = ("register_source", "cite", "verify_write"), "grounded_write"
STATUS_URI = "writegate://upstreams"
FIRST_LIST_SECONDS = 8
"""For an upstream that was never seen before. Codex gives a server ten seconds to start."""
LIST_SECONDS = 2

Named = Literal["tools", "prompts"]


def needs_tasks(tool: types.Tool) -> bool:
    """The SDK's client cannot call such a tool, so it is not offered."""
    return bool(tool.execution and tool.execution.task_support == "required")


class Upstreams:
    def __init__(self, members: Iterable[Upstream], tasks: TaskGroup) -> None:
        self.members, self._tasks = list(members), tasks
        self._started: float | None = None
        self._named: dict[Named, tuple[list[Any], dict[str, tuple[Upstream, Any]]]] = {}

    def start(self, host: types.ClientCapabilities) -> None:
        if self._started is None:
            self._started = anyio.current_time()
            for upstream in self.members:
                self._tasks.start_soon(upstream.run, host)

    async def refresh(self, *kinds: Kind) -> None:
        """An upstream that is late keeps its last list, and the host is told when it arrives."""

        async def refresh_one(upstream: Upstream) -> None:
            patience = LIST_SECONDS if upstream.is_known else FIRST_LIST_SECONDS
            with anyio.move_on_at((self._started or 0) + patience):
                await upstream.tried.wait()
            with anyio.move_on_after(LIST_SECONDS):
                for kind in kinds:
                    await upstream.refresh(kind)

        async with anyio.create_task_group() as tasks:
            for upstream in self.members:
                tasks.start_soon(refresh_one, upstream)

    def named(self, kind: Named) -> dict[str, tuple[Upstream, Any]]:
        lists = [getattr(upstream.catalog, kind) for upstream in self.members]
        known = self._named.get(kind)
        if not known or any(old is not new for old, new in zip(known[0], lists, strict=True)):
            offers = {
                (upstream.name, item.name): (upstream, item)
                for upstream, items in zip(self.members, lists, strict=True)
                for item in items
                if not (kind == "tools" and needs_tasks(item))
            }
            names = public_names(offers, OWN_TOOLS if kind == "tools" else [OWN_PROMPT])
            known = self._named[kind] = (lists, {names[original]: offer for original, offer in offers.items()})
        return known[1]

    def offered(self, kind: Named) -> list[Any]:
        return [item.model_copy(update={"name": name}) for name, (_, item) in self.named(kind).items()]

    async def find(self, kind: Named, name: str) -> tuple[Upstream, Any]:
        """A name that is not known yet may be that of a server which is still starting, or has a new list."""

        async def look_in(upstream: Upstream) -> None:
            await upstream.tried.wait()
            await upstream.refresh(kind)
            if name in self.named(kind):
                waiting.cancel()

        if name not in self.named(kind):
            with anyio.move_on_after(CALL_WAIT_SECONDS) as waiting:
                async with anyio.create_task_group() as tasks:
                    for upstream in self.members:
                        tasks.start_soon(look_in, upstream)
        if found := self.named(kind).get(name):
            return found
        hints = [f"it is offered as `{public}`" for public, (_, item) in self.named(kind).items() if item.name == name]
        hints += [upstream.report for upstream in self.members if not upstream.link]
        raise MCPError(types.INVALID_PARAMS, "; ".join([f"unknown {kind[:-1]} `{name[:200]}`", *hints]))

    async def holders(self, uri: str) -> list[tuple[Upstream, str]]:
        """Who may have this resource, and their own URI for it."""
        for upstream in self.members:
            if uri.startswith(_prefix(upstream)):
                return [(upstream, uri.removeprefix(_prefix(upstream)))]
        if not self._owner(uri):
            await self.refresh("resources", "resource_templates")
        if owner := self._owner(uri):
            return [(owner, uri)]
        # A link in a tool's result need not be in any list.
        return [(up, uri) for up in self.members if up.link and up.link.client.server_capabilities.resources]

    def public_uri(self, upstream: Upstream, uri: str) -> str:
        """Unchanged, unless it would lead to another server."""
        taken = uri.startswith("writegate:") or self._owner(uri) not in (None, upstream)
        return _prefix(upstream) + uri if taken else uri

    def _owner(self, uri: str) -> Upstream | None:
        for upstream in self.members:
            if any(resource.uri == uri for resource in upstream.catalog.resources):
                return upstream
        for upstream in self.members:
            for template in upstream.catalog.resource_templates:
                with suppress(ValueError):
                    if template.uri_template == uri or UriTemplate.parse(template.uri_template).match(uri) is not None:
                        return upstream
        return None


def _prefix(upstream: Upstream) -> str:
    return f"{STATUS_URI}/{quote(upstream.name, safe='')}/"
