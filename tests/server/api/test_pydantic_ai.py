import anyio
import pytest
from pydantic import BaseModel
from pydantic_ai import Agent, ModelRetry, UnexpectedModelBehavior

from scripted_agents import calls, key_in, scripted
from writegate import AsyncWritegate, InvalidInput, NodeKind, attribution
from writegate.pydantic_ai import WritegateCapability

pytestmark = pytest.mark.anyio

PODS = "NAME      STATUS             RESTARTS\napi-7d9   CrashLoopBackOff   14\nweb-5c4   Running            0"
TRUE, FALSE = "Pod api-7d9 is in CrashLoopBackOff", "Pod api-7d9 has restarted 41 times"


@pytest.fixture(scope="module")
def writegate(tmp_path_factory):
    return AsyncWritegate(db=tmp_path_factory.mktemp("ledger") / "ledger.db", deadline=300)


def get_pods() -> str:
    return PODS


def triager(writegate, model, posted, **options):
    def post_note(ticket: str, body: str) -> str:
        posted.append(body)
        return "posted"

    capability = WritegateCapability(["get_pods"], ["post_note"], gate=writegate, **options)
    return Agent(model, tools=[get_pods, post_note], capabilities=[capability]), capability


async def test_a_false_write_is_refused_with_its_fix_and_the_true_one_goes_out_without_tags(writegate):
    posted, heard = [], []
    model = scripted(
        calls("get_pods"),
        calls("post_note", ticket="OPS-1", body=f"{FALSE}."),
        calls("post_note", ticket="OPS-1", body="Pod web-5c4 has restarted 9 times."),
        lambda _: calls("post_note", ticket="OPS-1", body=f"{TRUE} [REF|{key_in(heard[1])}]."),
        "Done.",
        heard=heard,
    )
    agent, capability = triager(writegate, model, posted)
    result = await agent.run("Triage OPS-1.")

    assert posted == [f"{TRUE}."]
    assert heard[1].startswith(PODS)
    assert FALSE in heard[2] and "fix:" in heard[2]
    graph = capability.graph(result)
    assert [node.status for node in graph.of_kind(NodeKind.DECISION)] == ["block", "block", "allow"]
    assert {node.kind for node in graph.nodes} == set(NodeKind) - {NodeKind.REPORT, NodeKind.PROOF}
    assert "[REF|d_1]" in result.all_messages()[0].instructions


async def test_observing_lets_a_false_write_through_and_says_so(writegate):
    posted, heard = [], []
    model = scripted(calls("get_pods"), calls("post_note", ticket="OPS-1", body=f"{FALSE}."), "Done.", heard=heard)
    await triager(writegate, model, posted, observe=True)[0].run("Triage OPS-1.")
    assert posted == [f"{FALSE}."]
    assert "would have refused" in heard[2]


async def test_a_false_final_answer_is_sent_back_and_never_returned(writegate):
    heard = []
    model = scripted(calls("get_pods"), f"{FALSE}.", f"{TRUE}.", heard=heard)
    assert (await triager(writegate, model, [], answer_surface="chat")[0].run("Pods?")).output == f"{TRUE}."
    assert FALSE in heard[2] and "fix:" in heard[2]

    stubborn = scripted(calls("get_pods"), *[f"{FALSE}."] * 3)
    with pytest.raises(UnexpectedModelBehavior):
        await triager(writegate, stubborn, [], answer_surface="chat")[0].run("Pods?")


class Note(BaseModel):
    ticket: str
    text: str


async def test_typed_arguments_and_answers_are_checked_and_keep_their_types(writegate):
    saved, heard = [], []

    def save(note: Note, urgent: bool) -> None:
        saved.append(note)

    model = scripted(
        calls("get_pods"),
        lambda told: calls("save", note={"ticket": "OPS-1", "text": f"{TRUE} [REF|{key_in(told)}]."}, urgent=True),
        calls("final_result", ticket="OPS-1", text=f"{FALSE}."),
        calls("final_result", ticket="OPS-1", text=f"{TRUE}."),
        heard=heard,
    )
    capability = WritegateCapability(["get_pods"], ["save"], answer_surface="ticket", gate=writegate)
    result = await Agent(model, output_type=Note, tools=[get_pods, save], capabilities=[capability]).run("Go.")
    assert saved == [result.output] == [Note(ticket="OPS-1", text=f"{TRUE}.")]


def delegating(name, inner, answer):
    async def ask(question: str) -> str:
        return (await inner.run(question)).output

    model = scripted(calls("ask", question="Which pods are failing in the shop namespace?"), answer, answer)
    return model, ask


def chain(writegate, finding):
    """Three agents. Only the outermost is told of the ledger."""
    model = scripted(calls("get_pods"), lambda told: f"{finding} [REF|{key_in(told)}].")
    inner = Agent(model, name="reader", tools=[get_pods], capabilities=[WritegateCapability(["get_pods"])])
    for name, options in (("analyst", {}), ("lead", {"gate": writegate, "answer_surface": "ticket"})):
        model, ask = delegating(name, inner, lambda told: f"{finding} [REF|{key_in(told)}].")
        capability = WritegateCapability(**options)
        inner = Agent(model, name=name, tools=[ask], capabilities=[capability], retries=0)
    return inner, capability


async def test_a_claim_through_three_agents_shows_its_whole_path_and_its_quote(writegate):
    lead, capability = chain(writegate, TRUE)
    graph = capability.graph(await lead.run("What is wrong?"))
    [decision] = graph.of_kind(NodeKind.DECISION)
    [path] = attribution(graph, decision.id).paths
    assert [node.kind for node in path.nodes] == ["source", "report", "report", "claim", "decision"]
    assert "CrashLoopBackOff" in path.quote
    assert [node.label for node in graph.of_kind(NodeKind.AGENT_RUN)] == ["lead", "analyst", "reader"]


async def test_a_delegated_agents_invention_is_not_laundered(writegate):
    with pytest.raises(UnexpectedModelBehavior):
        await chain(writegate, FALSE)[0].run("What is wrong?")


async def test_neither_the_prompt_nor_the_answer_of_a_delegated_agent_is_evidence(writegate):
    invented = "The invoice export finished at 09:40 UTC."
    echo = Agent(scripted(invented), capabilities=[WritegateCapability()])

    async def ask(question: str) -> str:
        return (await echo.run(question)).output

    capability = WritegateCapability(["ask"], answer_surface="ticket", gate=writegate)
    lead = Agent(scripted(calls("ask", question=invented), invented), tools=[ask], capabilities=[capability], retries=0)
    with pytest.raises(UnexpectedModelBehavior):
        await lead.run("Did the export finish?")


async def test_concurrent_runs_of_one_agent_do_not_see_each_others_sources(writegate):
    posted, has_read = [], anyio.Event()
    agent, _ = triager(writegate, None, posted)

    async def reader():
        await agent.run("Read.", model=scripted(calls("get_pods"), lambda _: "Done."))
        has_read.set()

    async def wait() -> str:
        await has_read.wait()
        return "ready"

    agent.tool_plain(wait)
    async with anyio.create_task_group() as runs:
        runs.start_soon(reader)
        await agent.run("Post.", model=scripted(calls("wait"), calls("post_note", ticket="A-1", body=TRUE), "Done."))
    assert posted == []


async def test_a_later_turn_of_a_conversation_keeps_its_sources(writegate):
    posted = []
    model = scripted(calls("get_pods"), "Read.", calls("post_note", ticket="OPS-1", body=f"{TRUE}."), "Done.")
    agent, _ = triager(writegate, model, posted)
    first = await agent.run("Read the pods.")
    await agent.run("Now post it.", message_history=first.all_messages())
    assert posted == [f"{TRUE}."]


async def test_the_model_can_offer_a_proof(writegate):
    heard = []
    model = scripted(calls("get_pods"), calls("cite", claim=TRUE, quote="api-7d9 Evicted"), "Done.", heard=heard)
    await triager(writegate, model, [])[0].run("Go.")
    assert heard[2].startswith("UNSUPPORTED")


async def test_a_write_that_the_policy_knows_is_guarded_though_it_was_not_named(writegate):
    posted = []

    def add_issue_comment(body: str) -> None:
        posted.append(body)

    model = scripted(calls("add_issue_comment", body=f"{FALSE}."), "Done.")
    await Agent(model, tools=[add_issue_comment], capabilities=[WritegateCapability(gate=writegate)]).run("Go.")
    assert posted == []


async def test_a_write_that_fails_is_on_record_as_failed(writegate):
    def post_note(body: str) -> None:
        raise ModelRetry("the ticket is closed")

    capability = WritegateCapability(["get_pods"], ["post_note"], gate=writegate)
    model = scripted(calls("get_pods"), calls("post_note", body=f"{TRUE}."), "It is closed.")
    result = await Agent(model, tools=[get_pods, post_note], capabilities=[capability]).run("Go.")
    assert [node.status for node in capability.graph(result).of_kind(NodeKind.WRITE)] == ["failed"]


async def test_a_misspelt_tool_surface_or_class_is_reported(writegate):
    misspelt = WritegateCapability(write_tools=["post_nots"], gate=writegate)
    with pytest.warns(UserWarning, match="post_nots"):
        await Agent(scripted("Hello."), capabilities=[misspelt]).run("Go.")
    with pytest.raises(InvalidInput, match="the surfaces are"):
        await triager(writegate, scripted("Hello."), [], answer_surface="tiket")[0].run("Go.")
    with pytest.raises(InvalidInput, match="the classes are"):
        WritegateCapability({"get_pods": "fresh"})
