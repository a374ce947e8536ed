import pytest

from ctxd.search import SearchRequest, search

SHOP = '''
    #- shop/views.py
    from flask import Flask
    from shop.cart import Cart

    app = Flask(__name__)

    @app.post("/orders/<int:number>")
    def submit(number):
        return Cart().settle(number)
    #- shop/cart.py
    from shop.money import nearest

    class Cart:
        def settle(self, number):
            return nearest(number)

        def empty(self): ...
    #- shop/money.py
    def nearest(x):
        return halve(x)

    def halve(x):
        return x / 2

    def guard(x):
        raise ValueError(f"the sum of {x} cannot be split among so few payers")
    #- shop/help.py
    def advice():
        """Yesterday a customer saw a wrong page."""
'''
TRACE = """Traceback (most recent call last):
  File "/srv/app/shop/cart.py", line 5, in settle
  File "/srv/app/shop/money.py", line 5, in halve
TypeError: unsupported operand
"""


@pytest.fixture
def shop(searcher):
    return searcher(SHOP)


def reasons(shop, text, **options):
    items = shop.results(text, why=True, limit=20, **options).items
    return {item.metadata.name: set(item.metadata.parts.points) for item in items}


def test_a_trace_leads_to_its_frames_however_it_was_pasted(shop):
    for text in (TRACE, TRACE.replace("\n", "\r\n"), TRACE.replace("\n", " ")):
        found = reasons(shop, text)
        assert set(list(found)[:2]) == {"halve", "settle"}
        assert "frame" in found["halve"] & found["settle"]
    assert list(reasons(shop, TRACE, paths=("shop/money.py",), kinds=("method",))) == []
    assert "settle" not in reasons(shop, TRACE, paths=("shop/money.py",))


def test_a_terminals_colours_change_nothing(shop):
    assert shop.results(TRACE.replace("halve", "\x1b[31mhalve\x1b[0m")) == shop.results(TRACE)


def test_a_title_names_the_place(searcher):
    body = "def show(x): return brackets(x)\n"
    project = searcher(f"#- ascii/printer.py\n{body}#- latex/printer.py\n{body}")
    first = project.first("LaTeX loses brackets\nIn ASCII they are fine.", why=True).metadata
    assert first.path == "latex/printer.py"
    assert first.parts.factors["title"] > 1


def test_links_are_followed_two_calls_below_a_cited_name(shop):
    found = reasons(shop, "Cart.settle is off by one\nA customer saw it yesterday.")
    assert "cited" in found["settle"]
    assert found["nearest"] == found["halve"] == {"linked"}
    assert "member" in found["empty"]
    assert "guard" not in found


def test_a_log_leads_to_its_route_and_its_message(shop):
    assert shop.names('10.0.0.1 "POST /orders/17 HTTP/1.1" 500')[0] == "submit"
    log = "12:00 started\n12:01 ERROR the sum of 31 cannot be split among so few payers"
    assert next(iter(reasons(shop, log).items())) == ("guard", {"words", "quoted"})


def test_a_cited_file_counts(shop):
    for place in ("money.py.", "shop.money", "https://example.com/x/blob/1f3/shop/money.py#L4"):
        assert "module" in reasons(shop, f"Wrong total\nI suspect {place}")["halve"]


def test_the_answer_does_not_depend_on_the_graph(shop):
    shop.project.graph.wait()
    for query in ("Cart.settle is off by one\nA customer saw it.", "nearest number"):
        with shop.project.index.snapshot() as without_graph:
            request = SearchRequest(query, why=True)
            assert search(without_graph, shop.project.settings, request) == shop.results(
                query, why=True
            )


def test_what_was_written_counts_more_than_what_was_pasted(searcher):
    project = searcher("#- a.py\ndef one(): return apple\n#- b.py\ndef two(): return pear\n")
    for pasted in ("```\napple\napple\n```", "<!-- apple, apple -->", "    apple(apple)"):
        assert project.names(f"It is wrong\nI asked for a pear\n{pasted}") == ["two", "one"]


def test_the_end_of_a_long_report_counts(shop):
    found = shop.results(" ".join(f"noise{n}" for n in range(6000)) + " payers")
    assert [item.metadata.name for item in found.items] == ["guard"]
    assert not found.warnings
