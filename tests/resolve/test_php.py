import pytest

from ctxd.resolve import Resolver

TYPES = """
    #- types.php
    <?php
    namespace Shop;
    class Line { function price() {} }
    class Decoy { function price() {} }
    /** @template T */
    class Box { /** @return T */ function open() {} }
    /** @extends Box<Line> */
    class LineBox extends Box {}
    /**
     * @property-read Line $magic
     * @method static Line conjure(int $n)
     */
    class Cart {
        /** @var array<string, Line> */
        public array $documented = [];
        public $filled = [];
        function __construct(public readonly ?Line $promoted = null) { $this->filled[] = new Line; }
        function lines(): array { return [new Line]; }
        function each(): \\Generator { yield new Line; }
        function fluent(): static { return $this; }
        /**
         * @template T
         * @param class-string<T> $class
         * @return T
         */
        function find(string $class): object {}
    }
    enum Size { case Big; function line(): Line {} }
"""


@pytest.mark.parametrize(
    "code",
    [
        "$c->promoted?->price();",
        "$c->documented['a']->price();",
        "foreach ($c->filled as $k => $x) { $x->price(); }",
        "[$x] = $c->fluent()->lines(); $x->price();",
        "foreach ($c->each() as $x) $x->price();",
        "array_pop($c->filled)->price();",
        "$c->find(Line::class)->price();",
        "$c->magic->price();",
        "Cart::conjure(1)->price();",
        "(new LineBox)->open()->price();",
        "Size::from(1)->line()->price();",
        "if (!$z instanceof Line) { return; } $z->price();",
        "/** @var Line $x */ $x = $z(); $x->price();",
        "$x = match ($z) { 1 => new Line, default => null }; $x->price();",
        "array_map([new Line, 'price'], $z);",
        "$f = (new Line)->price(...);",
        "(new class extends Line {})->price();",
    ],
)
def test_a_value_keeps_its_class(ask, code):
    user = f"    #- a.php\n    <?php namespace Shop;\n    function r$0un(Cart $c, $z) {{ {code} }}"
    uses = ask(TYPES + user, Resolver.uses)
    prices = [u.definition.symbol.owner for u in uses if u.definition.symbol.name == "price"]
    assert prices == ["Line"]


def test_names_are_of_their_namespace_or_global(check_uses):
    check_uses(
        """
        #- cart.php
        <?php
        namespace Shop\\Web;
        use Shop\\Tax\\{Rate as Vat};
        use function Shop\\Tax\\round_up;
        function to$0tal() { return [new Vat, round_up(), helper(), new Parts\\Row, new Outer]; }
        #- several.php
        <?php
        namespace Shop\\Tax { class Rate {} function round_up() {} }
        namespace Shop\\Web\\Parts { class Row {} }
        namespace Shop { class Outer {} }
        namespace { function helper() {} }
        """,
        "several.php:Rate several.php:round_up several.php:Row several.php:helper",
    )


def test_a_property_is_found_where_an_heir_assigns_it(ask):
    found = ask(
        """
        #- a.php
        <?php
        class Base {
            protected $it$0em;
        }
        class Heir extends Base { function set() { $this->item = new Heir; } }
        """,
        Resolver.references,
    )
    assert [(r.line, r.link) for r in found] == [(5, "direct")]


def test_a_function_may_be_named_by_a_string(ask):
    found = ask(
        "#- a.php\n<?php\nfunction by_$0age() {}\nfunction f($a) { usort($a, 'by_age'); }",
        Resolver.references,
    )
    assert [(r.line, r.link) for r in found] == [(3, "name")]
