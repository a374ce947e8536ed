"""A value keeps its type on its way through a language's own containers and callbacks."""

import pytest

from ctxd.resolve import Resolver

# Each has a `Line`, and a decoy that defeats a guess by the method's name.
PROGRAMS = {
    "a.kt": """
        class Line { fun price() = 1 }
        class Tax { fun price() = 2 }
        fun r$0un(all: List<Line>, byId: Map<Int, Line>, maybe: java.util.Optional<Line>) { CODE }
    """,
    "a.scala": """
        class Line { def price(): Int = 1 }
        class Tax { def price(): Int = 2 }
        def r$0un(all: List[Line], byId: Map[Int, Line]) = { CODE }
    """,
    "a.cs": """
        class Line { public int price() => 1; }
        class Tax { public int price() => 2; }
        class A { async void R$0un(Line[] all, Dictionary<int, Line> byId, Paged<Line> p) { CODE } }
    """,
    "a.php": """
        <?php
        class Line { function price() {} }
        class Tax { function price() {} }
        function r$0un() { $all = [new Line]; CODE }
    """,
    "a.rb": """
        class Line; def price; end; end
        class Tax; def price; end; end
        def r$0un; all = [Line.new]; by_id = {}; by_id[1] = Line.new; CODE; end
    """,
    "a.swift": """
        class Line { func price() -> Int { 1 } }
        class Tax { func price() -> Int { 2 } }
        func r$0un(all: [Line], byId: [Int: Line]) { CODE }
    """,
    "a.dart": """
        class Line { int price() => 1; }
        class Tax { int price() => 2; }
        void r$0un(List<Line> all, Map<int, Line> byId) { CODE }
    """,
}


@pytest.mark.parametrize(
    ("file", "code"),
    [
        ("a.kt", "all.groupBy { 1 }.values.first().forEachIndexed { i, x -> x.price() }"),
        ("a.kt", "with(byId.getValue(1)) { price() }"),
        ("a.kt", "for ((id, x) in byId.mapValues { it.value }) x.also { }.price()"),
        ("a.kt", "maybe.orElseThrow().price()"),
        ("a.scala", "all.zipWithIndex.map(_._1).headOption.get.price()"),
        ("a.scala", "byId.values.foldLeft(0)((sum, x) => x.price())"),
        ("a.scala", "byId.get(1).map(_.price())"),
        ("a.cs", "all.GroupBy(x => 1).SelectMany(g => g).ToList()[0].price();"),
        ("a.cs", "byId.TryGetValue(1, out var x); x.price();"),
        ("a.cs", "(await p.FirstOrDefaultAsync()).price();"),
        ("a.cs", "services.GetRequiredService<Line>().price();"),
        ("a.php", "collect($all)->filter()->map(fn ($x) => $x)->first()->price();"),
        ("a.php", "app()->make(Line::class)->price();"),
        ("a.rb", "all.first(2).flat_map { |x| [x] }.last.dup.price"),
        ("a.rb", "by_id.each { |id, x| x.price }"),
        ("a.swift", "all.filter { x in true }.map { x in x.price() }"),
        ("a.swift", "byId.map { (id, x) in x.price() }"),
        ("a.dart", "all.where((x) => true).toList().forEach((x) => x.price());"),
        ("a.dart", "byId[1].price();"),
    ],
)
def test_a_value_keeps_its_type(ask, file, code):
    uses = ask(f"        #- {file}{PROGRAMS[file].replace('CODE', code)}", Resolver.uses)
    prices = [u.definition.symbol.owner for u in uses if u.definition.symbol.name == "price"]
    assert prices == ["Line"]
