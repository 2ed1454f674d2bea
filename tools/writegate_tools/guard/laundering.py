"""A tool's result without the words that the agent put there itself.

- A phrase goes when it comes back whole and ends where a sentence, a line or a value ends.
- A long run of its words goes too, as in a snippet that a search cut short.
- A short phrase or a setting goes only as a whole line or value, and only when it comes back from where it was put.
- A diff keeps its settings, since it is the evidence of what was changed.
- Search words go where the result repeats the question, and stay in the lines that were found.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from writegate_tools.guard.own_words import DISTINCTIVE, Phrase, names
from writegate_tools.guard.text_or_code import WORD, folded, words_of

GAP = "[…]"
_LONG_RUN = 8
_REACH = 200
_ENDS = re.compile(r"[ \t]*(?:$|[^\w \t]|_)")
_BEGINS = re.compile(r"(?:^|[^\w \t]|\\[nt]|\d\t)[ \t]*\Z")
_LINE_BREAK = re.compile(r"\n|\\n")
_DIFF = re.compile(r"(?m)(?:^|\\n)\+\+\+ ")
_REPEATS_THE_QUESTION = re.compile(
    r"""(?ix)(?:
        \b(?:results?|match(?:es)?|hits?|found|nothing|search(?:ed|ing)?|looking|find|no\ \w+)\b[^\n"]{0,40}?
            \b(?:for|matching|matched|match|containing|about|mention(?:s|ing)?)
        | (?:quer(?:y|ies)|\bq|search(?:ed|ing)?|terms?|keywords?|pattern|filter|\b[jc]ql|question|asked|echo)(?:_?\w+)?
        | \bdid\ you\ mean
    )[\s:=\\"'`“‘*(\[>]*\Z"""
)
_VERDICT_ON_THE_QUESTION = re.compile(
    r"""(?i)[\\"'`”’]+\W{0,3}(?:\d+ (?:res|match|hit)|did not|returned|matched|not found|no )"""
)
_VALUE_ENDS = re.compile(r'[.?!]?"')
_WITHIN_A_VALUE = re.compile(r'[^"\n]*\w[^"\n]*')

Span = tuple[int, int]


def without_own_words(
    output: str, origin: str, earlier: Sequence[Phrase], said: Sequence[Phrase] = (), asked: Sequence[str] = ()
) -> str:
    """`said` is what this very call put forward, and `asked` is what it searched for."""
    if not (earlier or said or asked):
        return output
    text = _Text(output)
    is_diff = bool(_DIFF.search(output))
    phrases = [phrase for phrase in earlier if not (is_diff and phrase.is_setting)]
    places = {place for place in {phrase.place for phrase in phrases} if names(origin, place)}
    # A diff or a search over a folder names the file in the output.
    mentioned = {place for place in {phrase.place for phrase in phrases} if "." in place and names(output, place)}
    spans = [
        span
        for phrase in phrases
        if phrase.anywhere or phrase.place in places | mentioned
        for span in text.whole(phrase.words)
        if phrase.anywhere or phrase.place in places or is_diff or names(text.line_before(span), phrase.place)
    ]
    spans += [span for phrase in said for span in text.whole(phrase.words, loosely=True)]
    spans += text.long_runs([*(p for p in phrases if p.anywhere or p.place in places), *said])
    spans += [span for query in asked for span in text.find(words_of(query)) if text.is_the_question(span)]
    return _blanked(output, spans)


class _Text:
    def __init__(self, text: str) -> None:
        self.text = text
        found = [word for word in WORD.finditer(text) if word[1]]
        self.spans = [word.span() for word in found]
        self.words = tuple(folded(word[1]) for word in found)
        self.positions: dict[str, list[int]] = defaultdict(list)
        for at, word in enumerate(self.words):
            self.positions[word].append(at)

    def find(self, words: tuple[str, ...]) -> Iterator[Span]:
        if not words:
            return
        rarest = min(range(len(words)), key=lambda at: len(self.positions.get(words[at], ())))
        for at in self.positions.get(words[rarest], ()):
            if at >= rarest and self.words[at - rarest : at - rarest + len(words)] == words:
                yield self.spans[at - rarest][0], self.spans[at - rarest + len(words) - 1][1]

    def whole(self, words: tuple[str, ...], loosely: bool = False) -> Iterator[Span]:
        for span in self.find(words):
            ends, begins = _ENDS.match(self.text, span[1]), _BEGINS.search(self.line_before(span))
            if (loosely and len(words) > 2) or (ends and (begins or len(words) >= DISTINCTIVE)):
                yield span

    def long_runs(self, phrases: Sequence[Phrase]) -> Iterator[Span]:
        runs = {p.words[at : at + _LONG_RUN] for p in phrases for at in range(len(p.words) - _LONG_RUN + 1)}
        return (span for run in runs for span in self.find(run))

    def line_before(self, span: Span) -> str:
        return _LINE_BREAK.split(self.text[max(0, span[0] - _REACH) : span[0]])[-1]

    def is_the_question(self, span: Span) -> bool:
        before = self.line_before(span)
        if _REPEATS_THE_QUESTION.search(before) or _VERDICT_ON_THE_QUESTION.match(self.text, span[1]):
            return True
        # In JSON, what was found is in a list. A value beside the list that is just the search words repeats them.
        is_a_value = self.text.startswith("{") and before.endswith('"') and _VALUE_ENDS.match(self.text, span[1])
        return bool(is_a_value) and self.text.count("[", 0, span[0]) == self.text.count("]", 0, span[0])


def _blanked(text: str, spans: list[Span]) -> str:
    merged: list[Span] = []
    for start, end in sorted(spans):
        if merged and start <= merged[-1][1]:
            start, earlier_end = merged.pop()
            end = max(end, earlier_end)
        merged.append((start, end))
    pieces, position = [], 0
    for start, end in merged:
        # Quotes that close a JSON string stay, so that the rest can still be read as records.
        pieces += [text[position:start], _WITHIN_A_VALUE.sub(GAP, text[start:end].replace('\\"', ""))]
        position = end
    return "".join(pieces) + text[position:]
