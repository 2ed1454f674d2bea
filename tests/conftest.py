import os
import tempfile
from datetime import UTC, datetime, timedelta

import anyio
import pytest
from mcp.client.stdio import DEFAULT_INHERITED_ENV_VARS

from scripted_reviewers import NO_MODEL
from writegate_tools.cite import Request, cite
from writegate_tools.register_source import register_source
from writegate_tools.runtime import Runtime, Settings
from writegate_tools.verify_write import verify_write


class Agent:
    """Calls the three tools as an agent would, in a task of its own, on a clock that the test moves."""

    def __init__(self, runtime, task=""):
        self.runtime, self.task = runtime, task
        self.now = datetime.now(UTC)
        runtime.clock = lambda: self.now

    def wait(self, seconds):
        self.now += timedelta(seconds=seconds)

    def register(self, content, provenance="live", origin="", age=0):
        observed_at = (self.now - timedelta(seconds=age)).isoformat()
        return anyio.run(register_source, self.runtime, content, provenance, origin, observed_at, self.task)

    def verify(self, text, surface="ticket"):
        return anyio.run(verify_write, self.runtime, text, surface, self.task)

    def cite(self, claim, sources=(), quote="", query="", surface=""):
        return anyio.run(cite, self.runtime, [Request(claim, tuple(sources), quote, query)], surface, self.task)


def pytest_configure(config):
    """What `install` saved for whoever runs the tests would choose their ledger, and send drafts to their reviewer."""
    folder = tempfile.TemporaryDirectory(prefix="writegate-tests-")
    config.add_cleanup(folder.cleanup)
    # Some tests drop every WRITEGATE_ variable, and an MCP client passes on only the variables in its list.
    os.environ.update(WRITEGATE_CONFIG_DIR=folder.name, XDG_CONFIG_HOME=folder.name)
    DEFAULT_INHERITED_ENV_VARS.append("WRITEGATE_CONFIG_DIR")


@pytest.fixture
def anyio_backend():
    return "asyncio"


@pytest.fixture
def agent_with(tmp_path):
    """Makes an agent with these `Settings`, on the test's own ledger."""
    return lambda **settings: Agent(Runtime(Settings(**{"db": tmp_path / "ledger.db", **settings})))


@pytest.fixture
def gate(agent_with):
    """The local reviewer without its model, so whatever is not `unverified` was decided by code."""
    return agent_with(model_dir=NO_MODEL)


@pytest.fixture(scope="session")
def loaded_runtime(tmp_path_factory):
    runtime = Runtime(Settings(db=tmp_path_factory.mktemp("ledger") / "ledger.db", deadline=300))
    anyio.run(runtime.reviewer_for("ticket").ready)
    return runtime


@pytest.fixture
def agent(loaded_runtime, request):
    """An agent with the real local model."""
    return Agent(loaded_runtime, f"task-{hash(request.node.nodeid)}")
