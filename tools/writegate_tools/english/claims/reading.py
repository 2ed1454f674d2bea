"""What one clause, table row or fenced block claims, given where it stands."""

import re
from dataclasses import dataclass, replace

from writegate_policies import Kind
from writegate_tools.draft.blocks import cells_of, plain
from writegate_tools.english.claims import guesses, steps, titles
from writegate_tools.english.claims.claim import Claim, Form
from writegate_tools.english.claims.code_spans import mask
from writegate_tools.english.claims.embedded import embedded_facts, holds_a_fact, mentioned
from writegate_tools.english.claims.fences import form_of_fence, is_given_as_output
from writegate_tools.english.claims.forms import LONGEST_FORM, exempt_form
from writegate_tools.english.claims.kinds import CAUSE, NOW, dates_what_follows, is_present, kind_of
from writegate_tools.english.claims.openings import without_connectives
from writegate_tools.english.claims.verbs import base_of, first_verb, is_clause, tokens
from writegate_tools.english.work_claims import read_report
from writegate_tools.results import NotAClaim
from writegate_tools.text.values import Name, claimed_values
from writegate_tools.text.words import phrases

_PRONOUN = re.compile(r"^(?:it|they|he|she)\b(?!['’])|^(its|their)\b", re.IGNORECASE)
_REFERS_BACK = phrases("each, both, they, all, it, its, their")
_CONFIDENCE_COLUMN = phrases("confidence, certainty, basis, evidence")
_OPENING_REASON = re.compile(r"^(?:since|because|as|given that|now that) (?=[^,]*$)(?!of\b|\d)", re.IGNORECASE)


@dataclass(frozen=True)
class Setting:
    """What the text around a clause says about it."""

    headings: tuple[str, ...]
    lead_in: str
    reports_work: bool
    """Here "Add retries" says what was done, and is not advice."""
    title: bool
    item: bool = False
    columns: bool = False
    """Whether it is the header of a table."""
    parent: str = ""
    """The nearest of the lead-ins above an item. `lead_in` has them all."""
    next_item: str = ""
    unticked: bool = False
    guessing: bool = False
    subject: str = ""
    previous: str = ""
    """The words before it in its sentence, or else the sentence before."""
    continues: bool = False
    """Whether `previous` is of the same sentence."""

    @property
    def section(self) -> str:
        return self.lead_in or "".join(self.headings[-1:])

    @property
    def guessed(self) -> bool:
        return self.guessing or any(map(guesses.heads_guesses, (self.lead_in, *self.headings[-1:])))


def read_clause(claim: Claim, setting: Setting) -> list[Claim | NotAClaim]:
    """`claim.statement` comes in as the draft's own text, with spaces in place of tags."""
    own = re.sub(r"^(?:[–—:,;| ]|-(?![\w-]))+", "", plain(claim.statement)).rstrip(",;:：，；| ")
    if not any(character.isalnum() for character in own):
        return [NotAClaim(start=claim.start, end=claim.end, reason="markup or connective")]
    if guesses.is_only_a_label(mask(own)):
        return [NotAClaim(start=claim.start, end=claim.end, reason="label")]
    statement = _standing_alone(own, setting)
    placed = _placed(claim, statement, setting)
    form = _form_of(statement, own, setting) if len(statement) <= LONGEST_FORM else None
    if form is None:
        return [_asserted(placed, setting)]
    return _around_facts(placed, claim.statement, form, setting)


def read_row(claim: Claim, columns: list[str], setting: Setting) -> list[Claim | NotAClaim]:
    values = cells_of(claim.statement)
    names = [*columns, *[""] * len(values)]
    cells = tuple((name, value) for name, value in zip(names, values, strict=False) if re.search(r"[^\s—–-]", value))
    statement = ", ".join(f"{name}: {value}" if name else value for name, value in cells)
    row = _asserted(replace(_placed(claim, statement, setting), cells=cells), setting)
    # A guess in one cell must not cover the facts in the others.
    labelled = any(_CONFIDENCE_COLUMN.search(name) and guesses.is_only_a_label(value) for name, value in cells)
    all_guessed = len(cells) > 1 and all(guesses.is_guess(mask(value)) for _, value in cells[1:])
    guess = setting.guessed or labelled or all_guessed or guesses.heads_guesses(names[0])
    return [replace(row, statement=statement, guess=guess, hedged=False)]


def read_fence(claim: Claim, language: str, setting: Setting) -> list[Claim | NotAClaim]:
    lines = claim.statement.splitlines(keepends=True)
    quoted = all(line.lstrip().startswith(">") for line in lines) and not claim.statement.startswith(">>>")
    content = "".join(re.sub(r"^(?:\s*> ?)+", "", line) for line in lines) if quoted else claim.statement
    form = form_of_fence(content, language, setting.lead_in)
    printed = is_given_as_output(content, language, setting.lead_in)
    return [replace(_placed(claim, content, setting), form=form, fenced=True, given_as_output=printed)]


def _form_of(statement: str, own: str, setting: Setting) -> str | None:
    """`step`, or why the clause is exempt, or None if it asserts something."""
    masked = mask(statement)
    opens_item = setting.item and not setting.previous
    if setting.unticked and (opens_item or not is_clause(mask(own))):
        return "unticked box"
    if reason := exempt_form(masked):
        # The work record may show that a check was run after all.
        return None if reason == "doubt" and read_report(statement).not_run else reason
    if _reports_change(masked, setting):
        return None
    if steps.is_step(masked, imperative=not setting.title or len(tokens(masked)) > 4):
        return "step"
    if setting.title and titles.is_completed_by(f"{mask(own)}:", setting.next_item):
        return "lead-in"
    is_a_name = setting.columns or titles.names_a_topic(mask(own))
    if setting.title and is_a_name and not any(titles.title_asserts(text, mask(text)) for text in (own, statement)):
        return "heading"
    return "option" if opens_item and titles.is_option(mask(setting.parent), masked) else None


def _reports_change(masked: str, setting: Setting) -> bool:
    planned = bool(steps.STEP_HEADING.search(setting.section)) and len(setting.section) < 40
    return setting.reports_work and not planned and steps.describes_change(masked)


def _placed(claim: Claim, statement: str, setting: Setting) -> Claim:
    context = " ".join(filter(None, (setting.section, setting.previous[-300:])))
    return replace(claim, statement=statement, context=context, headings=setting.headings)


def _standing_alone(own: str, setting: Setting) -> str:
    text = without_connectives(own)
    if ":" in own and len(tokens(text)) < 3 and not is_clause(text):
        text = own
    if setting.continues:
        text = re.sub(r"^which\b(?!.*\?)", "This", text)
    elif is_clause(reason := _OPENING_REASON.sub("", text)):
        text = reason
    if setting.title:
        text = titles.without_pointer(text)
    if setting.subject:
        return f"{_with_antecedent(without_connectives(setting.subject), setting.previous)} {text}"
    if setting.item and not setting.previous and titles.is_completed_by(mask(setting.parent), mask(text)):
        return f"{without_connectives(setting.parent)} {text}"
    return _with_antecedent(text, setting.previous)


def _with_antecedent(text: str, previous: str) -> str:
    """Put a name in place of a leading pronoun, where the sentence before has just that one name."""
    pronoun = _PRONOUN.match(text)
    if not pronoun:
        return text
    verb = first_verb(mask(previous))
    names = [value for value in claimed_values(previous) if isinstance(value, Name)]
    if not verb or len(names) != 1 or names[0].end > verb.start or verb.position > 3:
        return text
    return previous[names[0].start : names[0].end] + ("'s" if pronoun[1] else "") + text[pronoun.end() :]


def _asserted(claim: Claim, setting: Setting) -> Claim:
    guess = setting.guessed or guesses.is_guess(mask(claim.statement))
    statement = guesses.without_label(claim.statement) if guess else claim.statement
    masked = mask(statement)
    first = "".join(tokens(masked)[:1])
    changes = (base_of(first) or first) in steps.CHANGE_VERBS
    reports_work = setting.reports_work and (changes or steps.describes_change(masked))
    present = not reports_work and is_present(statement, masked) and not _dated_by_context(masked, setting)
    kind = Kind.ACTION if reports_work else kind_of(statement, masked, present)
    if kind is not Kind.DEFINITION and len(setting.section) < 20 and CAUSE.search(setting.section):
        kind = Kind.ROOT_CAUSE
    hedged = not guess and guesses.is_hedged(masked)
    return replace(claim, statement=statement, kind=kind, guess=guess, hedged=hedged, present=present)


def _dated_by_context(masked: str, setting: Setting) -> bool:
    """In "As of 13:45 two pods are up, and each is 38 minutes old", the stated time covers both clauses."""
    if NOW.search(masked):
        return False
    section, previous = setting.section[-300:], setting.previous[-300:]
    if dates_what_follows(section) or (
        (setting.continues or _REFERS_BACK.match(masked)) and dates_what_follows(previous)
    ):
        return True
    # A fragment takes the tense of what it continues.
    earlier = previous if setting.continues else section
    return first_verb(masked) is None and bool(earlier) and not is_present(earlier, mask(earlier))


def _around_facts(claim: Claim, raw: str, form: str, setting: Setting) -> list[Claim | NotAClaim]:
    """The facts inside an exempt clause or a step, each as a claim, and then the words around them."""
    facts = [] if form in ("trailer", "lead-in") else embedded_facts(raw[: 2 * LONGEST_FORM], form)
    inside = replace(setting, reports_work=False)
    found: list[Claim | NotAClaim] = [
        _asserted(replace(_part(claim, fact.start, fact.end), statement=plain(fact.statement)), inside)
        for fact in facts
    ]
    edges = [0, *(edge for fact in facts for edge in (fact.start, fact.end)), len(raw)]
    around = [_part(claim, start, end) for start, end in zip(edges[::2], edges[1::2], strict=True)]
    around = [part for part in around if any(character.isalnum() for character in part.text)]
    rest = plain(" ".join(raw[part.start - claim.start : part.end - claim.start] for part in around))
    if form not in ("trailer", "lead-in") and holds_a_fact(rest, form):
        return [_asserted(claim, inside)]
    if around and form == "step":
        found.append(replace(around.pop(0), form=Form.STEP))
    elif around and mentioned(rest) and form not in ("trailer", "doubt", "lead-in"):
        found.append(replace(around.pop(0), form=Form.MENTION, kind=Kind.IDENTIFIER))
    found += [NotAClaim(start=part.start, end=part.end, reason=form) for part in around]
    return sorted(found, key=lambda span: span.start)


def _part(claim: Claim, start: int, end: int) -> Claim:
    text = claim.text[start:end]
    start += len(text) - len(text.lstrip())
    text = text.strip()
    return replace(claim, text=text, start=claim.start + start, end=claim.start + start + len(text))
