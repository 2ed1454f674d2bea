"""A compound sentence as clauses, each of which must meet its own bar."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from writegate_tools.claims.forms import GUESS, exempt_form, is_step
from writegate_tools.claims.kinds import CAUSE
from writegate_tools.claims.verbs import ADVERBS, PAST_AUXILIARIES, first_verb, is_past, tokens
from writegate_tools.language.words import any_of, phrases, table

_JOINT = re.compile(
    rf"""(?P<hard>;\s|；|\s[—–]\s|—|\s--?\s)
    | (?P<comma>,\s|，)? \s? (?P<word>{any_of("and, but, while, whereas, although, though, yet, so, then")})\s
    | ,?\s(?P<reason>{any_of("because, since, as, now that, given that")})\s
    | (?P<splice>,\s|:\s|，)
    | \s(?=\((?:{GUESS.pattern})\s)""",
    re.VERBOSE | re.IGNORECASE,
)
_SUBORDINATE = phrases("if, when, unless, once, until, whether, before, after, while, although, because, since, as")
_COMPARISON = re.compile(
    r"(?:which is )?(?:well |just |far )?(?:above|below|over|under|within|against) (?:the|its|our) "
)
_CONTINUES_DOUBT = phrases("or, nor, whether, why, how, what, who, where")
_SUBJECT_STARTS = table("the it this that they there we i he she its their our my your all both no none nothing")
_PLURAL_VERBS = table("are were have aren't weren't haven't")


@dataclass(frozen=True)
class Clause:
    start: int
    end: int
    shared: tuple[int, int] | None = None
    """The span of the subject that an earlier clause has and this one leaves out."""


def split_clauses(masked: str, forced: Sequence[int] = ()) -> Iterator[Clause]:
    """Split where both sides are clauses, and at each position in `forced`, which is where a tag stands."""
    start, shared, depth, scanned = 0, None, 0, 0
    cuts = [(joint.start(), joint.end(), joint) for joint in _JOINT.finditer(masked)]
    tag_cuts = [(at, at + _leading_joint(masked[at:]), None) for at in forced]
    for left_end, right_start, joint in sorted([*tag_cuts, *cuts], key=lambda cut: cut[0]):
        depth += masked.count("(", scanned, left_end) - masked.count(")", scanned, left_end)
        scanned = left_end
        left, right = masked[start:left_end], masked[right_start : right_start + 300]
        if left_end <= start or not _has_words(left) or not _has_words(right):
            continue
        if joint and (depth > 0 or not _separates(left, joint, right)):
            continue
        yield Clause(start, left_end, shared)
        shared = _shared_subject(left, start, shared, right)
        start = right_start
    yield Clause(start, len(masked), shared)


def _has_words(text: str) -> bool:
    return any(character.isalnum() for character in text)


def _leading_joint(text: str) -> int:
    joint = re.match(r"[\s,;:，；]*(?:(?:and|but|while|whereas) )?", text)
    return joint.end() if joint else 0


def _starts_with_verb(text: str) -> bool:
    verb = first_verb(text)
    return verb is not None and "'" not in verb.word[:-2] and set(tokens(text)[: verb.position]) <= ADVERBS


def _separates(left: str, joint: re.Match[str], right: str) -> bool:
    if joint["hard"] and joint["hard"].strip() in ";；":
        return True
    if "，" in joint[0]:
        return min(len(left), len(right)) >= 5
    left_verb, right_verb = first_verb(left), first_verb(re.split(r"[,;:(]| that | which | who ", right)[0])
    left_is_form = bool(exempt_form(left)) or is_step(left)
    if _SUBORDINATE.match(left.lstrip("*_ ")) and "," not in left:
        return False
    if _CONTINUES_DOUBT.match(right):
        return False
    if not left_verb and not left_is_form and not joint["word"] and not GUESS.match(right.lstrip("(")):
        return bool(joint["hard"] and right_verb and len(tokens(left)) > 3)
    if GUESS.match(right.lstrip("(")):
        # A trailing "(unconfirmed)" labels what precedes it; "probably because…" starts the guess.
        return len(tokens(right)) > 3 and not joint["reason"] and bool(left_verb)
    if joint["reason"]:
        return left_is_form and right_verb is not None and right_verb.position > 0 and "?" not in left
    if (exempt_form(right) or is_step(right, imperative=joint["word"] == "so")) and (left_verb or left_is_form):
        return True
    if joint["splice"] and left_verb and _COMPARISON.match(right) and not CAUSE.search(left):
        return True
    if not right_verb or not (left_verb or left_is_form) or CAUSE.search(left) or joint["word"] == "so":
        return bool(right_verb and right_verb.position and left_is_form)
    if _starts_with_verb(right):
        if _SUBORDINATE.search(left) or re.search(
            r"\b(?:that|which|meaning)\b", left[left_verb.end if left_verb else 0 :]
        ):
            return False
        has_object = left_verb is not None and len(tokens(left)) > left_verb.position + 1
        lone_participle = is_past(tokens(left)[-1]) and is_past(right_verb.word) and not joint["comma"]
        return bool(joint["word"]) and has_object and not lone_participle and not left_is_form
    subject = tokens(right)[: right_verb.position]
    if joint["splice"]:
        opens_clause = not subject or subject[0] in _SUBJECT_STARTS or left_is_form or joint["splice"] == ": "
        return opens_clause and len(subject) <= 5 and not {"with", "and", "of"} & set(subject[:1])
    if joint["word"] == "and" and not joint["comma"]:
        # In "A and B are down", B is half of a subject.
        half_subject = right_verb.word in _PLURAL_VERBS and len(subject) == 1 and subject[0].startswith("`")
        return len(subject) <= 5 and not half_subject and "between" not in tokens(left)[-4:]
    return len(subject) <= 9


def _shared_subject(left: str, start: int, inherited: tuple[int, int] | None, right: str) -> tuple[int, int] | None:
    verb = first_verb(left)
    if verb and _COMPARISON.match(right):
        return start, start + verb.end
    if not _starts_with_verb(right):
        return None
    if inherited or not verb:
        return inherited or (start, start + len(left))
    following, next_verb = tokens(left)[verb.position + 1 : verb.position + 2], first_verb(right)
    passive = verb.word in PAST_AUXILIARIES | {"is", "are"} and following and is_past(following[0])
    return start, start + (verb.end if passive and next_verb and is_past(next_verb.word) else verb.start)
