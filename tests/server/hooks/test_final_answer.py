import json

import anyio
import pytest

from hook_hosts import Home
from saved_transcripts import CopilotTranscript
from scripted_reviewers import program
from writegate.hooks.answers import render
from writegate.hooks.config import HOSTS, hook_settings
from writegate.hooks.events import read_event
from writegate.hooks.responder import Responder
from writegate_tools.guard import Guard
from writegate_tools.runtime import Runtime, Settings

TRUE, FALSE = "The night shift replaced the cracked valve.", "The auditors approved the new furnace."
REVIEWER = """
material = json.loads(sys.stdin.read().partition("\\nInput:\\n")[2])
claims = []
for claim in material["claims"]:
    words = claim["claim"]
    quotes = [{"source": s["key"], "text": words} for s in material["sources"] if words in s["content"]]
    opinion = {"verdict": "supported" if quotes else "unsupported", "kind": "fact", "about": "other", "now": False}
    claims.append({"id": claim["id"], "quotes": quotes, "reason": "compared", **opinion})
print(json.dumps({"claims": claims}))
"""
READING = {"tool_name": "Bash", "tool_input": {"command": "boilerctl history"}, "tool_response": {"stdout": TRUE}}


class Chat:
    def __init__(self, folder, host="claude-code", reviewer=REVIEWER, observe=False, answers=True):
        self.host, self.runtime = host, Runtime(Settings(db=folder / "ledger.db", reviewer=program(folder, reviewer)))
        self.responder = Responder(Guard(self.runtime, observe), answers)

    def lines(self, name, **fields):
        event = read_event(self.host, json.dumps({"session_id": "s", "hook_event_name": name, **fields}).encode())
        return [json.loads(line) for line in render(event, anyio.run(self.responder.respond, event)).splitlines()]

    def send(self, name, **fields):
        [answer] = self.lines(name, **fields)
        return answer

    def work(self):
        self.send("UserPromptSubmit", prompt="Look at the boiler.")
        self.send("PostToolUse", **READING)
        return self

    def stop(self, text, **fields):
        return self.send("Stop", last_assistant_message=text, **fields)


@pytest.mark.parametrize("host", ["claude-code", "codex", "vscode"])
@pytest.mark.parametrize("active", [True, False])
def test_a_false_answer_is_sent_back_once_and_then_the_user_is_told(tmp_path, host, active):
    chat = Chat(tmp_path, host).work()
    first = chat.stop(FALSE)
    assert first["decision"] == "block"
    assert FALSE in first["reason"]
    for _ in range(2):
        again = chat.stop(FALSE, stop_hook_active=active)
        assert again.keys() == {"systemMessage"}
        assert FALSE in again["systemMessage"]
    assert chat.work().stop(FALSE)["decision"] == "block"


def test_working_after_being_sent_back_starts_no_loop(tmp_path):
    chat = Chat(tmp_path).work()
    chat.stop(FALSE)
    chat.send("PostToolUse", **READING)
    assert "decision" not in chat.stop(FALSE)
    assert chat.stop(TRUE) == {}


def test_feedback_that_comes_back_as_a_prompt_is_no_evidence_and_no_new_turn(tmp_path):
    chat = Chat(tmp_path, "codex").work()
    chat.send("UserPromptSubmit", prompt=f"<hook_prompt>{chat.stop(FALSE)['reason']}</hook_prompt>")
    assert chat.stop(FALSE).keys() == {"systemMessage"}


def test_only_a_turn_that_did_work_is_checked(tmp_path):
    chat = Chat(tmp_path)
    assert chat.stop(FALSE) == {}
    chat.work().stop(TRUE)
    chat.send("UserPromptSubmit", prompt="Tell me a story.")
    assert chat.stop(FALSE) == {}
    chat.work().send("UserPromptSubmit", prompt="And be quick.")
    assert chat.stop(FALSE)["decision"] == "block"


def test_work_is_not_forgotten_when_the_warm_process_restarts(tmp_path):
    Chat(tmp_path).work()
    assert Chat(tmp_path).stop(FALSE)["decision"] == "block"


def test_nothing_is_checked_unless_asked_for_and_nothing_sent_back_while_observing(tmp_path):
    assert Chat(tmp_path, answers=False).work().stop(FALSE) == {}
    assert Chat(tmp_path, observe=True).work().stop(FALSE).keys() == {"systemMessage"}


@pytest.mark.parametrize("text", [FALSE, None, "word " * 30_000], ids=["reviewer fails", "no text", "too long"])
def test_what_could_not_be_checked_is_told_and_not_sent_back(tmp_path, text):
    answer = Chat(tmp_path, reviewer="sys.exit(1)").work().stop(text)
    assert answer.keys() == {"systemMessage"}
    assert "not a pass" in answer["systemMessage"]


def test_each_sub_agent_is_sent_back_once_and_the_hosts_own_helpers_never(tmp_path):
    chat = Chat(tmp_path).work()
    answers = [chat.send("SubagentStop", agent_id=agent, last_assistant_message=FALSE) for agent in "aab"]
    assert [answer.get("decision") for answer in answers] == ["block", None, "block"]
    assert chat.send("SubagentStop", agent_id="c", agent_type="", last_assistant_message=FALSE) == {}
    assert chat.stop(FALSE)["decision"] == "block"


def test_a_report_that_is_handed_back_through_a_tool_is_refused_once(tmp_path):
    chat, call = Chat(tmp_path).work(), {"tool_name": "SubagentHandback", "tool_input": {"message": FALSE}}
    assert chat.send("PreToolUse", **call)["hookSpecificOutput"]["permissionDecision"] == "deny"
    assert chat.send("PreToolUse", **call).keys() == {"systemMessage"}


def test_copilots_answer_is_read_from_its_transcript(tmp_path):
    chat, talk = Chat(tmp_path, "copilot").work(), CopilotTranscript()
    talk.say(FALSE)
    fields = {"stopReason": "end_turn", "transcriptPath": str(talk.save(tmp_path / "events.jsonl"))}
    assert chat.send(None, **fields)["decision"] == "block"
    progress, answer = chat.lines(None, **fields)
    assert (progress["type"], answer) == ("progress", {})
    assert chat.send(None, agentName="explore", response=FALSE, **fields)["decision"] == "block"


def test_cursors_answer_comes_before_its_stop(tmp_path):
    chat = Chat(tmp_path, "cursor").work()
    chat.send("afterAgentResponse", text=FALSE)
    assert chat.send("stop", status="aborted", loop_count=0) == {}
    assert FALSE in chat.send("stop", status="completed", loop_count=0)["followup_message"]
    chat.send("afterAgentResponse", text=FALSE)
    assert chat.send("stop", status="completed", loop_count=1) == {}


@pytest.mark.parametrize("host", HOSTS)
def test_stop_hooks_are_added_only_when_asked_for_and_never_fail_closed(host):
    plain, full = (hook_settings(host, ["writegate", "hook", host, *more])["hooks"] for more in ([], ["--answers"]))
    added = {event: entries for event, entries in full.items() if event not in plain}
    assert sum("stop" in event.lower() for event in added) == 2
    assert not any(mark in json.dumps(added) for mark in ("exit 2", "failClosed", "onFailure"))


def test_the_installed_hook_sends_back_and_a_broken_one_lets_the_agent_stop(tmp_path):
    with Home(tmp_path) as home:
        home.variables = {name: str(tmp_path) for name in ("HOME", "USERPROFILE", "PATH")}
        options = ["--answers", "--db", home.db, "--reviewer", program(tmp_path, REVIEWER)]
        done = home.run("install", "claude-code", "--answers", "--db", home.db)
        assert done.returncode == 0, done.stderr
        [entry] = json.loads((tmp_path / ".claude/settings.json").read_text())["hooks"]["Stop"]
        assert "--answers" in entry["hooks"][0]["command"]

        def hook(*more, **fields):
            done = home.run("hook", "claude-code", *options, *more, stdin=json.dumps({"session_id": "s", **fields}))
            assert done.returncode == 0, done.stderr
            return json.loads(done.stdout)

        stop = {"hook_event_name": "Stop", "last_assistant_message": FALSE}
        hook(hook_event_name="PostToolUse", **READING)
        assert hook(**stop)["decision"] == "block"
        assert hook("--policy", "missing.toml", **stop).keys() == {"systemMessage"}
