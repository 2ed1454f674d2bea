"""Conversations that Claude Code, Codex and Copilot CLI have saved, as the payloads that their hooks would have had."""

from writegate.transcripts.conversation import Conversation, Step
from writegate.transcripts.reading import read_transcript, with_sub_agents

__all__ = ["Conversation", "Step", "read_transcript", "with_sub_agents"]
