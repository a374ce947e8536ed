"""The facts that frameworks are recognised from, in JavaScript, TypeScript and Go."""

import pytest

from ctxd.languages import facts
from ctxd.languages.code import Code


def details(path, text):
    known = Code(path, text.encode()).facts()
    return {"": facts.decode(known.detail)} | {
        s.name: facts.decode(s.detail) for s in known.symbols
    }


def shown(table, ref):
    """An expression, written as code again."""

    def keyed(fields):
        return [f"{key}={shown(table, value)}" for key, value in (fields or {}).items()]

    match table[ref]:
        case facts.Literal(text=text, holes=holes):
            filled = (f"<{shown(table, hole)}>" for hole in holes or ())
            return repr(text.replace(facts.HOLE, "{}").format(*filled))
        case facts.Name(name=name) | facts.Builtin(name=name):
            return name
        case facts.Member(of=of, name=name):
            return f"{shown(table, of)}.{name}"
        case facts.Call(callee=callee, arguments=arguments, keywords=keywords):
            given = [shown(table, argument) for argument in arguments] + keyed(keywords)
            return f"{shown(table, callee)}({', '.join(given)})"
        case facts.Record(fields=fields) | facts.Instance(fields=dict(fields)):
            return f"{{{', '.join(keyed(fields))}}}"
        case facts.Function(names=names, lines=(first, last)):
            return f"fn({', '.join(names)}):{first}-{last}"
    return "?"


def tables(path, text):
    return [detail.table for detail in details(path, text).values()]


def in_go(body):
    return f"package a\nfunc f() {{ {body} }}"


@pytest.mark.parametrize(
    ("path", "text", "call"),
    [
        ("a.js", "get(`/a/${id}` + '/b', true)", "get('/a/<id>/b', 'true')"),
        ("a.js", "go(() => { let u = '/a'; u += id; get(u) })", "get('/a<id>')"),
        ("a.js", "get('/', (q, s = 1, ...t) => {\n})", "get('/', fn(q, s, *t):1-2)"),
        ("a.ts", "add({ 'url': '/a', deep: { to } })", "add({url='/a', deep={to=to}})"),
        ("a.ts", "sql`from ${name}`", "sql('from <name>')"),
        ("a.js", "it('works', () => {})", "it('works', ?)"),
        (
            "a.tsx",
            "<Route path='/a' page={Home} exact />",
            "Route(path='/a', page=Home, exact='true')",
        ),
        ("a.jsx", "<a href={'/u/' + id}>x</a>", "a(href='/u/<id>')"),
        ("a.go", in_go('get(fmt.Sprintf("/%s/%02d%%", a, b) + `/c`)'), "get('/<a>/<b>%/c')"),
        ("a.go", in_go("run(&Server{Handler: h, Up: true})"), "run({Handler=h, Up='true'})"),
        ("a.go", in_go('add([]Route{{"GET", h}})'), "add({0={0='GET', 1=h}})"),
        ("a.go", in_go("use(func(a, b T, c ...T) {})"), "use(fn(a, b, *c):2-2)"),
    ],
)
def test_a_call_keeps_what_it_is_given(path, text, call):
    assert call in [shown(table, ref) for table in tables(path, text) for ref in range(len(table))]


def test_decorators_belong_to_their_definitions_and_parameters():
    found = details(
        "a.ts",
        """
        @Controller('cats') export class Cats {
          @Column({ unique: true }) name: string;
          @Bound() handle = () => {};
          @Get(':id') @Open find(all: boolean, @Param('id') id) {}
        }
        """,
    )
    assert {name: [shown(d.table, ref) for ref in d.decorators] for name, d in found.items()} == {
        "": [],
        "Cats": ["Controller('cats')"],
        "name": ["Column({unique='true'})"],
        "handle": ["Bound()"],
        "find": ["Get(':id')", "Open"],
    }
    table = found["find"].table
    [(position, [decorator])] = table[found["find"].value].decorators.items()
    assert (position, shown(table, decorator)) == (1, "Param('id')")


def marked(path, text, usage):
    mentions = (
        x for t in tables(path, text) for x in t if isinstance(x, facts.Name | facts.Member)
    )
    return [x for x in mentions if x.usage == usage]


@pytest.mark.parametrize(
    ("path", "text"),
    [
        (
            "a.ts",
            "function f() { let l = r; l = a = r; o.b += 1; c++; [o.d, { e }] = r; r[i] = l }",
        ),
        ("a.go", in_go("l := r; l, a = r(); o.b += 1; c++; o.d = T{e: r}; r[i] = l")),
    ],
)
def test_every_assignment_is_a_write(path, text):
    assert sorted(x.name for x in marked(path, text, facts.WRITE)) == list("abcde")


def test_imports_and_exports_have_their_places():
    text = "import { a as z } from 'm'\nexport { b } from 'm'\nexport { c }\n"
    text += "const { d } = require('m')"
    places = [(x.name, x.line, x.column) for x in marked("a.ts", text, facts.IMPORT)]
    assert places == [("a", 1, 9), ("b", 2, 9), ("c", 3, 9), ("d", 4, 8)]
