"""Seeded claim pairs. Each supported claim has a twin in the same words that is not, and differs in one thing.

The model-written pairs bring the variety of wording. These bring exact control over what is wrong: the neighbouring
row's value, swapped roles, a miscount, an attempt given as done, a symptom given as the cause.
"""

import random
from collections.abc import Iterator

from training.formats import FORMATS
from writegate.evaluation.cases import Case, CaseSource
from writegate_policies import Provenance
from writegate_tools.text.words import table

Pair = tuple[str, str, str]
"""The supported claim, its twin, and the twin's family."""
Scenario = tuple[list[CaseSource], list[Pair]]

_NAMES = sorted(
    table("auth cart edge feed geo index ledger mail media notify orders quota relay search sync tax vault")
)
_PEOPLE = sorted(
    table("Amara Bo Carmen Dev Elif Farid Greta Hiro Ines Jonas Kofi Lena Mateo Nia Oleg Priya Quinn Rosa")
)
_THINGS = {
    "job": ("succeeded", "failed", "queued"),
    "node": ("ready", "cordoned", "unreachable"),
    "order": ("shipped", "cancelled", "pending"),
    "ticket": ("closed", "open", "blocked"),
    "replica": ("streaming", "stopped", "lagging"),
    "check": ("passed", "failed", "skipped"),
}
_COUNTS = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")
_COUNTERS = ("retries", "errors", "warnings", "connections", "restarts", "timeouts", "alerts")
_FAULTS = ("connection refused", "permission denied", "quota exceeded", "disk full", "token expired", "lock timeout")
_ACTIONS = {"restart": "restarted", "delete": "deleted", "drain": "drained", "promote": "promoted", "pause": "paused"}


def _live(origin: str, content: str) -> CaseSource:
    return CaseSource(provenance=Provenance.LIVE, origin=origin, content=content)


def _inventory(rng: random.Random) -> Scenario:
    thing, states = rng.choice(sorted(_THINGS.items()))
    size = rng.randint(4, 7)
    counter = rng.choice(_COUNTERS)
    names = [f"{name}-{rng.randint(1, 40)}" for name in rng.sample(_NAMES, size)]
    counts, minutes = rng.sample(range(2, 90), size), rng.sample(range(2, 50), size)
    owners, statuses = rng.sample(_PEOPLE, size), [*rng.sample(states, 2), *rng.choices(states, k=size - 2)]
    rows = [
        {"name": name, "status": status, counter: str(count), "duration_s": str(60 * minute), "owner": owner}
        for name, status, count, minute, owner in zip(names, statuses, counts, minutes, owners, strict=True)
    ]
    (a, b), state = names[:2], statuses[0]
    regions = rng.sample(("Dublin", "Ohio", "Tokyo", "Sydney"), 2)
    placement = f"{a} is hosted in {regions[0]}.\n{b} is hosted in {regions[1]}."
    top, low = (names[counts.index(extreme(counts))] for extreme in (max, min))
    tally = statuses.count(state)
    miscount = tally + rng.choice((1, 2) if tally == 1 else (-1, 1))
    missing = [status for status in states if status not in statuses]

    def twins(family: str, true: tuple[object, ...], false: tuple[object, ...], *templates: str) -> Pair:
        template = rng.choice(templates)
        return template.format(*true), template.format(*false), family

    pairs = [
        twins(
            "wrong_entity", (counts[0],), (counts[1],), f"{a} has {{}} {counter}.", f"{counter.title()} on `{a}`: {{}}"
        ),
        twins("wrong_entity", (owners[1],), (owners[0],), f"{{}} looks after {b}.", f"`{b}` belongs to {{}}."),
        twins("wrong_value", (minutes[0],), (minutes[1],), f"{a} took {{}} minutes.", f"`{a}` ran for {{}} min."),
        twins("swapped_roles", (a, b), (b, a), f"{{}} has {counts[0]} {counter} against {counts[1]} for {{}}."),
        twins("negation_or_status", (statuses[1],), (state,), f"{a} is not {{}}.", f"The {thing} {b} is {{}}."),
        twins("wrong_count", (_COUNTS[tally],), (_COUNTS[miscount],), f"Of the {size} {thing}s, {{}} are {state}."),
        twins(
            "wrong_entity", (top, low), (low, top), f"{{0}} has the most {counter}.", f"{{1}} has the fewest {counter}."
        ),
        twins("wrong_value", (sum(counts),), (sum(counts) + rng.randint(3, 9),), f"There are {{}} {counter} in total."),
        twins("wrong_entity", (regions[0],), (regions[1],), f"{owners[0]}'s {thing} {a} is in {{}}."),
        twins(
            "unsupported_addition",
            (f"with {counts[0]} {counter}",),
            (f"since the {rng.choice(_NAMES)} upgrade",),
            f"{a} is {state} {{}}.",
        ),
    ]
    idle = rng.choice([other for other in _COUNTERS if other != counter])
    unlisted = rng.choice([other for other in _COUNTERS if other not in (counter, idle)])
    for row in rows:
        row[idle] = "0"
    denials = (
        f"No {thing} has any {{}}.",
        f"None of the {thing}s has had {{}}.",
        f"{a} shows no {{}}.",
        "There are no {}.",
    )
    pairs.append(twins("false_absence_or_universal", (idle,), (counter,), *denials))
    # A source that is silent on something does not show that there is none of it.
    pairs.append(twins("unsupported_addition", (idle,), (unlisted,), *denials))
    if missing:
        pairs.append(
            twins(
                "false_absence_or_universal",
                (missing[0],),
                (state,),
                f"No {thing} is {{}}.",
                f"None of the {thing}s is {{}}.",
            )
        )
    alone = [row for row in rows if statuses.count(row["status"]) == 1]
    shared = [row for row in rows if row not in alone]
    if alone and shared:
        true, false = ((row["name"], row["status"]) for row in (alone[0], shared[0]))
        pairs.append(
            twins("false_absence_or_universal", true, false, f"{{}} is the only {{}} {thing}.", "Only {} is {}.")
        )
    rng.shuffle(rows)
    sources = [
        _live(f"list {thing}s", FORMATS[rng.choice(sorted(FORMATS))](rows)),
        _live("cat placement.txt", placement),
    ]
    return sources, rng.sample(pairs, 4)


def _operation(rng: random.Random) -> Scenario:
    verb, done = rng.choice(sorted(_ACTIONS.items()))
    good, bad = (f"{name}-{rng.randint(1, 9)}" for name in rng.sample(_NAMES, 2))
    cause, bystander = rng.sample(_FAULTS, 2)
    refusal = rng.choice((f"error: cannot {verb} {bad}: {cause}\nexit status 1", f"{bad} would be {done} (dry run)"))
    log = f"09:0{rng.randint(0, 4)}:11 WARN {good}: {bystander}\n09:0{rng.randint(5, 9)}:40 ERROR {bad} exited: {cause}"
    sources = [
        _live(f"ctl {verb} {good}", f"{good} {done}"),
        _live(f"ctl {verb} {bad}", refusal),
        _live("ctl logs", log),
    ]
    did = rng.choice((f"I {done} {{}}.", f"{{}} has been {done}.", f"{done.title()} `{{}}`."))
    why = rng.choice((f"{bad} exited because of {{}}.", f"The exit of {bad} was caused by {{}}."))
    order = rng.choice(("{0} was logged before {1}.", "{1} came after {0}."))
    events = (f"the warning on {good}", f"the exit of {bad}")
    return sources, [
        (did.format(good), did.format(bad), "failed_reported_done"),
        (why.format(cause), why.format(bystander), "unsupported_cause"),
        (order.format(*events), order.format(*reversed(events)), "wrong_time_or_order"),
    ]


def _change(rng: random.Random) -> Scenario:
    module, other = rng.sample(_NAMES, 2)
    setting = f"{other.upper()}_{rng.choice(('TIMEOUT', 'RETRIES', 'LIMIT', 'POOL_SIZE'))}"
    old, new = rng.sample(range(2, 120), 2)
    diff = (
        f"--- a/{module}.py\n+++ b/{module}.py\n@@ -3,2 +3,2 @@\n-{setting} = {old}\n+{setting} = {new}\n DEBUG = False"
    )
    passed = rng.randint(5, 200)
    run = f"test_{module}.py::test_load PASSED\ntest_{other}.py::test_save FAILED\n"
    run += f"=== 1 failed, {passed} passed in 4.1s ==="
    up, down = ("raises", "lowers") if new > old else ("lowers", "raises")
    outcome = rng.choice(("{0} passes.", "{1} is failing."))
    return [_live("git diff", diff), _live("pytest -v", run)], [
        (f"This {up} `{setting}` to {new}.", f"This {down} `{setting}` to {old}.", "swapped_roles"),
        (
            f"`{setting}` = {new} replaces the old value.",
            f"`{setting}` = {new} stops the errors.",
            "works_from_diff_alone",
        ),
        (outcome.format("test_load", "test_save"), outcome.format("test_save", "test_load"), "negation_or_status"),
    ]


def generate(scenarios: int, seed: int) -> Iterator[Case]:
    rng = random.Random(seed)
    for number in range(scenarios):
        sources, pairs = rng.choices((_inventory, _operation, _change), (6, 1, 1))[0](rng)
        for index, (true, false, family) in enumerate(pairs):
            shared = {"scenario": f"generated-{number}", "surface": "scratch", "sources": sources}
            yield Case.model_validate({"id": f"{number}-{index}a", "text": true, "expect": "allow", **shared})
            twin = {"id": f"{number}-{index}b", "text": false, "expect": "block", "bad": false, "family": family}
            yield Case.model_validate(twin | shared)
