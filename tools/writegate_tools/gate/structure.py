"""A field, flag, type or enum value that a documented structure does not have."""

import re

from writegate_policies import Outcome
from writegate_tools.evidence import Source
from writegate_tools.evidence.schemas import Member, flags_of, members_of
from writegate_tools.inquiry import Inquiry
from writegate_tools.language.values import Name
from writegate_tools.language.words import any_of, phrases
from writegate_tools.matching import Need
from writegate_tools.matching.hits import asked_of
from writegate_tools.report import Report, shortened

_MEMBER = any_of("field, column, property, parameter, attribute")
_PROPOSES = phrases("add, adds, adding, new, introduce, missing, rename, unknown, invalid, rejected, rejects, removed")
_TYPES = {
    "text": r"string|text|varchar|char|uuid",
    "a number": r"integer|int|bigint|smallint|number|numeric|decimal|float|double|serial|bigserial",
    "a boolean": r"boolean|bool",
    "a list": r"array|list",
}


def check(inquiry: Inquiry) -> Report | None:
    needs = inquiry.needs
    if needs.negated or _PROPOSES.search(needs.wording):
        return None
    named = [need for need in needs.values if isinstance(need.value, Name)]
    for source in inquiry.scope if named else ():
        members = members_of(source.document)
        reason = _flag(inquiry, source) or (members and _member(inquiry, source, members, named))
        if reason and not source.document.partial_because:
            hit = next((hit for hit in inquiry.match.ranked if hit.source is source), None)
            fix = f"use only what {source.key} documents, or register the version of the documentation that has it"
            return Report(Outcome.CONTRADICTED, reason, (hit.evidence if hit else source.evidence(0, 0),), fix)
    return None


def _nowhere(inquiry: Inquiry, text: str) -> bool:
    need = Need(text, Name(0, 0, text))
    return not any(need.written_in(source) or asked_of(source, [need]) for source in inquiry.task_sources)


def _flag(inquiry: Inquiry, source: Source) -> str | None:
    flags, statement = flags_of(source.document), inquiry.claim.statement
    program = re.search(r"(?i)usage:\s+(\S+)", source.document.text[:2000]) if flags else None
    # The flag must be said of this program, not of some other command in the sentence.
    if not program or (program[1] not in f"{statement} {inquiry.claim.context}" and len(inquiry.scope) > 1):
        return None
    for flag in re.findall(r"(?<![\w-])--[a-z][\w-]*", statement):
        command = re.search(rf"`([^`\s-][^`\s]*) [^`]*{flag}", statement)
        if (not command or command[1] == program[1]) and _nowhere(inquiry, flag):
            return f"{source.key} documents no flag `{flag}`; it has {shortened(', '.join(flags), 200)}"
    return None


def _member(inquiry: Inquiry, source: Source, members: list[Member], named: list[Need]) -> str | None:
    statement = inquiry.claim.statement
    texts = {need.text: need.text.strip("`\"'") for need in named}
    for written, name in texts.items():
        called_a_member = re.search(rf"{re.escape(written)} {_MEMBER}|{_MEMBER} {re.escape(written)}", statement)
        if called_a_member and re.fullmatch(r"\w+", name) and _nowhere(inquiry, name):
            listed = shortened(", ".join(dict.fromkeys(member.name for member in members)), 200)
            return f"{source.key} documents no `{name}`; it has {listed}"
    meant = [member for member in members if member.name in texts.values()]
    if len({member.name for member in meant}) != 1:
        return None
    name = meant[0].name
    if all(member.choices for member in meant):
        choices = list(dict.fromkeys(choice for member in meant for choice in member.choices))
        for value in texts.values():
            if re.fullmatch(r"[A-Za-z_-]+", value) and _nowhere(inquiry, value):
                return f"{source.key} allows `{name}` to be only {', '.join(choices)}, not `{value}`"
    said = re.search(
        rf"`?{re.escape(name)}`?(?: \w+)? (?:is|must be|takes) (?:an? |of type )(?:optional |required )?`?(\w+)",
        statement,
    )
    claimed, documented = _family(said[1]) if said else None, {_family(member.type) for member in meant}
    if claimed and None not in documented and claimed not in documented:
        return f"{source.key} documents `{name}` as `{meant[0].type}`, not as {claimed}"
    return None


def _family(type_name: str) -> str | None:
    return next(
        (family for family, names in _TYPES.items() if re.fullmatch(rf"(?:{names})(?:\(.*\))?", type_name.lower())),
        None,
    )
