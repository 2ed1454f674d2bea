"""Review through a program that reads the prompt on standard input."""

import json
import socket
import subprocess
import sys

from scripted_reviewers import CLAIM, CREDULOUS, NOTE, program


def test_an_answer_inside_a_greeting_and_a_fence_is_read(agent_with, tmp_path):
    author = agent_with(reviewer=program(tmp_path, CREDULOUS))
    author.register(NOTE, "recorded", "cat handover.txt")
    result = author.verify(CLAIM)
    assert (result.decision, result.claims[0].decided_by) == ("allow", "reviewer")


def test_no_shell_reads_the_command(agent_with, tmp_path):
    seen = tmp_path / "arguments.json"
    reviewer = program(tmp_path, f"json.dump(sys.argv[2:], open(sys.argv[1], 'w'))\n{CREDULOUS}", seen)
    author = agent_with(reviewer=f"{reviewer} $HOME * ; 'two words' | cat")
    author.register(NOTE, "recorded", "cat handover.txt")
    assert author.verify(CLAIM).decision == "allow"
    assert json.loads(seen.read_text()) == ["$HOME", "*", ";", "two words", "|", "cat"]


HANGS_IN_A_CHILD = """
import socket, subprocess
line = socket.create_connection(("127.0.0.1", int(sys.argv[1])))
wait = "import socket, sys; line = socket.socket(fileno=int(sys.argv[1])); line.send(b'!'); line.recv(1)"
subprocess.run([sys.executable, "-c", wait, str(line.fileno())], pass_fds=[line.fileno()])
"""
GIVES_UP = """
import sys
from writegate import Writegate
gate = Writegate(db=sys.argv[1], reviewer=sys.argv[2], deadline=5)
gate.verify_write("The valve was replaced.", "ticket")
sys.stdin.read()
"""


def test_a_hung_program_and_its_children_end_with_the_process_that_started_them(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.settimeout(60)
        reviewer = program(tmp_path, HANGS_IN_A_CHILD, listener.getsockname()[1])
        arguments = [sys.executable, "-c", GIVES_UP, tmp_path / "ledger.db", reviewer]
        with subprocess.Popen(arguments, stdin=subprocess.PIPE):
            line, _ = listener.accept()
            line.settimeout(60)
            assert line.recv(1) == b"!"
        # Both processes hold the connection, so it ends only when both have.
        with line:
            assert line.recv(1) == b""


def test_a_program_gets_the_keys_of_the_contract(agent_with, tmp_path):
    seen = tmp_path / "input.json"
    author = agent_with(reviewer=program(tmp_path, f"{CREDULOUS}\njson.dump(material, open(sys.argv[1], 'w'))", seen))
    author.register("Boiler eight is cold.", "live", "boilerctl status")
    author.register(NOTE, "recorded", "cat handover.txt", age=60)
    author.verify(f"# Report\n\n{CLAIM} [REF|d_2]")
    material = json.loads(seen.read_text())
    assert [(source["key"], source["origin"], source["provenance"]) for source in material["sources"]] == [
        ("d_2", "cat handover.txt", "recorded"),
        ("d_1", "boilerctl status", "live"),
    ]
    assert material["draft"] == f"# Report\n\n{CLAIM}"
    assert material["claims"] == [
        {"id": 1, "claim": "Report", "sources": ["d_2", "d_1"]},
        {"id": 2, "claim": CLAIM, "sources": ["d_2"]},
    ]


def test_an_answer_without_now_does_not_pass_a_stale_reading_as_the_present(agent_with, tmp_path):
    author = agent_with(reviewer=program(tmp_path, CREDULOUS))
    author.register("NAME     STATUS\ncart-2   Running", "live", "kubectl get pods", age=900)
    assert [claim.verdict for claim in author.verify("cart-2 is Running.").claims] == ["weak"]
    assert author.verify("cart-2 was Running.").decision == "allow"


def test_an_answer_without_now_or_about_does_not_loosen_the_kind(agent_with, tmp_path):
    author = agent_with(reviewer=program(tmp_path, CREDULOUS))
    author.register("A cracked valve led to the outage.", "recorded", "user")
    (claim,) = author.verify("The outage was caused by a cracked valve.", "incident_record").claims
    assert (claim.kind, claim.verdict) == ("root_cause", "weak")
