"""A file as people really save it reads like a clean one."""

import pytest

from writegate_tools.errors import InvalidInput
from writegate_tools.files import read_text

TEXT = "city,rent\nZürich,“€1,200”\n"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "windows-1252"])
def test_a_file_saved_on_windows_reads_like_utf_8(tmp_path, encoding):
    (tmp_path / "rents.csv").write_text(TEXT, encoding, newline="\r\n")
    assert read_text(tmp_path / "rents.csv") == TEXT


def test_utf_16_is_held_to_the_limit_of_its_text_and_not_of_its_bytes(tmp_path):
    (tmp_path / "lines.txt").write_text("a\n" * 50, "utf-16", newline="\r\n")
    assert read_text(tmp_path / "lines.txt", limit=100) == "a\n" * 50


def test_a_stray_zero_byte_does_not_cost_a_log(tmp_path):
    (tmp_path / "app.log").write_bytes(b"started\n\0stopped\n")
    assert read_text(tmp_path / "app.log").endswith("stopped\n")


@pytest.mark.parametrize(
    "data", [TEXT.encode("utf-16-le"), b"\x89PNG\r\n\x1a\n\0\0", "負荷は高い。".encode("shift-jis")]
)
def test_other_bytes_are_refused_and_not_guessed_at(tmp_path, data):
    (tmp_path / "file").write_bytes(data)
    with pytest.raises(InvalidInput, match="save it as UTF-8"):
        read_text(tmp_path / "file")
