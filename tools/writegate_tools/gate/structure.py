"""A field, flag, type or enum value that a documented structure does not have."""

import re
from functools import lru_cache

from writegate_policies import Outcome
from writegate_tools.english.claim_context import ClaimContext, Report
from writegate_tools.english.claims import Form
from writegate_tools.evidence import Evidence, Source
from writegate_tools.evidence.schemas import Member, flags_of, members_of
from writegate_tools.submission import Submission
from writegate_tools.text.shortening import shortened
from writegate_tools.text.values import Name
from writegate_tools.text.words import any_of, phrases

_MEMBER = any_of("field, column, property, parameter, attribute, key")
_NOT_THERE_YET = phrases("new, introduce, missing, rename, unknown, invalid, rejected, rejects, removed")
_ADDS = phrases("add, adds, adding, added")
_FLAG = re.compile(r"(?<![\w-])--[a-z][\w-]*")
_RUNS_FIRST = re.compile(r"(?i)(?:run|use|call) `[^`]+`[^`]*$")
_USAGE = re.compile(r"(?i)usage:\s+(\S+)")
_SCHEMA = re.compile(r'(?:properties|schema)\\*"?:|create\s+(?:table|type)\b')
_TYPES = {
    "text": r"string|text|varchar|char|uuid",
    "a number": r"integer|int|bigint|smallint|number|numeric|decimal|float|double|serial|bigserial",
    "a boolean": r"boolean|bool",
    "a list": r"array|list",
}
_TYPED = re.compile(rf"(?:is|must be|takes) (?:an? |of type )(?:optional |required )?`?({'|'.join(_TYPES.values())})\b")

Fault = tuple[str, Evidence]


def check(context: ClaimContext) -> Report | None:
    """It runs before every review, so a source is parsed only if it has a schema's words and may decide the claim."""
    claim, terms = context.claim, context.terms
    names = {term.text: term.text.strip("`\"'") for term in terms.values if isinstance(term.value, Name)}
    # What a step's command does not do, as in "and change nothing", is no denial that its flags exist.
    denies = terms.negated and not (claim.form is Form.STEP and _RUNS_FIRST.match(claim.statement))
    # A change adds what no documentation has yet, but a step adds a flag to a command line.
    adds = bool(_ADDS.search(terms.wording))
    if not names or denies or _NOT_THERE_YET.search(terms.wording) or (adds and claim.form is not Form.STEP):
        return None
    if not (documented := _documentation(context.submission)):
        return None
    unknown = [name for name in (*names.values(), *_FLAG.findall(claim.statement)) if _is_nowhere(context, name)]
    if not unknown and not _TYPED.search(claim.statement):
        return None
    for source in filter(documented.__contains__, context.current):
        fault = _unknown_flag(context, source, unknown) or (None if adds else _against(context, source, names, unknown))
        if fault and not source.document.partial_because:
            fix = f"use only what {source.key} documents, or register the version of the documentation that has it"
            return Report(Outcome.CONTRADICTED, f"{source.key} {fault[0]}", (fault[1],), fix)
    return None


@lru_cache(maxsize=8)
def _documentation(submission: Submission) -> set[Source]:
    """The sources that look like a help text or a schema."""
    sources = submission.visible.seen
    return {s for s in sources if _USAGE.search(s.content[:2000]) or _SCHEMA.search(s.content.casefold())}


def _is_nowhere(context: ClaimContext, text: str) -> bool:
    if not re.fullmatch(r"[\w-]+", text):
        return False
    name, folded = Name(0, 0, text), text.casefold()
    texts = (
        t for source in context.submission.visible.seen for t in (source.document.folded, source.origin.casefold())
    )
    return not any(folded in text and name.occurs_in(text) for text in texts)


def _unknown_flag(context: ClaimContext, source: Source, unknown: list[str]) -> Fault | None:
    statement, claimed = context.claim.statement, list(filter(_FLAG.fullmatch, unknown))
    if not claimed or not (usage := _USAGE.search(source.content[:2000])) or not (flags := flags_of(source.document)):
        return None
    program, nearby = usage[1], f"{statement} {context.claim.context}"
    about_it = len(context.current) == 1 or program in nearby or any(flag in flags for flag in _FLAG.findall(nearby))
    for flag in claimed if about_it else ():
        command = re.search(rf"`([^`\s-][^`\s]*) [^`]*{flag}", statement)
        if not command or command[1] == program:
            reason = f"documents no flag `{flag}`; it has {shortened(', '.join(flags), 200)}"
            return reason, source.evidence(*usage.span())
    return None


def _against(context: ClaimContext, source: Source, names: dict[str, str], unknown: list[str]) -> Fault | None:
    """`names` are the claim's names as written, each with its bare text."""
    statement, folded = context.claim.statement, source.document.folded
    invented = [
        name
        for written, name in names.items()
        if name in unknown
        and "-" not in name
        and re.search(rf"{re.escape(written)} {_MEMBER}|{_MEMBER} (?:called |named )?{re.escape(written)}", statement)
    ]
    is_named = invented or any(name.casefold() in folded for name in names.values())
    if not is_named or not (members := members_of(source.document)):
        return None
    if invented:
        listed = shortened(", ".join(dict.fromkeys(member.name for member in members)), 200)
        return f"documents no `{invented[0]}`; it has {listed}", _shown(source, members[0])
    meant = [member for member in members if member.name in names.values()]
    if len({member.name for member in meant}) != 1:
        return None
    problem = _unknown_choice(meant, unknown) or _wrong_type(statement, meant)
    return (problem, _shown(source, meant[0])) if problem else None


def _shown(source: Source, member: Member) -> Evidence:
    return source.evidence(*source.document.view.original(*member.span))


def _unknown_choice(meant: list[Member], unknown: list[str]) -> str | None:
    words = [name for name in unknown if re.fullmatch(r"[A-Za-z][A-Za-z_-]*", name)]
    if not words or not all(member.choices for member in meant):
        return None
    choices = ", ".join(dict.fromkeys(choice for member in meant for choice in member.choices))
    return f"allows `{meant[0].name}` to be only {choices}, not `{words[0]}`"


def _wrong_type(statement: str, meant: list[Member]) -> str | None:
    name = meant[0].name
    said = re.search(rf"`?{re.escape(name)}`?(?: \w+)? {_TYPED.pattern}", statement)
    claimed, documented = _family(said[1]) if said else None, {_family(member.type) for member in meant}
    if claimed and None not in documented and claimed not in documented:
        return f"documents `{name}` as `{meant[0].type}`, not as {claimed}"
    return None


def _family(type_name: str) -> str | None:
    bare = type_name.lower().partition("(")[0]
    return next((family for family, names in _TYPES.items() if re.fullmatch(names, bare)), None)
