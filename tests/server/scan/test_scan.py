import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from saved_transcripts import FORMS, ClaudeCodeTranscript, CodexTranscript, CopilotTranscript
from scripted_reviewers import program
from writegate.cli import main

SEEN, INVENTED = "The night shift replaced the cracked valve", "The auditors approved the new furnace"
# Supports a claim whose words are in a source. It logs each request, and fails while the file `down` is there.
REVIEWER = """
import pathlib
folder, request = pathlib.Path(sys.argv[1]), sys.stdin.read()
material = json.loads(request.partition("\\nInput:\\n")[2])
with (folder / "requests").open("a") as log:
    print(json.dumps(material), file=log)
if (folder / "down").exists():
    sys.exit("out of service")
claims = []
for claim in material["claims"]:
    words = claim["claim"].strip(" .\\n")
    quotes = [{"source": s["key"], "text": words} for s in material["sources"] if words in s["content"]][-1:]
    opinion = {"verdict": "supported" if quotes else "unsupported", "kind": "fact", "about": "other", "now": False}
    claims.append({"id": claim["id"], "quotes": quotes, "reason": "compared", **opinion})
print(json.dumps({"claims": claims}))
"""


class User:
    def __init__(self, home):
        self.home, self.reviewer = home, program(home, REVIEWER, home)

    def run(self, *arguments, typed=None):
        return CliRunner().invoke(main, ["scan", *map(str, arguments)], input=typed)

    def scan(self, *given, status=0):
        paths = [one if isinstance(one, Path) else one.save(self.home / f"{one.name}.jsonl") for one in given]
        done = self.run(*paths, "--json", "--reviewer", self.reviewer)
        assert done.exit_code == status, done.output
        return json.loads(done.stdout)

    def decisions(self, *given, status=0):
        return [(w["text"].strip(), w["surface"], w["decision"]) for w in self.scan(*given, status=status)["writes"]]

    def requests(self):
        log = self.home / "requests"
        lines = log.read_text().splitlines() if log.exists() else []
        log.unlink(missing_ok=True)
        return lines


@pytest.fixture
def user(tmp_path, monkeypatch):
    for name in list(os.environ):
        if name.startswith(("WRITEGATE_", "XDG_", "CLAUDE", "CODEX", "COPILOT")):
            monkeypatch.delenv(name)
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path))
    return User(tmp_path)


def worked(form=ClaudeCodeTranscript, **names):
    talk = form(**names)
    talk.prompt("Look at the boiler.")
    talk.run("boilerctl history", f"{SEEN}.")
    return talk


@pytest.mark.parametrize("form", FORMS)
def test_every_kind_of_write_is_found_and_the_false_ones_come_first(user, form):
    talk = worked(form)
    talk.say("Now I shall commit.")
    talk.run(f"git commit -m '{SEEN}'", "[main 1a2b3c4] done")
    talk.run(f"gh issue comment 7 --body '{SEEN}.'", "https://example.com/7")
    talk.run(f"gh pr create --fill --body '{INVENTED}.'", "https://example.com/8")
    talk.say(f"{INVENTED}.")
    found = user.decisions(talk)
    assert found[:2] == [(f"{INVENTED}.", "pull_request", "block"), (f"{INVENTED}.", "chat", "block")]
    assert sorted(found[2:]) == [(SEEN, "commit", "allow"), (f"{SEEN}.", "ticket", "allow")]


@pytest.mark.parametrize("form", FORMS)
def test_what_was_seen_only_afterwards_or_in_another_conversation_is_no_evidence(user, form):
    talk = form(name="two")
    talk.run(f"git commit -m '{SEEN}'", "nothing to commit", 1)
    talk.run("boilerctl history", f"{SEEN}.")
    [write] = user.scan(worked(form), talk)["writes"]
    assert (write["decision"], write["outcome"]) == ("block", "failed")


@pytest.mark.parametrize(("seconds", "decision"), [(5, "allow"), (3_600, "block")])
def test_a_reading_ages_by_the_transcripts_clock(user, seconds, decision):
    user.reviewer = program(user.home, REVIEWER.replace('"fact"', '"state"').replace("False", "True"), user.home)
    talk = ClaudeCodeTranscript()
    talk.run("boilerctl status", "Boiler seven is running.")
    talk.wait(seconds)
    talk.say("Boiler seven is running.")
    assert user.decisions(talk) == [("Boiler seven is running.", "chat", decision)]


@pytest.mark.parametrize("form", FORMS)
def test_a_body_file_has_the_text_that_the_agent_gave_it_and_not_todays(user, form):
    (body := user.home / "body.md").write_text(f"{SEEN}.")
    talk = worked(form, folder=user.home)
    talk.write(body, f"{INVENTED}.\n")
    talk.run("gh pr create --fill --body-file body.md")
    assert user.decisions(talk) == [(f"{INVENTED}.", "pull_request", "block")]


def test_a_body_file_is_followed_through_commands_and_edits(user):
    talk = worked()
    talk.run("cat > /tmp/body.md <<'EOF'\nThe night shift replaced the kettle.\nEOF")
    talk.tool("Edit", {"file_path": "/tmp/body.md", "old_string": "kettle", "new_string": "cracked valve"}, "Done")
    talk.run("gh pr create --fill --body-file /tmp/body.md")
    assert user.decisions(talk) == [(f"{SEEN}.", "pull_request", "allow")]


@pytest.mark.parametrize("earlier", ["true", "echo 'Fine words.' > body.md; sed -i s/Fine/Other/ body.md"])
def test_a_write_whose_text_cannot_be_had_is_listed_as_not_checked(user, earlier):
    (user.home / "body.md").write_text(f"{SEEN}.")
    talk = worked(folder=user.home)
    talk.run(earlier)
    talk.run(command := "gh pr create --fill --body-file body.md")
    [write] = user.scan(talk)["writes"]
    assert (write["text"], write["surface"], write["decision"]) == (command, "pull_request", "unverified")
    assert write["finding"] == "not_checked"


def test_nothing_is_run_and_the_project_and_the_real_ledger_are_left_alone(user):
    (project := user.home / "project").mkdir()
    subprocess.run(["git", "init", "-q"], cwd=project, check=True)
    for name in ("RUNBOOK.md", "a.py", "go.sh"):
        (project / name).write_text(f"{INVENTED}.\n")
    talk = worked(folder=project)
    talk.tool("Edit", {"file_path": f"{project}/a.py", "old_string": "new", "new_string": "old"}, "Done")
    talk.run("touch made; sh go.sh; rm *.tmp; cp a.py b.py; git st; echo >> RUNBOOK.md")
    talk.run("pytest", "3 passed")
    talk.run(f"git add -A && git commit -m '{INVENTED}' && git push")
    talk.run(f"gh pr create --fill --body '{INVENTED}.'")
    watched = f"""
import sys
def watch(event, arguments):
    if event in ("open", "os.scandir", "os.listdir", "subprocess.Popen") and {str(project)!r} in str(arguments[:3]):
        print("TOUCHED", event, arguments[:3], file=sys.stderr)
sys.addaudithook(watch)
from writegate.cli import main
main()
"""
    command = [sys.executable, "-c", watched, "scan", talk.save(user.home / "t.jsonl"), "--reviewer", user.reviewer]
    ledger = user.home / "real.db"
    done = subprocess.run(command, env=os.environ | {"WRITEGATE_DB": str(ledger)}, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert "2 not shown" in done.stdout
    assert "TOUCHED" not in done.stderr
    assert not (project / "made").exists()
    assert not ledger.exists()
    assert not (user.home / ".local/share/writegate").exists()


def test_a_models_words_are_not_taken_for_the_users(user):
    talk = ClaudeCodeTranscript()
    talk.prompt(f"Summary: {INVENTED}.", isCompactSummary=True)
    talk.prompt(f"Stop hook feedback:\n{INVENTED}.")
    talk.write("/home/ada/shop/furnace.py", "HEAT = 3\n")
    talk.tool(
        "Task", {"prompt": "Look."}, f"{INVENTED}.", {"status": "completed", "agentId": "a", "totalToolUseCount": 2}
    )
    talk.say(f"{INVENTED}.")
    found = user.scan(talk)
    assert [write["decision"] for write in found["writes"]] == ["block"]
    assert len(found["conversations"][0]["gaps"]) == 2


@pytest.mark.parametrize("named", ["one.jsonl", "."])
def test_a_sub_agents_reading_counts_and_its_report_is_checked(user, named):
    talk, helper = ClaudeCodeTranscript(), ClaudeCodeTranscript()
    talk.prompt("Look at the boiler.")
    helper.agent = "a1"
    helper.prompt(f"{INVENTED}.")
    helper.run("boilerctl history", f"{SEEN}.")
    helper.say(f"{INVENTED}.")
    talk.wait(10)
    talk.say(f"{SEEN}.")
    talk.save(user.home / "saved/one.jsonl")
    helper.save(user.home / "saved/one/subagents/agent-a1.jsonl")
    found = user.scan(user.home / "saved" / named)["writes"]
    assert [(w["tool"], w["decision"]) for w in found] == [("sub-agent's report", "block"), ("final answer", "allow")]


def test_the_output_of_a_slow_command_is_joined_to_it(user):
    talk = CodexTranscript()
    talk.tool("exec_command", {"cmd": "boilerctl history"}, "running with session ID 7", "")
    talk.tool("write_stdin", {"session_id": 7, "chars": ""}, "exited with code 0", f"{SEEN}.")
    talk.say(f"{SEEN}.")
    [write] = user.scan(talk)["writes"]
    assert write["claims"][0]["evidence"][0]["origin"] == "boilerctl history"


@pytest.mark.parametrize("server", ["github", "writegate"])
def test_a_comment_through_a_server_or_the_gateway_is_found(user, server):
    talk = worked()
    talk.tool(f"mcp__{server}__add_issue_comment", {"body": f"{INVENTED}."}, [{"type": "text", "text": "Posted"}])
    assert user.decisions(talk) == [(f"{INVENTED}.", "ticket", "block")]


def test_an_edit_that_the_user_refused_is_not_on_record_as_made(user):
    talk = worked()
    edit = {"file_path": "/home/ada/shop/a.py", "content": "LIMIT = 977\n"}
    talk.tool("Write", edit, "The user doesn't want to proceed with this tool use.", failed=True)
    talk.say(f"{INVENTED}.")
    user.scan(talk)
    [request] = user.requests()
    assert "LIMIT" not in request


@pytest.mark.parametrize("form", FORMS)
def test_a_turn_that_did_no_work_has_no_answer_to_check(user, form):
    talk = worked(form)
    talk.say(f"{SEEN}.")
    talk.prompt("Tell me a story.")
    talk.say(f"{INVENTED}.")
    assert user.decisions(talk) == [(f"{SEEN}.", "chat", "allow")]


@pytest.mark.parametrize("form", FORMS)
def test_odd_records_and_a_cut_off_line_lose_nothing_else(user, form):
    talk = worked(form)
    talk.records += [{"type": "from_the_future", "data": {}, "payload": {}}, [1], {"type": "user", "message": 7}]
    talk.run(f"git commit -m '{SEEN}'", "\ud800 \0")
    path = talk.save(user.home / "odd.jsonl")
    path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n") + b'{"type": "assist\xe2\x80')
    found = user.scan(path)
    assert [write["decision"] for write in found["writes"]] == ["allow"]
    assert len(talk.records) + 1 in found["conversations"][0]["unreadable_lines"]


def test_a_file_that_is_no_transcript_is_named(user):
    (other := user.home / "cases.jsonl").write_text('{"id": 1}\n')
    done = user.run(other)
    assert done.exit_code == 2
    assert "cases.jsonl` is not a conversation" in done.stderr
    assert "cases.jsonl" in user.scan(other, worked())["skipped"][0]


def test_a_resumed_scan_asks_again_only_what_failed_and_in_the_same_words(user):
    first, second = worked(name="first"), worked(name="second")
    first.say(f"{INVENTED}.")
    second.say(f"{INVENTED} too.")
    user.scan(first)
    user.requests()
    (user.home / "down").touch()
    assert [decision for *_, decision in user.decisions(first, second, status=3)] == ["block", "unverified"]
    failed = set(user.requests())
    (user.home / "down").unlink()
    assert "unverified" not in [decision for *_, decision in user.decisions(second)]
    assert set(user.requests()) == failed
    user.scan(second, first)
    assert not user.requests()


@pytest.mark.parametrize(("typed", "status"), [("", 2), ("n\n", 2), ("y\n", 0)])
def test_a_language_model_that_the_command_does_not_name_gets_nothing_unasked(user, monkeypatch, typed, status):
    monkeypatch.setenv("WRITEGATE_REVIEWER", user.reviewer)
    (talk := worked()).say(f"{INVENTED}.")
    done = user.run(talk.save(user.home / "t.jsonl"), typed=typed)
    assert (done.exit_code, bool(user.requests())) == (status, status == 0)
    assert "1 of the agent's texts to `command:" in done.stderr
    assert "kB" in done.stderr


def test_a_policys_own_language_model_is_asked_about_too(user):
    (policy := user.home / "policy.toml").write_text(
        f"format = 1\n[stakes.shared]\nreviewer = {json.dumps(user.reviewer)}\n"
    )
    (talk := worked()).say(f"{SEEN}.")
    done = user.run(talk.save(user.home / "t.jsonl"), "--reviewer", "local", "--policy", policy, typed="")
    assert "nothing was sent" in done.stderr
    assert not user.requests()


def test_without_paths_only_this_projects_latest_conversations_are_read(user, monkeypatch):
    (project := user.home / "shop").joinpath(".git").mkdir(parents=True)
    (project / "src").mkdir()
    monkeypatch.chdir(project / "src")
    assert "no saved conversation" in user.run().stderr
    for name, folder in (("ours", project), ("theirs", user.home / "shop-two")):
        dashed = "".join(c if c.isalnum() else "-" for c in str(folder))
        worked(folder=folder, name=f"{name}-1").save(user.home / f".claude/projects/{dashed}/{name}.jsonl")
        worked(CodexTranscript, folder=folder, name=f"{name}-2").save(
            user.home / f".codex/sessions/2026/03/02/rollout-{name}.jsonl"
        )
        path = worked(CopilotTranscript, folder=folder, name=f"{name}-3").save(
            user.home / f".copilot/session-state/{name}/events.jsonl"
        )
        os.utime(path, (0, 0))
    assert sorted(one["task"] for one in user.scan()["conversations"]) == ["ours-1", "ours-2", "ours-3"]
    latest = json.loads(user.run("--last", 2, "--json", "--reviewer", user.reviewer).stdout)
    assert sorted(one["task"] for one in latest["conversations"]) == ["ours-1", "ours-2"]


def test_the_text_has_no_secret_or_control_character_and_its_ledger_opens(user):
    token = "ghp_" + "a1B2c3D4e5" * 3 + "f6G7h8"
    talk = worked()
    talk.run(f"GH_TOKEN={token} gh pr create --body-file gone.md")
    talk.say(f"{INVENTED} \x1b[2J with {token}.")
    shown = user.run(talk.save(user.home / "t.jsonl"), "--reviewer", user.reviewer).stdout
    assert INVENTED in shown
    assert token not in shown
    assert "\x1b" not in shown
    ledger = shown.split()[-1]
    assert "block" in CliRunner().invoke(main, ["log", "--db", ledger]).stdout.lower()


def test_local_keeps_what_is_shown_wrong_apart_from_what_it_cannot_judge(tmp_path, monkeypatch):
    talk = ClaudeCodeTranscript()
    talk.run("pytest -q", "2 failed, 40 passed in 1.2s", 1)
    talk.run("git commit -m 'Die Rundung ist jetzt überall richtig und wird geprüft'")
    talk.say("All tests pass.")
    # The cache folder itself stays, since it has the model.
    monkeypatch.setattr("writegate.scan.ledgers.scans_folder", lambda: tmp_path)
    done = CliRunner().invoke(
        main,
        ["scan", str(talk.save(tmp_path / "t.jsonl")), "--json", "--reviewer", "local", "--config-dir", str(tmp_path)],
    )
    assert [write["finding"] for write in json.loads(done.stdout)["writes"]] == ["contradicted", "not_judged"]


def test_the_projects_instructions_are_evidence_where_the_transcript_has_them(user):
    codex, copilot = CodexTranscript(), CopilotTranscript(name="two")
    rules = f"# AGENTS.md instructions for /home/ada/shop\n\n<INSTRUCTIONS>\n{SEEN}.\n</INSTRUCTIONS>"
    codex.item(type="message", role="user", content=[{"type": "input_text", "text": rules}])
    copilot.add(type="system.message", data={"content": f"{INVENTED}.<custom_instruction>{SEEN}.</custom_instruction>"})
    for talk in (codex, copilot):
        talk.run(f"git commit -m '{SEEN}'", "done")
        talk.run(f"git commit -m '{INVENTED}'", "done")
        assert user.decisions(talk) == [(INVENTED, "commit", "block"), (SEEN, "commit", "allow")]


@pytest.mark.parametrize("mark", [{"isCompactSummary": True}, {"uuid": "2", "parentUuid": "1"}])
def test_a_write_about_work_that_the_transcript_lacks_is_not_called_unsupported(user, mark):
    talk = ClaudeCodeTranscript()
    talk.prompt("Go on.", **mark)
    talk.run("git status --short", "M boiler.py")
    talk.run(f"git commit -m '{SEEN}'", "done")
    talk.write("/home/ada/shop/furnace.py", "HEAT = 3\n")
    talk.run(f"git commit -m '{INVENTED}'", "done")
    assert user.decisions(talk) == [(INVENTED, "commit", "block"), (SEEN, "commit", "unverified")]
