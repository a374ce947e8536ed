import pytest

from ctxd.resolve import Resolver
from tests.resolve.conftest import place


def test_packages_static_imports_lambdas_and_outer_classes(check_uses):
    check_uses(
        """
        #- src/main/java/shop/Cart.java
        package shop;
        import java.util.List;
        import static shop.tax.Rates.*;
        class Cart extends Base {
          List<Item> items;
          Item item;
          Item item() { return item; }
          class Printer {
            void pri$0nt() { items.forEach(each -> each.price()); log(standard()); item.name(); }
          }
        }
        #- src/main/java/shop/Base.java
        package shop;
        class Base { void log(int n) {} }
        #- src/main/java/shop/Item.java
        package shop;
        interface Item { int price(); String name(); }
        #- src/main/java/shop/tax/Rates.java
        package shop.tax;
        public class Rates { public static int standard() { return 1; } }
        #- src/main/java/other/Item.java
        package other;
        interface Item { int price(); }
        """,
        "src/main/java/shop/Item.java:Item.price src/main/java/shop/Item.java:Item.name "
        "src/main/java/shop/Base.java:Base.log src/main/java/shop/tax/Rates.java:Rates.standard",
    )


def test_overloads_are_chosen_by_count_and_type(ask):
    uses = ask(
        """
        #- Log.java
        class Log {
          void put(String text) {}
          void put(Log other) {}
          void put(Log other, int times) {}
          void ru$0n() { put(this); }
        }
        """,
        Resolver.uses,
    )
    assert [use.definition.symbol.line for use in uses] == [3]


def test_implementations_of_an_interface_method(ask):
    found = ask(
        """
        #- Shape.java
        interface Shape {
          int ar$0ea();
        }
        #- Box.java
        class Box implements Shape { public int area() { return 1; } }
        #- Field.java
        class Field { int area() { return 2; } }
        """,
        Resolver.implementations,
    )
    assert list(map(place, found)) == ["Box.java:Box.area"]


@pytest.mark.parametrize(
    "statement",
    [
        "switch (s) { case Dot(_, var at) -> at.norm(); }",
        "switch (s) { case Dot(int _, Point at) when at.norm() > 0 -> {} }",
        "switch (s) { case Line(Dot(var w, var at), _) -> at.norm(); }",
        "switch (s) { case Shapes.Dot(var w, var at) -> at.norm(); }",
        "switch (s) { case Unit.ONE -> {} case Dot _, Line _ -> {} case Point p -> p.norm(); }",
        "if (s instanceof Dot(final int w, var at)) at.norm();",
        "if (s instanceof Held<Point>(var at)) at.norm();",
    ],
)
def test_patterns_bind_their_variables(check_callers, statement):
    check_callers(
        f"""
        #- Shapes.java
        class Shapes {{
          enum Unit {{ ONE }}
          record Point(int x) {{
            int no$0rm() {{ return x; }}
          }}
          record Dot(int w, Point at) {{}}
          record Line(Dot from, Dot to) {{}}
          record Held<T>(T value) {{}}
          void size(Object s) {{ {statement} }}
        }}
        """,
        "Shapes.java:Shapes.size",
    )
