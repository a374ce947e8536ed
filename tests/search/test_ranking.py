import pytest

from ctxd.config import Ranking, Weights

SHOP = '''
    #- shop/billing.py
    class Invoice:
        due_date_override = None

        def total(self):
            return sum(self.lines)

    class Cart:
        def total(self):
            return sum(self.items)

    def loadInvoiceTotal(number):
        return Invoice(number).total()

    def charge_card(card, amount):
        """Take a payment, and try again if the bank is busy."""
        if amount < 0:
            raise ValueError(f"the amount {amount} is not allowed here")

    def refund(order):
        # 订单支付失败请重试
        return order

    def greet(user):
        return "ユーザーを認証します"

    def del_tmp_dir(): ...

    def café_menu(): ...
    #- shop/views.py
    def checkout(request):
        """Here the amount is allowed, not checked."""
        charge_card(request.card, 1)
        charge_card(request.spare_card, request.due_date_override)
        charge_card(request.last_card, 3)
    #- net/client.go
    package net

    func ParseHTTPResponse() {}
'''


def test_every_way_of_asking_finds_the_definition(searcher):
    shop = searcher(SHOP)
    expected = {
        "how do we retry payments when the bank is busy?": "charge_card",
        "charge_card": "charge_card",
        "chargeCard": "charge_card",
        "CHARGE-CARD": "charge_card",
        "chargecard": "charge_card",
        "charge card": "charge_card",
        "load_invoice_total": "loadInvoiceTotal",
        "where is refund defined?": "refund",
        "loadInv": "loadInvoiceTotal",
        "chec": "checkout",
        "chrage_card": "charge_card",
        "rfeund": "refund",
        "erfund": "refund",
        "read an httpresponse from the wire somehow": "ParseHTTPResponse",
        "http response": "ParseHTTPResponse",
        "is not allowed here": "charge_card",
        "ValueError: the amount -3 is not allowed here": "charge_card",
        "支付失败": "refund",
        "支付": "refund",
        "试": "refund",
        "認証": "greet",
        "temporary directory": "del_tmp_dir",
        "cafe menu": "café_menu",
        "cafe\u0301_menu": "café_menu",
        "due_date_override": "Invoice",
    }
    assert {query: next(iter(shop.names(query)), None) for query in expected} == expected
    assert "loadInvoiceTotal" in shop.names("invoice")


def test_a_qualified_name_picks_its_owner(searcher):
    shop = searcher(SHOP)
    for query in (
        "Cart.total",
        "Cart::total",
        "billing.Cart.total()",
        "Invoice#total",
        "Cart.totl",
    ):
        found = shop.first(query).metadata
        assert found.name == "total"
        assert found.owner in query


def test_a_qualified_name_is_found_among_hundreds_of_namesakes(searcher):
    owners = [*(f"X{n}Field" for n in range(200)), "Field", *(f"Y{n}Field" for n in range(200))]
    source = "".join(f"class {owner}:\n    def clean(self): ...\n" for owner in owners)
    assert searcher(f"#- a.py\n{source}").first("Field.clean").metadata.owner == "Field"


def test_a_name_finds_its_definition_at_any_limit(searcher):
    method = "impl Save for T{0} {{ fn save(&self) {{ save(save) }} }}\n"
    methods = "".join(map(method.format, range(300)))
    project = searcher(f"#- save.rs\n{methods}#- tests/z.rs\npub trait Save {{}}\n")
    for limit in (1, 10, 100):
        assert project.first("Save", limit=limit).metadata.kind == "interface"


def test_a_file_or_type_that_the_query_names_is_lifted(searcher):
    project = searcher("""
        #- a.py
        def one(x): return session, session, expiry
        def two(x): return rate, limiter, bucket
        #- sessions.py
        def three(x): return expiry
        #- b.py
        class RateLimiter: ...
    """)
    assert project.names("session expiry")[0] == "three"
    assert project.names("the rate limiter's bucket")[0] == "RateLimiter"


def test_one_file_does_not_crowd_out_the_rest(searcher):
    many = "".join(f"def f{n}(): return gzip\n" for n in range(8))
    project = searcher(f"#- a.py\n{many}#- b.py\ndef g(): return gzip\n")
    assert project.paths("gzip")[:2] == ["a.py", "b.py"]


def test_a_file_that_others_mention_comes_first(searcher):
    project = searcher("""
        #- a.py
        def one(): return apple
        #- b.py
        def two(): return apple
        #- c.py
        from b import two
        def three(): two()
    """)
    assert project.names("apple") == ["two", "one"]


def test_many_tests_do_not_bury_what_they_test(searcher):
    tests = "".join(f"def test_expired_session_{n}(): ...\n" for n in range(150))
    project = searcher(f"#- test_a.py\n{tests}#- b.py\ndef sweep(session): session.expire()\n")
    assert project.names("where are expired sessions handled")[0] == "sweep"


def test_among_hundreds_of_mentions_the_densest_wins(searcher):
    bodies = ["apple"] * 150 + ["apple, apple, apple"] + ["apple"] * 150
    source = "".join(f"def f{n}(): return {body}\n" for n, body in enumerate(bodies))
    assert searcher(f"#- a.py\n{source}").names("apple")[0] == "f150"


def test_the_typed_letter_case_breaks_a_tie(searcher):
    project = searcher("#- a.py\nclass Style: ...\ndef style(): ...\n")
    assert project.names("Style") == ["Style", "style"]
    assert project.names("style") == ["style", "Style"]


def test_tests_and_borrowed_code_sink(searcher):
    body = "def parse_{}(text):\n    return tokenize(text)\n"
    folders = ("tests", "third_party", "zoo")
    project = searcher("".join(f"#- {f}/lexer.py\n{body.format(f[0] + f[1])}" for f in folders))
    assert project.paths("tokenize")[0] == "zoo/lexer.py"
    assert project.paths("test for tokenize")[0] == "tests/lexer.py"


def test_a_module_of_tests_sinks_inside_a_file_of_code(searcher):
    project = searcher("""
        #- src/lib.rs
        mod tests {
            fn case() { tokenize(); tokenize(); }
        }
        fn read() { tokenize(); }
    """)
    assert project.names("tokenize") == ["read", "case"]


def test_what_decides_comes_before_what_passes_on(searcher):
    project = searcher("""
        #- a.py
        def wrapper(user, plan, day): return quota(user, plan, day)
        def worker(user):
            for plan in user:
                if quota(plan): return plan
    """)
    assert project.names("quota") == ["worker", "wrapper"]


def test_a_file_about_the_subject_lifts_its_matches(searcher):
    project = searcher("""
        #- a.py
        def one(x): return evict(x)
        def two(x): return tenant(x)
        #- b.py
        def three(x): return evict(x)
        def four(x): return cache(x)
    """)
    found = {i.metadata.name: i.metadata for i in project.results("evict cache", why=True).items}
    assert found["three"].parts.factors["topic"] > found["one"].parts.factors["topic"]


def test_a_line_of_code_finds_its_place_before_what_it_calls(searcher):
    project = searcher("""
        #- a.py
        def send_mail(letter): ...
        def alike(mail): send_mail[mail]
        def notify(mail): send_mail(mail)
    """)
    assert project.names("send_mail(mail)")[0] == "notify"
    assert project.names("send_mail()")[0] == "send_mail"


@pytest.mark.parametrize("files", [40, 200])
def test_a_tie_does_not_depend_on_the_order_of_indexing(searcher, files):
    source = "def f{0}(): return apple\n"
    project = searcher("".join(f"#- m{n:03}.py\n{source.format(n)}" for n in range(files)))
    (project.project.root / "m000.py").write_text(source.format(0) + "\n")
    project.project.wait_until_current()
    assert project.names("apple") == ["f0", "f1", "f2", "f3", "f4"]


def test_copies_do_not_crowd_out_the_rest(searcher):
    copies = "".join(f"#- v{n}/a.py\ndef shrink(x):\n    return gzip(x)\n" for n in range(8))
    project = searcher(copies + "#- z/a.py\ndef pack(y):\n    return gzip(y)\n")
    assert project.names("gzip")[:2] in (["shrink", "pack"], ["pack", "shrink"])


def test_a_file_name_may_cut_words_short_or_run_them_together(searcher):
    paths = ("a.c", "threadpool.c", "impl.c")
    body = "void f{}() {{ thread(pool, implementation); }}\n"
    project = searcher("".join(f"#- {path}\n{body.format(n)}" for n, path in enumerate(paths)))
    assert project.paths("thread pool")[0] == "threadpool.c"
    assert project.paths("pool implementation")[-1] == "a.c"


def test_a_capital_asks_for_the_type(searcher):
    project = searcher("""
        #- a.go
        package a
        func (v Validator) Engine() { if v.ok { start(v) } }
        #- b.go
        package a
        type Engine struct { start int }
    """)
    assert project.paths("Engine")[0] == "b.go"
    assert project.first("how does the Engine start").metadata.kind == "class"
    capital, small = (project.results(f"start the {e}ngine", paths=("b.go",)) for e in "Ee")
    assert capital.items[0].metadata.score > 2 * small.items[0].metadata.score


def test_a_long_definition_points_at_the_part_that_matches(searcher):
    lines = [f"    step({n})" for n in range(500)]
    lines[400] = "    launch_rocket()"
    project = searcher("#- a.py\ndef main():\n" + "\n".join(lines))
    (item,) = project.results("rocket").items
    assert (
        item.metadata.start_line <= 402 <= item.metadata.end_line < item.metadata.start_line + 200
    )
    assert project.names("step") == ["main"]
    assert len(project.first("rocket", context_mode="full").metadata.lines) == 501


LENGTHS = f"""
#- a.py
def brief():
    return apple
#- b.py
def lengthy():
    return apple, apple, apple, {", ".join(f"w{n}" for n in range(150))}
"""


def test_b_takes_effect(searcher):
    project = searcher(LENGTHS)
    assert project.names("apple", ranking=Ranking(b=0)) == ["lengthy", "brief"]
    assert project.names("apple", ranking=Ranking(b=1, k1=3)) == ["brief", "lengthy"]


def test_delta_takes_effect(searcher):
    project = searcher(LENGTHS.replace("w99", "pear"))
    assert project.names("apple pear", ranking=Ranking(b=1, k1=9))[0] == "brief"
    assert project.names("apple pear", ranking=Ranking(b=1, k1=9, delta=20))[0] == "lengthy"


def test_k1_takes_effect(searcher):
    project = searcher("""
        #- a.py
        def repeats(): return apple, apple, apple, apple, apple, apple, apple
        #- b.py
        def covers(): return apple, x, x, x, x, x, pear
    """)
    assert project.names("apple pear", ranking=Ranking(k1=0))[0] == "covers"
    assert project.names("apple pear", ranking=Ranking(k1=50))[0] == "repeats"


@pytest.mark.parametrize("column", Weights.__struct_fields__)
def test_each_weight_takes_effect(searcher, column):
    project = searcher('''
        #- a.py
        def name_apple(): ...
        class Apple:
            def owner(self): ...
        def doc():
            """An apple."""
        def body(): return apple, apple
        #- apple.py
        def path(): ...
    ''')
    weights = dict.fromkeys(Weights.__struct_fields__, 0.01) | {column: 50}
    ranking = Ranking(weights=Weights(**weights))
    assert project.names("apple", ranking=ranking, kinds=("function",))[0].startswith(column)


def test_the_project_sets_the_ranking_and_a_request_overrides_it(searcher):
    project = searcher(LENGTHS + "#- .mcpconfig\n[ranking]\nb = 1\nk1 = 3\n")
    assert project.names("apple")[0] == "brief"
    assert project.names("apple", ranking=Ranking(b=0))[0] == "lengthy"
    assert project.names("apple", ranking=Ranking(preset="logs"))[0] == "lengthy"


def test_the_parts_add_up_to_the_score(searcher):
    for item in searcher(SHOP).results("charge card amount", why=True).items:
        expected = sum(item.metadata.parts.points.values())
        for factor in item.metadata.parts.factors.values():
            expected *= factor
        assert item.metadata.score == pytest.approx(expected, rel=0.01)


def test_words_that_are_everywhere_still_find_what_has_them_all(searcher, monkeypatch):
    monkeypatch.setattr("ctxd.search.lookup.MAX_IDS", 10)
    monkeypatch.setattr("ctxd.search.passage_index._LARGE", 10)
    noise = "".join(f"def f{n}(): return {('alpha', 'omega')[n % 2]}\n" for n in range(60))
    project = searcher(f"#- a.py\n{noise}def last(): return omega, 1, alpha\n")
    assert project.names("alpha omega")[0] == "last"
    assert len(project.names("alpha")) == 5


def test_a_word_that_fills_the_project_is_passed_over_among_rarer_ones(searcher, monkeypatch):
    monkeypatch.setattr("ctxd.search.lookup.MANY", 10)
    noise = "".join(f"def f{n}(): return {n}\n" for n in range(40))
    project = searcher(f"#- a.py\n{noise}def mix(): return red, green, blue\n")
    assert project.names("return red green blue") == ["mix"]
    assert len(project.names("return red")) == 5


def test_a_common_word_is_read_again_after_an_edit(searcher):
    project = searcher("#- a.py\n" + "".join(f"def f{n}(): return apple\n" for n in range(400)))
    assert project.names("apple")[0] == "f0"
    (project.project.root / "a.py").write_text("def g(): return apple\n")
    project.project.wait_until_current()
    assert project.names("apple") == ["g"]


@pytest.mark.parametrize("glob", ["v1.2/", "v1.2/Makefile", "**/userStore.py", "{v1.2,web}/**"])
def test_skipping_to_a_few_files_loses_none(searcher, monkeypatch, glob):
    paths = ["v1.2/Makefile", "v1.2/userStore.py", "web/userStore.py", "web/é.py", "other.py"]
    project = searcher("".join(f"#- {path}\napple\n" for path in paths))
    expected = project.paths("apple", paths=(glob,))
    monkeypatch.setattr("ctxd.search.passage_index._MANY_FILES", 0)
    monkeypatch.setattr("ctxd.search.passage_index._SPARSE", 1)
    assert project.paths("apple", paths=(glob,)) == expected != []
