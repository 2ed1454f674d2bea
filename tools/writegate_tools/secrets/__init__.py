"""Keys, tokens and passwords are replaced before a text is stored or sent to a language model."""

from writegate_tools.secrets.masks import Masks
from writegate_tools.secrets.repeats import Trace

__all__ = ["Masks", "Trace"]
