"""Conversations in each host, through hooks that run as processes."""

import json
import sqlite3
import subprocess
from contextlib import closing

import anyio
import pytest
from mcp import Client, StdioServerParameters

from hook_hosts import HOSTS, PROGRAM, TOLD, ClaudeCode, Cursor, Home
from requirements import needs
from scripted_reviewers import program
from writegate.hooks.handover import announced_task
from writegate_tools.ledger.writes import approve
from writegate_tools.runtime import Runtime, Settings

TRUE = "The night shift replaced the cracked valve on boiler seven."
FALSE = "The auditors condemned the east warehouse roof."


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    with Home(tmp_path_factory.mktemp("my home")) as home:
        yield home


@pytest.fixture(params=HOSTS)
def host(request, home, tmp_path):
    return request.param(home, tmp_path)


@pytest.fixture
def claude(home, tmp_path):
    return ClaudeCode(home, tmp_path)


@pytest.fixture
def git(home, tmp_path):
    def run(*arguments):
        command = [needs("git"), "-c", "user.name=Test", "-c", "user.email=test@example.com", *arguments]
        return subprocess.run(command, cwd=tmp_path, env=home.variables, check=True, capture_output=True).stdout

    run("init")
    return run


def comment(text):
    return f"gh issue comment 7 --body '{text}'"


def runtime_of(host):
    return Runtime(Settings(db=host.home.db, reviewer="command:false"))


def sources(host):
    runtime = runtime_of(host)
    return runtime.ledger.sources_of(runtime.task(host.session))


def passages(host):
    joined = "writes JOIN decisions ON decisions.id = writes.decision JOIN tasks ON tasks.id = decisions.task"
    with closing(sqlite3.connect(host.home.db)) as db:
        return [row[0] for row in db.execute(f"SELECT passage FROM {joined} WHERE label = ?", [host.session])]


def test_a_comment_passes_only_on_what_this_conversation_saw(host):
    assert host.session in host.start().message
    assert host.attempt("curl plant/log").decision == ""
    assert host.ran("curl plant/log", TRUE).key == sources(host)[0].key
    assert host.attempt(comment(TRUE)).decision == ""
    refused = host.attempt(f"ls && {comment(FALSE)}")
    assert refused.decision == "deny"
    assert FALSE in refused.message and "fix:" in refused.message
    assert type(host)(host.home, host.folder).attempt(comment(TRUE)).decision == "deny"


@pytest.mark.parametrize(("verdict", "decision"), [("supported", ""), ("contradicted", "deny")])
def test_the_reviewers_verdict_decides(tmp_path, verdict, decision):
    with Home(tmp_path) as home:
        (tmp_path / "own").mkdir()
        reviewer = program(tmp_path / "own", TOLD, verdict, TRUE)
        claude = ClaudeCode(home, tmp_path, "--reviewer", reviewer)
        claude.ran("curl plant/log", TRUE)
        reply = claude.attempt(comment(TRUE.replace("replaced", "swapped")))
        assert reply.decision == decision and ("as the test asked" in reply.message) == bool(decision)


def test_mcp_reads_are_captured_and_writes_lose_their_tags(host):
    key = host.after(host.mcp("github", "get_issue"), {"issue_number": 7}, host.mcp_result(TRUE)).key
    assert sources(host)[0].content == TRUE
    tool = host.mcp("github", "add_issue_comment")
    passed = host.before(tool, {"issue_number": 7, "body": f"{TRUE} [REF|{key}]"})
    assert (passed.decision, passed.arguments) == ("", {"issue_number": 7, "body": TRUE})
    assert host.before(tool, {"issue_number": 7, "body": FALSE}).decision == "deny"


def test_the_users_words_files_and_failures_are_captured(host):
    host.prompt(TRUE)
    (host.folder / "README.md").write_text("The boiler has two valves.\n")
    host.read(host.folder / "README.md")
    host.ran("make deploy", "no such target", status=2)
    said, file, failure = sources(host)
    assert (said.content, said.provenance, said.declared) == (TRUE, "recorded", False)
    assert (file.content.splitlines()[0], file.provenance) == ("The boiler has two valves.", "reference")
    assert failure.document.exit_status == (None if host.name == "codex" else 2)


def test_a_runbook_is_checked_when_edited_and_code_is_not(host):
    assert host.before(*host.writing(host.folder / "runbook.md", FALSE)).decision == "deny"
    assert host.before(*host.writing(host.folder / "app.py", f"# {FALSE}")).decision == ""


def test_the_agents_own_words_are_no_evidence(host):
    host.ran(f"echo '{FALSE}'", FALSE)
    if host.name != "vscode":  # One host's write is seen only afterwards.
        host.before(*host.writing(host.folder / "notes.txt", FALSE))
    host.write(host.folder / "notes.txt", FALSE)
    host.read(host.folder / "notes.txt")
    host.ran("cat notes.txt", FALSE)
    assert host.attempt(comment(FALSE)).decision == "deny"


def test_a_refusal_or_a_report_that_quotes_the_draft_is_no_evidence(home, tmp_path):
    cursor = Cursor(home, tmp_path)
    refusal = cursor.attempt(comment(FALSE)).message
    call = {"tool_name": "Shell", "tool_input": {"command": comment(FALSE)}}
    cursor.send("postToolUseFailure", **call, error_message=refusal, failure_type="permission_denied")
    cursor.ran("writegate show v_1", FALSE)
    cursor.prompt(f"<task-notification>{FALSE}</task-notification>")
    cursor.after("Task", {"prompt": "Look at the roof"}, FALSE)
    assert sources(cursor) == []
    assert passages(cursor) == ["refused"]


def test_a_result_that_is_not_in_yet_is_not_an_empty_one(claude):
    claude.after("Bash", {"command": "pytest", "run_in_background": True}, {"stdout": "", "backgroundTaskId": "b1"})
    claude.send("PostToolUse", tool_name="Bash", tool_input={"command": "grep ERROR app.log"})
    assert sources(claude) == []


def test_tags_come_out_of_a_command_or_it_is_refused(claude):
    tagged = f"{TRUE} [REF|{claude.ran('curl plant/log', TRUE).key}]"
    passed = claude.before("Bash", {"command": comment(tagged), "timeout": 5})
    assert (passed.decision, passed.arguments) == ("", {"command": comment(TRUE), "timeout": 5})
    (claude.folder / "body.md").write_text(tagged)
    assert "Take them out" in claude.attempt("gh issue comment 7 -F body.md").message


def test_a_body_file_with_a_bom_and_crlf_is_checked_like_a_clean_one(claude):
    claude.ran("curl plant/log", TRUE)
    for text, decision in ((TRUE, ""), (FALSE, "deny")):
        (claude.folder / "body.md").write_bytes(f"\ufeff{text}\r\n".encode())
        assert claude.attempt("gh pr comment 7 --body-file body.md").decision == decision


def test_unknown_text_and_runbooks_edited_by_the_shell_are_refused(claude):
    assert "Put the text in the command" in claude.attempt('gh issue comment 7 -b "$(./report)"').message
    assert "edit tool" in claude.attempt("sed -i s/a/b/ runbook.md").message
    patch = f"*** Begin Patch\n*** Add File: runbook.md\n+{FALSE}\n*** End Patch"
    assert claude.attempt(f"apply_patch <<'EOF'\n{patch}\nEOF").decision == "deny"
    assert FALSE in claude.attempt(f"cat >> runbook.md <<'EOF'\n{FALSE}\nEOF").message


@pytest.mark.parametrize("edit", ["sed -i s/1/2/ app.py", "git checkout other", "pytest; echo x=2 > app.py"])
def test_an_edit_in_the_shell_outdates_a_test_run(claude, edit):
    claim = "The test suite is green."
    claude.ran("pytest", claim)
    assert claude.attempt(comment(claim)).decision == ""
    claude.ran(edit, "")
    assert claude.attempt(comment(claim)).decision == "deny"


def test_a_commit_has_its_diff_as_evidence_and_its_documents_checked(claude, git):
    (claude.folder / "app.py").write_text("RETRIES = 3\n")
    git("add", "app.py")
    git("commit", "-m", "Start")
    (claude.folder / "app.py").write_text("RETRIES = 5\n")
    (claude.folder / "NOTES.md").write_text(f"{FALSE}\n")
    assert claude.attempt("git commit -a --amend --no-edit").decision == ""
    assert "+RETRIES = 5" in sources(claude)[-1].content
    assert FALSE in claude.attempt("git add -A && git commit --amend --no-edit").message
    assert FALSE in claude.attempt(f"echo '{FALSE}' > a.md && git add a.md && git commit --amend --no-edit").message
    assert FALSE in claude.attempt(f"git commit -am '{FALSE}'").message
    assert git("diff", "--cached") == b""


def test_a_runbook_that_a_script_changed_is_checked_at_the_commit(claude, git):
    (claude.folder / "runbook.md").write_text("")
    (claude.folder / "fill.py").write_text("open('runbook.md', 'a').write(input())\n")
    git("add", ".")
    git("commit", "-m", "Start")
    assert "Run the script first" in claude.attempt("python fill.py && git commit -am wip").message
    assert claude.attempt("python fill.py").decision == ""
    (claude.folder / "runbook.md").write_text(f"{FALSE}\n")
    refused = claude.attempt("git commit -am wip").message
    assert FALSE in refused and "`runbook`" in refused


def test_a_first_commit_has_its_documents_checked(claude, git):
    (claude.folder / "NOTES.md").write_text(f"{FALSE}\n")
    git("add", "NOTES.md")
    claude.ran("curl plant/log", TRUE)
    assert FALSE in claude.attempt(f"git commit -m '{TRUE}'").message


def test_a_person_can_approve_once_and_the_agent_cannot(claude):
    command = next(part for part in claude.attempt(comment(FALSE)).message.split("`") if "writegate approve" in part)
    assert "only a person" in claude.attempt(command).message
    runtime = runtime_of(claude)
    approve(runtime.ledger, command.split()[2], "a person", runtime.clock())
    assert "override" in claude.attempt(comment(FALSE)).message
    assert claude.attempt(comment(FALSE)).decision == "deny"
    assert passages(claude) == ["refused", "overridden", "refused"]


def test_a_later_command_is_not_taken_for_a_persons_yes(claude):
    assert claude.attempt(comment(FALSE)).decision == "deny"
    claude.ran("gh issue comment --help", "Add a comment to a GitHub issue.")
    assert passages(claude) == ["refused"]


def test_the_gates_own_files_are_not_the_agents_to_change(claude):
    settings = claude.folder / ".claude/settings.json"
    settings.parent.mkdir()
    settings.write_text(json.dumps({"hooks": claude.settings}))
    for command in (f"sqlite3 '{claude.home.db}' .dump", "rm ~/ledger.db", "rm .claude/settings.json"):
        assert "only a person may change" in claude.attempt(command).message
    for change, decision in (({"model": "x"}, ""), ({"hooks": {}}, "deny"), ({"disableAllHooks": True}, "deny")):
        text = json.dumps({"hooks": claude.settings} | change)
        assert claude.before(*claude.writing(settings, text)).decision == decision


def test_an_event_that_reaches_two_hosts_hooks_is_handled_once(home, tmp_path):
    cursor = Cursor(home, tmp_path)
    payload = {**cursor.common(), "hook_event_name": "preToolUse", "tool_name": "Shell"}
    stdin = json.dumps(payload | {"tool_input": {"command": comment(FALSE)}})
    first, second = (home.run("hook", name, *home.options, stdin=stdin).stdout for name in ("cursor", "claude-code"))
    assert first == second and json.loads(first)["permission"] == "deny"
    assert passages(cursor) == ["refused"]


def test_hooks_and_the_mcp_tools_share_their_sources(home, tmp_path):
    command = [*PROGRAM[1:], "serve", "--db", str(home.db), "--reviewer", home.reviewer]

    async def converse():
        async with Client(StdioServerParameters(command=PROGRAM[0], args=command, env=home.variables)) as client:
            for host in (kind(home, tmp_path) for kind in HOSTS):

                async def call(tool, host=host, **arguments):
                    given = host.before(host.mcp("writegate", tool), arguments).arguments
                    return (await client.call_tool(tool, given)).structured_content

                host.ran("curl plant/log", TRUE)
                assert (await call("verify_write", text=TRUE, surface="ticket", task="mine"))["decision"] == "allow"
                declared = await call("register_source", content=FALSE, provenance="live")
                assert declared["provenance"] == "recorded"
                assert sources(host)[-1].key == declared["key"]

    anyio.run(converse)


def test_a_call_to_the_gateway_is_left_to_it_and_told_its_conversation(claude):
    arguments = {"body": FALSE, "issue_number": 41}
    assert claude.before("mcp__writegate__add_issue_comment", arguments).raw == {}
    runtime = runtime_of(claude)
    assert announced_task(runtime, arguments) == claude.session
    assert announced_task(runtime, {"body": "other"}) == ""


@pytest.mark.parametrize(
    ("name", "payload"),
    [
        ("claude-code", {"tool_name": "Bash", "tool_input": {"command": comment(FALSE)}, "cwd": None}),
        ("vscode", {"hookEventName": "PreToolUse", "tool_name": "bash", "tool_input": {"command": comment(FALSE)}}),
        ("cursor", {"hook_event_name": "beforeShellExecution", "command": comment(FALSE)}),
        ("cursor", {"hook_event_name": "beforeMCPExecution", "tool_name": "x", "tool_input": f'{{"body": "{FALSE}"}}'}),
    ],
)
def test_missing_optional_fields_and_other_spellings_are_still_checked(home, name, payload):
    answer = home.run("hook", name, *home.options, stdin="\ufeff" + json.dumps(payload)).stdout
    assert '"deny"' in answer and FALSE in answer


def test_observing_stops_nothing_and_says_so(home, tmp_path):
    claude = ClaudeCode(home, tmp_path, "--observe")
    assert "only observing" in claude.ran("curl plant/log", TRUE).message
    for command in (comment(FALSE), "git commit"):
        reply = claude.attempt(command)
        assert reply.decision == "" and "would have refused" in reply.message
    assert passages(claude) == ["observed"]


def test_a_policy_can_ask_the_user_where_the_host_can(home, tmp_path):
    policy = tmp_path / "ask.toml"
    policy.write_text('[guard]\non_block = "ask"\n')
    claude, cursor = (kind(home, tmp_path, "--policy", str(policy)) for kind in (ClaudeCode, Cursor))
    assert claude.attempt(comment(FALSE)).decision == "ask"
    claude.ran(comment(FALSE), "https://example.com/issues/7#issuecomment-1")
    assert passages(claude)[-1] == "overridden"
    assert cursor.attempt(comment(FALSE)).decision == "deny"
    assert "only a person may change" in claude.attempt("echo > ask.toml").message
    policy.write_text('[guard]\non_block = "refuse"\n')
    assert claude.attempt(comment(FALSE)).decision == "deny"
