"""Agents that work in tasks of their own on one ledger."""

import anyio

from writegate_tools.ledger.writes import add_write, finish_write
from writegate_tools.lineage import Run, graph_of_task
from writegate_tools.verify_write import verify_write

PODS = "NAME      STATUS    RESTARTS\nledger-1  Running   0\nmailer-2  Pending   4\n"
LISTING = "kubectl get pods -n prod"
ROW = "mailer-2  Pending   4"
PENDING = "mailer-2 is Pending"
SIGNED = "The auditor signed the quarterly report"


def as_task(agent, task):
    agent.task = task
    return agent


def report(agent, task, text):
    return as_task(agent, task).register(text, "agent", task).key


def through_three_agents(agent):
    """d_1 (live) and d_2 (recorded) go through a_3, a_4 and a_5. The agent is left in a task that has no source."""
    as_task(agent, "reader").register(PODS, "live", LISTING)
    agent.register(f"{SIGNED}.", "recorded", "user")
    report(agent, "reader", f"{PENDING} [REF|d_1]. {SIGNED} [REF|d_2].")
    report(agent, "analyst", "A pod is stuck, and the audit is done [REF|a_3].")
    report(agent, "lead", "See what the analyst found [REF|a_4].")
    return as_task(agent, "writer")


def footnoted(agent, text, surface="ticket"):
    return anyio.run(lambda: verify_write(agent.runtime, text, surface, agent.task, footnotes=True))


def run_of(agent, name, called_by=""):
    runtime = agent.runtime
    return Run(runtime.ledger, runtime.task(agent.task), name, runtime.clock, called_by=called_by)


def delegated_write(agent, words="Why is mail late?"):
    """A graph with every kind of node, in the tasks `parent` and `child`. `words` go wherever text can."""
    ledger, parent = agent.runtime.ledger, run_of(as_task(agent, "parent"), words)
    parent.user_input(words)
    parent.model_request()
    parent.model_response(model=words)
    delegation = parent.tool_call("ask_reader", {"question": words})
    child = run_of(as_task(agent, "child"), "reader", delegation)
    child.model_request()
    child.model_response()
    call, pods = child.tool_call("kubectl", {}), agent.register(PODS, "live", f"{LISTING} # {words}").key
    child.tool_result(call, "kubectl", PODS, source=pods)
    child.model_request()
    child.model_response(said := f"{PENDING} [REF|{pods}].")
    child.output(said, report=(key := report(agent, "child", said)))
    parent.tool_result(delegation, "ask_reader", said, source=key)
    parent.model_request()
    parent.model_response()
    as_task(agent, "parent").cite(f"{PENDING}.", [key], quote=ROW)
    call, result = parent.tool_call("comment", {}), agent.verify(f"{PENDING} [REF|{key}].")
    finish_write(ledger, add_write(ledger, result.id, "comment", "allowed", agent.now), "done", None)
    parent.tool_result(call, words, words, decisions=[result.id])
    parent.model_request()
    parent.model_response("Done.")
    parent.output("Done.")
    return graph_of_task(ledger, "parent")
