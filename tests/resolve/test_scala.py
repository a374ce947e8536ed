def test_a_type_means_the_class_and_a_value_its_companion(check_uses):
    check_uses(
        """
        #- Main.scala
        package demo
        def r$0un(v: Voice) = v.speak + Voice.speak(1) + Voice("a").hum()
        #- Voice.scala
        package demo
        trait Voice:
          def speak: String
          def hum(): String
        object Voice:
          def speak(n: Int) = ""
          def apply(name: String): Voice = ???
        """,
        "Voice.scala:Voice Voice.scala:Voice.speak Voice.scala:Voice.apply Voice.scala:Voice.hum",
    )


def test_members_are_inherited_imported_exported_and_required(check_uses):
    check_uses(
        """
        #- Main.scala
        package app.web
        import app.lib.Tools._
        trait Main extends Base with Loud { self: Store =>
          def r$0un(): Unit = {
            import app.lib.Front.{compute => work}
            greet(); tool(); work(); save(); this.load(); shared()
          }
        }
        trait Base { def greet() = 1 }
        trait Loud extends Base { override def greet() = 2 }
        trait Store { def save() = 1; def load() = 2 }
        #- package.scala
        package app
        package object web { def shared() = 1 }
        #- Lib.scala
        package app.lib
        object Tools { def tool() = 1 }
        object Core { def compute() = 1 }
        object Front { export Core.compute }
        """,
        "Main.scala:Loud.greet Lib.scala:Tools.tool Lib.scala:Core.compute Main.scala:Store.save "
        "Main.scala:Store.load package.scala:shared",
    )


def test_extensions_and_implicit_classes_go_by_receiver(check_uses):
    check_uses(
        """
        #- Main.scala
        import Syntax._
        def r$0un(s: String) = s.loudly.twice
        #- Syntax.scala
        extension (s: String)
          def loudly: String = s
        object Syntax {
          implicit class RichInt(n: Int) { def twice = n }
          implicit class RichText(s: String) { def twice = s }
        }
        """,
        "Syntax.scala:loudly Syntax.scala:RichText.twice",
    )


def test_an_operator_is_reached_through_patterns_placeholders_and_comprehensions(check_callers):
    ways = {
        "infix": "one + one",
        "placeholder": "all.map(_ + one)",
        "cases": "all map { case m => m + one }",
        "pattern": "any match { case Purse(m) => m + one }",
        "guarded": "for (m <- all if true) yield m + one",
        "curried": "each(1) { m => m + one }",
        "made": "Purse(one).money + one",
    }
    methods = "\n".join(f"def {name} = {code}" for name, code in ways.items())
    check_callers(
        f"""
#- Money.scala
class Money {{
  def +(n: Int) = this
  def $0+(other: Money) = this
}}
case class Purse(money: Money)
#- Use.scala
class Use(one: Money, all: List[Money], any: Any) {{
def each(n: Int)(f: Money => Unit) = ()
def number = one + 1
{methods}
}}
""",
        " ".join(f"Use.scala:Use.{name}" for name in ways),
    )
