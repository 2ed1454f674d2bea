"""`claude-code` and `codex` as reviewers, with stand-ins for the programs."""

import json

import pytest

from scripted_reviewers import CLAIM, NOTE
from set_up import home_fixture  # noqa: F401
from stand_in_programs import programs_fixture  # noqa: F401
from writegate_tools.errors import InvalidInput

LIMIT = "You've hit your weekly limit · resets Mon 9am"
RESULT = {"type": "result", "subtype": "success", "is_error": False}
DONE = {"type": "turn.completed"}


@pytest.fixture
def verified(programs, agent_with):
    programs.add("claude", "codex")
    programs.review_well()

    def verify(reviewer, note=NOTE):
        agent = agent_with(reviewer=reviewer, deadline=120)
        agent.register(note)
        return agent.verify(CLAIM)

    return verify


def test_claude_runs_in_an_empty_folder_with_all_else_off_and_on_its_own_sign_in(verified, programs, monkeypatch):
    monkeypatch.setenv("ANTHROPIC_API_KEY", "billed-by-accident")
    note = f"{NOTE}\nSee @notes/private.txt for more."
    assert verified("claude-code", note).decision == "allow"
    call = programs.calls[-1]
    options = dict(zip(call["arguments"], call["arguments"][1:], strict=False))
    assert {"-p", "--safe-mode", "--strict-mcp-config", "--no-session-persistence"} <= options.keys()
    assert (options["--tools"], options["--model"], call["files"]) == ("", "sonnet", [])
    assert "claims" in json.loads(options["--json-schema"])["required"] and call["given"]["--system-prompt-file"]
    assert call["variables"]["CLAUDE_CODE_DISABLE_ATTACHMENTS"] and "ANTHROPIC_API_KEY" not in call["variables"]
    assert " @notes" not in call["prompt"]
    assert json.loads(call["prompt"].partition("\nInput:\n")[2])["sources"][0]["content"] == note


def test_codex_gets_a_named_model_and_a_strict_schema_and_survives_a_reconnection(verified, programs):
    assert verified("codex:gpt-6-luna").decision == "allow"
    call = programs.calls[-1]
    assert {"--ephemeral", "--ignore-user-config", "features.hooks=false", "read-only"} <= set(call["arguments"])
    assert "-m gpt-6-luna" in " ".join(call["arguments"]) and call["files"] == []
    schema = json.loads(call["given"]["--output-schema"])
    for form in (schema, *(form for form in schema["$defs"].values() if "properties" in form)):
        assert form["additionalProperties"] is False and set(form["required"]) == set(form["properties"])


@pytest.mark.parametrize(
    ("reviewer", "events", "status", "said"),
    [
        ("claude-code", ["Not logged in · Please run /login"], 1, "Not logged in"),
        ("claude-code", [RESULT | {"is_error": True, "result": LIMIT}], 0, LIMIT),
        ("claude-code", [RESULT | {"subtype": "error_max_structured_output_retries"}], 1, "structured_output_retries"),
        ("claude-code", [RESULT | {"result": "Looks fine."}], 0, "a malformed reply"),
        ("claude-code", [RESULT], 0, "an empty reply"),
        ("command:claude -p", [RESULT | {"is_error": True, "result": LIMIT}], 1, LIMIT),
        ("codex", [{"type": "turn.failed", "error": {"message": LIMIT}}], 1, LIMIT),
        ("codex", [{"type": "error", "message": "401 Unauthorized"}], 1, "401 Unauthorized"),
        ("codex", [{"type": "item.completed", "item": {"type": "command_execution"}}, DONE], 0, "used a tool"),
        ("codex", [{"type": "turn.started"}], 0, "a malformed reply"),
    ],
)
def test_a_failure_is_unverified_and_in_the_programs_own_words(verified, programs, reviewer, events, status, said):
    programs.fail(*events, status=status)
    result = verified(reviewer)
    assert result.decision == "unverified" and said in result.claims[0].reason


def test_a_command_may_answer_in_an_envelope(verified):
    assert verified("command:claude -p --output-format json").decision == "allow"


def test_a_program_in_the_open_project_does_not_stand_in_for_a_missing_one(verified, programs, monkeypatch):
    monkeypatch.chdir(programs.folder)
    monkeypatch.setenv("PATH", ".")
    result = verified("codex")
    assert result.decision == "unverified" and "not on the PATH" in result.claims[0].reason
    assert not programs.calls


def test_a_models_name_cannot_be_an_option(verified):
    with pytest.raises(InvalidInput, match="not the name of a model"):
        verified("claude-code:--tools=Bash")
