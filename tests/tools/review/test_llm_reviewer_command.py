"""Review through a program that reads the prompt on standard input."""

import json
import socket

import anyio
import pytest
from anyio.to_thread import run_sync

from scripted_reviewers import CLAIM, CREDULOUS, NOTE, program
from writegate_tools.verify_write import verify_write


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


@pytest.mark.anyio
async def test_a_hung_program_is_killed_with_its_children(agent_with, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.settimeout(60)
        author = agent_with(reviewer=program(tmp_path, HANGS_IN_A_CHILD, listener.getsockname()[1]), deadline=120)
        await run_sync(author.register, NOTE, "recorded", "cat handover.txt")
        async with anyio.create_task_group() as verification:
            verification.start_soon(verify_write, author.runtime, CLAIM, "ticket")
            line, _ = await run_sync(listener.accept)
            line.settimeout(60)
            assert await run_sync(line.recv, 1) == b"!"
            verification.cancel_scope.cancel()
        # Both processes hold the connection, so it ends only when both have.
        with line:
            assert line.recv(1) == b""
