"""Text as comparable terms."""

import re
import threading
from collections.abc import Iterable
from functools import lru_cache

import snowballstemmer


def table(entries: str) -> frozenset[str]:
    return frozenset(entries.split())


def any_of(phrases: str | Iterable[str]) -> str:
    """A pattern for whole phrases, given as a comma-separated table. The longest wins."""
    entries = (" ".join(entry.split()) for entry in (phrases.split(",") if isinstance(phrases, str) else phrases))
    alternatives = (re.escape(entry).replace("'", "['’]") for entry in sorted(entries, key=len, reverse=True) if entry)
    return rf"(?<![\w-])(?:{'|'.join(alternatives)})(?![\w-])"


def phrases(entries: str) -> re.Pattern[str]:
    return re.compile(any_of(entries), re.IGNORECASE)


FUNCTION_WORDS = table("""
    a an the this that these those it its itself they them their he him his she her i me my we us our you your there
    here which who whom whose what when where how is are was were be been being am has have had having do does did will
    would shall can could should to of in on at by for from with as into onto per via and or but so then than also too
    s t ve ll re d m if whether such one ones each any some other another both either about around roughly approximately
    nearly almost just very already still now currently yet again respectively while whereas plus
""")
# Words with which an author frames a fact. A source does not have to repeat them.
FRAMING_WORDS = table("""
    show shows showed shown showing say says said report reports reported according see sees saw seen list lists listed
    note notes noted indicate indicates confirm confirms confirmed right moment present presently far however separately
    meanwhile additionally overall finally fyi summary update following currently successfully utc am pm
""")
NEGATION = phrases("""
    no, not, none, never, nothing, nobody, neither, nor, without, cannot, can't, isn't, aren't, wasn't, weren't, hasn't,
    haven't, hadn't, doesn't, don't, didn't, won't, couldn't, wouldn't, shouldn't, unable, lacks, lack, zero
""")
_NEGATIONS = table("no not none never nothing nobody neither nor without cannot isn aren wasn weren hasn haven doesn")
_IGNORED = FUNCTION_WORDS | FRAMING_WORDS | _NEGATIONS | table("don didn won couldn hadn")

# Forms that a stemmer cannot join, and the short forms that tools print.
_SAME_WORD = """
    run ran, build built, send sent, write wrote written, take took taken, go went gone, begin began begun, find found,
    break broke broken, hold held, leave left, lose lost, make made, pay paid, rise rose risen, fall fell fallen,
    grow grew grown, get got, give gave given, keep kept, throw threw thrown, buy bought, sell sold, spend spent,
    fail failure, succeed success successful, memory mem, configuration config conf, database db, available avail,
    error err, warning warn, request req, message msg, environment env, production prod, directory dir, namespace ns,
    maximum max, minimum min, average avg, connection conn, certificate cert, authentication auth, repository repo,
    quantity qty, number num, service svc, version ver, acknowledge ack acked, assign assignee, expire expiry,
    deliver delivery, cancel canceled cancelled cancellation, delete deletion, approve approval, use usage,
    application app, dependency deps dep, second sec secs, documentation docs doc, replica replicas, own owner,
    update modify
"""
_WORD = re.compile(r"[A-Z]{2,}s(?![a-z])|[A-Z]+(?![a-z])|[A-Z]?[a-zß-öø-ÿ]+|[^\W\d_]+")
_UNSPACED = re.compile(r"[\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]+")
_stemmer, _stemmer_lock = snowballstemmer.stemmer("english"), threading.Lock()


def _snowball(word: str) -> str:
    with _stemmer_lock:
        return str(_stemmer.stemWord(word))


_CANONICAL = {_snowball(word): _snowball(group.split()[0]) for group in _SAME_WORD.split(",") for word in group.split()}


@lru_cache(maxsize=200_000)
def stem(word: str) -> str:
    stemmed = _snowball(word.casefold())
    return _CANONICAL.get(stemmed, stemmed)


def words(text: str) -> list[str]:
    """Words, with camelCase and snake_case taken apart, and scripts without spaces as pairs of characters."""
    found = _WORD.findall(_UNSPACED.sub(" ", text))
    for run in _UNSPACED.findall(text):
        found += [run[index : index + 2] for index in range(max(len(run) - 1, 1))]
    return found


def stems(text: str) -> frozenset[str]:
    return frozenset(stem(word) for word in words(text))


def content_stems(text: str) -> list[str]:
    return list(dict.fromkeys(stem(word) for word in words(text) if word.casefold() not in _IGNORED))


def normalised(text: str) -> str:
    """The text without what copying changes: case, spacing, Markdown marks, curly quotes and end punctuation."""
    plain = re.sub(r"[`*]", "", text.casefold()).translate(str.maketrans("‘’“”", "''\"\""))
    return " ".join(plain.split()).strip(" .,;:!。")
