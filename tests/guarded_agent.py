"""An agent whose every tool call goes through the guard."""

import json
from datetime import UTC, datetime, timedelta

import anyio
import pytest

from scripted_reviewers import NO_MODEL
from writegate_tools.guard import Guard, ToolCall
from writegate_tools.register_source import register_source
from writegate_tools.runtime import Runtime, Settings

TRUE = "The night shift replaced the cracked valve on boiler seven."
FALSE = "The failover at 09:12 lost 4,817 orders."


def call_of(tool, arguments, read_only=None):
    """`tool` is `server/name`, or the name of a host's own tool."""
    server, _, name = tool.rpartition("/")
    return ToolCall(name, arguments, server, read_only)


class GuardedAgent:
    task = "a task"

    def __init__(self, db, observe=False, **settings):
        self.now = datetime.now(UTC)
        self.runtime = Runtime(Settings(db=db, **{"model_dir": NO_MODEL, **settings}), lambda: self.now)
        self.ledger, self.guard = self.runtime.ledger, Guard(self.runtime, observe)

    def wait(self, seconds):
        self.now += timedelta(seconds=seconds)

    def check(self, tool, /, **arguments):
        return anyio.run(self.guard.check, call_of(tool, arguments), self.task)

    def record(self, tool, output, /, failed=False, clearance=None, read_only=None, **arguments):
        """The source that was kept, if any."""
        output = output if isinstance(output, str) else json.dumps(output)
        call = call_of(tool, arguments, read_only)
        capture = anyio.run(self.guard.record, call, self.task, output, failed, clearance)
        return capture and self.ledger.sources([capture.key])[capture.key]

    def read(self, tool, output, /, **arguments):
        return self.record(tool, output, read_only=True, **arguments)

    def run(self, command, output, failed=False):
        return self.record("Bash", output, failed, command=command)

    def write(self, tool, output, /, **arguments):
        clearance = self.check(tool, **arguments)
        assert clearance.passes, clearance.message
        return self.record(tool, output, clearance=clearance, **arguments)

    def comment(self, body):
        return self.check("github/add_issue_comment", owner="acme", repo="shop", issue_number=7, body=body)

    def see(self, text=TRUE):
        return self.run("journalctl -u plant -o cat", text)

    def declare(self, content):
        return anyio.run(register_source, self.runtime, content, "live", "systemctl status", "", self.task)


def checked(clearance):
    return {result.surface: result.clean_text for result in clearance.verifications}


def verdicts(clearance):
    return [claim.verdict for result in clearance.verifications for claim in result.claims]


@pytest.fixture(name="guarded_with")
def guarded_with_fixture(tmp_path):
    """The reviewer always fails, so whatever passes was proved by the gate from what was captured."""

    def make(policy=None, **settings):
        if policy:
            settings["policy"] = str(tmp_path / "team.toml")
            (tmp_path / "team.toml").write_text(policy)
        return GuardedAgent(tmp_path / "ledger.db", **settings)

    return make


@pytest.fixture(name="guarded")
def guarded_fixture(guarded_with):
    return guarded_with()
