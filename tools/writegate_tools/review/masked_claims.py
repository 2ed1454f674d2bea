"""A claim as it reads beside masked sources."""

from dataclasses import replace

from writegate_tools.english.claims import Claim
from writegate_tools.secrets.masks import Masks

_WORDING = ("text", "statement", "context", "headings", "cells")


def masked_claim(claim: Claim, masks: Masks) -> Claim:
    """Its offsets are still those of the draft as it was sent."""
    return replace(claim, **{name: masks.throughout(getattr(claim, name)) for name in _WORDING})
