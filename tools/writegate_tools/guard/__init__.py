"""What the gateway, the hooks and the framework integrations share: check a call, then record what it returned."""

from writegate_tools.guard.calls import Prose, ToolCall, Treatment, treatment_of
from writegate_tools.guard.capture import Capture
from writegate_tools.guard.clearance import OBSERVING, Clearance
from writegate_tools.guard.guard import Guard

__all__ = ["OBSERVING", "Capture", "Clearance", "Guard", "Prose", "ToolCall", "Treatment", "treatment_of"]
