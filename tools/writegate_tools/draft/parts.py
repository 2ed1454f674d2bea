"""A draft as numbered parts. Markdown structure, sentence ends and tags cut it, and every word is in a part."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from writegate_policies import FixedForms
from writegate_tools import limits
from writegate_tools.draft.blocks import Block, find_blocks, plain
from writegate_tools.draft.tags import Tag, find_tags, without_tags
from writegate_tools.errors import InvalidInput
from writegate_tools.text.sentences import sentence_spans

Span = tuple[int, int]
_CODE = re.compile(r"`[^`\n]+`")
_LINE = re.compile(r"\S(?:[^\r\n]*\S)?")
_TRAILER = re.compile(r"[A-Za-z]+(?:-[A-Za-z]+)+: ")
_LONGEST_FIXED_FORM = 300


@dataclass(frozen=True)
class Part:
    start: int
    end: int
    text: str
    """Without tags."""
    tags: tuple[str, ...]
    headings: tuple[str, ...]
    lead_in: str
    """The earlier words that say what the part is about. With other words there, it is another claim."""


@dataclass(frozen=True)
class Footnotes:
    """Those that Writegate wrote for this very text. A mark stands for the tags that its words were verified with."""

    marks: Sequence[Tag] = ()
    notes: Sequence[Span] = ()


@dataclass(frozen=True)
class Draft:
    text: str
    parts: Sequence[Part]
    tags: Sequence[Tag]
    fixed_forms: Sequence[Span]
    footnotes: Footnotes
    default_tags: tuple[str, ...] = ()
    """The sources of the parts that have no tag, where the caller named some."""

    @property
    def clean_text(self) -> str:
        return without_tags(self.text, self.tags).removeprefix("\ufeff")

    @property
    def keys(self) -> list[str]:
        tagged = (key for tag in (*self.tags, *self.footnotes.marks) for key in tag.keys)
        return list(dict.fromkeys((*tagged, *self.default_tags)))

    @cached_property
    def to_review(self) -> str:
        """The text with spaces in place of the fixed forms and the footnotes, so that every offset still holds."""
        marks = [(mark.start, mark.end) for mark in self.footnotes.marks]
        return filled(self.text, [*self.fixed_forms, *self.footnotes.notes, *marks])

    @cached_property
    def untagged(self) -> str:
        return filled(self.to_review, [(tag.start, tag.end) for tag in self.tags])

    def parts_in(self, start: int, end: int) -> list[Part]:
        first = bisect_right(self.parts, start, key=lambda part: part.end)
        return list(self.parts[first : bisect_left(self.parts, end, key=lambda part: part.start)])


def read_draft(text: str, forms: FixedForms, footnotes: Footnotes, default_tags: tuple[str, ...] = ()) -> Draft:
    written = find_tags(text)
    tags = sorted([*written, *footnotes.marks], key=lambda tag: tag.start)
    unnoted, spans = filled(text.replace("\ufeff", " "), footnotes.notes), [(tag.start, tag.end) for tag in tags]
    # A tag's bars would divide a table cell, and spaces in its place could end the table.
    marked = filled(unnoted, spans, "\u2060")
    cutter = _Cutter(marked, [tag for tag in tags if tag.keys], forms)
    if (whole := _trimmed(cutter.text, 0, len(text))) and _fits(forms.drafts, cutter.text[slice(*whole)]):
        return Draft(text, (), written, [whole], footnotes, default_tags)
    blocks = list(find_blocks(marked))
    for block, following in zip(blocks, [*(block.start for block in blocks[1:]), len(text)], strict=False):
        cutter.cut(block, block.end if block.shape in ("header", "row") else following)
    parts = [part if part.tags else replace(part, tags=default_tags) for part in cutter.parts]
    return Draft(text, parts, written, cutter.fixed_forms, footnotes, default_tags)


def filled(text: str, spans: Sequence[Span], filler: str = " ") -> str:
    characters = list(text)
    for start, end in spans:
        characters[start:end] = filler * (end - start)
    return "".join(characters)


class _Cutter:
    def __init__(self, marked: str, tags: Sequence[Tag], forms: FixedForms) -> None:
        self._marked, self._tags, self._forms = marked, tags, forms
        self.text = marked.replace("\u2060", " ")
        self.parts: list[Part] = []
        self.fixed_forms: list[Span] = []
        self._headings: dict[int, str] = {}
        self._lead_ins: dict[int, str] = {}

    def cut(self, block: Block, following: int) -> None:
        """A tag that stands before `following` may still be this block's."""
        listed = block.shape in ("item", "row")
        depth = max(block.depth, 1) if listed else 0
        if block.shape == "heading":
            self._headings = {level: title for level, title in self._headings.items() if level < block.depth}
        # A bullet or a row leans on what introduces it, and anything else on the words just before it.
        earlier = [words for level, words in self._lead_ins.items() if level < depth]
        previous = "" if listed or not self.parts else self.parts[-1].text
        whole = block.shape in ("fence", "header", "row")
        spans = [(block.start, block.end)] if whole else list(self._sentences(block))
        for at, (start, end) in enumerate(spans):
            # A tag after the full stop is still this sentence's, and one at the end of a bullet is the whole bullet's.
            reach = following if block.shape == "item" or at + 1 == len(spans) else spans[at + 1][0]
            for piece in [(start, end)] if whole else self._between_tags(start, end):
                if (span := _trimmed(self.text, *piece)) is None:
                    continue
                words = re.sub(r"[ \t]*\u2060+", "", self._marked[slice(*span)])
                headings, lead_in = tuple(self._headings.values()), "\n".join([*earlier, previous])
                self.parts.append(Part(*span, words, self._keys_for(span, reach), headings, lead_in))
                previous = words
        self._lead_ins = {level: words for level, words in self._lead_ins.items() if level < depth} | {depth: previous}
        if block.shape == "heading":
            self._headings[block.depth] = plain(self.text[block.start : block.end]).strip(" #:=-")
        if len(self.parts) > limits.CLAIMS_IN_DRAFT:
            raise InvalidInput(f"the draft is over the limit of {limits.CLAIMS_IN_DRAFT:,} claims")

    def _sentences(self, block: Block) -> Iterator[Span]:
        for start, end in self._passages(block):
            hidden = _CODE.sub(lambda code: "X" * len(code[0]), self.text[start:end])
            for begin, finish in sentence_spans(hidden):
                span = start + begin, start + finish
                if _fits(self._forms.parts, self.text[slice(*span)]):
                    self.fixed_forms.append(span)
                else:
                    yield span

    def _passages(self, block: Block) -> Iterator[Span]:
        """Trailers and footers have no full stop, and stand a line each at the start or after a finished sentence."""
        start, finished = block.start, True
        for line in _LINE.finditer(self.text, block.start, block.end):
            fixed = _fits(self._forms.parts, line[0])
            alone = bool(_TRAILER.match(line[0])) or (fixed and finished)
            if alone:
                yield start, line.start()
                start = line.end() if fixed else line.start()
                self.fixed_forms += [line.span()] * fixed
            finished = alone or line[0].endswith((".", "!", "?", "。"))
        yield start, block.end

    def _between_tags(self, start: int, end: int) -> Iterator[Span]:
        for tag in self._tags_between(start, end):
            yield start, tag.start
            start = tag.end
        yield start, end

    def _keys_for(self, span: Span, reach: int) -> tuple[str, ...]:
        tags = self._tags_between(*span)
        for tag in self._tags_between(span[1], reach):
            if tags and tags[-1].start >= span[1] and _has_words(self.text[tags[-1].end : tag.start]):
                break
            tags.append(tag)
        return tuple(dict.fromkeys(key for tag in tags for key in tag.keys))

    def _tags_between(self, start: int, end: int) -> list[Tag]:
        low, high = (bisect_left(self._tags, position, key=lambda tag: tag.start) for position in (start, end))
        return list(self._tags[low:high])


def _fits(forms: Sequence[re.Pattern[str]], text: str) -> bool:
    return len(text) <= _LONGEST_FIXED_FORM and any(form.fullmatch(text) for form in forms)


def _has_words(text: str) -> bool:
    return any(character.isalnum() for character in text)


def _trimmed(text: str, start: int, end: int) -> Span | None:
    piece = text[start:end]
    return (end - len(piece.lstrip(", \t\r\n")), start + len(piece.rstrip())) if _has_words(piece) else None
