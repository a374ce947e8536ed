"""Types that the code does not declare."""

from ctxd.resolve import Resolver

THINGS = """
        #- things.py
        class Ledger:
            def close(self): ...
        class Door:
            def close(self): ...
"""


def test_a_parameter_takes_what_is_passed_to_it(check_uses):
    check_uses(
        THINGS
        + """
        #- jobs.py
        from things import Ledger, Door
        def set$0tle(door, *, book): book.close()
        def relay(book): settle(Door(), book=book)
        def nightly(): relay(Ledger())
        """,
        "things.py:Ledger.close",
    )


def test_a_field_takes_what_its_constructor_is_given(check_uses):
    check_uses(
        THINGS
        + """
        #- jobs.py
        from things import Ledger, Door
        class Job:
            def __init__(self, door, book): self.book = book
            def r$0un(self): self.book.close()
        class Nightly(Job):
            def __init__(self): Job.__init__(self, Door(), Ledger())
        """,
        "things.py:Ledger.close",
    )


def test_a_field_takes_what_others_assign_to_it(check_uses):
    check_uses(
        THINGS
        + """
        #- jobs.py
        from things import Ledger, Door
        class Job:
            def __init__(self): self.book = None
            def r$0un(self): self.book.close()
        def main(other):
            Job().book = Ledger()
            other.book = Door()
        """,
        "things.py:Ledger.close",
    )


def test_a_function_that_returns_its_argument_keeps_its_callers_apart(check_uses):
    check_uses(
        THINGS
        + """
        #- jobs.py
        from things import Ledger, Door
        def checked(thing): return thing
        def ma$0in(): checked(Ledger()).close()
        def other(): checked(Door())
        """,
        "things.py:Ledger.close things.py:Ledger jobs.py:checked",
    )


def test_a_container_takes_what_is_put_into_it(check_uses):
    check_uses(
        THINGS
        + """
        #- jobs.py
        from things import Ledger, Door
        class Job:
            def __init__(self): self.books = {}
            def open(self, name): self.books[name] = Ledger()
            def r$0un(self):
                doors = []
                doors.append(Door())
                self.books["a"].close(), doors[0].close()
        """,
        "things.py:Ledger.close things.py:Door.close things.py:Door",
    )


def test_a_descriptor_gives_what_it_gets(check_uses):
    check_uses(
        THINGS
        + """
        #- config.py
        from typing import overload
        from things import Ledger
        class Option[T]:
            @overload
            def __get__(self, instance: None, owner) -> "Option[T]": ...
            @overload
            def __get__(self, instance: object, owner) -> T: ...
            def __get__(self, instance, owner): ...
        class Config:
            book = Option[Ledger]()
        def ma$0in(config: Config): config.book.close()
        """,
        "things.py:Ledger.close config.py:Config",
    )


def test_a_keyword_argument_binds_a_type_variable(check_uses):
    check_uses(
        THINGS
        + """
        #- jobs.py
        from things import Door
        def same[T](x: T) -> T: ...
        def ma$0in(door: Door): same(x=door).close()
        """,
        "things.py:Door.close things.py:Door jobs.py:same",
    )


def test_one_languages_library_says_nothing_of_anothers(check_uses):
    check_uses(
        """
        #- a.py
        from lib import Base
        class Task(Base):
            def save(self): ...
        def ma$0in(task: Task): task.project().save()
        """,
        "a.py:Task",
    )


def test_a_guess_prefers_the_type_that_has_all_that_is_asked_of_the_value(ask):
    guesses = ask(
        """
        #- a.py
        class Door:
            def close(self): ...
        class Lid:
            def close(self): ...
        class Ledger:
            def close(self): ...
            def audit(self): ...
        class Journal(Ledger):
            def close(self): ...
        def ma$0in(thing): thing.audit(), thing.close()
        """,
        Resolver.guesses,
    )
    names = [guess.definition.symbol.qualified_name for guess in guesses]
    assert names == ["Ledger.audit", "Ledger.close"]
