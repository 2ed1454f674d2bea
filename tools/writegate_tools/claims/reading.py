"""What one clause, table row or fenced block claims, given where it stands."""

import re
from dataclasses import dataclass, replace

from writegate_policies import Kind
from writegate_tools.claims import forms
from writegate_tools.claims.blocks import cells_of, plain
from writegate_tools.claims.claim import Claim, Form, Passed
from writegate_tools.claims.kinds import CAUSE, is_present, kind_of
from writegate_tools.claims.verbs import base_of, first_verb, tokens
from writegate_tools.language.moments import Moment
from writegate_tools.language.quantities import Quantity
from writegate_tools.language.values import CODE_SPAN, Name, claimed_values
from writegate_tools.language.words import phrases, table

_QUOTED = re.compile(r"\"[^\"\n]{1,400}\"|“[^”\n]{1,400}”|https?://[^\s)]*[^\s).,;]")
_SECTION_LABEL = re.compile(
    r"^(?:summary|status|update|note|notes|context|details|impact|result|results|findings?|tl;dr|fyi|heads[ -]up|triage"
    r"|background|current state|status update|quick update|evidence|for context|(?:feat|fix|chore|docs|refactor|test|perf"
    r"|build|ci)(?:\([^)]*\))?!?)[:,] ",
    re.IGNORECASE,
)
_PRONOUN = re.compile(r"^(?:it|they|he|she)\b(?!['’])|^(its|their)\b", re.IGNORECASE)
_WHY = re.compile(r"\b(?:why|how come)(?: (?:did|does|do|is|are|was|were|has|have))? (?!not\b|don|we\b|you\b)", re.I)
_CONDITIONS = phrases("""
    down, outage, failed, failing, broken, lost, loss, breach, corrupted, resolved, fixed, healthy, degraded, leak, crash
""")
_SHOWN_AS_OUTPUT = table("text txt console output log logs plain plaintext diff terminal shell-session")
_COMMANDS = table("bash sh shell zsh powershell sql suggestion")
_ADVISES = phrases(
    "run, try, use, apply, execute, suggest, suggested, recommend, propose, proposed, example, reproduce"
)
_DIAGRAMS = table("mermaid plantuml dot")


@dataclass(frozen=True)
class Setting:
    headings: tuple[str, ...]
    lead_in: str
    reports_work: bool
    title: bool
    unticked: bool = False
    guessing: bool = False
    subject: str = ""
    previous: str = ""
    continues: bool = False

    @property
    def section(self) -> str:
        return self.lead_in or "".join(self.headings[-1:])

    @property
    def guessed(self) -> bool:
        labels = (self.lead_in if len(self.lead_in) < 60 else "", *self.headings[-1:])
        return self.guessing or any(forms.GUESS_HEADING.search(label) for label in labels)


def mask(text: str) -> str:
    """The text with code, quotations and addresses hidden, so that their words are not read as the author's grammar."""
    hidden = CODE_SPAN.sub(lambda span: "`" + "X" * (len(span[0]) - 2) + "`", text)
    return _QUOTED.sub(lambda quoted: "X" * len(quoted[0]), hidden)


def read_clause(claim: Claim, setting: Setting) -> list[Claim] | Passed:
    own = plain(claim.statement).lstrip("-–—:,;| ").rstrip(",;:：，；| ")
    if not any(character.isalnum() for character in own):
        return Passed(claim.start, claim.end, "markup or connective")
    statement = _standing_alone(_SECTION_LABEL.sub("", own) or own, setting)
    masked = mask(statement)
    claim = _placed(claim, statement, setting)
    if reason := "unticked box" if setting.unticked else forms.exempt_form(masked):
        return _facts_inside(claim, reason)
    if _is_step(masked, setting):
        return [replace(claim, form=Form.STEP)]
    if setting.title and not _title_asserts(statement, masked):
        return _facts_inside(claim, "heading")
    if forms.is_only_a_guess_label(masked):
        return Passed(claim.start, claim.end, "label")
    return [_asserted(claim, setting)]


def read_row(claim: Claim, columns: list[str], setting: Setting) -> list[Claim] | Passed:
    values = cells_of(claim.statement)
    names = [*columns, *[""] * len(values)]
    cells = tuple((name, value) for name, value in zip(names, values, strict=False) if re.search(r"[^\s—–-]", value))
    statement = ", ".join(f"{name}: {value}" if name else value for name, value in cells)
    return [_asserted(replace(_placed(claim, statement, setting), cells=cells), setting)]


def read_fence(claim: Claim, language: str, setting: Setting) -> list[Claim] | Passed:
    language = "".join(language.lower().split()[:1])
    prompted = claim.statement.startswith("$ ") and "\n" in claim.statement
    lead = mask(setting.lead_in)
    advised = forms.is_step(lead) or (
        _ADVISES.search(lead) and not re.search(r"\b(?:output|prints?|ran)\b", lead, re.I)
    )
    step = language in _DIAGRAMS or (
        not prompted and language not in _SHOWN_AS_OUTPUT and (advised or language in _COMMANDS)
    )
    placed = _placed(claim, claim.statement, setting)
    return [replace(placed, form=Form.STEP if step else Form.OUTPUT, fenced=True)]


def _placed(claim: Claim, statement: str, setting: Setting) -> Claim:
    context = " ".join(filter(None, (setting.section, setting.previous[-300:])))
    return replace(claim, statement=statement, context=context, headings=setting.headings)


def _standing_alone(own: str, setting: Setting) -> str:
    if setting.subject:
        return f"{_with_antecedent(_SECTION_LABEL.sub('', setting.subject), setting.previous)} {own}"
    return _with_antecedent(own, setting.previous)


def _with_antecedent(text: str, previous: str) -> str:
    """Put a name in place of a leading pronoun, where the sentence before has just that one name."""
    pronoun, verb = _PRONOUN.match(text), first_verb(mask(previous))
    names = [value for value in claimed_values(previous) if isinstance(value, Name)] if pronoun else []
    if not pronoun or not verb or len(names) != 1 or names[0].end > verb.start or verb.position > 3:
        return text
    return previous[names[0].start : names[0].end] + ("'s" if pronoun[1] else "") + text[pronoun.end() :]


def _is_step(masked: str, setting: Setting) -> bool:
    planned = bool(forms.STEP_HEADING.search(setting.section)) and len(setting.section) < 40
    if setting.reports_work and not planned and forms.imperative_verb(masked) in forms.CHANGE_VERBS:
        return False
    return forms.is_step(masked, imperative=not setting.title or len(tokens(masked)) > 4)


def _title_asserts(statement: str, masked: str) -> bool:
    verb, words = first_verb(masked), tokens(masked)
    if words and words[0] in ("what", "how", "why", "when", "where", "who", "if", "to") or "following" in words:
        return False
    measured = any(
        isinstance(value, Quantity) and (value.units or value.start == 0) for value in claimed_values(statement)
    )
    has_predicate = verb is not None and verb.position > 0 and len(words) > 2
    return (
        measured
        or has_predicate
        or (len(words) > 1 and bool(_CONDITIONS.search(masked)) and bool(verb or "down" in words))
    )


def _asserted(claim: Claim, setting: Setting) -> Claim:
    masked = mask(claim.statement)
    guess = setting.guessed or forms.is_guess(masked)
    statement = forms.without_guess_label(claim.statement) if guess else claim.statement
    masked = mask(statement)
    first = "".join(tokens(masked)[:1])
    reports_work = setting.reports_work and (base_of(first) or first) in forms.CHANGE_VERBS
    # "At 13:45 A was down and B at 40%": the stated time covers the clauses after it.
    dated = first_verb(masked) is None and not is_present(claim.context, mask(claim.context)) and bool(claim.context)
    present = not reports_work and not dated and is_present(statement, masked)
    kind = Kind.ACTION if reports_work else kind_of(statement, masked, present)
    if kind is not Kind.DEFINITION and len(setting.section) < 20 and CAUSE.search(setting.section):
        kind = Kind.ROOT_CAUSE
    hedged = not guess and bool(forms.HEDGE.search(masked))
    return replace(claim, statement=statement, kind=kind, guess=guess, hedged=hedged, present=present)


def _facts_inside(claim: Claim, reason: str) -> list[Claim] | Passed:
    """The form is exempt, but not what it takes for granted."""
    if reason in ("question", "doubt") and (why := _WHY.search(mask(claim.text))):
        return _presupposed(claim, why.end())
    if reason == "trailer" or reason == "doubt" or not mentioned(claim.statement):
        return Passed(claim.start, claim.end, reason)
    return [replace(claim, form=Form.MENTION, kind=Kind.IDENTIFIER)]


def _presupposed(claim: Claim, start: int) -> list[Claim]:
    """ "Why did the 09:12 failover lose data?" says that there was such a failover, and that it lost data."""
    text = claim.text[start:].rstrip("?？.*_ ")
    statement, offset = plain(text), claim.start + start
    whole = replace(claim, text=text, start=offset, end=offset + len(text), statement=statement)
    event = re.match(r"the \S*\d\S* (?:UTC )?\w+(?= \w)", text)
    if not event:
        return [whole]
    happened = replace(whole, text=event[0], end=offset + event.end(), statement=f"{plain(event[0])} happened")
    return [
        replace(happened, kind=Kind.TIMELINE),
        replace(whole, text=text[event.end() + 1 :], start=offset + event.end() + 1),
    ]


def mentioned(statement: str) -> list[Name | Moment]:
    """What a question or a plan takes to exist: identifiers, and times as in "the 09:12 failover".

    Other numbers and times there are proposals, and a command in backticks may be one too.
    """
    found: list[Name | Moment] = []
    for value in claimed_values(statement):
        if isinstance(value, Moment) and statement[: value.start].lower().endswith("the "):
            found.append(value)
        elif isinstance(value, Name) and not statement[: value.start].endswith("@"):
            parts = claimed_values(value.text) if " " in value.text else [value]
            found += [part for part in parts if isinstance(part, Name) and _is_identifier(part.text)]
    return found


def _is_identifier(name: str) -> bool:
    return len(name) > 4 and not name.startswith("-") and "=" not in name and bool(re.search(r"\d", name))
