"""An upstream's result: the text that is captured, and what changes on its way to the host."""

import json
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any, TypeVar

from mcp import types
from pydantic import BaseModel

from writegate.gateway.upstream import Upstream
from writegate.gateway.upstreams import Upstreams
from writegate_tools.guard import Capture

Part = types.ContentBlock | types.TextResourceContents | types.BlobResourceContents
P = TypeVar("P", bound=BaseModel)
SOURCE_IN_META = "writegate/source"


def passed_on(upstreams: Upstreams, upstream: Upstream, part: P) -> P:
    """With a URI that leads back to this upstream."""
    if isinstance(part, types.EmbeddedResource):
        return part.model_copy(update={"resource": passed_on(upstreams, upstream, part.resource)})
    uri = getattr(part, "uri", None)
    return part.model_copy(update={"uri": upstreams.public_uri(upstream, uri)}) if uri else part


def source_meta(meta: dict[str, Any] | None, capture: Capture | None) -> dict[str, Any] | None:
    """The upstream's `_meta` with the source's key, and without the upstream's name in place of Writegate's."""
    kept = {
        key: value for key, value in (meta or {}).items() if key not in (types.SERVER_INFO_META_KEY, SOURCE_IN_META)
    }
    return {**kept, SOURCE_IN_META: capture.key} if capture else kept or None


def output_text(parts: Iterable[Part], structured: Any = None) -> str:
    """The text and the structured copy, but only one of them where it holds all of the other."""
    parts = [part.resource if isinstance(part, types.EmbeddedResource) else part for part in parts]
    text = "\n".join(map(_text_of, parts))
    if structured is None:
        return text
    with suppress(ValueError, RecursionError):
        if json.loads(text) == structured:
            return text
    binary = {getattr(part, "data", None) or getattr(part, "blob", None) for part in parts}
    values = set(_values(structured))
    if text and all(value in text or value in binary for value in values - {getattr(p, "type", "") for p in parts}):
        return text
    encoded = json.dumps(structured, ensure_ascii=False)
    return encoded if not text or text in values else f"{text}\n\n{encoded}"


def _text_of(part: Part) -> str:
    if isinstance(part, types.TextContent | types.TextResourceContents):
        return part.text
    if isinstance(part, types.ResourceLink):
        return " ".join(filter(None, (part.name, part.uri, part.description)))
    # Said in words, so that an image is not taken for an empty result.
    return f"[{getattr(part, 'mime_type', None) or 'binary'} content, which Writegate cannot read]"


def _values(node: Any) -> Iterator[str]:
    if isinstance(node, dict | list):
        for child in node.values() if isinstance(node, dict) else node:
            yield from _values(child)
    else:
        yield node if isinstance(node, str) else json.dumps(node)
