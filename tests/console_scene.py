"""A running `writegate console`, and an incident for it to show."""

import json
import signal
import subprocess
import sys
from contextlib import contextmanager
from http.client import HTTPConnection
from urllib.parse import urlsplit

import anyio

from conftest import Agent
from scripted_reviewers import program
from writegate_tools.guard import Guard
from writegate_tools.guard.calls import ToolCall
from writegate_tools.runtime import Runtime, Settings

PODS = """\
NAME             READY   STATUS             RESTARTS   AGE
checkout-7d9f4   0/1     CrashLoopBackOff   6          12m
orders-db-0      1/1     Running            0          41d
"""
WRONG_POD = "Pod checkout-7d9f4 is in CrashLoopBackOff. Pod orders-db-0 keeps restarting."
# The first rule whose `if` is in a part gives the opinion on it. Any other part is supported, by the newest line that
# shares the most words with it.
_BY_RULES = """
material, rules = json.loads(sys.stdin.read().partition("\\nInput:\\n")[2]), json.loads(sys.argv[1])
sources = material["sources"][::-1]
lines = [{"source": s["key"], "text": line} for s in sources for line in s["content"].splitlines() if line.strip()]
def opinion(claim):
    rule = next((rule for rule in rules if rule["if"] in claim["claim"]), {})
    found = [s["key"] for s in sources if "quote" in rule and rule["quote"] in s["content"] + s["origin"]]
    quotes = [{"source": key, "text": rule["quote"]} for key in found[:1]]
    if not rule and (in_scope := [line for line in lines if line["source"] in claim["sources"]]):
        quotes = [max(in_scope, key=lambda line: sum(word in claim["claim"] for word in line["text"].split()))]
    given = {name: value for name, value in rule.items() if name not in ("if", "quote")}
    return {"id": claim["id"], "quotes": quotes, "reason": "as scripted", "verdict": "supported", **given}
print(json.dumps({"claims": [opinion(claim) for claim in material["claims"]]}))
"""
NO_RESTARTS = "Running            0"
RULES = [
    {"if": "Thanks", "verdict": "no_claim"},
    {"if": "?", "verdict": "no_claim"},
    {"if": "Findings", "verdict": "no_claim"},
    {"if": "keeps restarting", "verdict": "contradicted", "quote": NO_RESTARTS, "reason": "it has no restarts"},
    {"if": "failover", "verdict": "unsupported", "reason": "no source tells of a failover"},
    {"if": "weary", "verdict": "unsure", "reason": "the sources leave it open"},
    {"if": "was evicted", "verdict": "contradicted", "quote": '"evicted": false'},
    {"if": "wide listing", "quote": "-o wide"},
]


def scripted_reviewer(folder, rules=RULES):
    return program(folder, _BY_RULES, json.dumps(rules))


class Author(Agent):
    """An agent behind the guard."""

    def __init__(self, db, reviewer, task, **settings):
        super().__init__(Runtime(Settings(db=db, reviewer=reviewer, **settings)), task)
        self.guard = Guard(self.runtime)

    def read(self, origin, output):
        return anyio.run(self.guard.capture, output, "live", origin, self.task).key

    def comment(self, text, observe=False):
        call = ToolCall("jira_add_comment", {"issue_key": "OPS-1", "comment": text}, server="jira")
        guard = Guard(self.runtime, observe)
        clearance = anyio.run(guard.check, call, self.task)
        if clearance.passes:
            anyio.run(guard.record, call, self.task, "ok", False, clearance)
        return clearance

    def uncheckable(self, observe=False):
        return anyio.run(Guard(self.runtime, observe).check, ToolCall("jira_add_comment", [], server="jira"), self.task)

    def hold(self, text=WRONG_POD):
        """The id of a decision whose write was held."""
        self.read("kubectl get pods", PODS)
        self.wait(42)
        clearance = self.comment(text)
        assert not clearance.passes
        return clearance.verifications[0].id


def command(*arguments):
    return [sys.executable, "-m", "writegate", *map(str, arguments)]


class Console:
    def __init__(self, address, process):
        self.address, self.process = address, process
        self.host, self.token = urlsplit(address).netloc, address.partition("#token=")[2]

    def request(self, path, method="GET", body=None, **headers):
        """The status, the headers and the body. A header that is None is not sent."""
        headers = {"Authorization": f"Bearer {self.token}", **headers}
        connection = HTTPConnection(self.host, timeout=60)
        content = json.dumps(body) if isinstance(body, dict) else body
        connection.request(method, path, content, {name: value for name, value in headers.items() if value})
        with connection.getresponse() as reply:
            answer = reply.status, reply.headers, reply.read().decode()
        connection.close()
        return answer

    def ask(self, path, method="GET", body=None, status=200):
        got, _, text = self.request(f"/api/{path}", method, body)
        assert got == status, text
        return json.loads(text)

    def stop(self):
        self.process.send_signal(signal.SIGINT)
        return self.process.wait(60)


@contextmanager
def running_console(db):
    with subprocess.Popen(command("console", "--db", db), stdout=subprocess.PIPE, text=True) as process:
        try:
            yield Console(process.stdout.readline().strip(), process)
        finally:
            process.kill()
