"""A new skill is checked before it ships. On a `runbook` surface, every step needs a reference.

python examples/skill_check.py

With ANTHROPIC_API_KEY or OPENAI_API_KEY set, a real model takes the place of the script.
"""

from models import model_or_script
from pydantic_ai import Agent, ToolCallPart

from writegate import Writegate
from writegate.pydantic_ai import WritegateCapability


def read_help() -> str:
    """The output of `queuectl drain --help`."""
    return """\
Usage: queuectl drain [OPTIONS] QUEUE

  Stop a queue from taking new jobs, and wait for its running jobs to finish.

Options:
  --timeout SECONDS  Give up after this long.  [default: 300]
  --dry-run          List the running jobs and change nothing.
  --help             Show this message and exit."""


def publish_skill(name: str, content: str) -> str:
    """Publish a SKILL.md."""
    print(f"WRITTEN to {name}/SKILL.md:\n{content}\n")
    return "published"


def skill(flag: str) -> ToolCallPart:
    content = f"# Drain a queue\n\n1. Run `queuectl drain {flag} QUEUE` to list the running jobs and change nothing."
    return ToolCallPart("publish_skill", {"name": "drain-queue", "content": content})


gate = Writegate(db="writegate-example.db")
author = Agent(
    model_or_script(ToolCallPart("read_help", {}), skill("--preview"), skill("--dry-run"), "The skill is published."),
    name="author",
    instructions="Write short skills, as numbered steps, and publish them.",
    tools=[read_help, publish_skill],
    capabilities=[WritegateCapability({"read_help": "reference"}, {"publish_skill": "runbook"}, gate=gate)],
)

if __name__ == "__main__":
    gate.ready()
    author.run_sync("Please write a skill for draining a queue.")
