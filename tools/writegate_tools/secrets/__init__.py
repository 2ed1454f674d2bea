"""Keys, tokens and passwords are replaced before a text is stored or sent to a language model."""

from writegate_tools.secrets.masks import Masks

__all__ = ["Masks"]
