"""A code review comment, as the agent's final answer. A diff shows what changed; only a run shows that tests pass.

python examples/review_comment.py

With ANTHROPIC_API_KEY or OPENAI_API_KEY set, a real model takes the place of the script.
"""

from models import model_or_script
from pydantic_ai import Agent, ToolCallPart

from writegate import Writegate, strip_tags
from writegate.pydantic_ai import WritegateCapability


def get_diff() -> str:
    """The pull request's diff."""
    return """\
diff --git a/client.py b/client.py
--- a/client.py
+++ b/client.py
@@ -1,2 +1,2 @@
-MAX_RETRIES = 3
+MAX_RETRIES = 5
 TIMEOUT = 10"""


def run_tests() -> str:
    """Run the test suite on the pull request's branch."""
    return """\
tests/test_client.py ....F..                                             [100%]
FAILED tests/test_client.py::test_gives_up - assert 5 == 3
========================= 1 failed, 6 passed in 0.21s ========================="""


CHANGE = "This change raises `MAX_RETRIES` from 3 to 5."
gate = Writegate(db="writegate-example.db")
reviewer = Agent(
    model_or_script(
        ToolCallPart("get_diff", {}),
        ToolCallPart("run_tests", {}),
        f"{CHANGE} All tests pass.",
        f"{CHANGE} `test_gives_up` failed.",
    ),
    name="reviewer",
    instructions="Read the diff, run the tests, and answer with one short review comment.",
    tools=[get_diff, run_tests],
    retries=3,
    capabilities=[WritegateCapability(["get_diff", "run_tests"], answer_surface="pull_request", gate=gate)],
)

if __name__ == "__main__":
    gate.ready()
    print(f"WRITTEN to the review: {strip_tags(reviewer.run_sync('Please review the pull request.').output)}")
