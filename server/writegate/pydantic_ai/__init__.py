"""Writegate as a pydantic-ai capability."""

from writegate.pydantic_ai.capability import WritegateCapability

__all__ = ["WritegateCapability"]
