"""Writegate checks an agent's claims against what it really saw, before it writes.

The public names are those of `__all__`. Each is imported on first use, since a hook starts a process for every tool
call.
"""

# Even `typing` takes longer to import than the interpreter does to start.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from writegate.api import (
        AsyncWritegate,
        Attribution,
        AttributionPath,
        Citation,
        Edge,
        Graph,
        Impact,
        InvalidInput,
        LedgerError,
        Node,
        NodeKind,
        Registration,
        Tag,
        Verification,
        Writegate,
        WritegateError,
        attribution,
        attributions,
        export,
        find_tags,
        open_in_browser,
        strip_tags,
    )
else:

    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module 'writegate' has no attribute '{name}'")
        from writegate import api

        return getattr(api, name)


__all__ = [
    "AsyncWritegate",
    "Attribution",
    "AttributionPath",
    "Citation",
    "Edge",
    "Graph",
    "Impact",
    "InvalidInput",
    "LedgerError",
    "Node",
    "NodeKind",
    "Registration",
    "Tag",
    "Verification",
    "Writegate",
    "WritegateError",
    "attribution",
    "attributions",
    "export",
    "find_tags",
    "open_in_browser",
    "strip_tags",
]
