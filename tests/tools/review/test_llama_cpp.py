"""The LLM reviewer against a real llama.cpp server, whose tiny model is no reviewer."""

import os
import re
import shutil
import subprocess
import threading

import pytest

from scripted_reviewers import point_providers_at
from smol_model import gguf_file


@pytest.fixture(scope="module")
def llama_url():
    program = shutil.which("llama-server")
    if not program:
        give_up = pytest.fail if os.environ.get("CI") else pytest.skip
        give_up("llama-server is not on the PATH; conda-forge's llama.cpp package has it")
    address = ["--host", "127.0.0.1", "--port", "0"]
    repeatable = ["--temp", "0", "--seed", "1", "--parallel", "1", "--threads", "1"]
    brief = ["--repeat-penalty", "1.2"]
    command = [program, "-m", gguf_file(), "-c", "8192", "--jinja", *address, *repeatable, *brief]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, errors="replace") as server:
        watchdog = threading.Timer(600, server.kill)
        watchdog.start()
        try:
            yield _announced_url(server.stdout)
        finally:
            watchdog.cancel()
            server.kill()


def _announced_url(log):
    lines = []
    for line in log:
        lines.append(line)
        if listening := re.search(r"listening on (http://127\.0\.0\.1:\d+)", line):
            return listening[1]
    return pytest.fail("llama-server stopped:\n" + "".join(lines[-20:]))


def test_it_fails_its_examination_for_a_wrong_answer_and_so_passes_nothing(agent_with, llama_url, monkeypatch):
    point_providers_at(llama_url, monkeypatch)
    author = agent_with(reviewer="openai:smollm2", deadline=400)
    author.register("The night shift replaced the valve.", "recorded", "cat handover.txt")
    for draft in ("The vendor refunded the invoice.", "The night shift replaced the valve."):
        result = author.verify(draft)
        assert (result.decision, result.tiers[1].status) == ("unverified", "failed")
        assert re.search(r"failed its examination: it (let|refused).*such as .Invoice 8", result.claims[0].reason)
