"""Writegate's three tools in LangChain, over MCP.

pip install -r requirements.txt && python agent.py

The adapter needs `mcp<2`, so install Writegate in another environment, with `writegate` on the PATH. For a real model,
install its LangChain package, set its key, and set EXAMPLE_MODEL to a name such as `anthropic:claude-sonnet-4-6`.
"""

import asyncio
import os
from typing import Any, Self

from langchain.agents import create_agent
from langchain_core.language_models import GenericFakeChatModel
from langchain_core.messages import AIMessage
from langchain_mcp_adapters.client import MultiServerMCPClient
from langchain_mcp_adapters.tools import load_mcp_tools

PODS = "NAME      STATUS    RESTARTS\napi-7d9   Running   14"
CALLS = [
    ("register_source", {"content": PODS, "provenance": "live"}),
    ("verify_write", {"text": "Pod api-7d9 has restarted 41 times.", "surface": "ticket"}),
    ("verify_write", {"text": "Pod api-7d9 has restarted 14 times.", "surface": "ticket"}),
]


class Scripted(GenericFakeChatModel):
    def bind_tools(self, *_tools: Any, **_options: Any) -> Self:
        return self


async def main() -> None:
    script = [AIMessage("", tool_calls=[{"name": n, "args": a, "id": str(at)}]) for at, (n, a) in enumerate(CALLS)]
    model = os.environ.get("EXAMPLE_MODEL") or Scripted(messages=iter([*script, "Pod api-7d9 has restarted 14 times."]))
    server = {"transport": "stdio", "command": "writegate", "args": ["serve", "--db", "writegate-example.db"]}
    # One session for the whole run. `get_tools()` would start the server, and load its model, for every call.
    async with MultiServerMCPClient({"writegate": server}).session("writegate", auto_initialize=False) as session:
        instructions = (await session.initialize()).instructions
        agent = create_agent(model, await load_mcp_tools(session), system_prompt=instructions)
        prompt = f"Draft a ticket comment from this `kubectl get pods`, just run:\n{PODS}"
        result = await agent.ainvoke({"messages": [("user", prompt)]})
    print(*(message.text for message in result["messages"][1:] if message.text), sep="\n\n")


if __name__ == "__main__":
    asyncio.run(main())
