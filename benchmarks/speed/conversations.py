"""Made-up coding conversations of a real one's size, each with a true draft about it.

Before a real agent's commit or pull request, the median conversation had 54 tool calls and 110 kB of results.
"""

import random
from dataclasses import dataclass
from itertools import count

USUAL_RESULTS = 54
_NOUNS = "invoice refund basket coupon parcel tariff ledger session account shipment payout voucher rebate quota"
_VERBS = "load round merge check parse retry expire split rank export reserve cancel settle count"
_numbers = count(1)


@dataclass(frozen=True)
class Result:
    origin: str
    content: str
    provenance: str = "live"


@dataclass(frozen=True)
class Conversation:
    task: str
    results: list[Result]
    sentences: list[tuple[str, int]]
    """Each with the position of the result that shows it."""

    def draft(self, keys: list[str] | None = None) -> str:
        tags = [f" [REF|{keys[at]}]" if keys else "" for _, at in self.sentences]
        return " ".join(f"{text}{tag}." for (text, _), tag in zip(self.sentences, tags, strict=True))


def conversation(results: int, sentences: int) -> Conversation:
    """No two are alike, so no cache can help. A result has about 2 kB."""
    number = next(_numbers)
    chance, made, facts = random.Random(number), [], []
    for at in range(results):
        noun = chance.choice(_NOUNS.split())
        path = f"src/{noun}_{number}_{at}.py"
        names = [f"{verb}_{noun}_{at}" for verb in chance.sample(_VERBS.split(), 13)]
        limits = [chance.randrange(2, 900) for _ in names]
        kind = (_file, _search, _file, _diff, _file, _test_run)[at % 6]
        made.append(kind(path, names, limits))
        if kind is _file:
            facts.append((f"In `{path}`, `{names[0]}` has a default limit of {limits[0]}", at))
    return Conversation(f"conversation {number}", made, chance.sample(facts, sentences))


def _function(name: str, limit: int) -> list[str]:
    verb, noun, _ = name.split("_")
    return [
        f"def {name}(items: list[{noun.title()}], limit: int = {limit}) -> list[{noun.title()}]:",
        f'    """{verb.title()} each open {noun}, oldest first."""',
        "    chosen = sorted(items, key=age)[:limit]",
        f"    return [{verb}(item) for item in chosen if item.is_open]",
        "",
    ]


def _file(path: str, names: list[str], limits: list[int]) -> Result:
    lines = (line for name, limit in zip(names[:10], limits, strict=False) for line in _function(name, limit))
    content = "\n".join(f"{number:6}\t{line}" for number, line in enumerate(lines, 1))
    return Result(f'Read {{"file_path": "/shop/{path}"}}', content, "reference")


def _search(path: str, names: list[str], limits: list[int]) -> Result:
    found = (f"{path}:{line}:    result = {name}(items)" for name, line in zip(names, limits, strict=True))
    return Result(f"grep -rn _{names[0].partition('_')[2]} src", "\n".join(found))


def _diff(path: str, names: list[str], limits: list[int]) -> Result:
    lines = [f"diff --git a/{path} b/{path}", f"--- a/{path}", f"+++ b/{path}"]
    for name, limit in zip(names[:7], limits, strict=False):
        old, (new, *rest) = _function(name, limit + 1)[0], _function(name, limit)
        lines += [f"@@ -{limit},5 +{limit},5 @@", f"-{old}", f"+{new}", *(f" {line}" for line in rest)]
    return Result(f"git diff {path}", "\n".join(lines))


def _test_run(path: str, names: list[str], limits: list[int]) -> Result:
    tests = path.replace("src/", "tests/test_")
    lines = [f"{tests}::test_{name}_{case} PASSED" for name in names for case in ("empty", "full")]
    summary = f"{'=' * 25} {len(lines)} passed in {limits[0] / 100}s {'=' * 25}"
    return Result(f"pytest -v {tests}", "\n".join([f"collected {len(lines)} items", "", *lines, "", summary]))
