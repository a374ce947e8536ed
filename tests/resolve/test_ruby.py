import pytest

from ctxd.context.targets import find_target
from ctxd.resolve import Resolver

CHARGE = """
    #- charge.rb
    class Charge
      def self.{static}(n) = new.call
      def {instance} = self.class.fee
      class << self
        def fee = 1
      end
      def fee = 2
    end
    #- orders.rb
    class Orders
      def create = Charge.call(1)
      def direct = Charge.new.call
    end
"""


def test_a_singleton_method_is_not_its_namesake(check_callers):
    check_callers(CHARGE.format(static="ca$0ll", instance="call"), "orders.rb:Orders.create")


def test_a_target_says_which_namesake_it_means(open_project):
    with open_project(CHARGE.format(static="call", instance="call")).snapshot() as snapshot:
        assert [find_target(snapshot, name).line for name in ("Charge.call", "Charge#call")] == [
            2,
            3,
        ]


def test_self_class_reaches_the_singleton(ask):
    uses = ask(CHARGE.format(static="call", instance="ca$0ll"), Resolver.uses)
    assert [use.definition.symbol.line for use in uses] == [5]


def test_constants_are_sought_lexically_then_in_ancestors_then_at_the_top(check_uses):
    check_uses(
        """
        #- shop/cart.rb
        module Shop
          class Cart < Base
            def to$0tal = [Rate, ::Fee, LIMIT, Admin::Panel, Base::LIMIT, ArgumentError]
          end
          class Rate; end
          class Fee; end
        end
        #- base.rb
        class Base; LIMIT = 1; end
        class Rate; end
        class Fee; end
        LIMIT = 2
        #- admin/panel.rb
        class Admin::Panel; end
        #- other.rb
        module Other
          class Panel; end
          class ArgumentError; end
        end
        """,
        "shop/cart.rb:Shop.Rate base.rb:Fee base.rb:Base.LIMIT base.rb:Base "
        "admin/panel.rb:Admin.Panel",
    )


def test_mixins_concerns_and_reopened_classes(check_uses):
    check_uses(
        """
        #- bill.rb
        class Bill
          include Sales::Sums
          extend Finders
          def self.d$0ue = [new.subtotal, new.late, by_id, largest, oldest]
        end
        #- patch.rb
        class Bill
          def late = true
        end
        #- sums.rb
        module Sales::Sums
          def subtotal = 1
          module ClassMethods
            def largest = 1
          end
          class_methods do
            def oldest = 1
          end
        end
        module Finders
          def by_id = 1
        end
        #- other.rb
        module Stock
          module Sums
            def subtotal = 2
          end
          class Bill
            def late = false
          end
        end
        """,
        "sums.rb:Sums.subtotal patch.rb:Bill.late sums.rb:Finders.by_id "
        "sums.rb:ClassMethods.largest sums.rb:Sums.oldest",
    )


TYPES = """
    #- types.rb
    class Line
      def price = 1
    end
    class Decoy
      def price = 2
    end
    class Cart
      attr_reader :first
      def initialize
        @first = Line.new
        @lines = []
        @lines << Line.new
      end
      def lines = @lines
      def each_line(limit = 1) = yield(@first)
      def pick
        if @a then Line.new else nil end
      end
      def cost = @first.price
    end
    Pair = Struct.new(:left) do
      def right = Line.new
    end
"""


@pytest.mark.parametrize(
    "code",
    [
        "Cart.new.first.price",
        "Cart.new.lines.each { |x| x.price }",
        "Cart.new.lines.select { 1 }.map(&:price)",
        "Cart.new.lines.each { _1.price }",
        "Cart.new.each_line { |x| x.price }",
        "Cart.new.pick&.price",
        "Pair.new.right.send(:price)",
        "x, y = 1, Line.new; y.price",
        "case z when Line then z.price end",
        "case z; in Line => y then y.price end",
        "z.price if z.is_a?(Line)",
        "Line.new.tap { |x| x.price }",
        "puts(<<~TEXT)\n    #{Line.new.price}\n    TEXT",
        "@kept ||= Line.new; @kept.price",
    ],
)
def test_a_value_keeps_its_class(ask, code):
    uses = ask(
        f"{TYPES}    #- a.rb\n    class A\n    def r$0un(z)\n    {code}\n    end\n    end",
        Resolver.uses,
    )
    prices = [u.definition.symbol.owner for u in uses if u.definition.symbol.name == "price"]
    assert prices == ["Line"]


@pytest.mark.parametrize(
    "above", ["# @param z [Line] what to pay", "sig { params(z: T.nilable(Line)).void }"]
)
def test_documented_types(ask, above):
    uses = ask(
        f"{TYPES}    #- a.rb\n    class A\n    {above}\n    def r$0un(z) = z.price\n    end",
        Resolver.uses,
    )
    assert [u.definition.symbol.owner for u in uses if u.definition.is_callable] == ["Line"]


DUCKS = """
    #- ducks.rb
    class Parser
      def advance = 1
      def peek_token(n) = 1
    end
    class Clock
      def advance = 1
    end
"""


@pytest.mark.parametrize(
    ("method", "expected"),
    [
        ("r$0un(parser) = parser.advance", "ducks.rb:Parser.advance"),
        (
            "r$0un(x) = x.advance + x.peek_token(1)",
            "ducks.rb:Parser.advance ducks.rb:Parser.peek_token",
        ),
        ("r$0un(x) = x.advance", ""),  # either class would do
        ("r$0un(parser) = parser.advance + parser.rewind", ""),
        ("r$0un(parser) = parser.peek_token", ""),
        ("r$0un; parser = JSON.parser; parser.advance; end", ""),
    ],
)
def test_an_untyped_value_has_the_class_that_answers_it(check_uses, method, expected):
    check_uses(f"{DUCKS}    #- a.rb\n    def {method}", expected)


def test_references_include_symbols_aliases_and_unknown_receivers(ask):
    found = ask(
        """
        #- user.rb
        class User
          def na$0me = 1
          alias title name
          validates :name, presence: true
          def a = title
          def b(x) = x.map(&:name)
          def c = respond_to?(:name)
        end
        class Pet
          def name = 2
          def d = name
        end
        """,
        Resolver.references,
    )
    assert [(r.line, r.link) for r in found] == [
        (3, "direct"), (4, "direct"), (5, "direct"), (6, "name"), (7, "direct")
    ]  # fmt: skip


def test_a_setter_is_called_by_assignment(check_callers):
    check_callers(
        """
        #- a.rb
        class A
          def size = 1
          def si$0ze=(n); end
          def grow = self.size = 2
          def read = size
        end
        """,
        "a.rb:A.grow",
    )


def test_examples_are_functions_that_see_their_groups_helpers(ask):
    callers = ask(
        """
        #- post.rb
        class Post
          def h$0eat = 1
        end
        class Oven
          def heat = 1
        end
        #- spec/post_spec.rb
        RSpec.describe Post do
          let(:thing) { Post.new }
          context "when new" do
            it("is hot") { thing.heat }
          end
          context "as an oven" do
            let(:thing) { Oven.new }
            it("bakes") { thing.heat }
          end
        end
        """,
        lambda resolver, focus: [resolver.holder(r) for r in resolver.references(focus)],
    )
    assert [caller.symbol.name for caller in callers] == ['it "is hot"']
