"""Text cut to fit in a message."""


def shortened(text: str, limit: int = 140) -> str:
    line = " ".join(text[: 4 * limit].split())
    return line if len(line) <= limit else line[: limit - 1] + "…"
