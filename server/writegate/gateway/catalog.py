"""What one upstream offers, and the memory of it between runs."""

import logging
from contextlib import suppress
from pathlib import Path
from typing import Any, Literal

from mcp import Client, MCPError, types
from mcp.shared.subscriptions import PromptsListChanged, ResourcesListChanged, ServerEvent, ToolsListChanged
from pydantic import BaseModel

Kind = Literal["tools", "prompts", "resources", "resource_templates"]
KINDS_CHANGED: dict[ServerEvent, tuple[Kind, ...]] = {
    ToolsListChanged(): ("tools",),
    PromptsListChanged(): ("prompts",),
    ResourcesListChanged(): ("resources", "resource_templates"),
}
PAGES = 100

logger = logging.getLogger(__name__)


class Catalog(BaseModel):
    instructions: str = ""
    tools: list[types.Tool] = []
    prompts: list[types.Prompt] = []
    resources: list[types.Resource] = []
    resource_templates: list[types.ResourceTemplate] = []


async def fetch(client: Client, kind: Kind, upstream: str) -> list[Any]:
    """Every page of one list."""
    if getattr(client.server_capabilities, kind.replace("resource_templates", "resources")) is None:
        return []
    items: list[Any] = []
    cursor = None
    for _ in range(PAGES):
        try:
            page = await getattr(client, f"list_{kind}")(cursor=cursor)
        except MCPError as error:
            # Many servers declare resources and have no list of templates.
            if error.code == types.METHOD_NOT_FOUND:
                return items
            raise
        items += getattr(page, kind)
        if not (cursor := page.next_cursor):
            return items
    logger.warning("upstream `%s` lists more than %d pages of %s; the rest are left out", upstream, PAGES, kind)
    return items


def recall(file: Path) -> Catalog | None:
    with suppress(OSError, ValueError):
        return Catalog.model_validate_json(file.read_bytes())
    return None


def remember(file: Path, catalog: Catalog) -> None:
    """So that the next run has the same names at once, whether or not this upstream is slow or down then."""
    try:
        file.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
        file.write_text(
            catalog.model_dump_json(include={"instructions", "tools", "prompts"}, by_alias=True), encoding="utf-8"
        )
    except OSError as error:
        logger.warning("cannot keep the list of tools in `%s`: %s", file.parent, error.strerror)
