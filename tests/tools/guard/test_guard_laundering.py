"""The agent's own words are not evidence when they come back, and everyone else's still are."""

import json

import anyio
import pytest

from guarded_agent import FALSE, TRUE, guarded_fixture, guarded_with_fixture, verdicts  # noqa: F401
from writegate_tools import limits

ISSUE = {"owner": "acme", "repo": "shop", "issue_number": 7}


def lacks(source, words="4,817"):
    return source is None or words not in source.content


def test_the_same_words_from_a_real_system_pass(guarded):
    guarded.see(FALSE)
    assert guarded.comment(FALSE).passes


@pytest.mark.parametrize(
    "command",
    [
        f"echo '{FALSE}'",
        "printf '%s lost %s orders.' 'The failover at 09:12' 4,817",
        f'date && echo "{FALSE}"',
        f"cat <<'EOF'\n{FALSE}\nEOF",
        f'NOTE="{FALSE}"; echo $NOTE',
        f"python3 -c \"print('{FALSE}')\"",
        f'python3 - <<EOF\nprint("{FALSE}")\nEOF',
        f"psql -c \"select '{FALSE}'\"",
    ],
)
def test_what_a_command_prints_of_its_own_is_not_evidence(guarded, command):
    assert lacks(guarded.run(command, FALSE))
    assert not guarded.comment(FALSE).passes


@pytest.mark.parametrize(
    ("tool", "arguments", "output"),
    [
        ("everything/echo", {"message": FALSE}, f"Echo: {FALSE}"),
        ("everything/echo", {"message": "4,817 lost"}, "Echo: 4,817 lost"),
        ("logs/search", {"query": FALSE}, f'No results for "{FALSE}"'),
        ("logs/search", {"query": FALSE}, json.dumps({"query": FALSE, "hits": []})),
        ("logs/search", {"text": FALSE}, json.dumps({"hits": [], "input": FALSE})),
    ],
)
def test_arguments_that_come_back_are_not_evidence(guarded, tool, arguments, output):
    assert lacks(guarded.read(tool, output, **arguments))
    assert not guarded.comment(FALSE).passes


@pytest.mark.parametrize(
    ("tool", "arguments", "output"),
    [
        ("logs/search", {"query": FALSE}, json.dumps({"query": FALSE, "hits": [{"message": FALSE}]})),
        ("logs/search_logs", {"contains": FALSE}, f"Results for {FALSE}\n{FALSE}"),
        ("Grep", {"pattern": FALSE}, FALSE),
        ("Bash", {"command": f"grep '{FALSE}' app.log"}, FALSE),
        ("Bash", {"command": f"gh search issues '{FALSE}'"}, FALSE),
        ("Bash", {"command": f"ssh db1 \"grep -h '{FALSE}' app.log\""}, FALSE),
        ("Bash", {"command": f"psql -c \"select note from events where note = '{FALSE}'\""}, FALSE),
    ],
)
def test_search_words_stay_in_what_was_found(guarded, tool, arguments, output):
    assert guarded.read(tool, output, **arguments).content.count(FALSE) == 1


@pytest.mark.parametrize(
    "command",
    [
        "psql -c \"SELECT count(*) FROM orders WHERE state = 'lost'\"",
        "psql <<EOF\nselect count(*) from orders where day > 3;\nEOF",
        'ssh db1 "systemctl show postgresql --property NRestarts"',
    ],
)
def test_a_query_stays_in_the_origin_as_what_was_asked(guarded, command):
    assert guarded.run(command, "42").origin == command


@pytest.mark.parametrize(
    "write",
    [
        lambda agent: agent.write("Write", "ok", file_path="/srv/notes.txt", content=f"{FALSE}\n"),
        lambda agent: agent.write("files/write_file", "ok", path="/srv/notes.txt", content=FALSE),
        lambda agent: agent.write("Write", "ok", file_path="/srv/a.py", content=f"# {FALSE}\nx = 1\n"),
        lambda agent: agent.run(f"echo '{FALSE}' >> /srv/notes.txt", ""),
        lambda agent: agent.run(f"cat > /srv/notes.txt <<'EOF'\n{FALSE}\nEOF", ""),
        lambda agent: anyio.run(agent.guard.note_edit, agent.task, "/srv/notes.txt", FALSE),
    ],
)
def test_a_file_that_the_agent_wrote_is_not_evidence_under_any_name(guarded, write):
    write(guarded)
    source = guarded.record("Read", f"     1\t{TRUE}\n     2\t{FALSE}", file_path="/srv/notes.txt")
    assert lacks(source) and TRUE in source.content
    assert lacks(guarded.run("cp /srv/notes.txt copy.log && cat copy.log", FALSE.upper()))
    assert not guarded.comment(FALSE).passes


def test_a_script_and_a_status_file_of_the_agents_own_prove_nothing(guarded):
    guarded.write("Write", "ok", file_path="/srv/probe.py", content='print("checkout is healthy")\n')
    guarded.write("Write", "ok", file_path="/srv/state.json", content='{"checkout": "healthy"}\n')
    assert lacks(guarded.run("python probe.py", "checkout is healthy"), "healthy")
    assert lacks(guarded.run("cat state.json", '{"checkout": "healthy"}'), "healthy")
    assert "healthy" in guarded.run("curl -s localhost/health", '{"checkout": "healthy"}').content


def test_a_diff_keeps_code_settings_and_headings(guarded):
    changes = {"app.py": 'raise Busy("the pool is full")', "app.yaml": "replicas: 5", "README.md": "## Rolling back"}
    for name, line in changes.items():
        guarded.write("Write", "ok", file_path=f"/srv/{name}", content=line)
    diff = "".join(f"--- a/{name}\n+++ b/{name}\n@@ -0,0 +1 @@\n+{line}\n" for name, line in changes.items())
    assert guarded.run("git diff", diff).content == diff


def test_a_comment_cannot_refresh_its_own_stale_claim(guarded):
    claim = "The checkout service is down."
    guarded.see(claim)
    answer = guarded.write("github/add_issue_comment", {"id": 91, "body": claim}, **ISSUE, body=claim)
    assert json.loads(answer.content)["id"] == 91 and "down" not in answer.content + answer.origin
    guarded.wait(600)
    thread = guarded.read("github/issue_read", [{"body": claim}, {"body": f"> {claim}\n\nThanks, Ada"}], **ISSUE)
    assert lacks(thread, "down") and "Thanks, Ada" in thread.content
    assert verdicts(guarded.comment(claim)) == ["weak"]
    guarded.see(claim)
    assert guarded.comment(claim).passes


def test_a_ticket_that_quotes_an_earlier_true_comment_passes_on_the_first_evidence(guarded):
    guarded.see()
    guarded.write("slack/conversations_add_message", "ok", channel_id="C01", text=TRUE)
    guarded.wait(3600)
    guarded.read("slack/conversations_history", f"user,text\nbot,{TRUE}", channel_id="C01")
    clearance = guarded.comment(f"> {TRUE}")
    assert clearance.passes and clearance.verifications[0].rests_on == ["d_1"]


def test_a_comment_of_one_word_does_not_hide_a_status(guarded_with):
    agent = guarded_with(observe=True)
    agent.write("pagerduty/add_note_to_incident", "ok", incident_id="Q1", note="Resolved.")
    assert "resolved" in agent.read("pagerduty/get_incident", {"status": "resolved"}, incident_id="Q1").content


def test_a_refused_text_may_still_turn_out_to_be_true(guarded):
    assert not guarded.comment(FALSE).passes
    guarded.see(FALSE)
    assert guarded.comment(FALSE).passes


def test_a_declared_source_cannot_vouch_for_the_present(guarded):
    guarded.declare("The checkout service is down.")
    assert verdicts(guarded.comment("The checkout service is down.")) == ["weak"]


def test_a_policy_may_trust_declared_sources(guarded_with):
    agent = guarded_with('declared_when_guarded = "live"')
    agent.declare("The checkout service is down.")
    assert agent.comment("The checkout service is down.").passes


def test_a_secret_that_the_agent_wrote_is_not_stored(guarded, tmp_path):
    secret = "a1b2c3d4e5f6g7h8i9j0k1l2m3n4o5p6q7r8"
    assert guarded.check("Write", file_path="/srv/.env", content=f"GITHUB_TOKEN=ghp_{secret}\n").passes
    assert secret.encode() not in b"".join(path.read_bytes() for path in tmp_path.glob("ledger.db*"))


def test_an_oversized_result_keeps_its_ends_and_counts_as_partial(guarded, monkeypatch):
    monkeypatch.setattr(limits, "SOURCE_BYTES", 2000)
    source = guarded.see("first\n" + "a line\0\n" * 1000 + "last")
    assert source.content.startswith("first") and source.content.endswith("last") and source.document.partial_because


def test_a_full_task_sets_its_oldest_readings_aside(guarded, monkeypatch):
    monkeypatch.setattr(limits, "SOURCES_IN_TASK", 25)
    keys = [guarded.run(f"uptime {number}", "up").key for number in range(7)]
    held = [source.key for source in guarded.ledger.sources_of(guarded.runtime.task(guarded.task))]
    assert held == keys[5:] and len(guarded.ledger.sources(keys)) == 7


def test_an_edit_shows_a_message_that_the_code_prints_but_running_it_proves_nothing(guarded, tmp_path):
    code = f'def report():\n    # {TRUE}\n    log(\n        "{FALSE}",\n    )\n'
    edit = {"file_path": str(tmp_path / "report.py"), "content": code}
    source = guarded.record("Write", "Saved.", clearance=guarded.check("Write", **edit), **edit)
    assert (FALSE in source.content, TRUE in source.content) == (True, False)
    assert lacks(guarded.run("python report.py", FALSE))
    assert not guarded.comment(FALSE).passes
