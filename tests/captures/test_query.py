import pytest

from ctxd.captures.query import query
from ctxd.errors import BadRequest, Cancelled, NotFound, TooLarge

ENDLESS = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT max(i) FROM n"


@pytest.fixture
def numbers(keep):
    return keep("n,word\n" + "".join(f"{n},getUserName{n}\n" for n in range(1000)) + "oops\n")


def test_an_aggregate_comes_with_raw_records_and_the_unparsed_count(numbers):
    assert numbers.answer("SELECT sum(n) FROM records").splitlines() == [
        "sum(n)",
        "499500",
        "# From 1,000 records, 1 unparsed. Raw:",
        "# 0,getUserName0",
        "# 999,getUserName999",
        "# Unparsed: 'oops'",
    ]


@pytest.mark.parametrize(
    "sql",
    [
        "DELETE FROM entries",
        "CREATE TEMP TABLE t(a)",
        "PRAGMA query_only = 0",
        "ATTACH '{other}' AS other",
        "VACUUM INTO '{other}'",
        "SELECT 1; DROP VIEW records",
        "SELECT load_extension('{other}')",
        'SELECT "misspelt" FROM records',
        "SELECT ?",
        "",
    ],
)
def test_anything_but_one_reading_query_is_refused(numbers, tmp_path, sql):
    other = tmp_path / "other.db"
    with pytest.raises(BadRequest):
        numbers.rows(sql.format(other=other))
    assert not other.exists()
    assert numbers.rows("SELECT count(*) FROM records") == [(1000,)]


def test_the_schema_and_json_functions_can_be_used(numbers):
    assert [row[1] for row in numbers.rows("PRAGMA table_info(records)")] == ["n", "word"]
    assert numbers.rows("SELECT sum(value) FROM json_each('[1,2]')") == [(3,)]


def test_a_mistake_lists_the_columns(numbers):
    with pytest.raises(BadRequest, match=r"no such column: m.*the columns n, word"):
        numbers.rows("SELECT m FROM records")


def test_rows_and_bytes_are_limited_and_the_cut_is_marked(numbers, memory):
    many = memory.query(numbers.id, "SELECT * FROM records")
    assert (len(many.rows), many.truncated) == (200, True)
    assert "Cut short" in many.text
    assert len(memory.query(numbers.id, "SELECT * FROM records", limit=1000).rows) == 1000
    huge = memory.query(numbers.id, "SELECT hex(zeroblob(900000))")
    assert huge.truncated
    assert len(huge.text) < 17_000


def test_an_endless_query_is_stopped(numbers, memory):
    with memory.capture_store.open(numbers.id) as capture, pytest.raises(TooLarge):
        query(capture, ENDLESS, seconds=0.05)
    with pytest.raises(Cancelled):
        memory.query(numbers.id, ENDLESS, cancelled=lambda: True)


@pytest.mark.parametrize("capture_id", ["c9", "../memory", "", "c1 "])
def test_an_unknown_capture_is_named(numbers, memory, capture_id):
    with pytest.raises(NotFound, match="no capture"):
        memory.query(capture_id, "SELECT 1")


def test_search_splits_names_and_shows_a_row_under_its_header(numbers):
    assert numbers.search("user name417").splitlines() == [
        "1 record:",
        "n,word",
        "417,getUserName417",
    ]


@pytest.mark.parametrize("words", ['"', "a AND", "NEAR(", "*", "", "std::vec"])
def test_no_query_is_syntax(numbers, words):
    assert numbers.search(words) == "No record has these words."


def test_a_loose_match_says_so(numbers):
    assert numbers.search("417 zebra").startswith("1 record with some of the words")
