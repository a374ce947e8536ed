import pytest

from ctxd.resolve import Resolver


def test_primary_constructors_and_records_give_receivers(check_uses):
    check_uses(
        """
        #- Checkout.cs
        class Checkout(IStock stock, Line line) {
          void R$0un() { stock.Reserve(); var (_, item) = line; item.Pack(); line.Item.Weigh(); }
        }
        #- Types.cs
        interface IStock { void Reserve(); }
        record Line(int Count, Item Item);
        class Item { public void Pack() {} public void Weigh() {} }
        """,
        "Types.cs:IStock.Reserve Types.cs:Item.Pack Types.cs:Item.Weigh",
    )


def test_global_usings_hold_in_their_own_project(check_uses):
    check_uses(
        """
        #- a/A.csproj
        <Project><ItemGroup><Using Include="Shop.Mail" /></ItemGroup></Project>
        #- a/Usings.cs
        global using Shop.Tax;
        global using static Shop.Numbers;
        global using Till = Shop.Register;
        #- a/Cart.cs
        class Cart {
          void T$0otal(Rate rate, Letter letter, Till till, Hidden hidden) { Round(); }
        }
        #- b/B.csproj
        <Project />
        #- b/Usings.cs
        global using Shop.Other;
        #- b/Lib.cs
        namespace Shop.Other { class Hidden {} }
        namespace Shop.Tax { class Rate {} }
        namespace Shop.Mail { class Letter {} }
        namespace Shop { class Register {} static class Numbers { public static void Round() {} } }
        """,
        "b/Lib.cs:Rate b/Lib.cs:Letter b/Lib.cs:Register b/Lib.cs:Numbers.Round",
    )


def test_a_type_may_share_its_name_with_a_namespace_or_a_property(check_uses):
    check_uses(
        """
        #- Host.cs
        namespace App.Runtime;
        class Host {
          Color Color { get; set; }
          void G$0o(Color other) { Runtime.Start(); Color = Color.Red; Deep.Tool.Use(); }
        }
        #- Lib.cs
        namespace App.Runtime { class Runtime { public static void Start() {} } enum Color { Red } }
        namespace App { namespace Deep { class Tool { public static void Use() {} } } }
        """,
        "Lib.cs:Runtime Lib.cs:Runtime.Start Lib.cs:Color Lib.cs:Color.Red Lib.cs:Tool "
        "Lib.cs:Tool.Use",
    )


def test_properties_with_bodies_and_constants_are_used(check_uses):
    check_uses(
        """
        #- User.cs
        class User {
          const int Limit = 3;
          Box box;
          int Si$0ze { get => box.Lid.Width() + Limit; set { box[0].Turn(); } }
        }
        #- Box.cs
        class Box { public Lid Lid => null; public Lid this[int i] => null; }
        class Lid { public int Width() => 1; public void Turn() {} }
        """,
        "User.cs:User.Limit Box.cs:Box.Lid Box.cs:Lid.Width Box.cs:Lid.Turn",
    )


def test_extensions_go_by_receiver_and_namespace(check_uses):
    check_uses(
        """
        #- Use.cs
        using Text;
        class Use {
          void G$0o(string s, WebApplication app, Route r) {
            s.Squeeze(); app.Services.AddShop(); r.Tap().Own(); var n = r.Miles; r.Unseen();
          }
        }
        #- Route.cs
        class Route { public void Own() {} }
        #- Ext.cs
        namespace Text {
          static class Numbers { public static void Squeeze(this int n) {} }
          static class Ext {
            public static void Squeeze(this string s) {}
            public static void AddShop(this IServiceCollection s) {}
            public static T Tap<T>(this T t) => t;
            public static void Own(this Route r) {}
            extension(Route route) { public int Miles => 1; }
          }
        }
        namespace Far { static class Ext { public static void Unseen(this Route r) {} } }
        """,
        "Ext.cs:Ext.Squeeze Ext.cs:Ext.AddShop Ext.cs:Ext.Tap Ext.cs:Ext.Miles Route.cs:Route "
        "Route.cs:Route.Own",
    )


def test_constructors_are_called_by_chaining_and_by_a_bare_new(check_callers):
    check_callers(
        """
        #- Base.cs
        class Base {
          public Ba$0se(int n) {}
          public Base(string s) : this(1) {}
        }
        #- Use.cs
        class Heir : Base { public Heir() : base(1) {} }
        class Other : Base { public Other() : base("s") {} }
        class Short() : Base(2);
        class Maker { Base Make() => new(3); }
        """,
        "Base.cs:Base.Base Use.cs:Heir.Heir Use.cs:Short.Short Use.cs:Maker.Make",
    )


def test_type_arguments_choose_types_and_give_results(check_uses):
    check_uses(
        """
        #- Use.cs
        class Use {
          T Get<T>() => default;
          void G$0o(IServiceProvider all, Box<Pen> box) {
            Get<Pen>().Write(); all.GetRequiredService<Pen>().Fill(); box.Open();
          }
        }
        #- Box.cs
        class Box { public void Open() {} }
        class Pen { public void Write() {} public void Fill() {} }
        #- Generic.cs
        class Box<T> : Box { public new void Open() {} }
        """,
        "Use.cs:Use.Get Box.cs:Pen Box.cs:Pen.Write Box.cs:Pen.Fill Generic.cs:Box "
        "Generic.cs:Box.Open",
    )


def test_overloads_go_by_literal_across_the_parts_of_a_type(check_callers):
    check_callers(
        """
        #- Log.cs
        partial class Log { public void Put(int n) {} public void Put(string s) {} }
        #- More.cs
        partial class Log {
          public void P$0ut(long n) {}
        }
        #- Use.cs
        class Use {
          void Small(Log log) => log.Put(1);
          void Large(Log log) => log.Put(1L);
          void Text(Log log) => log.Put($"{1}");
        }
        """,
        "Use.cs:Use.Large",
    )


def test_values_are_followed_through_patterns_queries_and_tasks(check_callers):
    ways = {
        "Pattern": "if (o is Pen { } p) p.Write();",
        "Inner": "if (o is Case { Pen: var p }) p.Write();",
        "Out": "if (map.TryGetValue(1, out var p)) p?.Write();",
        "Pair": "foreach (var (_, p) in map) p.Write();",
        "Linq": "map.Values.Where(p => true).First().Write();",
        "Query": "var q = from p in map.Values select p.Write();",
        "Await": "(await task.ConfigureAwait(false)).Write();",
        "Else": "\n#if A\nStop();\n#else\n((Pen)o).Write();\n#endif\n",
    }
    methods = "\n".join(f"async void {name}() {{ {code} }}" for name, code in ways.items())
    check_callers(
        "#- Pen.cs\nclass Pen {\npublic int Wr$0ite() => 1;\n}\nrecord Case(Pen Pen);\n"
        f"#- Use.cs\nclass Use {{ object o; Dictionary<int, Pen> map; Task<Pen> task;\n{methods}}}",
        " ".join(f"Use.cs:Use.{name}" for name in ways),
    )


@pytest.mark.parametrize(
    "member",
    ["public int th$0is[int i] => 1;", "public static Box oper$0ator +(Box a, Box b) => a;"],
)
def test_indexers_and_operators_have_callers(check_callers, member):
    check_callers(
        f"""
        #- Box.cs
        class Box {{
          {member}
        }}
        class Use {{
          int Both(Box box) => (box + box)[0];
          int Neither(int[] all) => all[0] + all[1];
        }}
        """,
        "Box.cs:Use.Both",
    )


def test_a_call_that_may_fit_several_overloads_is_listed_for_each(ask):
    found = ask(
        """
        #- Log.cs
        class Log {
          public void Put(int n) {}
          public void P$0ut(string s) {}
          void Unclear(Request r) => Put(r.Body);
          void Clear() => Put(1);
        }
        """,
        Resolver.references,
    )
    assert [(reference.line, reference.link) for reference in found] == [(4, "name")]
