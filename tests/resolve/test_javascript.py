import pytest


def test_follows_barrels_defaults_and_tsconfig_paths(check_uses):
    check_uses(
        """
        #- tsconfig.json
        { "extends": "./tsconfig.base" }
        #- tsconfig.base.json
        { // comments and trailing commas are allowed here
          "compilerOptions": { "paths": { "@/*": ["./src/*"], } } }
        #- src/App.tsx
        import Card, { price as cost } from "@/ui";
        import * as tax from "./tax.js";
        export const A$0pp = () => <Card total={cost() + tax.rate()}><div /></Card>;
        function div() {}
        #- src/ui/index.ts
        export { default } from "./Tile";
        export * from "./money";
        #- src/ui/Tile.tsx
        export default function Tile() {}
        #- src/ui/money.ts
        export const price = () => 1;
        #- src/tax.ts
        export function rate() {}
        """,
        "src/ui/Tile.tsx:Tile src/ui/money.ts:price src/tax.ts:rate",
    )


def test_follows_workspace_packages_to_their_source(check_uses):
    check_uses(
        """
        #- packages/core/package.json
        { "name": "@shop/core", "main": "./dist/index.js" }
        #- packages/core/src/index.ts
        export function rate() {}
        #- packages/web/main.ts
        import { rate } from "@shop/core";
        import { map } from "lodash";
        function ru$0n() { map(rate()); }
        #- packages/web/util.ts
        export function map() {}
        """,
        "packages/core/src/index.ts:rate",
    )


def test_types_flow_into_callbacks_and_out_of_promises(check_uses):
    check_uses(
        """
        #- app.ts
        interface Box { area(): number }
        class Disc { area() {} spin() {} }
        class Store<T> { each(visit: (item: T) => void) {} }
        class Shelf {
          constructor(private boxes: Store<Box>) {}
          async discs(): Promise<Disc[]> {}
          async to$0tal() {
            this.boxes.each((box) => box.area());
            (await this.discs()).filter(Boolean).forEach((disc) => disc?.spin());
          }
        }
        """,
        "app.ts:Store.each app.ts:Box.area app.ts:Shelf.discs app.ts:Disc.spin",
    )


def test_a_closure_sees_a_variable_declared_after_it(check_uses):
    check_uses(
        """
        #- app.js
        const timer = 1;
        class Timer { stop() {} }
        function ru$0n() {
          const cancel = () => timer.stop();
          const timer = new Timer();
        }
        """,
        "app.js:Timer app.js:Timer.stop",
    )


def test_commonjs_and_prototypes(check_uses):
    check_uses(
        """
        #- app.js
        const Router = require("./router");
        const { parse } = require("./url");
        const tools = require("./tools");
        function ru$0n() { new Router().route(parse(), tools.trim()); }
        #- router.js
        function Router() { this.routes = []; }
        Router.prototype.route = function () {};
        module.exports = Router;
        #- url.js
        exports.parse = function () {};
        #- tools.js
        function trim() {}
        module.exports = { trim };
        """,
        "router.js:Router router.js:Router.route url.js:parse tools.js:trim",
    )


def test_callers_of_a_default_export_may_call_it_anything(check_callers):
    check_callers(
        """
        #- tax.ts
        export default function ra$0te() {}
        #- cart.ts
        import vat from "./tax";
        function total() { vat(); }
        #- tax.test.ts
        import levy from "./tax";
        describe("tax", () => { it("rounds", () => { levy(); }); });
        #- other.ts
        function rate() {}
        function unrelated() { rate(); }
        """,
        "cart.ts:total tax.test.ts:rounds",
    )


def test_a_guard_narrows_only_inside_its_branch(check_uses):
    check_uses(
        """
        #- app.ts
        class Box { area() {} spin() {} }
        class Disc { area() {} spin() {} }
        function isBox(x: unknown): x is Box {}
        function ru$0n(shape: unknown) {
          if (isBox(shape)) { shape.area(); } else if (shape instanceof Disc) { shape.spin(); }
        }
        """,
        "app.ts:isBox app.ts:Box.area app.ts:Disc app.ts:Disc.spin",
    )


def test_syntax_that_the_grammar_lacks_costs_nothing(check_uses):
    check_uses(
        """
        #- global.d.ts
        declare const DEBUG: boolean
        #- app.ts
        interface Factory<out T> {
            (name: string): T
            // a second signature, with no semicolon before it
            <U extends T>(fn: U): U
            <U extends T>(name: string, fn: U): U
        }
        function helper() {}
        export const Pa$0ge = memo(() => DEBUG && helper())
        """,
        "global.d.ts:DEBUG app.ts:helper",
    )


def test_a_method_of_a_typed_constant_takes_its_parameters_from_the_type(check_uses):
    check_uses(
        """
        #- a.ts
        class Build { start() {} }
        interface Plugin { setup(build: Build): void }
        export const plugin: Plugin = {
          set$0up(build) { build.start() },
        }
        """,
        "a.ts:Build.start",
    )


def test_customary_aliases_need_no_config(check_uses):
    check_uses(
        """
        #- web/src/lib/tax.js
        export function rate() {}
        export function round() {}
        export function sum() {}
        #- web/src/pages/cart.js
        import { rate } from "@/lib/tax"
        import { round } from "$lib/tax"
        import { sum } from "lodash/tax"
        function to$0tal() { return round(rate(sum())) }
        """,
        "web/src/lib/tax.js:rate web/src/lib/tax.js:round",
    )


@pytest.mark.parametrize(
    "test",
    [
        "if (looksLikeCat(x)) x.meow()",
        "if (ready && check.cat(x)) { x.meow() }",
        "if (!looksLikeCat(x)) return; x.meow()",
        "looksLikeCat(x) ? x.meow() : 0",
        "looksLikeCat(x) && x.meow()",
        "while (looksLikeCat(x)) x.meow()",
    ],
)
def test_a_guard_is_known_by_its_result(check_references, test):
    check_references(
        f"""
        #- a.ts
        class Cat {{ me$0ow() {{}} }}
        function looksLikeCat(x: unknown): x is Cat {{ return true }}
        const check = {{ cat: (x: unknown): x is Cat => true }};
        function f(x: unknown) {{ {test} }}
        function isCat(x: unknown): boolean {{ return true }}
        function g(x: unknown) {{ if (isCat(x)) x.meow() }}
        """,
        "a.ts:4 a.ts:6?",
    )


def test_a_method_may_be_called_by_its_quoted_name(check_references):
    check_references(
        """
        #- a.ts
        class Cart { private to$0tal() {} }
        new Cart()['total']();
        """,
        "a.ts:2",
    )
