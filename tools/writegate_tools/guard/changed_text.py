"""The part of a document that a change answers for: its new sentences, rows and lines of code, as Markdown."""

import re
from collections.abc import Callable, Iterator

from markdown_it import MarkdownIt

from writegate_tools.guard.arguments import untagged
from writegate_tools.text.sentences import sentence_spans

_MARKDOWN = MarkdownIt("commonmark").enable("table")
_FRONT_MATTER = re.compile(r"\A---\n[\w-]+:.*\n(?:(?:[\w-]+:|[ \t#-]).*\n)*?---(?:\n|\Z)")
_MARKER = re.compile(r"[\s>]*(?:(?:[-*+]|\d+[.)]|#+)\s+)?(?:\[[ xX]\]\s+)?")
_HTML_BLOCK = re.compile(r"</?(?:p|h[1-6]|ul|ol|li)>")
_TICKED = re.compile(r"\[[xX]\]")


def changed_text(before: str, after: str, front_matter: bool = True) -> str:
    """Text that was only moved, wrapped anew, emphasised or renumbered has not changed."""
    old: set[str] = set()

    def remember(part: str) -> bool:
        old.add(_plain(part))
        return False

    def parts(text: str, is_new: Callable[[str], bool]) -> str:
        text = re.sub(r"\r\n?", "\n", text.removeprefix("\ufeff"))
        return "\n\n".join(filter(None, _new_blocks(_FRONT_MATTER.sub("", text) if front_matter else text, is_new)))

    parts(before, remember)
    return parts(after, lambda part: _plain(part) not in old)


def _plain(part: str) -> str:
    return " ".join(untagged(part).replace("**", "").replace("`", "").split())


def _new_blocks(text: str, is_new: Callable[[str], bool]) -> Iterator[str]:
    # A page in HTML may be a single line, so its blocks are set apart first.
    text = _HTML_BLOCK.sub("\n\n", text)
    lines, table_end = text.split("\n"), 0
    for token in _MARKDOWN.parse(text):
        if not token.map or token.map[0] < table_end:
            continue
        block = lines[token.map[0] : token.map[1]]
        if token.type == "table_open":
            table_end = token.map[1]
            rows = [row for row in block[2:] if is_new(row)]
            yield "\n".join(row.strip() for row in [*block[:2], *rows]) if is_new(block[0]) or rows else ""
        elif token.type == "fence":
            code = [line for line in token.content.splitlines() if line.strip() and is_new(line)]
            yield "\n".join([token.markup + token.info, *code, token.markup]) if code else ""
        elif token.type in ("inline", "html_block", "code_block"):
            # An indented block may be the middle of a list that a diff cut off, so it is read as prose too.
            yield _new_sentences("\n".join(line.strip() for line in block), is_new)


def _new_sentences(block: str, is_new: Callable[[str], bool]) -> str:
    marker = "".join(_MARKER.findall(block)[:1])
    body = block[len(marker) :]
    # Ticking a box makes a claim out of words that were there before.
    tick = "".join(_TICKED.findall(marker)).lower()
    sentences = [body[start:end] for start, end in sentence_spans(body.replace("\n", " "))]
    new = [sentence for sentence in sentences if is_new(f"{tick} {sentence}")]
    if len(new) == len(sentences):
        return block if new else ""
    return marker + " ".join(new) if new else ""
