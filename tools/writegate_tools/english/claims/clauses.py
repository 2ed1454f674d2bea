"""A compound sentence as clauses, each of which must meet its own bar."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from writegate_tools.english.claims import guesses
from writegate_tools.english.claims.forms import exempt_form, is_address, opens_question
from writegate_tools.english.claims.kinds import CAUSE
from writegate_tools.english.claims.openings import without_lead
from writegate_tools.english.claims.steps import is_step
from writegate_tools.english.claims.verbs import (
    ADVERBS,
    first_verb,
    is_clause,
    is_foreign_sentence,
    is_past,
    opening_words,
    tokens,
)
from writegate_tools.text.words import any_of, phrases, table

_JOINT = re.compile(
    rf"(?P<stop>;\s|；|，)|(?P<dash>\s[—–]\s|—|\s--?\s)"
    rf"|(?:(?P<comma>,)\s|\s)(?P<word>{any_of('and, but, while, whereas, although, though, yet, so, then')})\s"
    rf"|,?\s(?P<reason>{any_of('because, since, as, now that, given that')})\s"
    r"|,\s(?P<relative>which)\s|(?P<splice>[,:])\s"
    rf"|\s(?P<aside>)(?=\(|{guesses.GUESSED_CAUSE})",
    re.IGNORECASE,
)
_CONDITION = phrases("if, when, unless, once, until, whether, before, after, while, although")
_PURPOSE = re.compile(r"to \w+ ", re.IGNORECASE)
_RUSSIAN_JOINT = phrases("а, но, и, однако")
_REASON = phrases("because, since, as, given that, now that")
_COMPARISON = re.compile(r"(?:is )?(?:well |just |far )?(?:above|below|over|under|within|against) (?:the|its|our) ")
_CONTINUES = phrases("or, nor, whether, why, how, what, who, where, if, when, such as, e.g.")
_OPENS_CLAUSE = phrases("that, which, meaning, whether, if, when, once, until, unless, sure, confirm, ensure, verify")
_AFTER_A_TAG = re.compile(r"[\s,;:，；]*(?:(?:and|but|while|whereas) )?")
_CLOCK = re.compile(r"\d\d:\d\d")
_TERM_AT_END = re.compile(r"(?:`X*`|X{3,})$")
_SUBJECT_STARTS = table("the it this that they there we i he she its their our my your all both no none nothing each")
_PLURAL_VERBS = table("are were have aren't weren't haven't")
_CONTRASTS = table("but while whereas although though yet")
# Past these lengths a sentence is a run-on. They also bound the work done for each joint.
_LONGEST_CLAUSE = 600
_LOOK_AHEAD = 300
_MOST_JOINTS = 100


@dataclass(frozen=True)
class Clause:
    start: int
    end: int
    shared: tuple[int, int] | None = None
    """The span of the subject that an earlier clause has and this one leaves out."""
    guessed: bool = False
    """Whether a guess label in an earlier clause reaches this one."""


def split_clauses(masked: str, forced: Sequence[int] = ()) -> Iterator[Clause]:
    """Split where both sides are clauses, and at each position in `forced`, which is where a tag stands."""
    clause, depth, scanned = Clause(0, len(masked)), 0, 0
    asks = masked.rstrip("*_) ").endswith("?")
    joints = list(_JOINT.finditer(masked))
    # A sentence with this many joints is a list of values, so it is cut into pieces of a size that can be checked.
    stride = 1 if len(joints) <= _MOST_JOINTS else _MOST_JOINTS
    cuts = [(joint.start(), joint.end(), joint) for joint in joints[::stride]]
    tag_cuts = [(at, _past_joint(masked, at), None) for at in forced]
    for left_end, right_start, joint in sorted([*tag_cuts, *cuts], key=lambda cut: cut[0]):
        depth += masked.count("(", scanned, left_end) - masked.count(")", scanned, left_end)
        scanned = left_end
        left, right = masked[clause.start : left_end], masked[right_start : right_start + _LOOK_AHEAD]
        if not _has_words(right) or not _has_words(left):
            continue
        if (
            asks
            and len(left) < _LONGEST_CLAUSE
            and opens_question(left)
            and not (joint and (joint["stop"] or joint["dash"]))
        ):
            continue
        if joint and len(left) < _LONGEST_CLAUSE and (depth > 0 or not _separates(left, joint, right)):
            continue
        yield Clause(clause.start, left_end, clause.shared, clause.guessed)
        shared = _shared_subject(left, clause, joint, right)
        if joint and joint["relative"] and not shared:
            right_start = joint.start("relative")
        clause = Clause(right_start, len(masked), shared, _label_reaches(left, clause, joint))
    yield clause


def _has_words(text: str) -> bool:
    return any(character.isalnum() for character in text)


def _past_joint(masked: str, at: int) -> int:
    joint = _AFTER_A_TAG.match(masked, at, at + _LOOK_AHEAD)
    return joint.end() if joint else at


def _label_reaches(left: str, clause: Clause, joint: re.Match[str] | None) -> bool:
    """ "I think A and B" guesses both. A contrast, a reason or a stronger mark starts a statement of its own."""
    label = guesses.opening_label(without_lead(left))
    if not joint or not (clause.guessed or label) or (joint["word"] or "").lower() in _CONTRASTS - {"while"}:
        return False
    return bool(joint["relative"] or (joint["word"] and (not joint["comma"] or ":" in label or joint["word"] == "so")))


def _starts_with_verb(text: str) -> bool:
    verb = first_verb(text)
    return verb is not None and not is_clause(text[verb.start :]) and set(tokens(text)[: verb.position]) <= ADVERBS


def _separates(left: str, joint: re.Match[str], right: str) -> bool:
    if guesses.is_only_a_label(left) or guesses.is_only_a_label(right):
        return False
    if joint["stop"]:
        return joint["stop"] != "，" or min(len(left), len(right)) >= 5 or bool(exempt_form(left))
    opening, following = without_lead(left), without_lead(right)
    if guesses.opening_label(opening + joint[0] + right)[len(opening) :].strip():
        return False
    if (_CONDITION.match(opening) or _PURPOSE.match(opening)) and not _has_main_clause(opening):
        return False
    if joint["splice"] == ":" and len(tokens(opening)) <= 2 and not exempt_form(left):
        return False
    if form := exempt_form(left) or (is_step(left) and "step"):
        return _ends_form(opening, form, joint, following)
    asserts = bool(first_verb(opening)) or is_clause(opening) or is_foreign_sentence(opening, words=2)
    if is_foreign_sentence(opening, words=2) and joint["splice"] and _RUSSIAN_JOINT.match(following):
        return True
    if joint["aside"] is not None or joint["reason"] or joint["relative"]:
        return asserts and _ends_before_side_clause(opening, joint, following)
    if asserts and (exempt_form(following) or is_step(following, imperative=joint["word"] == "so")):
        return not is_address(following)
    if _CONTINUES.match(following) or opening.startswith("means ") or (_REASON.match(opening) and "," not in opening):
        return False
    if asserts and _is_uncertain(_first_part(following)) and len(tokens(following)) > 1:
        return True
    if not asserts:
        measured = bool(re.search(r"\d", opening)) and (exempt_form(following) or _is_uncertain(following))
        return bool(measured or (joint["dash"] and is_clause(following) and len(tokens(left)) > 3))
    # "Probably A, B" must not hide B, even where the two would otherwise stay together.
    return _joins_statements(opening, joint, following) or (
        _is_uncertain(opening) and joint["word"] in _CONTRASTS and is_clause(following)
    )


def _has_main_clause(conditional: str) -> bool:
    main = conditional.partition(", ")[2]
    return bool(main) and not _CONTINUES.match(main)


def _first_part(text: str) -> str:
    return re.split(r"[,;] | (?:and|but) ", text, maxsplit=1)[0]


def _is_uncertain(text: str) -> bool:
    return guesses.is_guess(text) or guesses.is_hedged(text)


def _ends_form(left: str, form: str, joint: re.Match[str], right: str) -> bool:
    """Whether what follows a courtesy, a doubt or a step stands by itself. Side clauses are left to `embedded.py`."""
    if joint["aside"] is not None or joint["relative"] or is_address(right):
        return False
    if joint["reason"]:
        return joint["reason"].lower() == "as" and is_clause(right)
    if _CONTINUES.match(right) or (joint["word"] == "and" and not joint["comma"] and _OPENS_CLAUSE.search(left)):
        return False
    if is_clause(right) or exempt_form(right):
        return joint["word"] != "so" or form != "step" or not re.search(r"\b(?:can|will|won't|that)\b", right)
    if form == "step":
        reports = _starts_with_verb(right) and is_past("".join(tokens(right)[:1]))
        return reports or (
            bool(joint["dash"] or joint["splice"]) and right[:1].isdigit() and not re.search(r"\d$", left)
        )
    if joint["splice"] == "," or joint["word"]:
        return (len(tokens(left)) <= 4 and form != "doubt") or joint["word"] == "but" or right[:1].isdigit()
    return True


def _ends_before_side_clause(left: str, joint: re.Match[str], right: str) -> bool:
    """A side clause leaves its sentence when just one of them is a guess, or when it defines a term."""
    if joint["relative"]:
        defines = right.startswith("means ") and _TERM_AT_END.search(left)
        return bool(defines or _COMPARISON.match(right)) or _is_uncertain(left) != _is_uncertain(f"it {right}")
    if _is_uncertain(left):
        return joint["reason"] != "because" and is_clause(right)
    return _is_uncertain(_first_part(right)) and len(tokens(right)) > 2


def _joins_statements(left: str, joint: re.Match[str], right: str) -> bool:
    if joint["splice"] and _COMPARISON.match(right) and not CAUSE.search(left):
        return True
    left_verb, right_verb = first_verb(left), first_verb(opening_words(right))
    if (CAUSE.search(left) and joint["word"] != "but") or joint["word"] == "so":
        return False
    if not right_verb:
        return is_clause(right) and (not left_verb or joint["word"] in _CONTRASTS)
    if _starts_with_verb(right):
        if not left_verb or _CONDITION.search(left) or _OPENS_CLAUSE.search(left[left_verb.end :]) or "meaning" in left:
            return False
        words = tokens(left)
        lone_participle = is_past(words[-1]) and is_past(right_verb.word) and not joint["comma"]
        return bool(joint["word"]) and len(words) > left_verb.position + 1 and not lone_participle
    subject = tokens(right)[: right_verb.position]
    if joint["splice"]:
        opens_clause = not subject or subject[0] in _SUBJECT_STARTS or joint["splice"] == ":" or _is_uncertain(left)
        return opens_clause and len(subject) <= 5 and not {"with", "and", "of"} & set(subject[:1])
    if joint["word"] == "and" and not joint["comma"]:
        # In "A and B are down", B is half of a subject.
        half_subject = right_verb.word in _PLURAL_VERBS and len(subject) == 1 and subject[0].startswith("`")
        half_subject |= len(subject) <= 3 and bool(_CLOCK.search(left[-9:]) and _CLOCK.match(right))
        return len(subject) <= 5 and not half_subject and "between" not in tokens(left)[-4:]
    return len(subject) <= 9


def _shared_subject(left: str, clause: Clause, joint: re.Match[str] | None, right: str) -> tuple[int, int] | None:
    start, verb = clause.start, first_verb(left)
    if exempt_form(left) or is_step(left) or exempt_form(right):
        return None
    if verb and _COMPARISON.match(right):
        return start, start + (verb.start if right.startswith("is ") else verb.end)
    if joint and joint["relative"]:
        term = _TERM_AT_END.search(left[-_LOOK_AHEAD:])
        return (start + len(left) - len(term[0]), start + len(left)) if term else None
    if not _starts_with_verb(right):
        return None
    if clause.shared or not verb:
        return clause.shared or (start, start + len(left))
    following, next_verb = tokens(left)[verb.position + 1 : verb.position + 2], first_verb(right)
    passive = verb.word in ("was", "were", "had") and following and is_past(following[0])
    return start, start + (verb.end if passive and next_verb and is_past(next_verb.word) else verb.start)
