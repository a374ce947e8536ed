import apsw
import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ctxd.errors import BadRequest, TooLarge
from ctxd.index.overlays import Overlays
from ctxd.search import SearchRequest, checks, related, search

FILES = """
    #- src/app.py
    RETRY_LIMIT = 3
    class Retry: ...
    def retry_call(): ...
    #- src/web/app.ts
    export function retryFetch() {}
    #- docs/guide.md
    # Retry
    Call `retry_call` twice. A retry call is safe.
"""


def test_filters(searcher):
    project = searcher(FILES)
    assert set(project.paths("retry", paths=("src/*.py",))) == {"src/app.py"}
    assert set(project.paths("retry", paths=("*.{ts,md}",))) == {"src/web/app.ts", "docs/guide.md"}
    assert set(project.paths("retry", paths=("src/", "!*.py"))) == {"src/web/app.ts"}
    assert project.names("retry", languages=("TypeScript",)) == ["retryFetch"]
    assert project.names("retry", kinds=("constant",)) == ["RETRY_LIMIT"]
    assert project.names("retry", kinds=("function",), paths=("src/web/",)) == ["retryFetch"]


def test_a_filter_applies_before_the_limit(searcher):
    better = "".join(f"def retry_{n}(): retry(retry)\n" for n in range(300))
    project = searcher(f"#- a.py\n{better}#- z/b.py\ndef other(): retry()\n")
    assert project.names("retry", paths=("z/",), limit=1) == ["other"]


def test_a_filter_that_matches_nothing_is_reported_until_it_does(searcher, tree):
    project = searcher(FILES)
    found = project.results("retry", paths=("lib/", "docs/"))
    assert len(found.items) == 1
    assert found.warnings == ["The glob 'lib/' matches no indexed file."]
    assert "'cobol'" in project.results("retry", languages=("cobol",)).warnings[0]
    tree.write("lib/new.py", "def retry(): ...\n")
    project.project.wait_until_current()
    found = project.results("retry", paths=("lib/", "docs/"))
    assert (len(found.items), found.warnings) == (2, [])


def test_a_full_path_and_a_lone_exclusion_mean_what_they_say(searcher):
    project = searcher("#- a/x.py\nretry()\n#- b/a/y.py\nretry()\n")
    assert project.paths("retry", paths=(str(project.project.root / "a"),)) == ["a/x.py"]
    assert project.paths("retry", paths=("a/x.py",)) == ["a/x.py"]
    assert project.paths("retry", paths=("!b/",)) == ["a/x.py"]
    assert "python" in project.results("retry", languages=("py",)).warnings[0]


def test_bad_requests_name_the_remedy(searcher):
    project = searcher(FILES)
    with pytest.raises(BadRequest, match="Use function, method"):
        project.results("retry", kinds=("routine",))
    with pytest.raises(BadRequest, match="stream"):
        project.results("retry", limit=1001)
    with pytest.raises(TooLarge, match="100,000 characters"):
        project.results("retry " * 20_000)


def test_any_text_is_a_valid_query(searcher):
    project = searcher(FILES)
    for query in (
        "",
        " ",
        '"',
        "*",
        "_",
        "\0",
        "\u0301",
        "\ud800",
        "NEAR(",
        "q=",
        "std::vec",
        "C++",
        "x" * 300,
    ):
        assert project.names(query) == []
    for query in ('retry"', "retry AND", "-retry", "name: retry", "retry* ^ {", "don't retry"):
        assert project.names(query)

    @settings(derandomize=True, deadline=None, database=None)
    @given(st.text())
    def finds_it_beside(noise):
        assert project.names(f"retry {noise}")

    finds_it_beside()


def test_an_empty_project_has_no_matches(searcher):
    assert searcher().names("anything at all", paths=("*.py",)) == []


def test_the_project_sets_how_many_results_and_how_long(searcher):
    functions = "".join(f"def apple_{n}():\n    return '{'x ' * 300}'\n" for n in range(9))
    project = searcher(f"#- a.py\n{functions}#- .mcpconfig\n[snippets]\ntop_k = 7\nmax_chars = 60")
    items = project.results("apple").items
    assert len(items) == 7
    assert all(len(item.content) <= 60 and item.metadata.truncated for item in items)


def test_full_gives_whole_definitions_or_an_error(searcher, monkeypatch):
    source = "class Orchard:\n" + "".join(f"    def row{n}(self): ...\n" for n in range(200))
    project = searcher(f"#- a.py\n{source}")
    item = project.first("Orchard", context_mode="full")
    assert (item.content, item.metadata.truncated) == (source.rstrip(), False)
    monkeypatch.setattr("ctxd.search.engine.MAX_FULL_CHARS", 1000)
    with pytest.raises(TooLarge, match="Lower the limit"):
        project.results("Orchard", context_mode="full")


def test_results_follow_the_disk_when_the_index_is_behind(searcher, tree):
    project = searcher(FILES).project
    with project.snapshot() as snapshot:  # it goes on seeing the old rows
        tree.write("src/app.py", "\n" * 45 + "def retry_call(): return 'new'\n")
        (tree.root / "src/web/app.ts").unlink()
        request = SearchRequest("retry", paths=("src/",))
        (item,) = search(snapshot, project.settings, request).items
    assert (item.metadata.line, item.content) == (46, "def retry_call(): return 'new'")


def test_a_search_keeps_nothing_of_unsaved_text(searcher):
    project = searcher(FILES).project
    overlays = Overlays()
    overlays.open("src/app.py", "def retry_later(): ...\n")
    counts = []
    with project.snapshot(overlays) as snapshot:
        for _ in range(5):
            assert search(snapshot, project.settings, SearchRequest("later")).items
            counts.append(len(apsw.connections()))
    assert counts[-1] <= counts[0]


def test_searching_for_a_secret_does_not_confirm_it(searcher):
    secret, wrong = ("ghp" + "_" + tail * 4 for tail in ("Zq8Xk2Lm9", "Wv7Yj3Kn5"))
    project = searcher(f"#- a.py\ndef login():\n    token = '{secret}'\n")
    for template in ("{}", "token = '{}'"):
        right_guess, wrong_guess = (
            project.results(template.format(guess), why=True) for guess in (secret, wrong)
        )
        assert right_guess == wrong_guess
        assert b"zq8" not in msgspec.json.encode(right_guess).lower()
    assert "[REDACTED]" in project.first("token").content


def test_related_finds_docs_that_spell_the_name(searcher):
    with searcher(FILES).project.snapshot() as snapshot:
        assert related(snapshot, "retry_call", "src/app.py", 3) == [("docs/guide.md", 2)]
        assert related(snapshot, "retry_call", "src/app.py", 3, ("src/",)) == []
        assert related(snapshot, "retryCall", "src/app.py", 3) == []
        assert related(snapshot, "Retry", "src/app.py", 3) == []


@pytest.mark.parametrize("files", ["", FILES], ids=["empty", "filled"])
def test_the_doctor_finds_search_well(searcher, files):
    project = searcher(files).project
    with project.snapshot() as snapshot:
        assert [check.ok for check in checks.run(snapshot, project.settings)] == [True, True]
