"""A graph as Mermaid, DOT, JSON, one HTML page or plain text. Other people's text stays text in each."""

import base64
import hashlib
import html
import re
import tempfile
import textwrap
import webbrowser
from collections.abc import Callable
from importlib.resources import files
from pathlib import Path

from writegate_tools.errors import InvalidInput
from writegate_tools.lineage.graph import Graph, Node, NodeKind
from writegate_tools.lineage.paths import attributions
from writegate_tools.text.shortening import shortened

# Mermaid's brackets and Graphviz's shape. Any other kind is a step of a run.
_SHAPES = {
    NodeKind.SOURCE: ("[(", ")]", "cylinder"),
    NodeKind.REPORT: ("[[", "]]", "note"),
    NodeKind.PROOF: ("[/", "/]", "parallelogram"),
    NodeKind.CLAIM: ("[", "]", "box"),
    NodeKind.DECISION: ("{{", "}}", "octagon"),
    NodeKind.WRITE: (">", "]", "component"),
}
_STEP = ("(", ")", "box")
_FILLS = {"passed": "#d9f2e0", "doubted": "#fcefc7", "refused": "#fbdcda", "plain": "#eef1f5"}
_TONES = {
    **dict.fromkeys(("supported", "allow", "done"), "passed"),
    **dict.fromkeys(("guess", "unverified", "unknown"), "doubted"),
    **dict.fromkeys(("weak", "unsupported", "contradicted", "block", "held", "failed", "retracted"), "refused"),
}
# Mermaid reads `direction TB` as a statement even between quotes.
_NOT_PLAIN_IN_MERMAID = re.compile(r"[^\w ,.·…-]|(?<![^\W_])_|_(?![^\W_])|(?<=direction) |^-|(?<=^\d)\.")
_STYLE = "html{color-scheme:light dark}html,body,main{height:100%;margin:0}"
_START = 'drawGraph(document.querySelector("main"), document.getElementById("graph").textContent).focus();'


def render(graph: Graph, form: str) -> str:
    if form not in FORMATS:
        raise InvalidInput(f"unknown format `{form[:80]}`; the formats are {', '.join(FORMATS)}")
    return FORMATS[form](graph)


def view_script() -> str:
    """The script that defines `drawGraph(element, graph, {onSelect})`."""
    return files(__package__).joinpath("graph_view.js").read_text(encoding="utf-8")


def open_in_browser(graph: Graph) -> tuple[Path, bool]:
    """The page's file, which only this user can read, and whether a browser took it."""
    with tempfile.NamedTemporaryFile("w", encoding="utf-8", prefix="writegate-", suffix=".html", delete=False) as page:
        page.write(_html(graph))
    return Path(page.name), webbrowser.open(Path(page.name).as_uri())


def _lines(node: Node) -> list[str]:
    """A heading, the label, and for a claim the words that decided it."""
    heading = " · ".join(filter(None, (node.kind.replace("_", " "), node.id, node.status)))
    quotes = [f"{piece.key} “{shortened(piece.quote, 100)}”" for piece in node.evidence[:2]]
    return [_printable(line) for line in (heading, node.label, *quotes) if line]


def _printable(text: str) -> str:
    return "".join(character if character.isprintable() else "\ufffd" for character in text)


def _tone(node: Node) -> str:
    return _TONES.get(node.status, "plain")


def _mermaid(graph: Graph) -> str:
    def quoted(*lines: str) -> str:
        return '"' + "<br>".join(_NOT_PLAIN_IN_MERMAID.sub(lambda odd: f"#{ord(odd[0])};", x) for x in lines) + '"'

    names = {node.id: node.id.replace(".", "_") for node in graph.nodes}
    lines = []
    for node in graph.nodes:
        opening, closing, _ = _SHAPES.get(node.kind, _STEP)
        lines.append(f"{names[node.id]}{opening}{quoted(*_lines(node))}{closing}:::{_tone(node)}")
    lines += [f"{names[edge.source]} -->|{quoted(edge.relation)}| {names[edge.target]}" for edge in graph.edges]
    lines += [f"classDef {tone} fill:{fill},stroke:#59636e,color:#1f2328" for tone, fill in _FILLS.items()]
    return "flowchart LR\n" + "".join(f"    {line}\n" for line in lines)


def _dot(graph: Graph) -> str:
    def quoted(*lines: str) -> str:
        wrapped = (part for line in lines for part in textwrap.wrap(line, 48, break_on_hyphens=False))
        return '"' + r"\n".join(re.sub(r'["\\]', r"\\\g<0>", part).replace("&", "&amp;") for part in wrapped) + '"'

    lines = [
        f"graph [rankdir=LR, labelloc=t, fontname=Helvetica, label={quoted(_printable(graph.title))}]",
        "node [fontname=Helvetica, fontsize=11]",
        "edge [fontname=Helvetica, fontsize=9]",
    ]
    for node in graph.nodes:
        style = "filled" if node.kind in _SHAPES else "filled,rounded"
        look = f'shape={_SHAPES.get(node.kind, _STEP)[2]}, style="{style}", fillcolor="{_FILLS[_tone(node)]}"'
        lines.append(f"{quoted(node.id)} [label={quoted(*_lines(node))}, {look}]")
    lines += [f"{quoted(edge.source)} -> {quoted(edge.target)} [label={quoted(edge.relation)}]" for edge in graph.edges]
    return "digraph lineage {\n" + "".join(f"    {line};\n" for line in lines) + "}\n"


def _json(graph: Graph) -> str:
    return graph.model_dump_json(indent=2, ensure_ascii=True) + "\n"


def _html(graph: Graph) -> str:
    def hashed(code: str) -> str:
        return f"'sha256-{base64.b64encode(hashlib.sha256(code.encode()).digest()).decode()}'"

    script = view_script() + _START
    data = graph.model_dump_json(ensure_ascii=True).replace("<", r"\u003c")
    title = html.escape(_printable(graph.title)).encode("ascii", "xmlcharrefreplace").decode()
    policy = f"default-src 'none'; script-src {hashed(script)}; style-src {hashed(_STYLE)}; base-uri 'none'"
    return f"""<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="{policy}">
<title>{title}</title>
<style>{_STYLE}</style>
<main></main>
<script type="application/json" id="graph">{data}</script>
<script>{script}</script>
</html>
"""


def _text(graph: Graph) -> str:
    summaries = "\n\n".join(found.summary() for found in attributions(graph)) or "No decision or output yet."
    return "".join(f"{_printable(line)}\n" for line in summaries.split("\n"))


FORMATS: dict[str, Callable[[Graph], str]] = {
    "mermaid": _mermaid,
    "dot": _dot,
    "json": _json,
    "html": _html,
    "text": _text,
}
