"""From paths to conversations, and from those to their writes."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path

from writegate.scan.ledgers import continue_from
from writegate.scan.replay import Replay
from writegate.scan.writes import ScannedWrite
from writegate.transcripts import Conversation, read_transcript, with_sub_agents
from writegate.transcripts.locations import transcripts_in
from writegate_tools.errors import InvalidInput
from writegate_tools.runtime import Runtime

Progress = Callable[[Conversation, int], None]
_ID_CHARACTERS = 80


def read_conversations(paths: Sequence[Path]) -> tuple[dict[str, Conversation], list[str]]:
    """The conversations by the label of their task, and why any other file was left out."""
    conversations, skipped = [], []
    for file in {file.resolve(): file for path in paths for file in transcripts_in(path)}.values():
        try:
            conversations.append(read_transcript(file))
        except InvalidInput as error:
            skipped.append(str(error))
    tasks: dict[str, Conversation] = {}
    for conversation in with_sub_agents(conversations):
        label = name = ascii(conversation.id)[1:-1][:_ID_CHARACTERS]
        # Copies of one conversation have one id, and must not be each other's evidence.
        while label in tasks:
            label = f"{name} ({len(tasks)})"
        tasks[label] = conversation
    return tasks, skipped


async def scan(
    runtime: Runtime, conversations: Mapping[str, Conversation], first_keys: Mapping[str, int], progress: Progress
) -> list[ScannedWrite]:
    """Their writes, worst first."""
    writes: list[ScannedWrite] = []
    for task, key in first_keys.items():
        continue_from(runtime.ledger, key)
        conversation = conversations[task]
        writes += await Replay(runtime, conversation, task).run(partial(progress, conversation))
    return sorted(writes, key=lambda write: write.rank)
