"""The typed values in a piece of text: names, moments and quantities."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property

from writegate_tools.text.moments import Moment, find_epochs, find_moments
from writegate_tools.text.quantities import SECONDS, Quantity, find_quantities, units_in_name

CODE_SPAN = re.compile(r"(?<!`)(`{1,3})(?!`)(.{1,2000}?)(?<!`)\1(?!`)")
_URL = r"[a-z]{2,12}://[^\s<>()\"'`]*[^\s<>()\"'`.,;:!?]"
_TOKEN = re.compile(rf"{_URL}|(?:(?<!\w)(?:--|/|\.(?=[a-z])))?[A-Za-z0-9_](?:[A-Za-z0-9_./@+:-]*[A-Za-z0-9_])?")
_NAME_MARKS = re.compile(
    r"""_ | ^-- | ^/\w | :// | @ | \w/[\w.-]+[/.]\w | [A-Za-z]{2}\.[a-z]{2} | \d\.\d+\.\d | [a-z]{2}[A-Z][a-z]
    | [A-Za-z][-.:/]?\d | ^[0-9][0-9a-f]{0,128}[a-f][0-9a-f]{2,}$ | ^\d+[A-Z]+\d""",
    re.VERBOSE,
)
_BETWEEN_VALUES = re.compile(r"/|(?<!\de)-")
_HASH = re.compile(r"(?=.*[a-f])[0-9a-f]{7,}")
_ELAPSED = re.compile(r"(?<![\d:T-])(?:(\d{1,4}):)?(\d{1,3}):([0-5]\d(?:\.\d+)?)(?![\d:Z+])")


@dataclass(frozen=True)
class Name:
    """An identifier, a version or anything in backticks. It is looked for as written."""

    start: int
    end: int
    text: str

    @cached_property
    def _pattern(self) -> re.Pattern[str]:
        name = self.text.casefold().removesuffix("()").strip("\"'") or self.text
        if _HASH.fullmatch(name):
            return re.compile(rf"(?<![0-9a-f])(?:{name}|{name[:7]}(?![0-9a-z]))")
        body = r"\s+".join(map(re.escape, name.split()))
        if re.match(r"v?\d+\.\d", name):
            body = "v?" + body.removeprefix("v")
        before = r"(?<![a-z0-9])(?<!\d\.)" if name[0].isalnum() else ""
        after = r"(?![a-z0-9]|\.\d)" if name[-1].isalnum() else ""
        return re.compile(before + body + after)

    def occurs_in(self, folded: str) -> bool:
        return bool(self._pattern.search(folded))


Value = Name | Moment | Quantity


def blanked(text: str, spans: Iterable[Value]) -> str:
    characters = list(text)
    for span in spans:
        characters[span.start : span.end] = "\0" * (span.end - span.start)
    return "".join(characters)


def claimed_values(text: str) -> list[Value]:
    """The values that a claim states. No two overlap."""
    values: list[Value] = []
    for span in CODE_SPAN.finditer(text):
        if (code := span[2].strip()) and not _is_one_value(code):
            values.append(Name(span.start(), span.end(), code))
    values += [Name(*url.span(), url[0]) for url in re.finditer(_URL, blanked(text, values))]
    values += find_moments(blanked(text, values))
    for token in _TOKEN.finditer(blanked(text, values)):
        if _NAME_MARKS.search(token[0]) and not all(map(_is_one_value, _BETWEEN_VALUES.split(token[0]))):
            values.append(Name(*token.span(), token[0]))
    values += find_quantities(blanked(text, values))
    return sorted(values, key=lambda value: value.start)


def _is_one_value(text: str) -> bool:
    found: list[Quantity | Moment] = [*find_quantities(text), *find_moments(text)]
    return any(value.end - value.start == len(text) for value in found) and not _HASH.fullmatch(text)


def seen_values(text: str, field: str = "") -> tuple[list[Quantity], list[Moment]]:
    """Everything that a source's text can be read as: 00:47:12 is both a time of day and a duration."""
    if not any(character.isalnum() for character in text):
        return [], []
    moments = find_moments(text)
    quantities = find_quantities(blanked(text, moments) if moments else text)
    if len(quantities) == 1 and not quantities[0].units and field:
        quantities = [replace(quantities[0], units=units_in_name(field))]
    years = {day[0] for moment in moments for day in moment.days if day[0]}
    quantities += [Quantity(0, 0, year, 1) for year in years]
    if not any(moment.days for moment in moments):
        for match in _ELAPSED.finditer(text):
            seconds = int(match[1] or 0) * 3600 + int(match[2]) * 60 + float(match[3])
            quantities.append(Quantity(*match.span(), seconds, 1, ((SECONDS, 1.0),)))
    return quantities, moments + find_epochs(text)
