"""Rows printed in each of the formats that the product reads."""

import json
from collections.abc import Callable

Rows = list[dict[str, str]]


def _grid(rows: Rows) -> list[list[str]]:
    return [list(rows[0]), *(list(row.values()) for row in rows)]


def _padded(rows: Rows) -> list[list[str]]:
    grid = _grid(rows)
    widths = [max(map(len, column)) for column in zip(*grid, strict=True)]
    return [[cell.ljust(width) for cell, width in zip(line, widths, strict=True)] for line in grid]


def aligned(rows: Rows) -> str:
    header, *body = ("   ".join(line).rstrip() for line in _padded(rows))
    return "\n".join([header.upper(), *body])


def psql(rows: Rows) -> str:
    header, *body = (" " + " | ".join(line) for line in _padded(rows))
    rule = "".join("+" if character == "|" else "-" for character in header)
    return "\n".join([header, rule, *body, f"({len(rows)} rows)"])


def mysql(rows: Rows) -> str:
    header, *body = ("| " + " | ".join(line) + " |" for line in _padded(rows))
    rule = "".join("+" if character == "|" else "-" for character in header)
    return "\n".join([rule, header, rule, *body, rule])


def markdown(rows: Rows) -> str:
    header, *body = ("| " + " | ".join(line) + " |" for line in _grid(rows))
    return "\n".join([header, "|" + "---|" * len(rows[0]), *body])


def html(rows: Rows) -> str:
    lines = ("<tr>" + "".join(f"<td>{cell}</td>" for cell in line) + "</tr>" for line in _grid(rows))
    return "<table>\n" + "\n".join(lines) + "\n</table>"


def _each(rows: Rows, pair: str, between: str, opening: str = "") -> list[str]:
    return [opening + between.join(pair.format(*item) for item in row.items()) for row in rows]


def mcp_result(rows: Rows) -> str:
    return json.dumps({"content": [{"type": "text", "text": json.dumps(rows)}]})


FORMATS: dict[str, Callable[[Rows], str]] = {
    "aligned": aligned,
    "psql": psql,
    "mysql": mysql,
    "markdown": markdown,
    "html": html,
    "mcp": mcp_result,
    "csv": lambda rows: "\n".join(",".join(line) for line in _grid(rows)),
    "tsv": lambda rows: "\n".join("\t".join(line) for line in _grid(rows)),
    "json": lambda rows: json.dumps({"items": rows}, indent=2),
    "json lines": lambda rows: "\n".join(map(json.dumps, rows)),
    "yaml": lambda rows: "items:\n" + "\n".join(_each(rows, "{}: {}", "\n  ", "- ")),
    "toml": lambda rows: "\n\n".join(_each(rows, '{} = "{}"', "\n", "[[item]]\n")),
    "key-value": lambda rows: "\n\n".join(_each(rows, "{}:   {}", "\n")),
    "log": lambda rows: "\n".join(_each(rows, "{}={}", " ", "2026-04-02T09:15:00Z INFO ")),
    "prose": lambda rows: " ".join(f"{sentence}." for sentence in _each(rows, "{} is {}", ", its ", "One item's ")),
}
