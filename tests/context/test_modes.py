import pytest

from ctxd.context import CapturedText, has_stack_trace
from ctxd.traces.frames import read_frames
from tests.context.reading import names, section

PYTHON_TRACE = """
Traceback (most recent call last):
  File "/usr/lib/python3.11/site-packages/flask/api.py", line 8, in dispatch
    return view()
  File "/srv/app/shop/api.py", line 15, in preview
    amount = cart.total("de")
  File "/srv/app/shop/cart.py", line 24, in total
    return net * (1 + vat(region))
  File "C:\\app\\shop\\tax.py", line 9, in rate
    raise UnknownRegion(region)
shop.errors.UnknownRegion: xx
"""


def frames(pack):
    found = (item.metadata for item in pack.items if item.metadata.why.startswith("in the trace"))
    return [(metadata.name, metadata.site) for metadata in found]


def test_debug_resolves_frames_innermost_first(shop):
    pack = shop("Cart.total", mode="debug", question=PYTHON_TRACE)
    assert frames(pack) == [("rate", 9), ("total", 24), ("preview", 15)]
    assert "1 of the trace's frames match no code" in pack.text


def test_a_frame_from_an_older_version_finds_its_function_and_says_so(shop):
    pack = shop("rate", mode="debug", question='File "shop/api.py", line 700, in checkout')
    assert frames(pack) == [("checkout", 0)]
    assert "line 700 is no longer in it" in pack.text


@pytest.mark.parametrize(
    ("files", "trace", "expected"),
    [
        (
            "#- src/cart.js\nfunction total() {\n  boom()\n}\nfunction pay() {\n  total()\n}\n",
            "TypeError: boom is not a function\n"
            "    at Object.total [as sum] (file:///app/src/cart.js:2:3)\n"
            "    at async /app/src/cart.js:5:3\n"
            "    at run (/app/node_modules/lib/cart.js:2:1)\n"
            "    at Module._compile (node:internal/modules/cjs/loader:1256:14)",
            [("total", 2), ("pay", 5)],
        ),
        (
            "#- cart/cart.go\npackage cart\n"
            "func total() {\n\tpanic(1)\n}\nfunc pay() {\n\ttotal()\n}\n",
            "panic: 1\n\ngoroutine 1 [running]:\n"
            "example.com/shop/cart.total(...)\n\t/home/ada/shop/cart/cart.go:3\n"
            "example.com/shop/cart.pay.func1({0x1, 0x2})\n\t/home/ada/shop/cart/cart.go:6 +0x1d",
            [("total", 3), ("pay", 6)],
        ),
        (
            "#- src/com/shop/Cart.java\npackage com.shop;\n"
            "class Cart {\n  Cart() {\n    total();\n  }\n"
            "  void total() {\n    throw new Error();\n  }\n}\n",
            'Exception in thread "main" java.lang.Error\n'
            "\tat app//com.shop.Cart.lambda$total$0(Cart.java:7)\n"
            "\tat com.shop.Cart.<init>(Cart.java:4)\n"
            "\tat org.other.Cart.total(Cart.java:7)",
            [("total", 7), ("Cart", 4)],
        ),
        (
            "#- src/cart.rs\nfn total() {\n    panic!();\n}\nfn pay() {\n    total();\n}\n",
            "thread 'main' panicked at src/cart.rs:2:5:\nexplicit panic\nstack backtrace:\n"
            "   1: shop::cart::total\n             at ./src/cart.rs:2:5\n"
            "   2: shop::cart::pay::h0123456789abcdef\n             at ./src/cart.rs:5:5",
            [("total", 2), ("pay", 5)],
        ),
    ],
    ids=["node", "go", "java", "rust"],
)
def test_traces_of_other_languages(packs, files, trace, expected):
    assert frames(packs(files)("total", mode="debug", question=trace)) == expected


def test_a_trace_reads_the_same_in_colour_or_pasted_from_a_browser():
    coloured = PYTHON_TRACE.replace("line ", "line \x1b[35m").replace(", in", "\x1b[0m, in")
    for trace in (coloured, PYTHON_TRACE.replace(" ", "\N{NO-BREAK SPACE}")):
        assert read_frames(trace) == read_frames(PYTHON_TRACE)


def test_what_counts_as_a_trace():
    assert has_stack_trace(PYTHON_TRACE.replace("\n", "\r\n"))
    assert has_stack_trace("tests/test_cart.py:9: in test_total")
    assert not has_stack_trace("Look at shop/cart.py:24 and meet me at 10:30:15")
    assert not has_stack_trace("at 10:30:15 it failed")
    assert read_frames("at (" * 100_000) == []


def test_debug_shows_what_raises_and_only_the_callers_that_catch(shop):
    errors = section(shop("Cart.total", mode="debug"), "What raises and what catches")
    assert "if not self.prices:\n            raise EmptyCart()" in errors
    assert "raise UnknownRegion(region)" in errors
    assert "except ShopError as error:" in errors
    assert "OverflowError" not in errors, "that `try` does not hold the call"


def test_a_capture_is_redacted_cut_and_searched_for_a_trace(shop):
    secret = "s3cr3t" + "Pa55"
    log = f"connecting to postgres://app:{secret}@db/shop\n{PYTHON_TRACE}" + "noise\n" * 500
    pack = shop("Cart.total", mode="debug", captures=(CapturedText("pytest", log),))
    assert secret not in repr(pack)
    assert "postgres://app:[REDACTED]@db" in pack.text and "(lines " in section(pack, "Captured")
    assert frames(pack)[0] == ("rate", 9)


def test_a_mode_without_a_source_does_not_draw_on_it(shop):
    pack = shop("Cart.total", question=PYTHON_TRACE, captures=(CapturedText("log", "noise"),))
    assert frames(pack) == [] and "noise" not in pack.text


def test_test_mode_shows_tests_their_fixtures_and_the_branches(shop):
    pack = shop("Cart.total", mode="test")
    assert names(pack, "test") == ["test_total_adds_tax"]
    relied_on = section(pack, "What the tests rely on")
    assert all(f"def {name}(" in relied_on for name in ("full_cart", "empty_cart", "cents"))
    assert "unrelated" not in relied_on
    assert "decides on lines 19, 22" in section(pack, "Branches to cover")
    assert "No test was found" in shop("tax_page", mode="test").text


@pytest.mark.parametrize(
    "files",
    [
        """
        #- a.py
        def total(): pass
        #- test_a.py
        from a import total
        class One:
            def setUp(self):
                wanted()
            def test_it(self):
                total()
        class Other:
            def setUp(self):
                decoy()
        """,
        """
        #- a.ts
        export function total() {}
        #- a.test.ts
        import { total } from "./a";
        describe("other", () => {
          beforeEach(() => decoy());
        });
        describe("one", () => {
          beforeEach(() => {
            wanted();
          });
          it("adds", () => {
            total();
          });
        });
        """,
        """
        #- A.java
        class A { static void total() {} }
        #- CartTest.java
        class CartTest {
          @BeforeEach
          void prepare() { wanted(); }
          void other() { decoy(); }
          @Test
          void adds() { A.total(); }
        }
        """,
    ],
    ids=["unittest", "jest", "junit"],
)
def test_what_runs_before_a_test(packs, files):
    relied_on = section(packs(files)("total", mode="test"), "What the tests rely on")
    assert "wanted()" in relied_on and "decoy()" not in relied_on


def test_a_frame_from_a_container_finds_its_file_in_a_subfolder(packs):
    trace = 'File "/app/main.py", line 2, in serve\nFile "/opt/other/main.py", line 4, in stop'
    project = packs("#- backend/main.py\ndef serve():\n    pass\ndef stop():\n    pass\n")
    pack = project("stop", mode="debug", question=trace)
    assert "in the trace on line 2" in pack.text
    assert "1 of the trace's frames match no code" in pack.text
