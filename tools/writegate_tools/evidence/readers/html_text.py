"""A web page as the text that a reader sees, with its tables as rows between bars."""

import re
from html import unescape
from html.parser import HTMLParser

from writegate_tools.evidence.view import View
from writegate_tools.text.words import table

_PAGE = re.compile(
    r"\s*(?:HTTP/[^<]{0,2000})?<(?:!doctype html|html|body|head|div|table|section|main|article|ul|p|h\d)\b", re.I
)
_BREAKS = table("p div br li ul ol h1 h2 h3 h4 h5 h6 section article header footer table title dt pre main nav caption")
_ENTITY = re.compile(r"(&#?\w{1,32};)")
_HIDDEN = table("script style template")


def is_html(text: str) -> bool:
    return bool(_PAGE.match(text))


def visible_text(html: str) -> View:
    page = _Page(html)
    # The parser drops the offsets of entities and raises on `<![`, so it sees neither.
    page.feed(html.replace("&", "_").replace("<![", "<!_"))
    # What is left is an unclosed tag, on which `close` takes quadratic time.
    page.handle_data(page.rawdata)
    return View(page.pieces)


class _Page(HTMLParser):
    def __init__(self, html: str) -> None:
        super().__init__(convert_charrefs=False)
        self.pieces: list[tuple[str, int, int]] = []
        self._html = html
        self._line_starts = [0, *(match.end() for match in re.finditer("\n", html))]
        self._hidden = self._in_row = self._verbatim = False

    def _position(self) -> int:
        line, column = self.getpos()
        return self._line_starts[line - 1] + column

    def _put(self, text: str) -> None:
        if not self._hidden:
            self.pieces.append((text, self._position(), self._position()))

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self._hidden |= tag in _HIDDEN
        self._in_row |= tag == "tr"
        self._verbatim |= tag == "pre"
        if tag in ("td", "th"):
            self._put("| ")
        elif tag == "tr" or (tag in _BREAKS and not self._in_row):
            self._put("\n# " if re.fullmatch(r"h\d", tag) else "\n")
        elif tag in ("span", "dd", "br"):
            self._put(" ")

    def handle_endtag(self, tag: str) -> None:
        self._hidden &= tag not in _HIDDEN
        self._verbatim &= tag != "pre"
        if tag == "tr":
            self._put("|")
        self._in_row &= tag not in ("tr", "table")
        if tag in _BREAKS and not self._in_row:
            self._put("\n")

    def handle_data(self, data: str) -> None:
        if self._hidden:
            return
        start = self._position()
        for index, written in enumerate(_ENTITY.split(self._html[start : start + len(data)])):
            if written:
                self.pieces.append(
                    (unescape(written) if index % 2 else self._flowed(written), start, start + len(written))
                )
                start += len(written)

    def _flowed(self, text: str) -> str:
        if self._verbatim:
            return text
        return text.replace("\n", " ").replace("|", "/") if text.strip() else " "
