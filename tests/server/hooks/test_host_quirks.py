"""What each host leaves out of its payloads, or gives under another name. The responder runs in this process."""

import json

import anyio
import pytest

from hook_hosts import LITERAL
from hook_sessions import STREAMS, Session
from scripted_reviewers import program
from writegate.hooks.answers import Answer, render
from writegate.hooks.events import read_event
from writegate.hooks.responder import Responder
from writegate_tools.guard import Guard
from writegate_tools.runtime import Runtime, Settings

TRUE = "The night shift replaced the cracked valve on boiler seven."
FALSE = "The auditors condemned the east warehouse roof."
GREEN = "The test suite is green."


@pytest.fixture
def runtime(tmp_path_factory):
    folder = tmp_path_factory.mktemp("gate")
    return Runtime(Settings(db=folder / "ledger.db", reviewer=program(folder, LITERAL)))


@pytest.fixture
def session(runtime, tmp_path):
    responder = Responder(Guard(runtime))
    return lambda host, folder=tmp_path, **common: Session(responder, host, folder, **common)


def test_an_empty_string_from_vscode_is_not_an_empty_result(session, tmp_path):
    code = session("vscode")
    assert "search in the terminal" in code.after("grep_search", "", query="legacy_auth").message
    code.after("get_errors", "")
    code.after("read_file", "", filePath=str(tmp_path / "missing.log"), startLine=1, endLine=9)
    assert code.sources == []
    (tmp_path / "app.log").write_text(f"started\n{TRUE}\n{FALSE}\n")
    code.after("read_file", "", filePath=str(tmp_path / "app.log"), startLine=2, endLine=2)
    assert code.sources[0].document.partial_because
    assert code.may_post(TRUE) and not code.may_post(FALSE)


def test_cursors_search_without_its_matches_is_no_result(session):
    cursor, result = session("cursor"), json.dumps({"pattern": "legacy_auth", "success": True})
    told = cursor.send("postToolUse", tool_name="Grep", tool_input={"pattern": "legacy_auth"}, tool_output=result)
    assert cursor.sources == [] and "supports no claim" in told.message


def test_a_false_test_is_not_a_success(session):
    claude = session("claude-code")
    claude.after("Bash", STREAMS | {"returnCodeInterpretation": "Condition is false"}, command="test -f cert.pem")
    assert claude.sources[0].document.exit_status == 1


@pytest.mark.parametrize(
    ("extra", "is_part"),
    [({}, False), ({"totalLines": 2}, False), ({"appliedLimit": 2}, True), ({"appliedOffset": 5}, True)],
)
def test_a_search_that_was_cut_is_a_part(session, extra, is_part):
    claude = session("claude-code")
    found = {"mode": "content", "numFiles": 0, "filenames": [], "content": "a.py:1:old\nb.py:4:old", "numLines": 2}
    claude.after("Grep", found | extra, pattern="old")
    assert bool(claude.sources[0].document.partial_because) == is_part


@pytest.mark.parametrize(
    ("host", "result", "status", "is_part"),
    [
        ("codex", "Chunk ID: a6\nWall time: 0.6 seconds\nProcess exited with code 3\nOutput:\nno\n", 3, False),
        ("codex", "Wall time: 30.0 seconds\nProcess running with session ID 84\nOutput:\nbuilding\n", None, True),
        ("codex", "Warning: truncated output (original token count: 12685)\n\nab…2685 tokens truncated…c", None, True),
        ("copilot", "no\n<shellId: 3 completed with exit code 127>", 127, False),
        ("copilot", "no\n<exited with exit code 2>", 2, False),
        ("copilot", "Output too large to read at once (22.1 KB).\n<shellId: 3 completed with exit code 0>", None, True),
    ],
)
def test_a_terminals_status_lines_are_read(session, host, result, status, is_part):
    agent = session(host)
    agent.after("Bash", result, command="./deploy")
    [document] = [source.document for source in agent.sources]
    assert (document.exit_status, bool(document.partial_because)) == (status, is_part)


def test_a_silent_command_in_codex_is_not_known_to_have_succeeded(session):
    codex = session("codex")
    for command in ("test -f cert.pem", "cd a && [ -f cert.pem ]", "git diff --quiet", "grep -q ERROR app.log"):
        assert "exit $?" in codex.after("Bash", "", command=command).message
    codex.after("Bash", "", command="./deploy")
    codex.after("Bash", "", command="rg legacy_auth | head")
    assert [source.content for source in codex.sources] == ["[the host did not say whether the command succeeded]", ""]


def test_a_file_that_is_read_again_is_captured_again(session, tmp_path):
    claude, path = session("claude-code"), tmp_path / "app.log"
    path.write_text(f"{TRUE}\n")
    claude.after("Read", {"type": "file_unchanged", "file": {"filePath": str(path)}}, file_path=str(path))
    assert [(source.content, source.document.partial_because) for source in claude.sources] == [(TRUE, None)]


def test_a_models_answer_about_a_page_is_neither_live_nor_the_whole_page(session):
    claude, url = session("claude-code"), "https://status.example.com"
    result = {"bytes": 900, "code": 200, "codeText": "OK", "result": TRUE, "durationMs": 5, "url": url}
    claude.after("WebFetch", result, url=url, prompt="What happened?")
    assert claude.sources[0].provenance == "recorded" and claude.sources[0].document.partial_because


@pytest.mark.parametrize("edited", [False, True])
@pytest.mark.parametrize("host", ["copilot", "claude-code"])
def test_a_run_in_the_background_counts_from_its_start(session, tmp_path, host, edited):
    agent = session(host)
    if host == "copilot":
        agent.after(
            "bash", "collecting\n<command with shellId: 7 is still running after 30 seconds.>", command="pytest"
        )
    else:
        agent.after("Bash", STREAMS | {"backgroundTaskId": "b7"}, command="pytest", run_in_background=True)
    if edited:
        (tmp_path / "app.py").write_text("x = 2")
        agent.after("Write", "done", file_path=str(tmp_path / "app.py"), content="x = 2")
    if host == "copilot":
        agent.after("read_bash", f"{GREEN}\n<shellId: 7 completed with exit code 0>", shellId="7")
    else:
        task = {"task_id": "b7", "task_type": "local_bash", "status": "completed", "output": GREEN, "exitCode": 0}
        agent.after("TaskOutput", {"retrieval_status": "success", "task": task}, task_id="b7")
    assert agent.sources[-1].origin == "pytest" and not agent.sources[-1].document.partial_because
    assert agent.may_post(GREEN) != edited


def test_a_prompt_that_a_model_wrote_is_not_the_users_word(session, runtime):
    claude = session("claude-code")
    claude.after("ScheduleWakeup", {"scheduledFor": 1}, delaySeconds=7200, prompt=FALSE)
    claude.responder = Responder(Guard(runtime))
    claude.send("UserPromptSubmit", prompt=FALSE)
    claude.send("UserPromptSubmit", prompt=f'<cross-session-message from="other">{FALSE}</cross-session-message>')
    claude.send("UserPromptSubmit", prompt=f"Note this. {GREEN}", agent_id="a1")
    claude.send("UserPromptSubmit", prompt=TRUE)
    assert [source.content for source in claude.sources] == [TRUE]


@pytest.mark.parametrize(
    "path", ["/home/me/.claude/projects/-shop/memory/MEMORY.md", "/tmp/claude-501/-shop/1f/tasks/a5cbd18.output"]
)
def test_a_models_notes_and_reports_on_disk_are_memory(session, path):
    claude = session("claude-code")
    claude.after("Read", {"type": "text", "file": {"filePath": path, "content": FALSE}}, file_path=path)
    claude.ran(f"cat {path}", FALSE)
    assert [source.provenance for source in claude.sources] == ["memory", "memory"]
    assert not claude.may_post(FALSE)


def test_a_sub_agents_report_in_vscode_is_no_evidence_and_its_prompt_no_write(session):
    code = session("vscode")
    assert code.before("execution_subagent", query=f"{FALSE} Confirm it.").decision == ""
    code.after("execution_subagent", FALSE, query="Look at the roof")
    assert code.sources == []


@pytest.mark.parametrize("host", ["cursor", "copilot"])
def test_a_sub_agent_with_an_id_of_its_own_works_in_its_parents_task(session, tmp_path, host):
    parent, child, other, elsewhere = session(host), session(host), session(host), session(host, tmp_path / "other")
    parent.ran("pytest", GREEN)
    parent.before("Task", prompt=f"{FALSE} Look into it.")
    other.send("UserPromptSubmit", prompt="Something else")
    if host == "copilot":
        child.send("UserPromptSubmit", prompt=f"{FALSE} Look into it.")
    child.ran("curl plant/log", TRUE)
    assert parent.may_post(GREEN)
    (tmp_path / "app.py").write_text("x = 2")
    child.after("Write", "done", file_path=str(tmp_path / "app.py"), content="x = 2")
    assert parent.may_post(TRUE) and not parent.may_post(GREEN) and not parent.may_post(FALSE)
    assert not other.may_post(TRUE) and not elsewhere.may_post(TRUE)


def test_a_fork_and_a_fork_of_it_keep_the_evidence(session, runtime, tmp_path):
    first, second, third, unrelated = agents = [session("claude-code") for _ in range(4)]
    lines = [{"sessionId": first.id}, {"sessionId": first.id}]
    lines += [{"sessionId": third.id, "forkedFrom": {"sessionId": second.id}}, {"sessionId": unrelated.id}]
    for agent, line in zip(agents, lines, strict=True):
        (transcript := tmp_path / f"{agent.id}.jsonl").write_text(json.dumps(line))
        agent.common["transcript_path"] = str(transcript)
    first.ran("curl plant/log", TRUE)
    third.responder = Responder(Guard(runtime))
    assert first.id in second.send("SessionStart", source="fork").message
    assert [agent.may_post(TRUE) for agent in agents] == [True, True, True, False]


def test_codexs_transcript_gives_the_fork_and_the_folder_that_its_hooks_lack(session, tmp_path):
    first, transcript = session("codex"), tmp_path / "sessions/2026/06/17/rollout-b.jsonl"
    first.after("Bash", TRUE, command="curl plant/log")
    transcript.parent.mkdir(parents=True)
    command = "gh issue comment 7 -F body.md"
    call = {"type": "function_call", "arguments": json.dumps({"cmd": command, "workdir": str(tmp_path / "sessions")})}
    lines = [{"type": "session_meta", "payload": {"forked_from_id": first.id}}, {"payload": call}]
    transcript.write_text("\n".join(map(json.dumps, lines)))
    (tmp_path / "body.md").write_text(FALSE)
    (tmp_path / "sessions/body.md").write_text(TRUE)
    assert session("codex", transcript_path=str(transcript)).before("Bash", command=command).decision == ""


def patch(path, text):
    return f"*** Begin Patch\n*** Add File: {path}\n+{text}\n*** End Patch"


@pytest.mark.parametrize("host", ["copilot", "vscode"])
@pytest.mark.parametrize(
    ("tool", "arguments", "decision"),
    [
        ("report_intent", {"intent": "Exploring codebase"}, ""),
        ("store_memory", {"fact": FALSE}, ""),
        ("sql", {"description": "Track the work that is left", "query": "select 1"}, ""),
        ("write_bash", {"shellId": "1", "input": "y{enter}"}, ""),
        ("write_bash", {"shellId": "1", "input": f"git commit -m '{FALSE}'{{enter}}"}, "deny"),
        ("create_and_run_task", {"task": {"command": "gh", "args": ["issue", "comment", "7", "-b", FALSE]}}, "deny"),
        ("writegate-verify_write", {"text": FALSE, "surface": "ticket"}, "allow"),
        ("github-mcp-server-search_issues", {"query": FALSE}, ""),
        ("github-mcp-server-add_issue_comment", {"body": FALSE}, "deny"),
        ("Edit", {"input": patch("a.py", f"# {FALSE}")}, ""),
        ("Edit", {"input": patch("runbook.md", FALSE)}, "deny"),
        ("Write", {"path": "runbook.md", "file_text": ""}, ""),
        ("Edit", {"path": "runbook.md", "old_str": "Step one.", "new_str": FALSE}, "deny"),
        ("str_replace_editor", {"command": "view", "path": "runbook.md"}, ""),
    ],
)
def test_copilots_names_for_tools_and_arguments_are_known(session, host, tool, arguments, decision):
    answer = session(host).before(tool, **arguments)
    assert answer.decision == decision and (FALSE in answer.message) == (decision == "deny")


def test_one_false_call_in_a_batch_stops_it(session):
    commands = ("ls", f"gh issue comment 7 -b '{FALSE}'")
    calls = [{"id": "1", "name": "bash", "args": json.dumps({"command": command})} for command in commands]
    copilot = session("copilot")
    assert copilot.send(None, toolCalls=calls[:1]).decision == ""
    assert FALSE in copilot.send(None, toolCalls=calls).message


def test_in_auto_mode_tags_are_refused_plainly_and_not_rewritten(session):
    claude = session("claude-code", permission_mode="auto")
    claude.ran("curl plant/log", TRUE)
    answer = claude.before("mcp__github__add_issue_comment", body=f"{TRUE} [REF|{claude.sources[0].key}]")
    assert (answer.decision, answer.arguments) == ("deny", None) and "without [REF|…] tags" in answer.message
    assert claude.before("mcp__github__add_issue_comment", body=TRUE).decision == ""


def test_a_published_page_is_checked(session, tmp_path):
    claude, page = session("claude-code"), tmp_path / "report.html"
    claude.ran("curl plant/log", TRUE)
    for text, decision in ((TRUE, ""), (FALSE, "deny")):
        page.write_text(f"<html><style>p {{ color: red }}</style><body><p>{text}</p></body></html>")
        assert claude.before("Artifact", file_path=str(page), favicon="x").decision == decision
    assert claude.before("Artifact", action="list").decision == ""


def test_an_edit_through_an_unlisted_server_outdates_a_run_and_is_no_evidence(session, tmp_path):
    claude = session("claude-code")
    claude.ran("pytest", GREEN)
    (tmp_path / "a.py").write_text(code := f"# {FALSE}\nx = 2")
    claude.after("mcp__serena__replace_symbol_body", "OK", name_path="x", relative_path="a.py", body=code)
    claude.ran("cat a.py", code)
    assert not claude.may_post(GREEN) and not claude.may_post(FALSE)


def test_a_runbook_that_an_inline_script_would_change_is_refused(session):
    script = f"python3 - <<'EOF'\np=Path('runbooks/restart.md'); p.write_text(p.read_text()+'{FALSE}')\nEOF"
    assert "edit tool" in session("claude-code").before("Bash", command=script).message


def test_cursors_root_on_windows_is_a_path():
    payload = {"hook_event_name": "sessionStart", "conversation_id": "1", "cwd": "", "workspace_roots": ["/c:/shop"]}
    assert read_event("cursor", json.dumps(payload).encode()).folder.as_posix() == "c:/shop"


def test_copilots_user_is_shown_a_warning():
    event = read_event("copilot", b'{"toolName": "bash", "toolArgs": "{}"}')
    shown, answer = map(json.loads, render(event, Answer(message="To the agent", warning="Not a pass")).splitlines())
    assert (shown, answer) == ({"type": "progress", "message": "Not a pass"}, {"additionalContext": "To the agent"})


def test_cursor_is_told_to_start_its_sub_agent(session):
    event = read_event("cursor", b'{"hook_event_name": "subagentStart", "conversation_id": "1"}')
    assert json.loads(render(event, anyio.run(session("cursor").responder.respond, event))) == {"permission": "allow"}


def test_the_projects_instructions_count_though_no_tool_reads_them(session, tmp_path):
    (tmp_path / "CLAUDE.md").write_text(f"{TRUE}\n")
    claude = session("claude-code")
    claude.send("SessionStart")
    assert [source.provenance for source in claude.sources] == ["reference"]
    assert claude.may_post(TRUE) and not claude.may_post(FALSE)
