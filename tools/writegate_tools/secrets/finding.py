"""Where the secrets are in a text."""

from writegate_tools.secrets.assignments import by_name
from writegate_tools.secrets.columns import by_column
from writegate_tools.secrets.forms import by_form
from writegate_tools.secrets.logins import by_place
from writegate_tools.secrets.stores import by_origin
from writegate_tools.secrets.values import Span, stands_in


def secrets_in(text: str, origin: str = "") -> list[Span]:
    """`origin` is the command or the file that the text came from, if that is known."""
    # One byte for each character, so that every offset is also the text's.
    plain = text.encode("ascii", "replace").decode()
    lower = plain.lower()
    spans = [*by_form(plain), *by_name(plain, lower, origin), *by_column(plain)]
    spans += [*by_place(plain, lower), *by_origin(plain, origin)]
    return [(start, end) for start, end in spans if not stands_in(text[start:end])]
