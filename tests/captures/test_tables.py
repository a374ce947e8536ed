import sqlite3
from contextlib import closing

import pytest

from ctxd.captures.intake import Intake
from ctxd.errors import BadRequest

CLEAN = (
    "id,customer,postcode,amount\n"
    "1,Zoë Müller,01234,1200.50\n"
    "2,René Dupont,90210,19.99\n"
    "3,Ana María Peña,00501,-3.25\n"
    "4,Céline Lefèvre,75001,42.00\n"
)
EXPECTED = [
    (1, "Zoë Müller", "01234", 1200.5),
    (2, "René Dupont", "90210", 19.99),
    (3, "Ana María Peña", "00501", -3.25),
    (4, "Céline Lefèvre", "75001", 42.0),
]
AS_SAVED = {
    "clean": CLEAN.encode(),
    "bom": CLEAN.encode("utf-8-sig"),
    "utf-16 with tabs": CLEAN.replace(",", "\t").encode("utf-16"),
    "cp1252 with crlf": CLEAN.replace("\n", "\r\n").encode("cp1252"),
    "decimal commas": CLEAN.replace(",", ";").replace(".", ",").replace("1200", "1.200"),
    "thousands and currency": CLEAN.replace("1200.50", '"$1,200.50"'),
    "title rows": "Orders,,,\nExported on Monday\n\n" + CLEAN,
    "empty rows": CLEAN.replace("\n2", "\n\n,,,\n2"),
    "trailing delimiters": CLEAN.replace("\n", ",\n"),
    "padded": CLEAN.replace(",", " , "),
    "colours": CLEAN.replace("René", "\x1b[1;32mRené\x1b[0m"),
    "a row of totals": CLEAN + "Total,,,1259.24\n",
    "a repeated header": CLEAN.replace("\n3", "\nid,customer,postcode,amount\n3"),
}


@pytest.mark.parametrize("form", AS_SAVED)
def test_a_table_reads_the_same_however_it_was_saved(keep, form):
    kept = keep(AS_SAVED[form], "orders.csv")
    assert kept.rows("SELECT id, customer, postcode, amount FROM records") == EXPECTED


def test_a_table_is_known_without_a_file_name(keep):
    assert keep("Orders\n" + CLEAN.replace(",", ";")).rows("SELECT * FROM records") == EXPECTED


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_the_first_accent_may_come_after_a_megabyte_of_ascii(keep, encoding):
    text = "id,name\n" + f"1,{'plain ' * 200}\n" * 1000 + "2,René\n"
    kept = keep(text.encode(encoding))
    assert kept.rows("SELECT name FROM records WHERE id = 2") == [("René",)]
    assert ("a guess at its encoding" in kept.text) == (encoding != "utf-8")


def test_odd_and_duplicate_names_each_get_a_column(keep):
    kept = keep('Name,name,,"a ""b""",order\nu,v,w,x,y\n', "odd.csv")
    answer = kept.memory.query(kept.id, "SELECT * FROM records")
    assert answer.columns == ["Name", "name_2", "column3", 'a "b"', "order"]
    assert answer.rows == [["u", "v", "w", "x", "y"]]


def test_a_first_row_of_data_is_not_taken_for_a_header(keep):
    kept = keep("".join(f"a1b2c3{n}|Jan van Dijk|Fix it\n" for n in range(9)))
    assert kept.rows("SELECT column2, count(*) FROM records") == [("Jan van Dijk", 9)]


def test_a_late_leading_zero_keeps_the_whole_column_text(keep):
    kept = keep("code,n\n" + "17,1\n" * 20_000 + "007,1\n")
    assert kept.column("DISTINCT code") == ["17", "007"]


def test_a_stray_quote_costs_one_row_and_is_counted(keep):
    kept = keep(CLEAN.replace("René", '"René'), "orders.csv")
    assert kept.column("id") == [1, 3, 4]
    assert "3 records, 1 unparsed" in kept.answer("SELECT sum(amount) FROM records")


@pytest.mark.parametrize(
    ("cells", "warning"),
    [
        (("1.5", "2.5", "about 3"), "because of 'about 3'"),
        (("1.234", "2.500", "12"), "'.' was read as the decimal mark"),
        (("01/02/2024", "03/01/2024", "05/06/2023"), "do not sort by time"),
    ],
)
def test_a_doubtful_column_is_named_beside_the_answer(keep, cells, warning):
    kept = keep("who;value\n" + "".join(f"me;{cell}\n" for cell in cells), "a.csv")
    assert warning in kept.answer("SELECT value FROM records ORDER BY 1")


def test_a_table_of_an_sqlite_file(memory, tmp_path):
    file = tmp_path / "shop.db"
    with closing(sqlite3.connect(file)) as db:
        db.executescript(
            "CREATE TABLE users(id); CREATE TABLE orders(n, code, scan);"
            "INSERT INTO orders VALUES (1, '007', x'0001'), (2.5, NULL, NULL);"
        )
    captured = Intake(memory).file(file, "shop.db", "Orders")
    rows = memory.query(captured.id, "SELECT * FROM records").rows
    assert rows == [[1, "007", "<2 bytes>"], [2.5, None, None]]
    with pytest.raises(BadRequest, match="Name a table: orders, users"):
        Intake(memory).file(file, "shop.db")


def test_a_table_without_rows_keeps_its_columns(keep):
    kept = keep("id,amount\n", "orders.csv")
    assert kept.rows("SELECT count(id), sum(amount) FROM records") == [(0, None)]
