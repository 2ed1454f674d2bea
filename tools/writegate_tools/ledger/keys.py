"""`d_1`, `a_2`, `v_3`: a row's number behind the letter of its kind."""

import re


def number_in(key: str, letters: str) -> int | None:
    return int(key[2:]) if re.fullmatch(rf"[{letters}]_[1-9][0-9]{{0,15}}", key) else None


def source_key(number: int, is_report: bool) -> str:
    return f"{'a' if is_report else 'd'}_{number}"
