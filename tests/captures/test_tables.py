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
    "a row of units": CLEAN.replace("amount\n", "amount\n-,,,EUR\n"),
    "a repeated header": CLEAN.replace("\n3", "\nid,customer,postcode,amount\n3"),
}


@pytest.mark.parametrize("form", AS_SAVED)
def test_a_table_reads_the_same_however_it_was_saved(keep, form):
    kept = keep(AS_SAVED[form], "orders.csv")
    assert kept.rows("SELECT id, customer, postcode, amount FROM records") == EXPECTED


@pytest.mark.parametrize(
    ("row", "value", "is_trimmed"),
    [
        ("2,Ana ,x", "Ana", True),
        ('2,\tAna,"x, y"', "Ana", True),
        ('2, " Ana " ,x', " Ana ", False),
        ("2,Ana María,x", "Ana María", False),
    ],
)
def test_trimming_a_cell_is_noted(keep, row, value, is_trimmed):
    kept = keep("id,name,note\n" + "1,Zoë,plain\n" * 900 + f"{row}\n", "a.csv")
    assert kept.rows("SELECT name FROM records WHERE id = 2") == [(value,)]
    assert ("were trimmed in 1 row." in kept.text) == is_trimmed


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


def test_a_stray_quote_is_part_of_its_cell(keep):
    kept = keep(CLEAN.replace("René", '"René'), "orders.csv")
    assert kept.column("customer")[1] == '"René Dupont'


@pytest.mark.parametrize("titles", [['"Heroes" by Bowie', "Low"], ['"Heroes', "Low", 'Mix 12"']])
def test_quotes_in_tsv_swallow_no_row(keep, titles):
    kept = keep("id\ttitle\n" + "".join(f"1\t{title}\n" for title in titles), "a.tsv")
    assert kept.column("title") == titles


def test_a_firm_named_total_is_a_row_and_a_sum_is_not(keep):
    firms = "company,revenue\nShell,100\nTotal,200\nBP,300\n"
    assert keep(firms).column("company") == ["Shell", "Total", "BP"]
    summed = keep(firms + "Total,600\n")
    assert summed.column("sum(revenue)") == [600]
    assert "1 row in the table `unparsed`" in summed.answer("SELECT * FROM records")


def test_an_unnamed_index_does_not_hide_the_header(keep):
    assert keep(",price\n0,5\n1,6\n2,7\n", "a.csv").column("price") == [5, 6, 7]


def test_the_digest_counts_rows_of_bare_commas(keep):
    assert "932 rows with only empty cells" in keep(CLEAN + ",,,\n" * 932 + "5,a,1,2\n" * 300).text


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


@pytest.mark.parametrize("header", ["id,amount\n", "id\tamount\n"])
def test_a_table_without_rows_keeps_its_columns(keep, header):
    kept = keep(header, "orders.csv")
    assert kept.rows("SELECT count(id), sum(amount) FROM records") == [(0, None)]
