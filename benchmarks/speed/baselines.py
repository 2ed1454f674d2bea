"""The baselines. This file runs in their own environments, so it imports nothing of Writegate.

python baselines.py NAME [ARGUMENT...]

`provenance` reads drafts as JSON on standard input, and prints the milliseconds of CPU for each.
"""

import asyncio
import json
import sys
import time


def provenance() -> None:
    from pydantic_ai_provenance.graph import NodeType, ProvenanceNode
    from pydantic_ai_provenance.store import ProvenanceStore
    from pydantic_ai_provenance.verification import verify_citations

    async def timed(draft: dict) -> float:
        store = ProvenanceStore()
        for content in draft["sources"]:
            call = ProvenanceNode.create(NodeType.DATA_READ, "read", "agent", "run")
            result = ProvenanceNode.create(NodeType.TOOL_RESULT, "result", "agent", "run", result=content)
            store.add_node(call)
            store.add_node(result)
            store.add_edge(call.id, result.id)
            store.register_data_source(call.id)
        start = time.process_time()
        await verify_citations(draft["text"], store)
        return 1000 * (time.process_time() - start)

    print(json.dumps([asyncio.run(timed(draft)) for draft in json.load(sys.stdin)]))


def proxy(upstreams: str) -> None:
    from fastmcp.server import create_proxy

    with open(upstreams, encoding="utf-8") as file:  # noqa: PTH123
        create_proxy(json.load(file)).run(show_banner=False, log_level="ERROR")


def empty() -> None:
    from mcp.server.mcpserver import MCPServer

    MCPServer("empty").run()


def jobs(table: str) -> None:
    """The upstream of the gateway and of the proxy. No two of its answers are alike, so no cache can help."""
    from mcp.server.mcpserver import MCPServer
    from mcp.types import ToolAnnotations

    server = MCPServer("jobs")

    @server.tool(annotations=ToolAnnotations(read_only_hint=True), structured_output=False)
    async def list_jobs(batch: int) -> str:
        return table.replace("export-0-", f"export-{batch}-")

    server.run()


if __name__ == "__main__":
    {run.__name__: run for run in (provenance, proxy, empty, jobs)}[sys.argv[1]](*sys.argv[2:])
