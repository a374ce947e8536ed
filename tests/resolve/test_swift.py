import pytest

from ctxd.languages import parse


@pytest.mark.parametrize(
    "member",
    [
        "func a() { switch consume plan {\ncase .fixed(let n): go(n)\n} }",
        "func a(_ x: sending Item, _ y: borrowing Item) throws(Failure) { let z = copy x }",
        "nonisolated(unsafe) static var b = 1\nfunc a<T: ~Copyable>(_ x: T) {}",
        "#if os(Linux)\npackage consuming func a() {}\n#endif",
        "func a<each T>(_ x: repeat each T) { let n = unsafe read() }",
    ],
)
def test_newer_syntax_costs_nothing(member):
    facts = parse("a.swift", f"struct S {{\n{member}\nfunc last() {{}}\n}}\n".encode()).facts()
    assert {"S.a", "S.last"} <= {symbol.qualified_name for symbol in facts.symbols}
    assert not facts.gaps


def test_extensions_of_protocols_and_of_library_types(check_uses):
    files = """
        #- A.swift
        extension Shop.Cart {
          func to$0tal(_ name: String) { name.shout(); log(); _ = count; items[0].price() }
        }
        #- B.swift
        enum Shop { struct Cart: Logging { var items: [Item]; var count: Int { 1 } } }
        struct Item { func price() {} }
        protocol Logging {}
        extension Logging { func log() {} }
        extension String { func shout() {} }
        extension Int { func shout() {} }
        """
    check_uses(
        files, "B.swift:String.shout B.swift:Logging.log B.swift:Cart.count B.swift:Item.price"
    )


def test_labels_and_expected_types_tell_functions_apart(check_callers):
    files = """
        #- A.swift
        struct Plan {
          static func ma$0ke(days: Int = 1) -> Plan { Plan() }
          static func make(weeks: Int) -> Plan { Plan() }
        }
        func start(_ n: Int, with plan: Plan) {}
        func using(_ body: (Plan.Type) -> Void) {}
        func plain() { Plan.make() }
        func argument() { start(1, with: .make(days: 2)) }
        func declared() { let plan: Plan = .make() }
        func result() -> Plan { .make() }
        func closure() { using { kind in kind.make() } }
        func other() { Plan.make(weeks: 1) }
        """
    check_callers(
        files, "A.swift:plain A.swift:argument A.swift:declared A.swift:result A.swift:closure"
    )
