from tests.resolve.conftest import place

STORE = """
    #- go.mod
    module example.com/shop
    #- store/store.go
    package store
    type Saver interface { Save(key string) error }
    type base struct{}
    func (b *base) Close() {}
    type Disk struct { *base }
    func Open() (*Disk, error) { return nil, nil }
"""


def test_packages_results_embedding_and_interfaces(check_uses):
    check_uses(
        STORE
        + """
    #- main.go
    package main
    import ("os"; db "example.com/shop/store")
    func ru$0n(all map[string]db.Saver) {
        disk, _ := db.Open()
        disk.Close()
        for _, saver := range all { saver.Save(prefix) }
        os.Open("x")
    }
    #- names.go
    package main
    const prefix = "p"
    func Open() {}
    """,
        "store/store.go:Saver store/store.go:Open store/store.go:base.Close "
        "store/store.go:Saver.Save names.go:prefix",
    )


def test_a_method_implements_an_interface_without_saying_so(ask):
    overridden, callers = ask(
        STORE
        + """
    #- store/save.go
    package store
    func (d *Disk) Sa$0ve(key string) error { return nil }
    func flush(s Saver) { s.Save("") }
    """,
        lambda resolver, focus: (resolver.overridden(focus), resolver.references(focus)),
    )
    assert list(map(place, overridden)) == ["store/store.go:Saver.Save"]
    assert [(r.path, r.link, r.via) for r in callers] == [
        ("store/save.go", "dispatch", overridden[0].key)
    ]


def test_the_default_build_wins_and_versions_are_not_package_names(check_uses):
    check_uses(
        """
        #- go.mod
        module example.com/go-shop/v2
        #- fast.go
        //go:build turbo
        package shop
        func Encode() {}
        #- plain.go
        //go:build !turbo && go1.18
        package shop
        func Encode() {}
        #- cmd/main.go
        package main
        import "example.com/go-shop/v2"
        func ma$0in() { shop.Encode() }
        """,
        "plain.go:Encode",
    )


def test_a_call_that_cannot_fit_a_method_is_no_reference(check_references):
    check_references(
        """
        #- a.go
        package a
        import "net/http"
        type Page struct{}
        func (p Page) Wr$0ite(data []byte) {}
        func run(p Page, w http.ResponseWriter, r *http.Request) {
            p.Write(nil)
            w.Write(nil)
            w.Write(nil, 1)
            r.Write = r.Write
        }
        """,
        "a.go:6 a.go:7?",
    )


def test_a_function_is_not_a_member_of_any_value(check_references):
    check_references(
        """
        #- a.go
        package a
        import "html"
        func Te$0xt() {}
        func run() { Text(); html.Parse().Text() }
        """,
        "a.go:4",
    )


def test_a_composite_literal_writes_its_fields(check_references):
    check_references(
        """
        #- a.go
        package a
        type Item struct {
            Na$0me string
        }
        type Shop struct{ Name string }
        var one = &Item{Name: "a"}
        var many = map[int][]Item{1: {{Name: "b"}}}
        var other = Shop{Name: "c"}
        """,
        "a.go:6 a.go:7",
    )


def test_a_bare_key_of_a_map_is_not_a_field(check_references):
    check_references(
        """
        #- a.go
        package a
        import "web"
        const us$0er = "u"
        type Roles map[string]int
        type Page struct{ user string }
        var a = Roles{user: 1}
        var b = web.H{user: 1}
        var c = []Roles{{user: 1}}
        var d = Page{user: "x"}
        """,
        "a.go:6 a.go:7 a.go:8",
    )
