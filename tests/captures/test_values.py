"""What a query shows of a cell is what the file said, or the same number."""

import csv
import io
from decimal import Decimal

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from ctxd.captures.formats import delimited

quick = settings(derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))


def table_of(cells, delimiter=",", name="v"):
    rows = [("id", name), *enumerate(cells)]
    return "".join(delimited.as_text(row, delimiter) + "\n" for row in rows)


@pytest.mark.parametrize(
    "cells",
    [
        ("3.9", "3.10", "3.1"),
        ("192.168.100.200", "172.217.169.110"),
        ("1.100.200", "2.101.130"),
        ("$5", "€7", "¥900"),
        ("+4915112345678", "+14155550100"),
        ("+33 612 345 678", "+34 612 345 678"),
        ("05", "10", "9"),
        ("12345678901234567890123", "5"),
        ("0.12345678901234567890123", "1.5"),
        ("9007199254740993", "0.5"),
        ("1e+999", "1"),
        ("(1)", "(2)"),
    ],
)
def test_a_column_stays_text_where_numbers_would_lose_something(keep, cells):
    kept = keep(table_of(cells), "a.csv")
    assert kept.column("v") == list(cells)
    assert "# v is text, to keep" in kept.answer("SELECT * FROM records")
    assert "#" not in kept.answer("SELECT id FROM records")


@pytest.mark.parametrize(
    ("cells", "numbers", "note"),
    [
        (("+5", "-3", "+12"), [5, -3, 12], ""),
        (("1234567890123456789", "5"), [1234567890123456789, 5], ""),
        (("1.0", "0.30000000000000004", "2e-05"), [1, 0.30000000000000004, 2e-05], ""),
        (("0.05", "1.25"), [0.05, 1.25], ""),
        (("1,00,000", "2,50,000"), [100_000, 250_000], "',' was read as grouping"),
        (("1.200.000", "950"), [1_200_000, 950], "'.' was read as grouping"),
        (("1.200,50 EUR", "30,00 EUR"), [1200.5, 30], "EUR was left off"),
        (("12%", "7.5%"), [12, 7.5], "% was left off"),
        (("(1,100.00)", "2,200.00"), [-1100, 2200], "parentheses were read as a minus"),
        (("1.200", "15.000", "950"), [1.2, 15, 950], "'.' was read as the decimal mark"),
        (("3.25-", "1,000.50"), [-3.25, 1000.5], "read as a minus"),
        (("１２．５", "3"), [12.5, 3], ""),
        (("4", "N/A"), [4, None], "'N/A' was read as NULL"),
    ],
)
def test_numbers_are_numbers_and_a_reading_is_named(keep, cells, numbers, note):
    kept = keep(table_of(cells), "a.csv")
    assert kept.column("v") == numbers
    notes = kept.memory.query(kept.id, "SELECT v FROM records").notes
    assert note in notes[0] if note else notes == []


def test_numbers_kept_as_text_still_compare_by_value(keep):
    kept = keep(table_of(("05", "10", "9")), "a.csv")
    assert kept.rows("SELECT v FROM records WHERE v > 5.5 ORDER BY v") == [("9",), ("10",)]
    assert kept.rows("SELECT max(v), sum(v) FROM records") == [("10", 24)]


def test_a_version_is_found_and_shown_as_written(keep):
    assert keep(table_of(("3.9", "3.10", "3.1"))).rows(
        "SELECT id FROM records WHERE v = '3.10'"
    ) == [(1,)]
    assert keep(table_of(("3.10", "3.11"), name="version")).column("version") == ["3.10", "3.11"]
    assert keep(table_of(("3.10", "3.11"))).answer("SELECT v FROM records") == "v\n3.10\n3.11"
    assert keep("10:00:00 up v=3.10\n10:00:01 up v=3.9\n").column("v") == ["3.10", "3.9"]


def test_another_column_settles_the_decimal_mark(keep):
    assert keep("price\tsold\n19,99\t1.500\n5,00\t20\n").column("sold") == [1500, 20]
    assert keep("price;sold\n19.99;1,500\n5.00;20\n").column("sold") == [1500, 20]


def test_numbers_in_json_strings_stay_strings_and_compare_by_value(keep):
    assert keep('[{"n": "9"}, {"n": "10"}]').column("n", "records WHERE n > 9") == ["10"]


def test_the_remedy_that_a_note_gives_is_right(keep):
    kept = keep(table_of(("1.100,50", "2,25", "about 3"), ";"), "a.csv")
    assert "use number(v, ',')" in kept.answer("SELECT sum(v) FROM records")
    assert kept.column("sum(number(v, ','))") == [1102.75]


@pytest.mark.parametrize("use", ["sum(v) FROM records", "id FROM records WHERE v > 10"])
def test_a_query_that_takes_text_for_numbers_is_told(keep, use):
    kept = keep(table_of(("5 kg", "12 kg", "800 g")), "a.csv")
    assert "v is text, but the query takes it for numbers" in kept.answer(f"SELECT {use}")
    assert "is text" not in kept.answer("SELECT v FROM records")


@pytest.mark.parametrize("form", ["[{0},{0}]", "{0}\n{0}"])
def test_a_json_number_that_no_float_holds_keeps_its_digits(keep, form):
    kept = keep(form.format('{"a": 12345678901234567890.12, "b": 1e999, "c": 0.5}'))
    assert kept.rows("SELECT DISTINCT * FROM records") == [
        ("12345678901234567890.12", "1E+999", 0.5)
    ]


def test_a_large_json_integer_is_not_rounded_by_a_fraction_beside_it(keep):
    assert keep('[{"n": 9007199254740993}, {"n": 0.5}]').column("n") == [9007199254740993, 0.5]


NUMERALS = st.one_of(
    st.from_regex(r"[-+]?[0-9]{1,21}(\.[0-9]{1,19})?", fullmatch=True),
    st.floats(allow_nan=False, allow_infinity=False).map(repr),
)


@settings(quick, max_examples=30)
@given(st.lists(NUMERALS, min_size=1, max_size=4))
def test_any_numeral_comes_back_as_written_or_as_the_same_number(keep, cells):
    for cell, shown in zip(cells, keep(table_of(cells), "a.csv").column("v"), strict=True):
        assert shown == cell or Decimal(repr(shown)) == Decimal(cell)


CELLS = st.text(' ,;|"\nab1é', max_size=6)


@quick
@given(st.lists(st.lists(CELLS, min_size=2, max_size=4), max_size=5), st.sampled_from(",;|"))
def test_quoted_cells_are_read_exactly(rows, delimiter):
    written = io.StringIO()
    csv.writer(written, delimiter=delimiter, quoting=csv.QUOTE_ALL, lineterminator="\n").writerows(
        rows
    )
    lines = written.getvalue().split("\n")[:-1]
    assert [row.cells for row in delimited.rows(lines, delimiter)] == rows


@quick
@given(st.text(' ,\t"\na', max_size=40), st.sampled_from(",\t"))
def test_every_line_of_any_text_is_in_one_row(text, delimiter):
    assert "\n".join(row.text for row in delimited.rows(text.split("\n"), delimiter)) == text
