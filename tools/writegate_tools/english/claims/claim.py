"""What splitting a draft yields."""

from dataclasses import dataclass
from enum import StrEnum

from writegate_policies import Kind
from writegate_tools.results import NotAClaim


class Form(StrEnum):
    ASSERTION = "assertion"
    STEP = "step"
    """A recommendation, an instruction or a plan."""
    MENTION = "mention"
    """A question, an opinion or a heading, of which only the names need a source."""
    OUTPUT = "output"
    """A fenced block shown as what a program printed, or as what a file holds."""


@dataclass(frozen=True)
class Claim:
    text: str
    start: int
    end: int
    statement: str
    """The claim as a sentence that stands alone: no markup or label, and with the subject that it shares."""
    kind: Kind = Kind.FACT
    form: Form = Form.ASSERTION
    guess: bool = False
    hedged: bool = False
    """Says "may" or "can be", which is a guess unless a source says the same."""
    present: bool = False
    """In the present tense, and not tied to a stated time."""
    fenced: bool = False
    given_as_output: bool = False
    """Whether a fenced block is plainly said to be what a program printed."""
    tags: tuple[str, ...] = ()
    context: str = ""
    """Earlier words that say what the claim is about."""
    headings: tuple[str, ...] = ()
    cells: tuple[tuple[str, str], ...] = ()
    """The (column, value) pairs of a table row."""


@dataclass(frozen=True)
class Split:
    claims: list[Claim]
    not_claims: list[NotAClaim]
