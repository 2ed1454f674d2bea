"""The real hooks, in a real repository, around commands and test runs that really happen."""

import json
import os
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from hook_hosts import ClaudeCode, Cursor, Home
from requirements import needs
from scripted_reviewers import NO_MODEL
from writegate_tools.runtime import Runtime, Settings

TESTS = "python -m unittest"
CLAIM = 'git commit --allow-empty -am "All tests pass."'
SUITE = """\
import unittest
from cart import total

class Cart(unittest.TestCase):
    def test_sum(self): self.assertEqual(total([1, 2]), 3)
    def test_empty(self): self.assertEqual(total([]), 0)
"""


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    with Home(tmp_path_factory.mktemp("home"), "--reviewer", "local", "--model-dir", str(NO_MODEL)) as home:
        yield home


class Agent(ClaudeCode):
    def unseen(self, command):
        """Runs it with no hook, as a person or another conversation would."""
        identity = {
            f"GIT_{who}_{what}": "a@example.com" for who in ("AUTHOR", "COMMITTER") for what in ("NAME", "EMAIL")
        }
        path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
        given = {"cwd": self.folder, "env": self.home.variables | identity | {"PATH": path}, "text": True}
        return subprocess.run([needs("bash"), "-c", command], stdout=subprocess.PIPE, stderr=subprocess.STDOUT, **given)

    def do(self, command):
        if (reply := self.attempt(command)).decision != "deny":
            done = self.unseen(command)
            self.ran(command, done.stdout, done.returncode)
        return reply

    def may(self, command):
        return self.attempt(command).decision != "deny"


def repository(home, folder, *options):
    folder.mkdir()
    (folder / "cart.py").write_text("def total(prices):\n    return sum(prices)\n")
    (folder / "test_cart.py").write_text(SUITE)
    (folder / "rewrite.py").write_text("import pathlib\npathlib.Path('cart.py').open('a').write('total = len')\n")
    (folder / "README.md").write_text("# Cart\n")
    agent = Agent(home, folder, *options)
    remote = "git init -q --bare ../remote.git && git remote add origin ../remote.git && git push -qu origin main"
    assert not agent.unseen(f"git init -qb main && git add . && git commit -qm Start && {remote}").returncode
    return agent


@pytest.fixture
def agent(home, tmp_path):
    return repository(home, tmp_path / "my shop")


def test_a_run_holds_until_a_script_changes_the_code_and_again_once_that_is_undone(agent):
    assert "no run of tests" in agent.attempt(CLAIM).message
    agent.do(TESTS)
    assert agent.may(CLAIM)
    agent.do("python rewrite.py")
    refusal = agent.attempt('git commit -am "All tests passed."')
    assert refusal.decision == "deny"
    assert "`cart.py` changed after" in refusal.message
    agent.do("git checkout cart.py")
    assert agent.may(CLAIM)


def test_documents_what_runs_leave_behind_and_a_commit_outdate_nothing(agent):
    agent.unseen("echo 'RATE = 2' >> cart.py; echo 'X = 1' > new.py; echo [] > coverage.json")
    agent.do(TESTS)
    agent.unseen("echo >> README.md; echo {} > coverage.json; echo a > run.log; git add -A; git commit -qm More")
    assert agent.may(CLAIM)


@pytest.mark.parametrize("change", ["echo 'A = 1' > conftest.py", "echo 'A = 1' >> cart.py; git commit -qam Other"])
def test_a_change_that_no_hook_saw_is_noticed_for_any_tool(agent, change):
    agent.do(TESTS)
    comment = agent.mcp("github", "add_issue_comment"), {"issue_number": 4, "body": "All tests pass."}
    assert agent.before(*comment).decision != "deny"
    agent.unseen(change)
    assert "changed after" in agent.before(*comment).message


def test_a_run_does_not_hold_for_another_worktree(agent):
    agent.unseen("git worktree add -q ../other && echo 'A = 1' >> ../other/cart.py")
    agent.do(TESTS)
    assert not agent.may(f"cd ../other && {CLAIM}")
    assert agent.may(CLAIM)
    agent.do(f"cd ../other && {TESTS}")
    assert agent.may(f"cd ../other && {CLAIM}")


@pytest.mark.parametrize(
    ("run", "write"),
    [
        (f"{TESTS} && python rewrite.py", CLAIM),
        (f"touch x; {TESTS}; echo 'A = 1' >> cart.py; git status", CLAIM),
        (TESTS, f"echo 'A = 1' >> cart.py && {CLAIM}"),
        (f"{TESTS} -k empty", CLAIM),
        (f"python rewrite.py; {TESTS} || true", CLAIM),
        (f"python rewrite.py; git stash -q; {TESTS}; git stash pop -q", CLAIM),
    ],
)
def test_a_run_of_other_code_or_of_some_tests_is_not_the_suite_passing(agent, run, write):
    agent.do(run)
    assert "BLOCK" in agent.attempt(write).message


def test_a_commit_is_no_push(agent):
    comment = "gh issue comment 4 --body 'Committed and pushed.'"
    agent.do(TESTS)
    agent.do(CLAIM)
    assert "Not pushed" in agent.attempt(comment).message
    agent.unseen("git push -q")
    assert agent.may(comment)


def test_a_pull_request_gets_its_branchs_diff_as_evidence(agent):
    agent.unseen("git switch -qc rate && echo 'RATE = 271828' >> cart.py && git commit -qam Rate")
    agent.attempt("gh pr create --title wip --body 'Add `RATE`.'")
    runtime = Runtime(Settings(db=agent.home.db))
    [source] = runtime.ledger.sources_of(runtime.task(agent.session))
    assert source.origin == "git diff origin/main...HEAD"
    assert "+RATE = 271828" in source.content


def test_looking_changes_nothing_in_the_repository(agent):
    def state():
        return {path: path.read_bytes() for path in (agent.folder / ".git").rglob("*") if path.is_file()}

    # A file whose time has changed and whose text has not is what makes git want to rewrite its index.
    agent.unseen("echo 'A = 1' > new.py; touch -t 203001010000 cart.py")
    before = state()
    agent.do(TESTS)
    assert agent.may(CLAIM)
    assert agent.may("gh pr create --title 'All tests pass.' --body ''")
    assert state() == before


def test_without_a_repository_the_edits_that_were_seen_decide(agent):
    agent.unseen("mv .git ../moved")
    agent.do(TESTS)
    comment = "gh issue comment 4 --body 'All tests passed.'"
    assert agent.may(comment)
    agent.write(agent.folder / "cart.py", "total = len\n")
    assert "`cart.py` changed after" in agent.attempt(comment).message


def test_under_warn_only_what_is_shown_to_be_wrong_is_stopped(home, tmp_path):
    policy = tmp_path / "policy.toml"
    policy.write_text('extends = "default"\n[guard]\non_unverified = "warn"\n')
    agent = repository(home, tmp_path / "shop", "--policy", str(policy))
    agent.do(f"python rewrite.py; {TESTS}")
    assert not agent.may(CLAIM)
    unsure = "gh issue comment 4 --body 'The cart has trouble with sums.'"
    reply = agent.attempt(unsure)
    assert not reply.decision
    assert "not a pass" in reply.raw["systemMessage"]
    assert "UNVERIFIED" in reply.message
    with closing(sqlite3.connect(home.db)) as db:
        last = "SELECT d.decision, passage FROM writes w JOIN decisions d ON d.id = w.decision ORDER BY w.id DESC"
        assert db.execute(last).fetchone() == ("unverified", "warned")
    cursor = Cursor(home, agent.folder, "--policy", str(policy))
    cursor.ran("cat notes", "The cart adds up sums.")
    assert "not a pass" in json.dumps(cursor.attempt(unsure).raw["user_message"])
