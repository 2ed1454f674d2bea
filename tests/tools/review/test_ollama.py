"""Ollama as the reviewer, with a stand-in on loopback, and the variables that reach a reviewer."""

import json
import os
import subprocess
import sys

import pytest

from scripted_reviewers import CLAIM, NOTE, endpoint_fixture, opinions  # noqa: F401
from stand_in_programs import ollama_fixture  # noqa: F401
from writegate_tools.review.llm.access import variables_for
from writegate_tools.review.llm.ollama import address

NAME = "ollama:qwen3:14b"
LOG = "\n".join(f"pump {n} reported a pressure of {n * 7 % 90} bar at the north station" for n in range(1500))


@pytest.fixture
def reviewed(ollama, agent_with):
    ollama.models = [{"name": "qwen3:14b"}]
    agent = agent_with(reviewer=NAME, deadline=120)
    agent.register(NOTE)
    return agent


@pytest.mark.parametrize("longest", [8192, 131_072])
def test_long_evidence_is_selected_to_fit_a_context_that_ollama_may_not_cut(reviewed, ollama, longest):
    ollama.longest = longest
    reviewed.register(LOG)
    assert reviewed.verify(CLAIM).decision == "allow"
    [context] = {chat["options"]["num_ctx"] for chat in ollama.chats}
    chat = ollama.chats[-1]
    assert len(json.dumps(chat["messages"])) / 3 < context <= longest
    assert (chat["truncate"], chat["shift"]) == (False, False) and chat["options"]["num_predict"] < context


def test_an_answer_to_a_prompt_that_was_cut_does_not_count(reviewed, ollama):
    ollama.counts["prompt_eval_count"] = 32_768
    result = reviewed.verify(CLAIM)
    assert result.decision == "unverified" and "Ollama cut the prompt" in result.claims[0].reason


def test_a_request_that_cannot_fit_is_not_sent(reviewed, ollama):
    ollama.longest = 1024
    result = reviewed.verify(CLAIM)
    assert result.decision == "unverified" and "do not fit the context" in result.claims[0].reason
    assert not ollama.chats


def test_a_model_that_was_not_pulled_is_named(reviewed, ollama):
    ollama.models = []
    assert "model 'qwen3:14b' not found" in reviewed.verify(CLAIM).claims[0].reason


def test_a_prompt_that_an_openai_endpoint_cut_does_not_count(endpoint, agent_with):
    def cut(material):
        choice = {"index": 0, "finish_reason": "stop", "message": {"role": "assistant", "content": opinions(material)}}
        usage = {"prompt_tokens": 4096, "completion_tokens": 70, "total_tokens": 4166}
        reply = {"id": "c", "object": "chat.completion", "created": 1, "model": "m", "choices": [choice]}
        return json.dumps(reply | {"usage": usage}).encode()

    endpoint.script = cut
    agent = agent_with(reviewer="openai:scripted", deadline=120)
    agent.register(NOTE)
    agent.register(LOG)
    result = agent.verify(CLAIM)
    assert result.decision == "unverified" and "read only 4,096 tokens" in result.claims[0].reason


def test_a_process_with_a_language_model_leaves_the_local_one_alone(reviewed, tmp_path):
    (tmp_path / "note.txt").write_text(NOTE)
    check = ["check", "-", "--surface", "ticket", "--source", "live:note.txt", "--reviewer", NAME, "--db", "l.db"]
    variables = os.environ | {"PYTHONPROFILEIMPORTTIME": "1", "WRITEGATE_DEADLINE": "120"}
    given = {"input": CLAIM, "cwd": tmp_path, "env": variables, "capture_output": True, "text": True}
    done = subprocess.run([sys.executable, "-m", "writegate", *check], **given)
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert done.returncode == 0 and "click" in imported
    assert not imported & {"onnxruntime", "onnx", "huggingface_hub", "tokenizers", "sklearn", "safetensors"}


@pytest.mark.parametrize(
    ("given", "meant"),
    [
        ("", "http://127.0.0.1:11434"),
        ("0.0.0.0", "http://127.0.0.1:11434"),
        (":8080", "http://127.0.0.1:8080"),
        ("[::1]", "http://[::1]:11434"),
        ("https://models.example/v1/", "https://models.example"),
    ],
)
def test_ollamas_address_is_read_as_people_write_it(given, meant):
    assert address({"OLLAMA_HOST": given}) == meant


def test_a_saved_key_goes_to_no_other_address_and_drafts_keep_to_a_saved_one(monkeypatch):
    saved = {"ACME_API_KEY": "saved", "ACME_BASE_URL": "https://ours.example"}
    monkeypatch.setenv("ACME_API_KEY", "for the public address")
    assert variables_for("acme:m", {"acme": saved}) == saved
    monkeypatch.setenv("ACME_BASE_URL", "https://ours.example")
    assert variables_for("acme:m", {"acme": saved})["ACME_API_KEY"] == "for the public address"
    monkeypatch.delenv("ACME_API_KEY")
    monkeypatch.setenv("ACME_BASE_URL", "https://theirs.example")
    assert variables_for("acme:m", {"acme": saved}) == {"ACME_BASE_URL": "https://theirs.example"}
