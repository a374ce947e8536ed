import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ctxd.errors import BadRequest
from ctxd.search import SearchRequest, every_match

FILES = """
    #- a.py
    import os  # TODO(é): a[0]

    class Cart:
        size = 1  # TODO

        def total(self):
            # TODO one
            first = a[0]
            return first  # todo two, TODO three
    #- notes.md
    # Plans
    TODO: more
"""


def rows(items):
    return [(m.path, m.name, list(m.lines)) for m in (item.metadata for item in items)]


def test_each_line_stands_under_its_definition(searcher):
    project = searcher(FILES)
    assert rows(project.results("TODO", exact="literal").items) == [
        ("a.py", "", [1]),
        ("a.py", "Cart", [4]),
        ("a.py", "total", [7, 9]),
        ("notes.md", "Plans", [2]),
    ]
    for item in project.results("a[0]", exact="literal").items:
        assert [item.content[a:b] for a, b in item.metadata.highlights] == ["a[0]"]
    assert project.names("a[0]", exact="regex") == []
    assert project.names(r"^\s+first = \w\[", exact="regex") == ["total"]
    assert project.names("ODO TWO", exact="literal") == []
    assert project.names("ODO TWO", exact="literal", ignore_case=True) == ["total"]
    assert project.names("TODO", exact="literal", kinds=("function",)) == ["total"]
    assert project.names("TODO", exact="literal", languages=("markdown",)) == ["Plans"]
    whole = project.first("first =", exact="literal", context_mode="full")
    assert list(whole.metadata.lines) == [6, 7, 8, 9]


def test_a_cut_is_told_and_a_stream_has_everything(searcher):
    project = searcher(FILES)
    assert "More lines" in project.results("TODO", exact="literal", limit=4).warnings[0]
    everything = project.results("TODO", exact="literal", limit=5)
    assert not everything.warnings
    assert "are not searched" in project.results("absent", exact="literal").warnings[0]
    engine = project.project
    for limit, expected in ((None, everything.items), (2, everything.items[:2])):
        request = SearchRequest("TODO", exact="literal", limit=limit)
        assert list(every_match(engine.snapshot, engine.settings, request)) == expected


def test_it_finds_the_lines_that_a_plain_scan_does(searcher):
    lines = ["ab", "", "b a", "é ab é", " ", "aab", "b"]
    project = searcher()
    (project.project.root / "a.txt").write_bytes("\r\n".join([*lines, ""]).encode())
    project.project.wait_until_current()

    @settings(derandomize=True, deadline=None, database=None, max_examples=60)
    @given(st.lists(st.sampled_from([*"ab.^$|é", "a*", r"\s", "[^a]"]), min_size=1, max_size=4))
    def agrees(parts):
        pattern = "".join(parts)
        found = [n for *_, ns in rows(project.results(pattern, exact="regex").items) for n in ns]
        assert found == [n for n, line in enumerate(lines, 1) if re.search(pattern, line)]

    agrees()


def test_a_long_line_is_shown_around_its_match_and_nothing_backtracks(searcher):
    project = searcher(f"#- a.txt\n{'a ' * 400}needle{' a' * 400}\n{'b' * 900}\n")
    item = project.first("ne+dle", exact="regex", max_chars=60)
    ((start, end),) = item.metadata.highlights
    assert (len(item.content), item.content[start:end]) == (60, "needle")
    assert project.names("(b+)+c", exact="regex") == []


def test_no_pattern_confirms_a_secret(searcher):
    secret = "ghp_" + "x7Kq2Lm9Zp4R" * 3
    project = searcher(f'#- a.py\nTOKEN = "{secret}"\n')
    assert project.names("TOKEN =", exact="literal") == ["TOKEN"]
    assert project.results(secret, exact="literal") == project.results("wrong", exact="literal")
    assert project.names("x7K|Zp4R", exact="regex") == []
    with pytest.raises(BadRequest, match="not valid") as raised:
        project.results(f"({secret}", exact="regex")
    assert secret not in str(raised.value)


@pytest.mark.parametrize("pattern", ["", "a\nb", "a" * 2001, "(?=a)"])
def test_a_pattern_that_cannot_work_is_refused(searcher, pattern):
    with pytest.raises(BadRequest):
        searcher(FILES).results(pattern, exact="regex")
