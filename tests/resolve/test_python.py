import pytest

from ctxd.resolve import Resolver
from tests.resolve.conftest import place

SHAPES = """
    #- shapes.py
    class Box:
        def area(self): ...
    class Disc:
        def area(self): ...
"""


def test_follows_aliases_star_imports_and_reexports(check_uses):
    check_uses(
        """
        #- src/shop/cart.py
        from .tax import rate as vat
        from shop import *
        import shop.deep.fees
        def to$0tal(net): return net * vat() + rounded() + shop.deep.fees.FLAT
        #- src/shop/__init__.py
        from .money import rounded
        #- src/shop/money.py
        def rounded(): ...
        #- src/shop/tax.py
        def rate(): ...
        #- src/shop/deep/fees.py
        FLAT = 3
        #- reviews.py
        def vat(): ...
        """,
        "src/shop/tax.py:rate src/shop/money.py:rounded src/shop/deep/fees.py:FLAT",
    )


def test_locals_and_library_objects_link_to_nothing(check_uses):
    check_uses(
        """
        #- app.py
        import json
        def loads(): ...
        def helper(): ...
        class Bag:
            def append(self, x): ...
        def ru$0n(helper):
            items = []
            items.append(json.loads(helper()))
        """,
        "",
    )


def test_types_flow_through_fields_chains_and_containers(check_uses):
    check_uses(
        SHAPES
        + """
    #- app.py
    from shapes import Box, Disc
    class Shelf:
        def __init__(self, boxes: "dict[str, Box]"):
            self.boxes = boxes
        async def disc(self) -> Disc | None: ...
        async def to$0tal(self):
            for name, box in self.boxes.items():
                box.area()
            (await self.disc()).area()
    """,
        "shapes.py:Box.area shapes.py:Disc.area app.py:Shelf.disc",
    )


def test_generics_carry_their_arguments(check_uses):
    check_uses(
        SHAPES
        + """
    #- app.py
    from typing import Generic, TypeVar
    from shapes import Box, Disc
    T = TypeVar("T")
    class Store(Generic[T]):
        def load(self) -> T: ...
    class Boxes(Store[Box]): ...
    def same(value: T) -> T: ...
    def ru$0n(store: Boxes):
        store.load().area()
        same(Disc()).area()
    """,
        "app.py:Boxes app.py:Store.load app.py:same shapes.py:Disc "
        "shapes.py:Box.area shapes.py:Disc.area",
    )


def test_counts_decorators_except_clauses_and_functions_as_values(check_uses):
    check_uses(
        """
        #- app.py
        def retry(f): ...
        def by_size(x): ...
        class Missing(Exception):
            def explain(self): ...
        @retry
        def ru$0n(items):
            try:
                sorted(items, key=by_size)
            except Missing as error:
                error.explain()
        """,
        "app.py:retry app.py:by_size app.py:Missing app.py:Missing.explain",
    )


def test_super_follows_the_method_order(check_uses):
    check_uses(
        """
        #- app.py
        class Base:
            def save(self): ...
        class Left(Base): ...
        class Right(Base):
            def save(self): ...
        class Both(Left, Right):
            def sa$0ve(self): super().save()
        """,
        "app.py:Right.save",
    )


def test_circular_definitions_end(check_uses):
    check_uses(
        """
        #- a.py
        from b import *
        x = y
        y = x
        class A(B): ...
        class B(A): ...
        def ru$0n(): x.go(); A().go(); missing()
        #- b.py
        from a import *
        """,
        "a.py:x a.py:A",
    )


def test_callers_are_confirmed_by_type(check_callers):
    check_callers(
        """
        #- shapes.py
        class Shape:
            def area(self): ...
        class Box(Shape):
            def ar$0ea(self): ...
        class Disc(Shape):
            def half(self): return self.area()
            def whole(self): return super().area()
        #- app.py
        from shapes import Box as Crate, Shape
        def direct():
            def inner(): return Crate().area()
        def any_shape(shape: Shape): return shape.area()
        def unknown(thing): return thing.area()
        """,
        "app.py:direct",
        through_base="app.py:any_shape",
    )


def test_a_constructor_is_called_through_its_class_and_heirs(check_callers):
    check_callers(
        """
        #- box.py
        class Box:
            def __in$0it__(self): ...
            @classmethod
            def unit(cls): return cls()
        class Crate(Box): ...
        #- app.py
        from box import Box, Crate
        def make(): return Crate()
        def mention(box: Box): ...
        """,
        "box.py:Box.unit app.py:make",
    )


def test_a_name_alone_is_only_a_guess(ask):
    uses, guesses = ask(
        """
        #- app.py
        class Mailer:
            def deliver(self): ...
        def ru$0n(mailer): mailer.deliver()
        """,
        lambda resolver, focus: (resolver.uses(focus), resolver.guesses(focus)),
    )
    assert uses == []
    assert [place(guess.definition) for guess in guesses] == ["app.py:Mailer.deliver"]


def test_landmarks_are_the_lines_that_branch_raise_and_catch(ask):
    landmarks = ask(
        """
        #- app.py
        def ru$0n(x):
            try:
                if x:
                    raise ValueError
            except ValueError:
                pass
        """,
        Resolver.landmarks,
    )
    assert (landmarks.branches, landmarks.raises, landmarks.catches) == ([3], [4], [5])


def test_a_very_common_name_is_sought_in_every_file(ask, tree):
    for number in range(80):
        tree.write(f"m{number}.py", "def f(d): return d.get(1)\n")
    found = ask("#- cache.py\nclass Cache:\n    def g$0et(self): ...\n", Resolver.references)
    assert [reference.link for reference in found] == ["name"] * 80


def test_a_script_without_a_suffix_is_a_caller(check_callers):
    check_callers(
        """
        #- tax.py
        def ra$0te(): ...
        #- bin/report
        #!/usr/bin/env python3
        from tax import rate
        def main():
            rate()
        """,
        "bin/report:main",
    )


def test_a_setter_is_called_by_those_that_assign(check_callers):
    check_callers(
        """
        #- a.py
        class Engine:
            @property
            def running(self): ...
            @running.setter
            def run$0ning(self, value): ...
            def check(self):
                return self.running == 1
            def stop(self):
                if self.running:
                    self.running = False
        """,
        "a.py:Engine.stop",
    )


@pytest.mark.parametrize(
    ("declared", "reached"),
    [
        ("Optional[Item]", "given"),
        ("Annotated[Item, 1]", "given"),
        ("dict[str, Item]", "given.get('a')"),
        ("Dict[str, Item]", "given['a']"),
        ("defaultdict[str, list[Item]]", "given['a'].pop()"),
        ("Mapping[str, Item]", "next(iter(given.values()))"),
        ("set[Item]", "sorted(given.copy())[0]"),
        ("Sequence[Item]", "list(enumerate(given))[0][1]"),
        ("Sequence[Item]", "next(zip([1], given))[1]"),
        ("Item", "copy.deepcopy(given)"),
        ("Future[Item]", "given.result()"),
        ("Coroutine[None, None, Item]", "(await given)"),
    ],
)
def test_a_type_flows_through_the_bundled_stub(check_uses, declared, reached):
    check_uses(
        f"""
        #- shop.py
        import copy
        class Item:
            def price(self): ...
        class Decoy:
            def price(self): ...
        async def to$0tal(given: {declared}): {reached}.price()
        """,
        "shop.py:Item shop.py:Item.price",
    )


def test_a_type_parameter_may_have_a_default(check_uses):
    check_uses(
        """
        #- shop.py
        class Item:
            def price(self): ...
        class Decoy:
            def price(self): ...
        class Stack[T = Decoy, U = dict[str, int]]:
            def top(self) -> T: ...
        def to$0tal(stack: Stack[Item]): stack.top().price()
        """,
        "shop.py:Stack shop.py:Stack.top shop.py:Item shop.py:Item.price",
    )
