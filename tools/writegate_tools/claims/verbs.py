"""Enough grammar to find a clause's verb, and so its subject and its tense."""

import re
from dataclasses import dataclass

from writegate_tools.language.words import table

PRESENT_AUXILIARIES = table("""
    is are am has have does do can cannot isn't aren't hasn't haven't doesn't don't can't must should will won't may
    might could would shouldn't it's that's there's they're we're i'm i've we've i'll we'll
""")
PAST_AUXILIARIES = table("was were had did wasn't weren't hadn't didn't couldn't")
_IRREGULAR_PAST = table("""
    ran went took began broke built came fell found gave got grew held kept left lost made paid rose said saw sent spent
    threw told wrote became brought caught hung sat stood sold bought chose hit reran rebuilt undid drove led
""")
BASE_VERBS = table("""
    accept acknowledge add adjust allow announce appear apply approve ask assign attach avoid belong block bring build
    bump call cancel capture carry cause change check choose clean clear click close come commit compare configure confirm
    connect consider contact contain continue convert copy cordon correct cost count cover create cut declare decrease
    default define delete depend deploy deprecate describe disable document downgrade drain drop edit enable end ensure
    escalate exceed execute exist exit expect expire export expose extend extract fail fetch find finish fire fix flush
    follow generate get give go grant handle hold implement import improve include increase inspect install introduce
    investigate keep kill lack leave let limit list listen live load log look lower make mark match mean merge migrate
    monitor mount move need notify open page pass paste pause pick pin point post prevent print promote provide publish
    pull purge push put raise reach read reboot rebuild receive record recreate redeploy reduce refactor refresh refund
    reject release reload remain remove rename renew reopen repeat replace reply report request require rerun reset
    resolve respond restart restore resume retry return revert review revoke rewrite roll rotate run save say scale
    schedule see seem select send serve set share show simplify sit skip specify split start stand stay stop store submit
    succeed support switch tag take tell terminate test throw touch trigger try turn update upgrade upload use validate
    verify wait want watch work wrap write
""")
# As plurals these are more often nouns in this field, so they count as verbs only before an article or a number.
_ALSO_NOUNS = table("""
    blocks builds calls changes checks commits costs counts defaults deploys documents edits exports fixes imports limits
    lists loads logs matches merges mounts pages points posts reads records refunds releases replies reports requests
    restarts retries reviews schedules sets shares stores tags tests triggers updates upgrades uploads writes runs
""")
ADVERBS = table("also then still now already never just only currently later again both all first finally not please")
_DETERMINERS = table("the a an its their his her our your my this that these those no any each every of with for")
_NOT_VERBS = table("need speed feed seed red shed embed indeed hundred exceed proceed succeed unused unassigned")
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
        if word in PRESENT_AUXILIARIES or word in PAST_AUXILIARIES:
            past = word in PAST_AUXILIARIES
        elif before in _DETERMINERS - {"this", "that", "each", "these"} or before == "to":
            continue
        elif is_past(word) and not _auxiliary_follows(after):
            past = True
        elif _is_third_person(word, after) or (word in BASE_VERBS and before in ("i", "we", "they", "you")):
            past = False
        else:
            continue
        return Verb(*matches[index].span(), word, index, past)
    return None


def is_past(word: str) -> bool:
    regular = word.endswith("ed") and word.replace("-", "").isalpha() and word not in _NOT_VERBS
    return regular or word in _IRREGULAR_PAST


def base_of(word: str) -> str | None:
    """The base form of a known verb in the third person."""
    forms = (word[:-1], word[:-2], word[:-3] + "y") if word.endswith("s") else ()
    return next((form for form in forms if form in BASE_VERBS), None)


def _auxiliary_follows(after: list[str]) -> bool:
    for word in after[:2]:
        if word in PRESENT_AUXILIARIES or word in PAST_AUXILIARIES:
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
