"""Each example runs as a reader would run it, with its real framework and its scripted model."""

import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path

import pytest

from node_packages import NODE_FOLDER, package
from requirements import needs

ROOT = Path(__file__).parents[3]
EXAMPLES = ROOT / "examples"


@pytest.fixture
def run(tmp_path, loaded_runtime):
    """The model has been downloaded by then, which a server's deadline would not wait for."""
    keys = ("ANTHROPIC_API_KEY", "OPENAI_API_KEY", "EXAMPLE_MODEL")
    environment = {name: value for name, value in os.environ.items() if name not in keys}
    environment["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{environment['PATH']}"

    def run(*command):
        ran = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True, timeout=600)
        assert ran.returncode == 0, ran.stderr
        return ran.stdout

    return run


@pytest.mark.parametrize(
    ("example", "refused", "written"),
    [
        ("ticket_triage", "expired certificate", "a_3 (investigator)"),
        ("skill_check", "--preview", "--dry-run"),
        ("review_comment", "All tests pass", "`test_gives_up` failed"),
    ],
)
def test_a_team_example_refuses_the_false_text_and_writes_the_true_one(run, example, refused, written):
    before, after = run(sys.executable, EXAMPLES / f"{example}.py").split("WRITTEN")
    assert "Writegate refused" in before and refused in before
    assert written in after and refused not in after


def blocks_and_then_allows(printed):
    return "BLOCK" in printed.partition("ALLOW")[0] and "14 times" in printed.partition("ALLOW")[2]


@pytest.mark.parametrize("framework", ["openai_agents_sdk", "langchain"])
def test_a_framework_calls_the_tools_over_mcp(run, framework):
    folder = ROOT / ".venv-examples" / framework
    if not folder.exists():
        venv.create(folder, with_pip=True)
    python = folder / "bin" / "python"
    run(python, "-m", "pip", "install", "--quiet", "--no-compile", "-r", EXAMPLES / framework / "requirements.txt")
    assert blocks_and_then_allows(run(python, EXAMPLES / framework / "agent.py"))


def test_the_typescript_sdk_calls_the_tools(run, tmp_path):
    package("@modelcontextprotocol/client")
    (tmp_path / "node_modules").symlink_to(NODE_FOLDER / "node_modules")
    assert blocks_and_then_allows(run(needs("node"), shutil.copy(EXAMPLES / "typescript" / "client.mts", tmp_path)))
