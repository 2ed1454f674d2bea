"""Enough grammar to find a clause's verb, and so its subject and its tense."""

import re
from dataclasses import dataclass

from writegate_tools.text.words import any_of, phrases, table

PRESENT_AUXILIARIES = table("""
    is are am has have does do can cannot isn't aren't hasn't haven't doesn't don't can't must should will won't may
    might could would shouldn't it's that's there's they're we're i'm i've we've i'll we'll you're you've you'll
""")
PAST_AUXILIARIES = table("was were had did wasn't weren't hadn't didn't couldn't")
AUXILIARIES = PRESENT_AUXILIARIES | PAST_AUXILIARIES
_IRREGULAR_PAST = table("""
    ran went took began broke built came fell found gave got grew held kept left lost made paid rose said saw sent spent
    threw told wrote became brought caught hung sat stood sold bought chose hit reran rebuilt undid drove led ate blew
    froze stole shut slept sank spun woke won knew forgot overwrote withdrew
""")
BASE_VERBS = table("""
    accept acknowledge add adjust allow announce appear apply approve ask assign attach avoid belong block bring build
    bump call cancel capture carry cause change check choose clean clear click close come commit compare configure
    confirm connect consider contact contain continue convert copy cordon correct cost count cover create cut declare
    decrease default define delete depend deploy deprecate describe disable document downgrade drain drop edit enable
    end ensure escalate exceed execute exist exit expect expire export expose extend extract fail fetch find finish fire
    fix flush follow generate get give go grant handle hold implement import improve include increase inspect install
    introduce investigate keep kill lack leave let limit list listen live load log look lower make mark match mean merge
    migrate monitor mount move need notify open page pass paste pause pick pin point post prevent print promote provide
    publish pull purge push put raise reach read reboot rebuild receive record recreate redeploy reduce refactor refresh
    refund reject release reload remain remove rename renew reopen repeat replace reply report request require rerun
    reset resolve respond restart restore resume retry return revert review revoke rewrite roll rotate run save say
    scale schedule see seem select send serve set share show simplify sit skip specify split start stand stay stop store
    submit succeed support switch tag take tell terminate test throw touch trigger try turn update upgrade upload use
    validate verify wait want watch work wrap write back crash differ drift email leak lose notice ping reissue redrive
    snapshot note remember
""")
# As plurals these are more often nouns in this field, so they count as verbs only before an article or a number.
_ALSO_NOUNS = table("""
    blocks builds calls changes checks commits costs counts defaults deploys documents edits exports fixes imports
    limits lists loads logs matches merges mounts pages points posts reads records refunds releases replies reports
    requests restarts retries reviews schedules sets shares stores tags tests triggers updates upgrades uploads writes
    runs backs crashes emails leaks notes notices pings snapshots
""")
_ALSO_SUBJECTS = table("open support live restore reboot rebuild push purge refresh reload reset install rerun drain")
ADVERBS = table("also then still now already never just only currently later again both all first finally not please")
_DETERMINERS = table("the a an its their his her our your my this that these those no any each every of with for")
_PLURAL_SUBJECTS = table("i we they you both")
_NOT_VERBS = table("need speed feed seed red shed embed indeed hundred exceed proceed succeed unused unassigned")
# Words that serve as the predicate of a clipped report, such as "Build green".
_STATUS = phrases("""
    down, green, red, complete, done, ok, okay, healthy, unhealthy, successful, unsuccessful, broken, offline, online,
    unreachable, unavailable, stuck, failing, passing, pending, running, full, gone, dead, live, ready, stable, fine,
    clean, high, low, normal, slow, empty, missing, underway, in progress, back up, up again, firing, overdue, ongoing,
    failed, passed, resolved, fixed, lost, blocked, degraded, corrupted, deployed, good, safe, flaky, success
""")
_STATUS_ENDS = re.compile(
    r"\s*(?:$|[^\w\s`]|"
    + any_of("in, on, at, for, since, again, now, after, across, and, as, with, from, by, to")
    + ")"
)
_STATUS_MARKS = re.compile("[✅❌✔✓✗🟢🔴]")
_SIDE_CLAUSE = re.compile(
    r"(?<=\S)[\s,]{1,3}(?:\(|"
    + any_of("""
        that, which, who, whose, where, because, since, so, if, when, whenever, whether, until, unless, while, once,
        before, after, although, though, what, how, why, meaning
    """)
    + ")",
    re.IGNORECASE,
)
_UNSPACED_SENTENCE = re.compile(r"[\u3040-\u30ff\u3400-\u9fff]{7,}|[\u3400-\u9fff][已了]|已[\u3400-\u9fff]")
_TOKEN = re.compile(r"[^\s,;:()]+")


@dataclass(frozen=True)
class Verb:
    start: int
    end: int
    word: str
    position: int
    """How many words come before it."""
    past: bool


def tokens(text: str) -> list[str]:
    return [_bare(token) for token in _TOKEN.findall(text)]


def _bare(token: str) -> str:
    return token.strip('*_.!?"“”').lower().replace("’", "'")


def first_verb(text: str) -> Verb | None:
    """The first finite verb. An auxiliary close behind a participle wins, as in "3 failed jobs are queued"."""
    matches = list(_TOKEN.finditer(text[:600]))
    words = [_bare(match[0]) for match in matches]
    for index, word in enumerate(words):
        before, after = words[index - 1] if index else "", words[index + 1 : index + 4]
        if word in AUXILIARIES:
            past = word in PAST_AUXILIARIES
        elif _follows_a_determiner(word, before) or (word, *after[:1]) == ("based", "on"):
            continue
        elif is_past(word) and not _auxiliary_follows(after):
            past = True
        elif _is_third_person(word, after) or (word in BASE_VERBS and before in _PLURAL_SUBJECTS):
            past = False
        else:
            continue
        return Verb(*matches[index].span(), word, index, past)
    return None


def main_clause(text: str) -> str:
    """The words before the first side clause. One that is part of the subject does not count."""
    for side in _SIDE_CLAUSE.finditer(text[:600]):
        if first_verb(text[: side.start()]):
            return text[: side.start()]
    return text


def opening_words(text: str) -> str:
    """The words before the first side clause or mark, where a clause's own subject and verb must be."""
    without_asides = re.sub(r" \([^()]*\)", "", text[:300])
    return re.split(r"[,;:] |\(", _SIDE_CLAUSE.split(without_asides, maxsplit=1)[0], maxsplit=1)[0]


def reports_status(text: str) -> bool:
    """Whether this is a report with its verb left out: "Backup complete", "Payments down since noon"."""
    for status in _STATUS.finditer(text[:300]):
        before = tokens(text[: status.start()])
        listed = text[: status.start()].endswith((", ", "("))
        if (
            before
            and not listed
            and before[-1] not in _DETERMINERS | {"as", "to"}
            and _STATUS_ENDS.match(text, status.end())
        ):
            return True
    return bool(_STATUS_MARKS.search(text))


def is_clause(text: str) -> bool:
    """Whether the text opens with a subject and says something of it."""
    opening = opening_words(text)
    verb = first_verb(opening)
    if verb is None:
        return reports_status(opening)
    holds_its_subject = "'" in verb.word and not verb.word.endswith("n't")
    return verb.position > 0 or holds_its_subject


def is_foreign_sentence(text: str, words: int = 3) -> bool:
    """Without a grammar for the language, only a very short text is taken to be free of facts."""
    return bool(_UNSPACED_SENTENCE.search(text)) or len(re.findall(r"[\u0370-\u06ff]+", text)) >= words


def is_also_a_noun(verb: str) -> bool:
    return bool({verb + "s", verb + "es", verb[:-1] + "ies"} & _ALSO_NOUNS) or verb in _ALSO_SUBJECTS


def is_past(word: str) -> bool:
    regular = word.endswith("ed") and word.replace("-", "").isalpha() and word not in _NOT_VERBS
    return regular or word in _IRREGULAR_PAST


def base_of(word: str) -> str | None:
    """The base form of a known verb in the third person."""
    forms = (word[:-1], word.removesuffix("es"), word.removesuffix("ies") + "y") if word.endswith("s") else ()
    return next((form for form in forms if form in BASE_VERBS), None)


def _follows_a_determiner(word: str, before: str) -> bool:
    stands_alone = before in ("this", "that", "each", "these") or (before == "those" and word in _IRREGULAR_PAST)
    return before == "to" or (before in _DETERMINERS and not stands_alone)


def _auxiliary_follows(after: list[str]) -> bool:
    for word in after[:2]:
        if word in AUXILIARIES:
            return True
        if word in _DETERMINERS or word in ("and", "but", "it", "which", "because", "when"):
            break
    return False


def _is_third_person(word: str, after: list[str]) -> bool:
    if not base_of(word) or _auxiliary_follows(after[:1]):
        return False
    following = after[0] if after else ""
    takes_object = following in _DETERMINERS - {"of", "for", "with"} or following[:1] in tuple("0123456789`")
    return word not in _ALSO_NOUNS or takes_object or (word, following) in (("runs", "on"), ("defaults", "to"))
