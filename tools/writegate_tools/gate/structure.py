"""A field, flag, type or enum value that a documented structure does not have."""

import re

from writegate_policies import Outcome
from writegate_tools.english.claim_context import ClaimContext
from writegate_tools.english.claims import Form
from writegate_tools.english.matching import Need
from writegate_tools.english.matching.hits import asked_of
from writegate_tools.english.report import Report
from writegate_tools.evidence import Source
from writegate_tools.evidence.schemas import Member, flags_of, members_of
from writegate_tools.text.shortening import shortened
from writegate_tools.text.values import Name
from writegate_tools.text.words import any_of, phrases

_MEMBER = any_of("field, column, property, parameter, attribute, key")
_NOT_THERE_YET = phrases("new, introduce, missing, rename, unknown, invalid, rejected, rejects, removed")
_ADDS = phrases("add, adds, adding, added")
_FLAG = re.compile(r"(?<![\w-])--[a-z][\w-]*")
_RUNS_FIRST = re.compile(r"(?i)(?:run|use|call) `[^`]+`[^`]*$")
_USAGE = re.compile(r"(?i)usage:\s+(\S+)")
_TYPES = {
    "text": r"string|text|varchar|char|uuid",
    "a number": r"integer|int|bigint|smallint|number|numeric|decimal|float|double|serial|bigserial",
    "a boolean": r"boolean|bool",
    "a list": r"array|list",
}


def check(inquiry: ClaimContext) -> Report | None:
    needs = inquiry.needs
    names = {need.text: need.text.strip("`\"'") for need in needs.values if isinstance(need.value, Name)}
    # What a step's command does not do, as in "and change nothing", is no denial that its flags exist.
    denies = needs.negated and not (inquiry.claim.form is Form.STEP and _RUNS_FIRST.match(inquiry.claim.statement))
    if not names or denies or _NOT_THERE_YET.search(needs.wording):
        return None
    # A change adds what no documentation has yet, but a step adds a flag to a command line.
    adds = bool(_ADDS.search(needs.wording))
    if adds and inquiry.claim.form is not Form.STEP:
        return None
    for source in (source for source in inquiry.scope if not source.document.partial_because):
        if reason := _unknown_flag(inquiry, source) or (None if adds else _against_members(inquiry, source, names)):
            hit = next((hit for hit in inquiry.match.ranked if hit.source is source), None)
            fix = f"use only what {source.key} documents, or register the version of the documentation that has it"
            return Report(Outcome.CONTRADICTED, reason, (hit.evidence if hit else source.evidence(0, 0),), fix)
    return None


def _nowhere(inquiry: ClaimContext, text: str) -> bool:
    need = Need(text, Name(0, 0, text))
    return not any(need.written_in(source) or asked_of(source, [need]) for source in inquiry.task_sources)


def _unknown_flag(inquiry: ClaimContext, source: Source) -> str | None:
    flags, statement = flags_of(source.document), inquiry.claim.statement
    usage = _USAGE.search(source.document.text[:2000])
    if not flags or not usage:
        return None
    program, nearby = usage[1], f"{statement} {inquiry.claim.context}"
    about_it = len(inquiry.scope) == 1 or program in nearby or any(flag in flags for flag in _FLAG.findall(nearby))
    for flag in _FLAG.findall(statement) if about_it else ():
        command = re.search(rf"`([^`\s-][^`\s]*) [^`]*{flag}", statement)
        if (not command or command[1] == program) and _nowhere(inquiry, flag):
            return f"{source.key} documents no flag `{flag}`; it has {shortened(', '.join(flags), 200)}"
    return None


def _against_members(inquiry: ClaimContext, source: Source, names: dict[str, str]) -> str | None:
    """`names` are the claim's names as written, each with its bare text."""
    members = members_of(source.document)
    if not members:
        return None
    for written, name in names.items():
        if _is_called_a_member(written, inquiry) and re.fullmatch(r"\w+", name) and _nowhere(inquiry, name):
            listed = shortened(", ".join(dict.fromkeys(member.name for member in members)), 200)
            return f"{source.key} documents no `{name}`; it has {listed}"
    meant = [member for member in members if member.name in names.values()]
    if len({member.name for member in meant}) != 1:
        return None
    problem = _unknown_choice(inquiry, meant, list(names.values())) or _wrong_type(inquiry, meant)
    return problem and f"{source.key} {problem}"


def _is_called_a_member(written: str, inquiry: ClaimContext) -> bool:
    name = re.escape(written)
    return bool(re.search(rf"{name} {_MEMBER}|{_MEMBER} (?:called |named )?{name}", inquiry.claim.statement))


def _unknown_choice(inquiry: ClaimContext, meant: list[Member], names: list[str]) -> str | None:
    if not all(member.choices for member in meant):
        return None
    choices = ", ".join(dict.fromkeys(choice for member in meant for choice in member.choices))
    unknown = [name for name in names if re.fullmatch(r"[A-Za-z_-]+", name) and _nowhere(inquiry, name)]
    return f"allows `{meant[0].name}` to be only {choices}, not `{unknown[0]}`" if unknown else None


def _wrong_type(inquiry: ClaimContext, meant: list[Member]) -> str | None:
    name = meant[0].name
    typed = rf"`?{re.escape(name)}`?(?: \w+)? (?:is|must be|takes) (?:an? |of type )(?:optional |required )?`?(\w+)"
    said = re.search(typed, inquiry.claim.statement)
    claimed, documented = _family(said[1]) if said else None, {_family(member.type) for member in meant}
    if claimed and None not in documented and claimed not in documented:
        return f"documents `{name}` as `{meant[0].type}`, not as {claimed}"
    return None


def _family(type_name: str) -> str | None:
    bare = type_name.lower().partition("(")[0]
    return next((family for family, names in _TYPES.items() if re.fullmatch(names, bare)), None)
