"""The baselines. This file runs in their own environments, so it imports nothing of Writegate.

python baselines.py NAME [ARGUMENT...]

`provenance` and `transformers` read drafts as JSON on standard input and print the milliseconds of each.
"""

import asyncio
import json
import sys
import time

CHUNK_TOKENS, BATCH = 256, 16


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
        start = time.perf_counter()
        await verify_citations(draft["text"], store)
        return 1000 * (time.perf_counter() - start)

    print(json.dumps([asyncio.run(timed(draft)) for draft in json.load(sys.stdin)]))


def transformers(folder: str) -> None:
    import torch
    from transformers import AutoModelForSequenceClassification, DebertaV2TokenizerFast

    tokenizer = DebertaV2TokenizerFast.from_pretrained(folder)
    model = AutoModelForSequenceClassification.from_pretrained(folder, dtype=torch.float32).eval()

    @torch.no_grad()
    def timed(draft: dict) -> float:
        start = time.perf_counter()
        tokens = [tokenizer.encode(content, add_special_tokens=False) for content in draft["sources"]]
        chunks = [
            tokenizer.decode(ids[n : n + CHUNK_TOKENS]) for ids in tokens for n in range(0, len(ids), CHUNK_TOKENS)
        ]
        pairs = [(chunk, claim) for claim in draft["claims"] for chunk in chunks]
        for first in range(0, len(pairs), BATCH):
            premises, claims = zip(*pairs[first : first + BATCH], strict=True)
            model(**tokenizer(list(premises), list(claims), padding=True, return_tensors="pt"))
        return 1000 * (time.perf_counter() - start)

    print(json.dumps([timed(draft) for draft in json.load(sys.stdin)]))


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
    {run.__name__: run for run in (provenance, transformers, proxy, empty, jobs)}[sys.argv[1]](*sys.argv[2:])
