import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ctxd.wire.positions import Position, Range, replace, to_character, to_column

ENCODINGS = ["utf-8", "utf-16", "utf-32"]


@settings(derandomize=True, database=None)
@given(st.text("aé支😀\x0c\u2028"), st.data(), st.sampled_from(ENCODINGS))
def test_a_column_survives_the_way_there_and_back(line, data, encoding):
    column = data.draw(st.integers(0, len(line)))
    assert to_column(line, to_character(line, column, encoding), encoding) == column


@pytest.mark.parametrize(("encoding", "character"), [("utf-8", 3), ("utf-16", 2)])
def test_the_middle_of_a_character_is_its_start(encoding, character):
    assert to_column("a😀b", character, encoding) == 1


@pytest.mark.parametrize(
    ("span", "expected"),
    [
        ((0, 1, 1, 1), "aXd\nef"),
        ((0, 99, 0, 99), "abX\r\ncd\nef"),
        ((2, 1, 99, 0), "ab\r\ncd\neX"),
    ],
)
def test_a_range_stops_at_the_end_of_its_line_or_text(span, expected):
    span = Range(Position(*span[:2]), Position(*span[2:]))
    assert replace("ab\r\ncd\nef", span, "X", "utf-16") == expected
