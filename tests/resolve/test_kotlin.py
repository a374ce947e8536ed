import pytest

from ctxd.languages.code import Code

KEYPAD = """
#- Keypad.kt
package ui
open class Part
class Keypad : Part() {
    fun rev$0eal() {}
    fun lit() = apply { }
}
"""


def test_a_method_is_reached_through_every_kind_of_receiver(check_callers):
    ways = {
        "property": "pad.reveal()",
        "delegated": "late.reveal()",
        "computed": "current.reveal()",
        "withIt": "maybe?.let { it.reveal() }",
        "withThis": "Keypad().apply { reveal() }",
        "subject": "with(pad) { this.reveal() }",
        "fluent": "pad.lit().reveal()",
        "builder": "keypad { reveal() }",
        "tested": "if (part is Keypad) part.reveal()",
        "guarded": "if (part !is Keypad) return\npart.reveal()",
        "matched": "when (part) {\nis Keypad -> part.reveal()\n}",
        "entries": "for ((_, p) in byName) p.reveal()",
        "reference": "listOf(pad).forEach(Keypad::reveal)",
        "generic": "listOf(pad).second().reveal()",
    }
    methods = "\n".join(f"fun {name}() {{\n{code}\n}}" for name, code in ways.items())
    check_callers(
        f"""{KEYPAD}#- Screen.kt
package ui
import android.app.Activity
fun keypad(size: Int = 1, build: Keypad.() -> Unit) {{}}
fun <T> List<T>.second(): T = this[1]
class Screen(val pad: Keypad, val maybe: Keypad?, val part: Part) : Activity() {{
val late by lazy {{ Keypad() }}
val current get() = pad
val byName = mutableMapOf<String, Keypad>()
{methods}
}}
""",
        " ".join(f"Screen.kt:Screen.{name}" for name in ways),
    )


def test_companions_constants_and_extensions_are_used(check_uses):
    check_uses(
        """
        #- Page.kt
        package app
        import text.slug
        class Page : Base() {
            fun op$0en(name: String) {
                Ctl.create(LIMIT).title.slug()
                name.hidden()
            }
        }
        #- Ctl.kt
        package app
        open class Base {
            companion object { const val LIMIT = 3 }
        }
        class Ctl {
            val title: String get() = ""
            companion object { fun create(n: Int) = Ctl() }
        }
        #- Text.kt
        package text
        fun Int.slug() = ""
        fun String.slug() = ""
        fun String.hidden() = ""
        """,
        "Ctl.kt:Ctl Ctl.kt:Ctl.create Ctl.kt:Base.LIMIT Ctl.kt:Ctl.title Text.kt:String.slug",
    )


def test_invoke_is_called_through_any_value(check_callers):
    check_callers(
        """
        #- Load.kt
        class Load {
            operator fun inv$0oke() = 1
        }
        #- Model.kt
        class Model(val topics: Load) {
            fun field() = topics()
            fun parameter(load: Load) = load()
            fun other(load: () -> Int) = load()
        }
        #- Far.kt
        fun far(model: Model) = model.topics()
        """,
        "Model.kt:Model.field Model.kt:Model.parameter Far.kt:far",
    )


def test_an_operator_calls_its_function(check_callers):
    check_callers(
        """
        #- Money.kt
        class Money {
            operator fun plus(n: Int) = this
            operator fun pl$0us(other: Money) = this
        }
        fun sum(a: Money) = a + a
        fun more(a: Money) = a + 1
        """,
        "Money.kt:sum",
    )


def test_java_sees_kotlin_as_the_compiler_shows_it(check_uses):
    check_uses(
        """
        #- java/demo/Till.java
        package demo;
        class Till {
          void to$0tal() {
            Rates.standard().getTable().lookup();
            Rates.Companion.other();
            Table.INSTANCE.clear();
            RatesKt.rounded(1);
            Named.renamed();
          }
        }
        #- kotlin/Rates.kt
        package demo
        class Rates {
            val table get() = Table
            companion object {
                @JvmStatic fun standard() = Rates()
                fun other() {}
            }
        }
        object Table {
            fun lookup() {}
            fun clear() {}
        }
        fun rounded(n: Int) = n
        #- kotlin/More.kt
        @file:JvmName("Named")
        package demo
        fun renamed() {}
        """,
        " ".join(
            f"kotlin/Rates.kt:{name}"
            for name in [
                *("Rates", "Rates.standard", "Rates.table", "Rates.Companion", "Rates.other"),
                *("Table", "Table.lookup", "Table.clear", "rounded"),
            ]
        )
        + " kotlin/More.kt:renamed",
    )


def test_kotlin_reads_a_java_getter_as_a_property(check_callers):
    check_callers(
        """
        #- demo/Box.java
        package demo;
        public class Box {
          private int size;
          public int getS$0ize() { return size; }
        }
        #- Use.kt
        import demo.Box
        fun measure(box: Box) = box.size
        """,
        "Use.kt:measure",
    )


@pytest.mark.parametrize(
    "odd",
    [
        "class A { fun f(): Int = 4 }\nobject B { val n = 9 }",
        "fun f() {\n    open(1)\n    in1.skip()\n}",
        "class A {\n    fun f() {\n        val a = 1\n        set = 0\n    }\n}",
        "class A\n    @Inject\n    internal constructor() : B {\n}",
        "@Target(CLASS)\nannotation class A",
        "@Preview\n@Composable\nprivate fun f() {\n    g()\n}",
        'context(log: Log)\nfun f() = $$"a"',
        "fun f(a: Any) = when (a) {\n    is B if a.c -> 1\n    else -> 2\n}",
    ],
)
def test_code_that_the_grammar_misreads_is_read_whole(odd):
    known = Code("a.kt", f"{odd}\n\nfun after() {{\n}}\n".encode()).facts()
    outer = {symbol.name for symbol in known.symbols if symbol.parent == -1}
    assert "after" in outer
    assert outer & {"A", "f"}
    assert not known.gaps
