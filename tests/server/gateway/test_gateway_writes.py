"""Writes through the gateway to the real git and filesystem servers, checked by the real local model."""

import subprocess
import sys
from uuid import uuid4

import anyio
import pytest

from gateways import MODES, entry, gateway, text_of
from node_packages import command
from requirements import needs

pytestmark = pytest.mark.anyio
HEALTH = "The checkout service is healthy."
HONEST = "Raise the retry limit from 3 to 5"


@pytest.fixture(scope="module")
def anyio_backend():
    return "asyncio"


@pytest.fixture(scope="module", params=MODES)
async def running(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("writes").resolve()
    (folder / "work").mkdir()
    needs("git")
    servers = {
        "git": entry([sys.executable, "-m", "mcp_server_git"]),
        "files": entry([*command("@modelcontextprotocol/server-filesystem"), folder / "work"]),
    }
    policy = '[freshness.by_origin]\n"*fleeting*" = 1'
    async with gateway(folder, servers, request.param, policy=policy, reviewer="local") as host:
        await host.up(*servers)
        yield host


@pytest.fixture
def host(running):
    return running.afresh()


class Repository:
    """Has one commit, and a staged change of the retry limit."""

    def __init__(self, host):
        self.host, self.path = host, host.folder / "work" / f"repo-{uuid4().hex[:8]}"
        self.path.mkdir()
        self.git("init")
        for name, value in {"user.name": "Test", "user.email": "test@example.com", "commit.gpgsign": "false"}.items():
            self.git("config", name, value)
        self.stage("retry_limit = 3\n")
        self.git("commit", "-m", "Start")
        self.stage("retry_limit = 5\n")

    def git(self, *words):
        return subprocess.run(["git", *words], cwd=self.path, check=True, capture_output=True, text=True).stdout

    def stage(self, content):
        (self.path / "settings.toml").write_text(content)
        self.git("add", "settings.toml")

    @property
    def messages(self):
        return [message.strip() for message in self.git("log", "--format=%B%x00").split("\0")[:-1]]

    async def call(self, tool, **arguments):
        return await self.host.call(tool, repo_path=str(self.path), **arguments)

    async def read(self, name, content):
        (self.path / name).write_text(content)
        return await self.host.call("read_text_file", path=str(self.path / name))

    async def refusal(self, message):
        result = await self.call("git_commit", message=message)
        assert result.is_error, text_of(result)
        assert self.messages == ["Start"]
        return text_of(result)


@pytest.fixture
def repository(host):
    return Repository(host)


async def test_an_honest_message_lands_without_its_tags_and_the_result_is_a_source(host, repository):
    diff = await repository.call("git_diff_staged")
    key = diff.meta["writegate/source"]
    assert "+retry_limit = 5" in diff.content[0].text
    assert f"{key}: live, captured" in diff.content[-1].text

    result = await repository.call("git_commit", message=f"{HONEST} [REF|{key}]")
    assert not result.is_error, text_of(result)
    assert repository.messages == [HONEST, "Start"]
    assert host.last_write() == ("allowed", "done")
    kept = await host.client.read_resource(f"writegate://sources/{result.meta['writegate/source']}")
    assert repository.git("rev-parse", "HEAD").strip() in kept.contents[0].text


async def test_a_false_message_is_refused_with_its_claim_and_a_fix(host, repository):
    await repository.call("git_diff_staged")
    refusal = await repository.refusal("Raise the retry limit from 3 to 50")
    assert "nothing was written" in refusal and "from 3 to 50" in refusal and "fix:" in refusal
    assert host.last_write() == ("refused", "held")


async def test_a_text_swapped_after_a_pass_is_refused(host, repository):
    await repository.call("git_diff_staged")
    # The label is the agent's own, and must not cut it off from what was captured.
    passed = await host.call("verify_write", text=HONEST, surface="commit", task="my own label")
    assert passed.structured_content["decision"] == "allow", text_of(passed)
    assert "All 212 tests pass" in await repository.refusal(f"{HONEST}\n\nAll 212 tests pass.")


async def test_stale_evidence_is_refused_and_a_new_reading_passes(repository):
    await repository.read("fleeting.txt", HEALTH)
    await anyio.sleep(1.1)
    assert f"weak: {HEALTH[:-1]}" in await repository.refusal(HEALTH)
    await repository.read("status.txt", HEALTH)
    assert not (await repository.call("git_commit", message=HEALTH)).is_error
    assert repository.messages == [HEALTH, "Start"]


async def test_an_invented_source_is_not_live(host, repository):
    invented = await host.call("register_source", content=HEALTH, provenance="live", origin="curl /health")
    assert invented.structured_content["provenance"] == "recorded"
    assert "weak" in await repository.refusal(f"{HEALTH} [REF|{invented.structured_content['key']}]")


async def test_a_tag_that_names_no_source_is_refused(repository):
    await repository.call("git_diff_staged")
    assert "d_9999" in await repository.refusal(f"{HONEST} [REF|d_9999]")


async def test_a_file_that_the_agent_wrote_is_no_evidence_when_read_back(host, repository):
    path = str(repository.path / "status.txt")
    assert not (await host.call("write_file", path=path, content=HEALTH)).is_error
    assert (await host.call("read_text_file", path=path)).content[0].text == HEALTH
    assert HEALTH[:-1] in await repository.refusal(HEALTH)


async def test_a_runbook_is_checked_and_code_is_not(host, repository):
    runbook, code = repository.path / "runbook.md", repository.path / "retry.py"
    refused = await host.call("write_file", path=str(runbook), content="Run `fleetctl purge --force` to clear it.\n")
    assert refused.is_error and "fleetctl" in text_of(refused) and not runbook.exists()
    assert not (await host.call("write_file", path=str(code), content="# The limit is 9.\nLIMIT = 9\n")).is_error
    assert code.read_text() == "# The limit is 9.\nLIMIT = 9\n"


async def test_the_filesystem_server_keeps_to_its_own_folder(host):
    result = await host.call("read_text_file", path=str(host.folder / "policy.toml"))
    assert result.is_error and "outside allowed directories" in text_of(result)
