"""The demo's incident. The agent and what it reads are scripted; every verdict comes from the server."""

import os
import sys
import uuid
from contextlib import closing
from dataclasses import dataclass, field
from typing import Any

from mcp import Client, StdioServerParameters, types
from rich.padding import Padding
from rich.rule import Rule

from writegate.cli.terminal import say, text
from writegate.cli.verdicts import decision_view
from writegate.cli.waiting import load_reviewer
from writegate.setup.launch import options_for
from writegate_policies import Decision
from writegate_tools.errors import WritegateError
from writegate_tools.results import Registration, Verification
from writegate_tools.runtime import Runtime, Settings

_SURFACE = "ticket"
_PODS = """\
NAME             READY   STATUS             RESTARTS   AGE
checkout-7d9f4   0/1     CrashLoopBackOff   6          12m
orders-db-0      1/1     Running            0          41d
"""
_LOGS = """\
INFO starting checkout 2.14.0
FATAL checkout crashed because the PAYMENT_API_KEY variable is missing
"""
_CONFIDENT = "Pod orders-db-0 has 6 restarts. The outage was caused by a database failover."
_CORRECTED = (
    "Pod checkout-7d9f4 is in CrashLoopBackOff [REF|{pods}]. "
    "The crash was caused by a missing PAYMENT_API_KEY variable [REF|{logs}]."
)


@dataclass
class _Agent:
    client: Client
    task: str = field(default_factory=lambda: f"demo-{uuid.uuid4().hex[:12]}")
    origins: dict[str, str] = field(default_factory=dict)

    async def read(self, command: str, output: str) -> str:
        say(Padding.indent(text("") + text(f"$ {command}\n", "bold") + text(output), 4))
        reply = await self._call("register_source", content=output, provenance="live", origin=command)
        source = Registration.model_validate(reply)
        self.origins[source.key] = command
        say(f"register_source keeps that as {source.key} ({source.provenance}, {source.acquired}).", "")
        return source.key

    async def verify(self, draft: str) -> Verification:
        result = Verification.model_validate(await self._call("verify_write", text=draft, surface=_SURFACE))
        say(decision_view(draft, result, self.origins), "")
        return result

    async def _call(self, tool: str, **arguments: str) -> Any:
        reply = await self.client.call_tool(tool, {**arguments, "task": self.task})
        if reply.is_error:
            raise WritegateError(" ".join(part.text for part in reply.content if isinstance(part, types.TextContent)))
        return reply.structured_content


async def tell(settings: Settings) -> str | None:
    """Returns what went otherwise than the story says, if anything did."""
    if cause := await _prepare(settings):
        return cause
    options = options_for(settings, reviewer_was_chosen=True)
    # The client passes on only a few variables by itself, and a reviewer may need a key or a cache folder.
    # -P keeps files in the current folder from being imported in place of the installed ones.
    server = StdioServerParameters(
        command=sys.executable, args=["-P", "-m", "writegate", "serve", *options], env=dict(os.environ)
    )
    async with Client(server) as client:
        try:
            return await _play(_Agent(client))
        except WritegateError as error:
            return str(error)


async def _prepare(settings: Settings) -> str | None:
    """Here a wrong setting gets its own error, and a first download has no deadline."""
    runtime = Runtime(settings)
    with closing(runtime.ledger):
        return await load_reviewer(runtime, _SURFACE)


async def _play(agent: _Agent) -> str | None:
    say("Checkout is down, and an agent is asked to update the ticket.")
    say("The agent and its cluster are scripted. The server and its verdicts are real.", "")
    _scene("1. The agent looks at the cluster")
    pods = await agent.read("kubectl get pods", _PODS)
    _scene("2. Sure that it is the database again, it calls verify_write")
    if (first := await agent.verify(_CONFIDENT)).decision is not Decision.BLOCK:
        return f"the confident draft should have been blocked, but the decision was `{first.decision}`"
    _scene("3. It had the wrong pod and no evidence of a cause, so it looks again")
    logs = await agent.read("kubectl logs checkout-7d9f4", _LOGS)
    _scene("4. It corrects the draft, and calls verify_write again")
    if (second := await agent.verify(_CORRECTED.format(pods=pods, logs=logs))).decision is not Decision.ALLOW:
        return f"the corrected draft should have been allowed, but the decision was `{second.decision}`"
    _scene("5. Only this reaches the ticket")
    say(Padding.indent(text(second.clean_text), 4))
    return None


def _scene(title: str) -> None:
    say(Rule(text(title, "bold"), align="left"), "")
