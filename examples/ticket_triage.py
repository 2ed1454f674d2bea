"""Ticket triage with a sub-agent. The comment is checked against what the sub-agent read, not against what it said.

python examples/ticket_triage.py

With ANTHROPIC_API_KEY or OPENAI_API_KEY set, a real model takes the place of the script.
"""

from models import model_or_script
from pydantic_ai import Agent, ToolCallPart

from writegate import NodeKind, Writegate, attribution
from writegate.pydantic_ai import WritegateCapability


def get_pods(namespace: str) -> str:
    """List the pods of a namespace."""
    return """\
NAME             READY   STATUS             RESTARTS
checkout-7d9f4   0/1     CrashLoopBackOff   14
cart-5c4b8       1/1     Running            0"""


async def investigate(question: str) -> str:
    """Have the investigator look at the cluster."""
    return (await investigator.run(question)).output


def comment(ticket: str, body: str) -> str:
    """Add a comment to a ticket."""
    print(f"WRITTEN to {ticket}: {body}\n")
    return "added"


FINDING = "Pod checkout-7d9f4 is in CrashLoopBackOff"
investigator = Agent(
    model_or_script(ToolCallPart("get_pods", {"namespace": "shop"}), lambda key: f"{FINDING} [REF|{key}]."),
    name="investigator",
    instructions="Answer from the cluster, in a few sentences.",
    tools=[get_pods],
    capabilities=[WritegateCapability(source_tools=["get_pods"])],
)

gate = Writegate(db="writegate-example.db")
capability = WritegateCapability(write_tools={"comment": "ticket"}, gate=gate)
triager = Agent(
    model_or_script(
        ToolCallPart("investigate", {"question": "Which pods in the shop namespace are failing?"}),
        ToolCallPart("comment", {"ticket": "OPS-212", "body": f"{FINDING}. The cause is an expired certificate."}),
        lambda key: ToolCallPart("comment", {"ticket": "OPS-212", "body": f"{FINDING} [REF|{key}]."}),
        "I have commented on the ticket.",
    ),
    name="triager",
    instructions="Find out what is wrong, and put it in one comment on the ticket.",
    tools=[investigate, comment],
    capabilities=[capability],
)

if __name__ == "__main__":
    gate.ready()
    graph = capability.graph(triager.run_sync("Triage OPS-212. It is about checkout, in the shop namespace."))
    for decision in graph.of_kind(NodeKind.DECISION)[-1:]:
        print(attribution(graph, decision.id).summary())
