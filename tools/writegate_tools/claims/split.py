"""A Markdown draft as claims. Every word ends up in a claim, or in a passed span with the reason."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import replace

from writegate_policies import Kind
from writegate_tools import limits
from writegate_tools.claims import forms
from writegate_tools.claims.blocks import Block, cells_of, find_blocks, plain
from writegate_tools.claims.claim import Claim, Draft, Form, Passed
from writegate_tools.claims.clauses import split_clauses
from writegate_tools.claims.reading import Setting, mask, read_clause, read_fence, read_row
from writegate_tools.claims.tags import Tag, find_tags, without_tags
from writegate_tools.errors import InvalidInput
from writegate_tools.language.sentences import sentence_spans

_CHECKBOX = re.compile(r"\[([ xX])\]\s")
_LABELLED_LINE = re.compile(r"[\W_]*[A-Z][\w -]{0,30}:[*_]*\s|[•✅❌⚠]")
# Here "Add retries" reports work, and is not advice.
_DESCRIBE_CHANGES = ("commit", "pull_request")
_WRAPPED_LINE = 55


def split_draft(text: str, surface: str) -> Draft:
    return _Splitter(text, surface in _DESCRIBE_CHANGES).split()


class _Splitter:
    def __init__(self, text: str, describes_change: bool) -> None:
        self.text = text
        self.tags = find_tags(text)
        self.describes_change = describes_change
        self.untagged = self._filled(" ")
        self.claims: list[Claim] = []
        self.passed: list[Passed] = []
        self.used_tags: set[Tag] = set()
        self.headings: dict[int, str] = {}
        self.lead_ins: dict[int, str] = {}
        self.columns: list[str] = []

    def _filled(self, filler: str) -> str:
        characters = list(self.text.replace("\ufeff", " "))
        for tag in self.tags:
            characters[tag.start : tag.end] = filler * (tag.end - tag.start)
        return "".join(characters)

    def split(self) -> Draft:
        # A tag's bars would divide a table cell, and spaces in its place could end the table.
        blocks = list(find_blocks(self._filled("\u2060")))
        for index, block in enumerate(blocks):
            following = blocks[index + 1].start if index + 1 < len(blocks) else len(self.text)
            self._read(block, following, first=index == 0)
        stray = [
            Claim(self.text[tag.start : tag.end], tag.start, tag.end, "", tags=tag.keys, form=Form.MENTION)
            for tag in self.tags
            if tag not in self.used_tags
        ]
        clean = without_tags(self.text, self.tags).removeprefix("\ufeff")
        return Draft(tuple(self.claims), tuple(self._with_gaps()), tuple(stray), clean)

    def _read(self, block: Block, following: int, first: bool) -> None:
        raw = self.untagged[block.start : block.end]
        if block.shape == "heading":
            self.headings = {level: title for level, title in self.headings.items() if level < block.depth}
            self.lead_ins = {}
        elif block.shape == "item":
            self.lead_ins = {depth: lead for depth, lead in self.lead_ins.items() if depth < block.depth}
        elif block.shape == "paragraph":
            self.lead_ins = {}
        headings = tuple(self.headings.values())
        reports_work = self.describes_change and (first or block.shape == "item")
        setting = Setting(headings, " ".join(self.lead_ins.values()), reports_work, block.shape == "heading")
        box = _CHECKBOX.match(raw) if block.shape == "item" else None
        if block.shape == "fence":
            self._add(read_fence(self._bare(block.start, block.end), block.language, setting), following)
        elif block.shape == "header":
            self.columns = cells_of(raw)
            self._add(read_clause(self._bare(block.start, block.end), replace(setting, title=True)), block.end)
        elif block.shape == "row":
            self._add(read_row(self._bare(block.start, block.end), self.columns, setting), block.end)
        else:
            ticked = bool(box and box[1] != " ")
            setting = replace(setting, reports_work=setting.reports_work or ticked, unticked=bool(box) and not ticked)
            self._read_prose(block.start + (box.end() if box else 0), block, following, setting)
        if block.shape == "heading":
            self.headings[block.depth] = plain(raw).strip(" #:=-")

    def _read_prose(self, start: int, block: Block, following: int, setting: Setting) -> None:
        masked = mask(self.untagged[start : block.end])
        spans = [(start + begin, start + end) for begin, end in _sentences(masked)]
        previous = ""
        for index, (begin, end) in enumerate(spans):
            last = index + 1 == len(spans)
            reach = following if last or block.shape == "item" else spans[index + 1][0]
            sentence = masked[begin - start : end - start]
            title = sentence.rstrip("*_").endswith((":", "：")) or bool(re.fullmatch(r"\*\*[^*]+\*\*", sentence))
            here = replace(setting, title=setting.title or title, previous=previous)
            self._read_sentence(begin, sentence, reach, here)
            previous = plain(self.untagged[begin:end])
            if title or (block.shape == "item" and last):
                self.lead_ins[block.depth] = previous
                setting = replace(setting, lead_in=previous) if title else setting

    def _read_sentence(self, start: int, masked: str, reach: int, setting: Setting) -> None:
        inner = [tag.start - start for tag in self._tags_between(start, start + len(masked))]
        clauses = list(split_clauses(masked, inner))
        # A label such as "(unconfirmed)" at the end covers the sentence; one at the start covers what follows it.
        guessing = forms.ends_with_guess_label(masked)
        for clause in clauses:
            part = masked[clause.start : clause.end]
            guessing = guessing or forms.opens_with_guess_label(part)
            subject = self.untagged[start + clause.shared[0] : start + clause.shared[1]] if clause.shared else ""
            before = plain(self.untagged[max(start, start + clause.start - 300) : start + clause.start])
            here = replace(setting, subject=plain(subject), previous=before or setting.previous, guessing=guessing)
            here = replace(here, title=setting.title and clause is clauses[-1], continues=bool(before))
            self._add(read_clause(self._bare(start + clause.start, start + clause.end), here), reach)

    def _bare(self, start: int, end: int) -> Claim:
        raw = self.untagged[start:end]
        start, end = end - len(raw.lstrip()), start + len(raw.rstrip())
        # A full stop that stands after a tag is not worth taking the tag into the claim for.
        if (tags := self._tags_between(start, end)) and not re.search(r"\w", self.untagged[tags[-1].end : end]):
            return self._bare(start, tags[-1].start)
        return Claim(self.text[start:end], start, end, self.untagged[start:end])

    def _tags_between(self, start: int, end: int) -> list[Tag]:
        low, high = (bisect_left(self.tags, position, key=lambda tag: tag.start) for position in (start, end))
        return self.tags[low:high]

    def _add(self, found: list[Claim] | Passed, reach: int) -> None:
        if isinstance(found, Passed):
            self.passed.append(found)
            return
        for claim in found:
            tags = self._tags_between(claim.start, claim.end)
            for tag in self._tags_between(claim.end, reach):
                if tags and tags[-1].start >= claim.end and re.search(r"\w", self.untagged[tags[-1].end : tag.start]):
                    break
                tags.append(tag)
            self.used_tags.update(tags)
            keys = tuple(dict.fromkeys(key for tag in tags for key in tag.keys))
            kind = Kind.RECOMMENDATION if claim.form is Form.STEP else claim.kind
            self.claims.append(replace(claim, tags=keys, kind=kind))
        if len(self.claims) > limits.CLAIMS_IN_DRAFT:
            raise InvalidInput(f"the draft is over the limit of {limits.CLAIMS_IN_DRAFT:,} claims")

    def _with_gaps(self) -> Iterator[Passed]:
        position = 0
        spans: list[Claim | Passed] = [*self.claims, *self.passed, Passed(len(self.text), len(self.text), "")]
        for span in sorted(spans, key=lambda span: span.start):
            if self.text[position : span.start].strip():
                yield Passed(position, span.start, "markup or connective")
            if isinstance(span, Passed) and span.reason:
                yield span
            position = max(position, span.end)


def _sentences(masked: str) -> Iterator[tuple[int, int]]:
    """A line break ends a sentence too, unless the line was wrapped."""
    start = 0
    lines = list(re.finditer(r"[^\r\n]+", masked))
    for line, following in zip(lines, [*lines[1:], None], strict=False):
        if following and _wraps(line[0], following[0].lstrip(" >")):
            continue
        yield from ((start + begin, start + end) for begin, end in sentence_spans(masked[start : line.end()]))
        start = line.end()


def _wraps(line: str, following: str) -> bool:
    if _LABELLED_LINE.match(following) or line.endswith(("  ", ":")):
        return False
    return len(line) >= _WRAPPED_LINE or (following[:1].islower() and ":" not in following[:25])
