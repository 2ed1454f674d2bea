"""Writegate's three tools in the OpenAI Agents SDK, over MCP. With OPENAI_API_KEY set, a real model drives them.

pip install -r requirements.txt && python agent.py
"""

import asyncio
import os

from agents import Agent, Runner, ToolCallOutputItem, set_tracing_disabled
from agents.mcp import MCPServerStdio
from agents.testing import ScriptedModel, assistant_message, function_call

PODS = "NAME      STATUS    RESTARTS\napi-7d9   Running   14"
SCRIPT = [
    function_call("register_source", {"content": PODS, "provenance": "live"}, call_id="1"),
    function_call("verify_write", {"text": "Pod api-7d9 has restarted 41 times.", "surface": "ticket"}, call_id="2"),
    function_call("verify_write", {"text": "Pod api-7d9 has restarted 14 times.", "surface": "ticket"}, call_id="3"),
    assistant_message("Pod api-7d9 has restarted 14 times."),
]


async def main() -> None:
    set_tracing_disabled(True)
    model = None if os.environ.get("OPENAI_API_KEY") else ScriptedModel([[step] for step in SCRIPT])
    command = {"command": "writegate", "args": ["serve", "--db", "writegate-example.db"]}
    # The SDK's default of 5 seconds is too short for a long draft, or for the model's first load.
    async with MCPServerStdio(command, client_session_timeout_seconds=60) as writegate:
        instructions = writegate.server_initialize_result and writegate.server_initialize_result.instructions
        agent = Agent("triager", instructions=instructions, model=model, mcp_servers=[writegate])
        result = await Runner.run(agent, f"Draft a ticket comment from this `kubectl get pods`, just run:\n{PODS}")
    for item in result.new_items:
        if isinstance(item, ToolCallOutputItem):
            print(item.output["text"], end="\n\n")
    print(result.final_output)


if __name__ == "__main__":
    asyncio.run(main())
