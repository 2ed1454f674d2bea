"""The git hooks, `pull-request` and `check --format`, on real repositories."""

import json
import os
import shlex
import subprocess
import sys
from pathlib import Path

import anyio
import pytest
import yaml

from requirements import needs
from scripted_reviewers import CREDULOUS, program
from set_up import GATE, home_fixture, repository_fixture, writegate  # noqa: F401
from writegate_tools.guard import Guard, Prose
from writegate_tools.ledger import Ledger
from writegate_tools.ledger.writes import approve
from writegate_tools.runtime import Runtime, Settings

ROOT = Path(__file__).parents[3]
RAISED = {"retry.py": "MAX_RETRIES = 5\n"}
HONEST = "Raise MAX_RETRIES from 3 to 5"
UNTESTED = "All 214 tests pass."
MANUAL = "The ledgerctl drain command moves traffic away from a node.\n"
INVENTED = "Run `ledgerctl purge --everything` with zeal."
SEARCHING = """
material = json.loads(sys.stdin.read().partition("\\nInput:\\n")[2])
claims = []
for claim in material["claims"]:
    word = claim["claim"].split()[-1].strip(".")
    found = [source for source in material["sources"] if word in source["content"]]
    quotes = [{"source": source["key"], "text": source["content"]} for source in found[:1]]
    verdict = "no_claim" if claim["claim"][-1] != "." else "supported" if quotes else "unsupported"
    claims.append({"id": claim["id"], "quotes": quotes, "reason": "it is in no source", "verdict": verdict})
print(json.dumps({"claims": claims}))
"""


@pytest.fixture
def credulous(home):
    """With this reviewer, whatever is refused was refused for want of evidence."""
    return "--reviewer", program(home, CREDULOUS)


@pytest.fixture
def searching(home):
    """This reviewer supports a claim if any source at all has its last word."""
    return "--reviewer", program(home, SEARCHING)


@pytest.fixture
def commit_msg(home):
    def run(message, *options):
        (home / "message").write_bytes(message.encode())
        return writegate("git-hook", "commit-msg", home / "message", *(options or GATE))

    return run


def test_git_refuses_a_false_message_and_takes_an_honest_one_and_its_amendment(repository, credulous):
    assert writegate("install", "git", *credulous, "--skip-examination").exit_code == 0
    (repository.folder / ".git/hooks/pre-commit").unlink()
    repository.stage(RAISED)
    refused = repository.run("commit", "-m", HONEST, "-m", f"# {UNTESTED}")
    assert refused.returncode == 1
    assert "no run of tests is on record" in refused.stdout
    repository.git("commit", "--date=2026-02-01T09:00:00Z", "-m", HONEST)
    # Nothing is staged, and the editor's template has the diff and git's comments in it.
    assert "allowed" in repository.git("commit", "--amend", "--verbose", GIT_EDITOR="true")
    assert repository.git("log", "--format=%s").splitlines() == [HONEST, "Earlier work"]
    writegate("uninstall", "git")
    assert not (repository.folder / ".git/hooks/commit-msg").exists()


def test_under_warn_a_doubtful_message_is_committed_with_a_warning(repository, commit_msg, home):
    (home / "warn.toml").write_text('[guard]\non_unverified = "warn"')
    repository.stage(RAISED)
    options = (*GATE, "--policy", home / "warn.toml")
    warned = commit_msg("Be more patient with retries", *options)
    assert warned.exit_code == 0 and "not a pass" in warned.output
    assert commit_msg(UNTESTED, *options).exit_code == 1


def test_another_hook_is_never_replaced_or_removed(repository):
    repository.git("config", "core.hooksPath", "hooks")
    repository.stage({"hooks/commit-msg": "#!/bin/sh\nlint\n"})
    done = writegate("install", "git")
    assert done.exit_code == 2
    assert "add this line" in done.output
    writegate("uninstall", "git")
    assert [path.read_text() for path in (repository.folder / "hooks").iterdir()] == ["#!/bin/sh\nlint\n"]


def test_the_pre_commit_framework_runs_both_hooks(repository, home):
    manifest = ROOT / ".pre-commit-hooks.yaml"
    subprocess.run([needs("pre-commit"), "validate-manifest", manifest], check=True)
    hooks = [hook | {"language": "system", "args": list(GATE)} for hook in yaml.safe_load(manifest.read_text())]
    repository.commit({".pre-commit-config.yaml": yaml.dump({"repos": [{"repo": "local", "hooks": hooks}]})})
    repository.stage({"runbook.md": INVENTED})
    (home / "message").write_text(UNTESTED)
    for stage, said in (("pre-commit", "purge"), ("commit-msg", "214 tests")):
        command = [needs("pre-commit"), "run", "--hook-stage", stage, "--commit-msg-filename", home / "message"]
        done = subprocess.run(command, capture_output=True, text=True)
        assert done.returncode == 1
        assert "writegate approve" in done.stdout
        assert said in done.stdout


@pytest.mark.parametrize(
    ("message", "status"),
    [
        ("Merge branch 'fix-42' into main\n\n# Conflicts:\n#\tretry.py\n", 0),
        ("fixup! Cut the wait to 9 s\n", 0),
        ('Revert "Cut the wait to 9 s"\n\nThis reverts commit 0a1b2c3d.\n', 0),
        (f"Merge branch 'fix-42'\n\n{UNTESTED}\n", 1),
        (f"\ufeff{UNTESTED}\r\n", 1),
        ("The retries were raised at the customer's request.", 3),
    ],
)
def test_only_the_lines_that_git_wrote_go_unchecked(repository, commit_msg, monkeypatch, message, status):
    monkeypatch.setenv("GIT_EDITOR", ":")
    repository.stage(RAISED)
    assert commit_msg(message).exit_code == status


def test_a_first_commit_is_checked_against_its_files(repository, commit_msg, credulous):
    repository.git("checkout", "--orphan", "new")
    assert commit_msg("Add MAX_RETRIES to retry.py", *credulous).exit_code == 0


def test_a_persons_approval_lets_that_message_through_once(repository, commit_msg, home):
    repository.stage(RAISED)
    options = (*GATE, "--db", home / "ledger.db")
    assert "writegate approve v_1" in commit_msg(UNTESTED, *options).output
    ledger = Ledger(home / "ledger.db")
    approve(ledger, "v_1", "a reviewer", ledger.decision("v_1").made_at)
    assert [commit_msg(UNTESTED, *options).exit_code for _ in range(2)] == [0, 1]


def test_a_commit_that_a_hosts_hook_is_letting_through_is_not_refused(repository, commit_msg, home, credulous):
    repository.stage(RAISED)
    guard = Guard(Runtime(Settings(db=home / "ledger.db", reviewer=credulous[1])))
    anyio.run(guard.capture, "214 passed in 3.1s", "live", "pytest", "conversation")
    assert anyio.run(guard.check_prose, "git commit", [Prose(UNTESTED, "commit")], "conversation").passes
    options = (*GATE, "--db", home / "ledger.db")
    assert commit_msg(f"{UNTESTED}\n", *options).exit_code == 0
    assert commit_msg(f"{UNTESTED}\n\nAll 12 specs pass.", *options).exit_code == 1


def test_a_document_is_checked_against_code_and_only_where_it_is_new(repository, searching):
    old = f"# Notes\n\n{UNTESTED}\n"
    repository.commit({"README.md": old})
    repository.stage({"README.md": f"{old}\nIn retry.py, `MAX_RETRIES` is 3.\n"})
    done = writegate("git-hook", "pre-commit", *searching)
    assert (done.exit_code, "allowed" in done.output) == (0, True), done.output
    repository.stage({"README.md": f"{old}\nIn retry.py, `MAX_RETRIES` is 70.\n"})
    assert writegate("git-hook", "pre-commit", *searching).exit_code == 1
    assert "would have refused" in writegate("git-hook", "pre-commit", "--observe", *searching).output


def test_a_merge_does_not_answer_for_the_other_branchs_documents(repository):
    repository.git("switch", "-c", "theirs")
    repository.commit({"runbook.md": INVENTED})
    repository.git("switch", "main")
    repository.git("merge", "--no-ff", "--no-commit", "theirs")
    assert writegate("git-hook", "pre-commit", *GATE).exit_code == 0


@pytest.fixture
def propose(repository, home):
    """Makes a branch with these files, and the event that GitHub sends for it."""
    repository.commit({"policy.toml": 'references = ["manual.md"]', "manual.md": MANUAL, "old notes.md": INVENTED})
    repository.git("switch", "-c", "change")

    def make(files, title=HONEST, body=None):
        head = repository.commit(files)
        request = {"title": title, "body": body, "base": {"sha": repository.git("rev-parse", "main")}}
        (home / "event.json").write_text(json.dumps({"pull_request": request | {"head": {"sha": head}}}))
        return "pull-request", "--event", home / "event.json", "--policy", repository.folder / "policy.toml"

    return make


@pytest.mark.parametrize(("output", "status"), [("214 passed in 3.1s", 0), ("2 failed, 212 passed in 3.1s", 1)])
def test_a_description_is_checked_against_the_test_run(propose, home, output, status):
    (home / "tests.txt").write_text(output)
    reviewer = "--reviewer", program(home, CREDULOUS.replace('["sources"][:1]', '["sources"]'))
    done = writegate(*propose(RAISED, body=UNTESTED), "--source", f"live:{home / 'tests.txt'}", *reviewer)
    assert done.exit_code == status, done.output


def test_a_runbook_may_rest_on_a_pinned_reference(propose, credulous):
    done = writegate(*propose({"runbook.md": MANUAL}, title=""), *credulous)
    assert (done.exit_code, "runbook.md: Writegate allowed" in done.output) == (0, True), done.output


@pytest.mark.parametrize(
    "beside", [{"manual.md": MANUAL + INVENTED}, {"README.md": INVENTED}, {".gitattributes": "*.md -diff"}]
)
def test_nothing_that_comes_with_a_skill_vouches_for_it_or_hides_it(propose, searching, monkeypatch, beside):
    skill = f"\ufeff---\nname: drain\n---\n# Drain\n\n{INVENTED}\n".replace("\n", "\r\n")
    command = propose({"skills/grün, [1]/SKILL.md": skill} | beside, title="")
    monkeypatch.chdir("skills")
    done = writegate(*command, "--format", "github", *searching)
    assert (done.exit_code, "is in no source" in done.output) == (1, True), done.output
    assert done.stdout.startswith("::error file=skills/grün%2C [1]/SKILL.md,line=6,endLine=6,")


def test_notes_that_become_a_runbook_are_checked_and_a_moved_runbook_is_not(repository, propose):
    repository.git("mv", "old notes.md", "runbook.md")
    assert writegate(*propose({}, title=""), *GATE).exit_code == 3
    repository.git("branch", "--force", "main")
    repository.git("mv", "runbook.md", "db-runbook.md")
    assert "nothing to check" in writegate(*propose({}, title=""), *GATE).output


def test_a_wrong_call_is_never_a_pass(propose, home):
    (home / "push.json").write_text('{"ref": "main"}')
    (home / "text.md").write_text(HONEST)
    calls = {
        "is not UTF-8": propose({"runbook.md": INVENTED.encode("utf-16")}),
        "`pull_request` event": ("pull-request", "--event", home / "push.json"),
        "fetch-depth: 0": ("pull-request", "--base=--output=x", "--description", home / "text.md"),
        "either --event": ("pull-request",),
        "takes the file": ("git-hook", "commit-msg"),
        "either --json": ("check", home / "text.md", "--surface", "chat", "--json", "--format", "sarif"),
    }
    for said, call in calls.items():
        done = writegate(*call, *GATE)
        assert (done.exit_code, said in done.output) == (2, True), done.output


def test_the_action_keeps_a_pull_requests_text_as_text(propose, repository, home):
    action = ROOT / "action.yml"
    subprocess.run([needs("check-jsonschema"), "--builtin-schema", "vendor.github-actions", action], check=True)
    steps = yaml.safe_load(action.read_text())["runs"]["steps"]
    assert not [step for step in steps if "${{" in step.get("run", "")]
    (home / "writegate/bin").mkdir(parents=True)
    (home / "writegate/bin/writegate").write_text(f'#!/bin/sh\nexec {shlex.quote(sys.executable)} -m writegate "$@"')
    (home / "writegate/bin/writegate").chmod(0o755)
    (home / "test run.txt").write_text("2 failed, 212 passed in 3.1s")
    propose(RAISED, 'Fix "; touch ran; " and $(touch ran)', f"{UNTESTED}\n\nIt took 90%\r\n::add-mask::of 7 days.")
    inputs = {"TEST_OUTPUT": f"{home / 'test run.txt'}\n", "WRITEGATE_REVIEWER": "local", "WRITEGATE_OBSERVE": "false"}
    assert inputs.keys() <= steps[-1]["env"].keys()
    runner = {"RUNNER_TEMP": str(home), "WRITEGATE_MODEL_DIR": GATE[1], "GITHUB_EVENT_PATH": str(home / "event.json")}
    script = [needs("bash"), "-eo", "pipefail", "-c", steps[-1]["run"]]
    done = subprocess.run(script, env=os.environ | inputs | runner, capture_output=True, text=True)
    assert done.returncode == 1, done.stderr
    assert all(line.startswith(("::error title=", "::notice title=")) for line in done.stdout.splitlines())
    assert "2 failed" in done.stdout
    assert "90%25" in done.stdout
    assert not (repository.folder / "ran").exists()


def test_check_places_each_refused_claim_in_sarif_and_in_annotations(home):
    (home / "pods.txt").write_text("NAME      STATUS\nledger-1  Running\nmailer-2  Pending\n")
    (home / "my draft.md").write_text("\n\nPod ledger-1 is\nPending.\n\nThe auditor signed the report.\n")
    check = ("check", home / "my draft.md", "--surface", "ticket", "--source", "live:pods.txt", *GATE, "--format")
    done = writegate(*check, "sarif")
    [run] = json.loads(done.stdout)["runs"]
    assert done.exit_code
    assert run["results"][0]["locations"][0]["physicalLocation"] == {
        "artifactLocation": {"uri": "my%20draft.md"},
        "region": {"startLine": 3, "endLine": 4},
    }
    assert [result["level"] for result in run["results"]] == ["error", "error"]
    assert {result["ruleId"] for result in run["results"]} <= {rule["id"] for rule in run["tool"]["driver"]["rules"]}
    assert writegate(*check, "github").stdout.startswith("::error file=my draft.md,line=3,endLine=4,title=")
