import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ctxd.traces.frames import Frame, read_frames

QUICK = settings(max_examples=100, derandomize=True, deadline=None, database=None)

NAMES = st.from_regex(r"[a-z_][a-zA-Z_]{0,8}", fullmatch=True)
FOLDERS = st.sampled_from(["", "src/", "/srv/my app/", "C:/work/é/", "a.b/@c/", "at /"])
FORMATS = {
    "py": '  File "{path}", line {line}, in {name}\n    pass',
    "js": "    at Cart.{name} ({path}:{line}:7)",
    "go": "main.(*Cart).{name}(0x1)\n\t{path}:{line} +0x1d",
    "rs": "   3: shop::{name}\n             at {path}:{line}:5",
}
PIECES = [
    *('File "', '", line ', ", in ", "at ", " (", ")", ":", "12", "a.py", "a.go", "A.java", "a.b."),
    *("\n", "\t", " ", "\x1b[31m", "\0", "file:", "%ff", "panicked at ", "❯ ", "::", "٣", "1: "),
]


@QUICK
@given(
    st.sampled_from(list(FORMATS)),
    st.lists(st.tuples(FOLDERS, NAMES, st.integers(1, 99_999)), min_size=1, max_size=4),
    st.sampled_from(["\n", "\r\n"]),
)
def test_a_printed_trace_gives_its_frames_back(language, calls, line_end):
    frames = [Frame(f"{folder}{name}.{language}", line, name) for folder, name, line in calls]
    printed = frames[::-1] if language == "py" else frames
    text = "\n".join(FORMATS[language].format(**frame._asdict()) for frame in printed)
    assert read_frames(f"It failed\n{text}\n".replace("\n", line_end)) == frames


@QUICK
@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=40))
def test_any_text_gives_only_well_formed_frames(pieces):
    for frame in read_frames("".join(pieces)):
        assert frame.line >= 0
        assert "\n" not in frame.path + frame.name


@pytest.mark.parametrize(
    ("row", "frame"),
    [
        ("app/cart.rb:3:in `total': no (RuntimeError)", ("app/cart.rb", 3, "total")),
        ("\tfrom /a/cart.rb:3:in 'block (2 levels) in Cart#paid?'", ("/a/cart.rb", 3, "paid?")),
        ("     # ./spec/a.rb:9:in `block in <top (required)>'", ("spec/a.rb", 9, "")),
        ("#0 /app/src/Cart.php(12): App\\Tax->rate('x')", ("/app/src/Cart.php", 12, "")),
        ("PHP Fatal error:  Uncaught Error: no in /app/Tax.php:7", ("/app/Tax.php", 7, "")),
        ("Warning: Undefined key in /app/Tax.php on line 7", ("/app/Tax.php", 7, "")),
        (r"   at Shop.Cart.Sum[T](Int32 n) in C:\a b\Cart.cs:line 5", ("C:/a b/Cart.cs", 5, "Sum")),
        ("   bei Shop.Cart.<Pay>d__3.MoveNext() in /s/Cart.cs:Zeile 5.", ("/s/Cart.cs", 5, "Pay")),
        ("   at Shop.Cart..ctor() in /s/Cart.cs:line 5", ("/s/Cart.cs", 5, "Cart")),
        ("   at Shop.Cart`1.<>c.<Pay>b__0_1(Item x)", ("Cart.cs", 0, "Pay")),
        ("#1  0x0055 in shop::Cart<int>::sum (this=0x1) at src/a.cc:8", ("src/a.cc", 8, "sum")),
        ('#0  total (s=0x4 "a b") at cart.c:8', ("cart.c", 8, "total")),
        ("    #2 0x4f5a in shop::sum(int, char*) /src/a.cpp:8:3", ("/src/a.cpp", 8, "sum")),
        ("  * frame #0: 0x0100 a.out`total(n=1) at cart.c:8:3", ("cart.c", 8, "total")),
        ("==12==    by 0x4005: total (cart.c:8)", ("cart.c", 8, "total")),
    ],
)
def test_ruby_php_dotnet_and_native_frames(row, frame):
    assert read_frames(row) == [frame]


@pytest.mark.parametrize(
    "form",
    [
        "File ~/my app/{0}.py:{1}, in Cart.{0}(self, tax)\n--> {1}     go()",
        "~/my app/{0}.py in {0}(self, tax)\n     1     wait()\n--> {1}     go()\n",
    ],
)
def test_ipython_frames(form):
    text = "\n".join(["----> 1 buy()", form.format("buy", 3), form.format("total", 12)])
    assert read_frames(text) == [("~/my app/total.py", 12, "total"), ("~/my app/buy.py", 3, "buy")]


def test_a_trace_alone_is_a_target(tree, cli):
    tree.add("#- app/cart.rb\nclass Cart\n  def total\n    raise 'no'\n  end\nend\n")
    trace = "/usr/lib/gems/x/app.rb:1:in `run'\n\tfrom /srv/app/cart.rb:3:in 'Cart#total'\n"
    assert cli("context", "--ask", "-", input=trace).stdout.startswith("# `Cart.total`")
    told = cli.json("explain", "--ask", trace, "--conversation", "new")
    assert (told["mode"], told["pack"]["items"][0]["metadata"]["name"]) == ("debug", "total")
    assert "No stack trace could be read" in cli("explain", "--ask", "it broke", status=1).stderr
    assert "None of the trace's" in cli("context", "--ask", "x/a.rb:1:in `f'", status=1).stderr
    unread = cli("context", "total", "--mode", "debug", "--ask", "** (Error)\n  lib/a.ex:3")
    assert "No stack trace could be read" in unread.stdout
