"""The official conformance suite and the Inspector's command line, against the service as a process."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from benchmarks.replica import Replica
from http_service import issue
from node_packages import command
from scripted_reviewers import NOTE, QUOTE

FOR_ANY_SERVER = {
    "server-initialize",
    "ping",
    "tools-list",
    "resources-list",
    "prompts-list",
    "dns-rebinding-protection",
}
NEEDS_A_SESSION = {
    "tools-call-with-logging",
    "tools-call-sampling",
    "tools-call-elicitation",
    "elicitation-sep1034-defaults",
    "elicitation-sep1330-enums",
    "resources-subscribe",
    "resources-unsubscribe",
    "server-sse-multiple-streams",
}
# The suite names samples of its own, and tries optional methods whether or not the server declares them.
NOT_OFFERED = re.compile(r"unknown (tool|prompt) `test_|no resource `test://|Method not found")


def node(package, folder, *arguments):
    line, variables = [*command(package), *map(str, arguments)], {"HOME": str(folder), "PATH": os.environ["PATH"]}
    return subprocess.run(line, cwd=folder, env=variables, capture_output=True, text=True, timeout=300)


def faults_by_scenario(folder, *options):
    with Replica(
        folder / "ledger.db", "--reviewer", "command:false", *options, environment={"HOME": folder}
    ) as service:
        node("@modelcontextprotocol/conformance", folder, "server", "--url", f"{service.url}/mcp", "-o", "results")
    return {
        re.fullmatch(r"server-(.+)-\d{4}-\d\d-\d\dT.+", file.parent.name)[1]: [
            check.get("errorMessage", check["status"])
            for check in json.loads(file.read_text())
            if check["status"] not in ("SUCCESS", "INFO")
        ]
        for file in folder.glob("results/*/checks.json")
    }


def test_the_suite_finds_no_fault_in_what_the_server_offers(tmp_path):
    faults = faults_by_scenario(tmp_path)
    assert {scenario for scenario, found in faults.items() if not found} == FOR_ANY_SERVER
    assert faults.pop("server-sse-multiple-streams") == ["WARNING"]
    assert [fault for found in faults.values() for fault in found if not NOT_OFFERED.search(fault)] == []


def test_with_the_suites_samples_upstream_only_scenarios_that_need_a_session_fail(tmp_path):
    samples = {"command": sys.executable, "args": [str(Path(__file__).parents[2] / "conformance_upstream.py")]}
    (file := tmp_path / "upstreams.json").write_text(json.dumps({"mcpServers": {"samples": samples}}))
    faults = faults_by_scenario(tmp_path, "--upstreams", file)
    assert len(faults) == 30
    assert {scenario for scenario, found in faults.items() if found} == NEEDS_A_SESSION, faults


@pytest.fixture(scope="module")
def inspected(tmp_path_factory):
    db = tmp_path_factory.mktemp("inspected") / "ledger.db"
    token = issue(db, "inspector")
    with Replica(db, "--model-dir", "/no-model") as service:
        yield service, token


@pytest.mark.parametrize("era", ["legacy", "modern"])
def test_the_inspector_finds_the_schemas_portable_and_gets_a_pass(inspected, tmp_path, era):
    service, token = inspected

    def inspect(*options):
        how = ["--protocol-era", era, "--stored-auth-only", "--header", f"Authorization: Bearer {token}"]
        done = node("@modelcontextprotocol/inspector", tmp_path, "--cli", f"{service.url}/mcp", *how, *options)
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout)

    def call(tool, **arguments):
        given = json.dumps(arguments | {"task": era})
        return inspect("--method", "tools/call", "--tool-name", tool, "--tool-args-json", given)["structuredContent"]

    assert len(inspect("--method", "tools/list", "--strict")["tools"]) == 3
    call("register_source", content=NOTE, provenance="recorded")
    assert call("verify_write", text=QUOTE, surface="ticket")["decision"] == "allow"
