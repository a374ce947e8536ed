"""How JavaScript's files reach one another: manifests, `import()`, CommonJS and factories."""

import json

import pytest


@pytest.mark.parametrize(
    ("manifest", "specifier"),
    [
        ({"imports": {"#tax": "./src/money/tax.js"}}, "#tax"),
        ({"imports": {"#*": "./old/*.js", "#m/*.js": "./src/money/*.js"}}, "#m/tax.js"),
        ({"imports": {"#m/*": {"node": {"import": "./dist/money/*.js"}}}}, "#m/tax"),
        ({"imports": {"#tax": "kit/t"}, "exports": {"./t": "./src/money/tax.ts"}}, "#tax"),
        ({"exports": "./src/money/tax.ts"}, "kit"),
        ({"exports": {"types": "./dist/money/tax.d.ts", "default": "./dist/all.js"}}, "kit"),
        ({"exports": {"./*": "./old/*.ts", "./m/*": ["./src/money/*.ts"]}}, "kit/m/tax"),
        ({"main": "src/money/tax.js"}, "."),
    ],
)
def test_a_manifest_maps_a_specifier_to_its_source(check_uses, manifest, specifier):
    check_uses(
        f"""
        #- package.json
        {json.dumps({"name": "kit", **manifest})}
        #- main.ts
        import {{ rate }} from "{specifier}";
        function ru$0n() {{ rate(); }}
        #- src/money/tax.ts
        export function rate() {{}}
        #- old/m/tax.ts
        export function rate() {{}}
        """,
        "src/money/tax.ts:rate",
    )


def test_an_unknown_alias_may_mean_the_project_but_a_dependency_does_not(check_references):
    check_references(
        """
        #- package.json
        { "dependencies": { "ids": "1" } }
        #- tsconfig.json
        {}
        #- lib/ids.ts
        export function uu$0id() {}
        #- aliased.ts
        import { uuid } from "@app/ids";
        uuid();
        #- library.ts
        import { uuid, z } from "ids";
        uuid(z.uuid());
        """,
        "aliased.ts:2?",
    )


@pytest.mark.parametrize(
    "use",
    [
        "const { build } = await import('./report'); build()",
        "const { build: b } = (await import('./report')) as typeof import('./report'); b()",
        "const m = await import(/* a chunk */ `./report`); m.build()",
        "(await import('./report')).build()",
        "const later = import('./report'); (await later).build()",
        "import('./report').then((m) => m.build())",
        "import('./report').catch(log).then(({ build: b }) => b())",
        "const load = () => import('./report'); (await load()).build()",
        "let m: typeof import('./report') = get(); m.build()",
    ],
)
def test_a_dynamic_import_is_followed(check_references, use):
    check_references(
        f"""
        #- report.ts
        export function bu$0ild() {{}}
        #- main.ts
        export async function run() {{ {use} }}
        #- other.ts
        import('./old').then((m) => m.build());
        #- old.ts
        export function build() {{}}
        """,
        "main.ts:1",
    )


def test_a_default_export_is_used_where_its_module_is_loaded(check_references):
    check_references(
        """
        #- page.js
        module.exports = functi$0on (app) {};
        #- main.js
        const show = require('./page');
        show();
        require('./page')(app);
        lazy(() => import('./page'));
        module.parent.exports;
        """,
        "main.js:2 main.js:3 main.js:4",
    )


@pytest.mark.parametrize(
    "factory",
    [
        "return { a$0dd: () => {} }",
        "return { a$0dd() {} }",
        "function a$0dd() {}; return { add }",
        "const a$0dd = () => {}; const notes = { add }; return { ...notes, size }",
        "function a$0dd() {}; const notes = {}; notes.add = add; return notes",
    ],
)
def test_what_a_factory_returns_is_called_from_other_files(ask, factory):
    found = ask(
        f"""
        #- notes.js
        export function makeNotes() {{
          {factory.replace("; ", chr(10) + " " * 10)}
        }}
        #- page.js
        import {{ makeNotes }} from './notes';
        const {{ size }} = makeNotes();
        function submit() {{
          const {{ add }} = makeNotes();
          add();
          makeNotes().add();
          new Set().add();
        }}
        """,
        lambda resolver, focus: resolver.references(focus),
    )
    calls = [(r.line, r.link) for r in found if r.how == "call"]
    assert calls == [(5, "direct"), (6, "direct")]


@pytest.mark.parametrize(
    ("export", "expect"),
    [
        ("export {}", ""),
        ("export { query }", "b.js:1?"),
        ("export const db = { query }", "a.js:2 b.js:1?"),
        ("require('c'); exports.query = query", "b.js:1?"),
        ("// a script's functions are global", "b.js:1?"),
    ],
)
def test_an_unexported_function_is_sought_in_its_own_file(check_references, export, expect):
    check_references(
        f"""
        #- a.js
        function qu$0ery() {{}}
        {export}
        #- b.js
        export const run = (db) => db.query();
        """,
        expect,
    )


@pytest.mark.parametrize(
    "export",
    [
        "module.exports = { save: store }",
        "exports.save = store",
        "const User = module.exports; User.save = store",
        "const User = module.exports = {}; User.save = store",
        "const User = { save() {} }; module.exports = { save: store }",
    ],
)
def test_commonjs_exports_a_function_under_another_name(ask, export):
    found = ask(
        f"""
        #- user.js
        function st$0ore() {{}}
        function save() {{}}
        {export}
        #- main.js
        function run() {{ require('./user').save(); }}
        """,
        lambda resolver, focus: resolver.references(focus),
    )
    assert [(r.path, r.link) for r in found if r.how == "call"] == [("main.js", "direct")]


def test_two_callbacks_may_give_one_name_to_different_modules(check_references):
    check_references(
        """
        #- user.js
        exports.sa$0ve = function () {};
        #- admin.js
        exports.save = function () {};
        #- main.js
        describe('a', () => { const api = require('./user'); api.save(); });
        describe('b', () => { const api = require('./admin'); api.save(); });
        """,
        "main.js:1",
    )


def test_a_module_has_the_members_that_its_mixins_assign(check_uses):
    check_uses(
        """
        #- user/index.js
        const User = module.exports;
        const posts = require('../posts');
        User.email = require('./email');
        require('./create')(User);
        const addPosts = require('./posts');
        addPosts(User);
        #- user/email.js
        exports.send = function () {};
        #- user/create.js
        module.exports = function (User) {
          User.create = async function () {};
          User.bans = {};
          User.bans.lift = () => {};
        };
        #- user/posts.js
        module.exports = (User) => {
          User.posts = function () {};
        };
        #- posts.js
        const Posts = module.exports;
        Posts.create = function () {};
        #- main.js
        const user = require('./user');
        function ru$0n() { user.create(); user.email.send(); user.bans.lift(); user.posts(); }
        """,
        "user/create.js:User.create user/email.js:send user/create.js:bans.lift"
        " user/posts.js:User.posts",
    )


def test_an_object_that_is_used_without_an_import_may_be_the_projects(check_references):
    check_references(
        """
        #- audit.ts
        export const audit = {
          l$0og() {},
        };
        #- page.ts
        export function show() { audit.log(); }
        export function debug() { console.log(); }
        """,
        "page.ts:1?",
    )
