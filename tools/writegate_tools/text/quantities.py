"""Numbers with their units, compared by meaning."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import IntEnum
from functools import cache
from typing import Literal

from writegate_tools.text.words import any_of, words

NUMBER, RATIO, SECONDS, BYTES = "number", "ratio", "second", "byte"
Bound = Literal["exactly", "about", "over", "under"]


class Agreement(IntEnum):
    NONE = 0
    LOOSE = 1
    """Equal only if a missing unit is assumed, or if the claim gives just a bound."""
    EXACT = 2


@dataclass(frozen=True, slots=True)
class Quantity:
    start: int
    end: int
    number: float
    step: float
    """The size of the last digit that was written."""
    units: tuple[tuple[str, float], ...] = ()
    """Each (dimension, factor) that the unit can mean: `m` is minutes or milli, `GB` is 10^9 or 2^30."""
    bound: Bound = "exactly"

    @property
    def readings(self) -> tuple[tuple[str, float], ...]:
        return self.units or ((NUMBER, 1.0),)


_UNITS = {
    (SECONDS, 1e-9): "ns",
    (SECONDS, 1e-6): "µs us microsecond microseconds",
    (SECONDS, 1e-3): "ms msec millis millisecond milliseconds 毫秒",
    (SECONDS, 1.0): "s sec secs second seconds 秒",
    (SECONDS, 60.0): "m min mins minute minutes 分钟",
    (SECONDS, 3600.0): "h hr hrs hour hours 小时",
    (SECONDS, 86_400.0): "d day days 天",
    (SECONDS, 604_800.0): "w wk week weeks",
    (SECONDS, 2_629_800.0): "mo month months",
    (SECONDS, 31_557_600.0): "y yr yrs year years",
    (BYTES, 1.0): "b byte bytes",
    (BYTES, 1e3): "k kb kilobyte kilobytes",
    (BYTES, 1e6): "M mb megabyte megabytes",
    (BYTES, 1e9): "G gb gigabyte gigabytes gig gigs",
    (BYTES, 1e12): "T tb terabyte terabytes",
    (BYTES, 2.0**10): "K k kb ki kib kilobyte kilobytes",
    (BYTES, 2.0**20): "M mb mi mib megabyte megabytes",
    (BYTES, 2.0**30): "G gb gi gib gigabyte gigabytes gig gigs",
    (BYTES, 2.0**40): "T tb ti tib terabyte terabytes",
    ("kilogram", 1e-3): "g gram grams",
    ("kilogram", 1.0): "kg kilogram kilograms",
    ("kilogram", 0.45359237): "lb lbs",
    ("meter", 1e3): "km kilometres kilometers",
    ("meter", 0.01): "cm",
    ("meter", 1609.344): "mile miles",
    (RATIO, 0.01): "% percent pct",
    (NUMBER, 1e-3): "m millicores",
    (NUMBER, 1.0): "x ×",
    (NUMBER, 1e2): "hundred",
    (NUMBER, 1e3): "k thousand",
    (NUMBER, 1e4): "万",
    (NUMBER, 1e6): "M million",
    (NUMBER, 1e8): "亿",
    (NUMBER, 1e9): "B bn billion",
    ("USD", 1.0): "$ usd dollar dollars",
    ("EUR", 1.0): "€ eur euro euros",
    ("GBP", 1.0): "£ gbp",
    ("JPY", 1.0): "¥ jpy yen",
    ("USD", 0.01): "cents",
    ("EUR", 0.01): "cents",
    ("GBP", 0.01): "cents pence",
}
_SPELLINGS = " ".join(_UNITS.values()).split()
_SMALL = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen"
_TENS = dict(zip("twenty thirty forty fifty sixty seventy eighty ninety".split(), range(20, 100, 10), strict=True))  # noqa: SIM905
_NUMERALS: dict[str, float] = {
    **{word: value for value, word in enumerate(f"{_SMALL} seventeen eighteen nineteen".split())},
    **_TENS,
    **{f"{tens}-{word}": _TENS[tens] + ones for tens in _TENS for ones, word in enumerate(_SMALL.split()[:10]) if ones},
    "twice": 2,
    "a dozen": 12,
    "a hundred": 100,
}
_IDIOMS = {
    "half an hour": (SECONDS, 1800.0),
    "an hour and a half": (SECONDS, 5400.0),
    "an hour and a quarter": (SECONDS, 4500.0),
    "a minute and a half": (SECONDS, 90.0),
    "an hour": (SECONDS, 3600.0),
    "a minute": (SECONDS, 60.0),
    "a day": (SECONDS, 86_400.0),
    "a week": (SECONDS, 604_800.0),
    "half": (RATIO, 0.5),
    "a third": (RATIO, 1 / 3),
    "two thirds": (RATIO, 2 / 3),
    "a quarter": (RATIO, 0.25),
    "three quarters": (RATIO, 0.75),
}
_BOUNDS: dict[Bound, str] = {
    "about": "about, around, roughly, approximately, approx., nearly, almost, near, close to, just under, just over, "
    "a little over, a little under, some",
    "over": "over, more than, above, at least, exceeds, exceeded, exceeding, greater than, longer than, older than",
    "under": "under, less than, below, at most, fewer than, within, up to, no more than",
}
_BOUND_BEFORE = re.compile(
    "(?:"
    + "|".join(f"(?P<{bound}>{any_of(entries)})" for bound, entries in _BOUNDS.items())
    + r"|(?P<tilde>[~≈]))\s?$",
    re.IGNORECASE,
)
_OVER_MEANS_ACROSS = re.compile(any_of("spread, split, shared, averaged, summed") + " over $", re.IGNORECASE)
_DIGITS = r"""
    (?P<comma>\d{1,3}(?:[.\ \u00a0\u202f]\d{3}){1,9},\d{1,2}(?!\d) | (?<!\d,)\d+,\d{1,2}(?!\d|,\d))
    | (?P<point>(?:\d{1,3}(?:[,\u00a0\u202f'_]\d{3}){1,9}(?!\d) | \d+) (?:\.\d+)? (?:e[+-]?\d{1,2}(?![0-9a-z]))?)
"""
_UNIT = "|".join(re.escape(spelling) for spelling in sorted(set(_SPELLINGS), key=len, reverse=True))
# A hyphen may join a numeral to its unit, as in "a five-minute outage", but not to any other word, as in "one-off".
_NUMERAL = rf"{any_of(_NUMERALS)} | (?<!-)(?:{'|'.join(map(re.escape, _NUMERALS))})(?=-(?:{_UNIT})(?![A-Za-z]))"
_QUANTITY = re.compile(
    rf"""(?<![A-Za-z0-9_])(?<!\d\.)(?<![A-Za-z]-)
    (?: (?P<idiom>{any_of(_IDIOMS)})
      | (?P<sign>(?<![\w%)\]:-])[-−](?=[$€£¥]?\d))? (?P<currency>[$€£¥]|(?:USD|EUR|GBP)\ )?
        (?: {_DIGITS} | (?P<numeral>{_NUMERAL}) ) (?P<and_a_half>\ and\ a\ half)?
        (?: [\ \u00a0-]? (?P<unit>{_UNIT}) (?![A-Za-z]) | (?:st|nd|rd|th)\b | (?![A-Za-z0-9_]|\.\d) ) )""",
    re.VERBOSE | re.IGNORECASE,
)
_COMPOUND = re.compile(r"(?<![\w.])(?:\d{1,4}(?:\.\d+)?(?:ms|[ywdhms])){2,}(?![A-Za-z0-9])")
_PRONOUN_ONE = re.compile(any_of("the, only, this, that, each, which, no, new, old, other, last, first") + " $", re.I)
# What a bare number in a source may be counted in, when the claim gives a unit.
_ASSUMED = {
    **{RATIO: (1.0,), SECONDS: (1.0, 1e-3), BYTES: (1.0, 2.0**10, 2.0**20)},
    **dict.fromkeys(("USD", "EUR", "GBP"), (1.0, 0.01)),
}


@cache
def units_of(spelling: str) -> tuple[tuple[str, float], ...]:
    def spelled(spellings: str) -> bool:
        return spelling in spellings.split() or (spelling not in "MGT" and spelling.lower() in spellings.split())

    return tuple(unit for unit, spellings in _UNITS.items() if spelled(spellings))


def units_in_name(name: str) -> tuple[tuple[str, float], ...]:
    """The unit that a field's name gives its bare numbers, as in `timeout_ms`, `sizeBytes` or `Use%`."""
    if "%" in name:
        return units_of("%")
    parts = words(name.rpartition(".")[2])
    last = parts[-1].lower() if len(parts) > 1 else ""
    return units_of(last) if last in _SPELLINGS and (len(last) > 1 or last == "s") else ()


def find_quantities(text: str) -> list[Quantity]:
    text = text.replace("．", ".").replace("％", "%")
    compounds = [_compound(match) for match in _COMPOUND.finditer(text)]
    rest = _COMPOUND.sub(lambda match: " " * len(match[0]), text)
    found: list[Quantity] = []
    for quantity in sorted([*compounds, *_simple(rest)], key=lambda quantity: quantity.start):
        if found and _continues(found[-1], quantity, text):
            found[-1] = _joined(found[-1], quantity)
        else:
            found.append(replace(quantity, bound=_bound(text[max(quantity.start - 16, 0) : quantity.start])))
    return found


def _simple(text: str) -> Iterator[Quantity]:
    for match in _QUANTITY.finditer(text):
        # Without regard to case, `ı` and `ſ` match `i` and `s`, but they spell no unit.
        if not (match["idiom"] or match["currency"] or "").strip("€£¥").isascii():
            continue
        if match["idiom"]:
            dimension, size = _IDIOMS[match["idiom"].lower()]
            yield Quantity(match.start(), match.end(), size, size / 10, ((dimension, 1.0),))
            continue
        if match["numeral"]:
            number, step = float(_NUMERALS.get(match["numeral"].lower(), 1)), 1.0
            if number == 1 and _PRONOUN_ONE.search(text[max(match.start() - 8, 0) : match.start()]):
                continue
        else:
            digits = re.sub(r"[^\d,]", "", match["comma"]).replace(",", ".") if match["comma"] else match["point"]
            digits = re.sub(r"[^\d.eE+-]", "", digits)
            if len(digits) > 30:
                continue
            mantissa, _, exponent = digits.lower().partition("e")
            number, step = float(digits), 10.0 ** (int(exponent or 0) - len(mantissa.partition(".")[2]))
        if match["and_a_half"]:
            number, step = number + 0.5, 0.5
        units = units_of(match["unit"]) if match["unit"] else ()
        if match["currency"]:
            scale = max((factor for dimension, factor in units if dimension == NUMBER), default=1.0)
            units = ((units_of(match["currency"].strip())[0][0], scale if scale > 1e-3 else 1e6),)
        yield Quantity(match.start(), match.end(), -number if match["sign"] else number, step, units)


def _compound(match: re.Match[str]) -> Quantity:
    parts = [(float(number), units_of(unit)[0][1]) for number, unit in re.findall(r"([\d.]+)([a-z]+)", match[0])]
    seconds = sum(number * factor for number, factor in parts)
    return Quantity(match.start(), match.end(), seconds, parts[-1][1], ((SECONDS, 1.0),))


def _continues(first: Quantity, second: Quantity, text: str) -> bool:
    (dimension, factor), (next_dimension, next_factor) = first.readings[0], second.readings[0]
    return (
        dimension == next_dimension == SECONDS
        and factor > max(next_factor, second.number * next_factor)
        and text[first.end : second.start] in (" ", " and ")
    )


def _joined(first: Quantity, second: Quantity) -> Quantity:
    number = first.number * first.units[0][1] / second.units[0][1] + second.number
    return Quantity(first.start, second.end, number, second.step, second.units[:1], first.bound)


def _bound(before: str) -> Bound:
    match = None if _OVER_MEANS_ACROSS.search(before) else _BOUND_BEFORE.search(before)
    return next((bound for bound in _BOUNDS if match[bound]), "about") if match else "exactly"


def agreement(claimed: Quantity, seen: Quantity) -> Agreement:
    """Whether `claimed` is an honest way to write `seen`."""
    same = [
        (factor, seen.number * seen_factor)
        for dimension, factor in claimed.readings
        for seen_dimension, seen_factor in seen.readings
        # A unit that has two readings, as MB does, has the same one on both sides.
        if dimension == seen_dimension and (claimed.units != seen.units or factor == seen_factor)
    ]
    # Without a unit on both sides, rounding to a figure of one digit would make 3.2 stand for "three days".
    if (not claimed.units or not seen.units) and (
        claimed.number == seen.number or abs(claimed.number) >= 10 * claimed.step
    ):
        same.append((1.0, seen.number))
    # 100% says that nothing is left out, so no other share rounds to it.
    if claimed.number == 100 and claimed.bound == "exactly" and RATIO in dict((*claimed.units, *seen.units)):
        same = [(factor, value) for factor, value in same if abs(value / factor - 100) < 1e-9]
        if not same and (seen.units or seen.number != 1):
            return Agreement.NONE
    if any(_rounds_to(claimed, value / factor) for factor, value in same):
        return Agreement.EXACT
    assumed = [
        seen.number * scale / factor
        for dimension, factor in claimed.units
        for scale in _ASSUMED.get(dimension, ())
        if not seen.units and seen.number and (dimension != RATIO or seen.step < 1)
    ]
    if any(_rounds_to(claimed, value) for value in assumed):
        return Agreement.LOOSE
    if claimed.units and seen.units and any(_within_bound(claimed, value / factor) for factor, value in same):
        return Agreement.LOOSE
    if claimed.number > 0 > seen.number and agreement(claimed, replace(seen, number=-seen.number)):
        return Agreement.LOOSE
    return Agreement.NONE


def comparable(claimed: Quantity, seen: Quantity) -> bool:
    return bool({dimension for dimension, _ in claimed.readings} & {dimension for dimension, _ in seen.readings})


def _rounds_to(claimed: Quantity, value: float) -> bool:
    error, size = abs(claimed.number - value), abs(value)
    if error <= 1e-9:
        return True
    if claimed.bound == "about":
        return error <= 0.06 * size or (error <= claimed.step / 2 and error <= 0.34 * size)
    rounded = error <= claimed.step / 2 + 1e-9 and error <= 0.2 * size
    cut_short = 0 < size - abs(claimed.number) < claimed.step * (1 - 1e-6) and error <= 0.05 * size
    return rounded or (cut_short and value * claimed.number > 0)


def _within_bound(claimed: Quantity, value: float) -> bool:
    if claimed.bound == "over":
        return claimed.number < value <= 1.5 * claimed.number
    return claimed.bound == "under" and claimed.number / 2 <= value < claimed.number
