"""A Markdown draft as claims. Every word ends up in a claim, or in a span that says why it is none."""

import re
from collections.abc import Iterator
from dataclasses import replace

from writegate_policies import FixedForms, Kind
from writegate_tools import limits
from writegate_tools.draft.blocks import HTML_BREAK, Block, cells_of, find_blocks, plain
from writegate_tools.draft.parts import Draft, Footnotes, filled, read_draft
from writegate_tools.english.claims.claim import Claim, Form, Split
from writegate_tools.english.claims.clauses import split_clauses
from writegate_tools.english.claims.code_spans import mask
from writegate_tools.english.claims.forms import is_question
from writegate_tools.english.claims.reading import Setting, read_clause, read_fence, read_row
from writegate_tools.english.claims.verbs import first_verb, is_clause
from writegate_tools.errors import InvalidInput
from writegate_tools.results import NotAClaim
from writegate_tools.text.sentences import sentence_spans
from writegate_tools.text.words import FUNCTION_WORDS, phrases, table

_CHECKBOX = re.compile(r"\[([ xX])\]\s")
_LABELLED_LINE = re.compile(r"[\W_]*[A-Z][\w -]{0,30}:[*_]*\s|[•✅❌⚠]")
_LISTS_WORK = re.compile(r"(?i)(?:i )?(?:fixed|added|updated|changed|implemented|refactored|changes|what changed)\b")
_WRAPPED_LINE = 55
_NEVER_LAST = table("is are was were has have had the a an of to from at by with than and or")
_CONTEXT = 300
_TITLE_WORD = phrases("""
    status, summary, update, report, review, note, notes, triage, overview, findings, postmortem, handover, handoff,
    plan, checklist, audit, recap, timeline, investigation, results
""")


def split_draft(draft: Draft, surface: str) -> Split:
    return _Splitter(draft, surface).split()


def split_text(text: str, surface: str) -> Split:
    return split_draft(read_draft(text, FixedForms(), Footnotes()), surface)


class _Splitter:
    def __init__(self, draft: Draft, surface: str) -> None:
        self.draft, self.surface = draft, surface
        self.untagged = draft.untagged.replace("\ufeff", " ")
        self.found = Split([], [])
        self.headings: dict[int, str] = {}
        self.lead_ins: dict[int, str] = {}
        self.columns: list[str] = []

    def split(self) -> Split:
        # Spaces in a tag's place could end a table.
        blocks = list(find_blocks(filled(self.untagged, [(tag.start, tag.end) for tag in self.draft.tags], "\u2060")))
        for index, block in enumerate(blocks):
            self._read(block, blocks[index + 1] if index + 1 < len(blocks) else None, first=index == 0)
        accounted: list[Claim | NotAClaim] = [*self.found.claims, *self.found.not_claims]
        left = filled(self.untagged, [(span.start, span.end) for span in accounted])
        for joint in re.finditer(r"\w+", left):
            self.found.not_claims.append(NotAClaim(start=joint.start(), end=joint.end(), reason="markup or connective"))
        return self.found

    def _read(self, block: Block, next_block: Block | None, first: bool) -> None:
        raw = self.untagged[block.start : block.end]
        if block.shape == "heading":
            self.headings = {level: title for level, title in self.headings.items() if level < block.depth}
            self.lead_ins = {}
        elif block.shape == "item":
            self.lead_ins = {depth: lead for depth, lead in self.lead_ins.items() if depth < block.depth}
        elif block.shape == "paragraph":
            self.lead_ins = {}
        headings = tuple(self.headings.values())
        # "Add retries" reports work all through a commit message, and in a pull request's title and bullets.
        summarises = self.surface == "pull_request" and (first or block.shape == "item")
        lists_work = block.shape == "item" and any(map(_LISTS_WORK.match, (*self.lead_ins.values(), *headings[-1:])))
        reports_work = summarises or lists_work or self.surface == "commit"
        title = block.shape == "heading" or (
            first and not reports_work and bool(next_block) and self._is_bare_title(block)
        )
        setting = Setting(headings, " ".join(self.lead_ins.values()), reports_work, title, block.shape == "item")
        setting = replace(setting, parent="".join(list(self.lead_ins.values())[-1:]))
        if next_block and next_block.shape == "item" and block.shape == "paragraph":
            setting = replace(setting, next_item=mask(plain(self.untagged[next_block.start : next_block.end])))
        box = _CHECKBOX.match(raw) if block.shape == "item" else None
        if block.shape == "fence":
            self._add(read_fence(self._bare(block.start, block.end), block.language, setting))
        elif block.shape == "header":
            self.columns = cells_of(raw)
            self._add(read_clause(self._bare(block.start, block.end), replace(setting, title=True, columns=True)))
        elif block.shape == "row":
            self._add(read_row(self._bare(block.start, block.end), self.columns, setting))
        else:
            ticked = bool(box and box[1] != " ")
            setting = replace(setting, reports_work=setting.reports_work or ticked, unticked=bool(box) and not ticked)
            self._read_prose(block.start + (box.end() if box else 0), block, setting)
        if block.shape == "heading":
            self.headings[block.depth] = plain(raw).strip(" #:=-")[:_CONTEXT]

    def _is_bare_title(self, block: Block) -> bool:
        """A short first line with no verb or full stop, such as "Android 7.12.0 status"."""
        line = self.untagged[block.start : block.end].strip()
        untagged = not self._tags_in(block.start, block.end)
        bare = len(line) <= _WRAPPED_LINE and untagged and not re.search(r"\n|[.!?。]$|: ", line)
        return block.shape == "paragraph" and bare and not first_verb(mask(line)) and bool(_TITLE_WORD.search(line))

    def _read_prose(self, start: int, block: Block, setting: Setting) -> None:
        masked = mask(self.untagged[start : block.end])
        spans = [(start + begin, start + end) for begin, end in _sentences(masked)]
        previous = ""
        for index, (begin, end) in enumerate(spans):
            last = index + 1 == len(spans)
            sentence = masked[begin - start : end - start]
            title = sentence.rstrip("*_").endswith((":", "：")) or bool(re.fullmatch(r"\*\*[^*]+\*\*", sentence))
            here = replace(setting, title=setting.title or title, previous=previous[-_CONTEXT:])
            self._read_sentence(begin, sentence, here if last else replace(here, next_item=""))
            previous = plain(self.untagged[begin:end])
            if title or (last and (block.shape == "item" or is_question(sentence))):
                self.lead_ins[block.depth] = previous[-_CONTEXT:]
                setting = replace(setting, lead_in=previous[-_CONTEXT:]) if title else setting

    def _read_sentence(self, start: int, masked: str, setting: Setting) -> None:
        inner = [at - start for at in self._tags_in(start, start + len(masked))]
        clauses = list(split_clauses(masked, inner))
        for clause in clauses:
            subject = self.untagged[start + clause.shared[0] : start + clause.shared[1]] if clause.shared else ""
            before = plain(self.untagged[max(start, start + clause.start - _CONTEXT) : start + clause.start])
            here = replace(
                setting, subject=plain(subject), previous=before or setting.previous, guessing=clause.guessed
            )
            here = replace(here, title=setting.title and clause is clauses[-1], continues=bool(before))
            self._add(read_clause(self._bare(start + clause.start, start + clause.end), here))

    def _bare(self, start: int, end: int) -> Claim:
        raw = self.untagged[start:end]
        start, end = end - len(raw.lstrip()), start + len(raw.rstrip())
        # A full stop that stands after a tag is not worth taking the tag into the claim for.
        if (tags := self._tags_in(start, end)) and not re.search(r"\w", self.untagged[tags[-1] : end]):
            return self._bare(start, tags[-1])
        return Claim(self.draft.text[start:end], start, end, self.untagged[start:end])

    def _tags_in(self, start: int, end: int) -> list[int]:
        return [tag.start for tag in self.draft.tags if start <= tag.start < end]

    def _add(self, spans: list[Claim | NotAClaim]) -> None:
        for span in spans:
            if isinstance(span, NotAClaim):
                self.found.not_claims.append(span)
                continue
            tags = tuple(dict.fromkeys(key for part in self.draft.parts_in(span.start, span.end) for key in part.tags))
            kind = Kind.RECOMMENDATION if span.form is Form.STEP else span.kind
            self.found.claims.append(replace(span, tags=tags, kind=kind))
        if len(self.found.claims) > limits.CLAIMS_IN_DRAFT:
            raise InvalidInput(f"the draft is over the limit of {limits.CLAIMS_IN_DRAFT:,} claims")


def _sentences(masked: str) -> Iterator[tuple[int, int]]:
    """A line break ends a sentence too, unless the line was wrapped."""
    start = 0
    masked = HTML_BREAK.sub(lambda tag: "  \n".rjust(len(tag[0])), masked)
    lines = list(re.finditer(r"[^\r\n]+", masked))
    for line, following in zip(lines, [*lines[1:], None], strict=False):
        if following and _wraps(line[0], following[0].lstrip(" >")):
            continue
        yield from ((start + begin, start + end) for begin, end in sentence_spans(masked[start : line.end()]))
        start = line.end()


def _wraps(line: str, following: str) -> bool:
    if _LABELLED_LINE.match(following) or line.endswith(("  ", ":")):
        return False
    if len(line) < _WRAPPED_LINE:
        return "".join(line.split()[-1:]) in _NEVER_LAST or (following[:1].islower() and ":" not in following[:25])
    left_open = line.endswith(",") or "".join(line.lower().split()[-1:]) in FUNCTION_WORDS
    return left_open or not (following[:2].istitle() and is_clause(following))
