import json

import pytest

from tests.libraries.conftest import of_libraries, write

APP = """
#- src/app.ts
import { connect } from "orm";
export function ru$0n() { connect("db").save(); }
"""
TYPES = "export interface Row { save(): void }\nexport function connect(url: string): Row;\n"


def manifest(**keys):
    return json.dumps({"version": "2.1.0", **keys})


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"orm/package.json": manifest(types="t/main.d.ts")}, "orm/t/main.d.ts"),
        (
            {"orm/package.json": manifest(main="lib/main.js"), "orm/lib/main.js": ""},
            "orm/lib/main.d.ts",
        ),
        (
            {"orm/package.json": manifest(exports={".": {"import": {"types": "./m.d.mts"}}})},
            "orm/m.d.mts",
        ),
        ({"orm/index.js": "exports.connect = () => 1"}, "@types/orm/index.d.ts"),
    ],
)
def test_declarations_are_found(tree, pack, files, expected):
    write(tree.root / "node_modules", files | {expected: TYPES})
    assert of_libraries(pack(APP)) == [f"{expected}:connect", f"{expected}:save"]


def test_plain_javascript_comes_last(tree, pack):
    script = "function connect(url) {}\nmodule.exports = { connect };\n"
    write(tree.root / "node_modules/orm", {"package.json": manifest(), "index.js": script})
    [_, item] = pack(APP).items
    assert (item.metadata.path, item.metadata.version) == ("orm/index.js", "2.1.0")


def test_pnpm_finds_a_packages_own_dependencies_where_it_really_is(tree, pack):
    modules = tree.root / "node_modules"
    beside = write(modules / ".pnpm/orm@2/node_modules", {"orm/index.d.ts": 'export * from "core"'})
    core = write(modules / ".pnpm/core@1/node_modules/core", {"index.d.ts": TYPES})
    (beside / "core").symlink_to(core)
    (modules / "orm").symlink_to(beside / "orm")
    assert of_libraries(pack(APP)) == ["core/index.d.ts:connect", "core/index.d.ts:save"]


def test_a_workspace_package_is_the_projects_own(tree, pack):
    own = write(
        tree.root / "packages/orm", {"package.json": manifest(name="orm"), "index.ts": TYPES}
    )
    (tree.root / "node_modules").mkdir()
    (tree.root / "node_modules/orm").symlink_to(own)
    assert {item.role for item in pack(APP).items} == {"focus", "uses"}


def test_nodes_own_modules_are_read_from_its_types(tree, pack):
    declared = 'declare module "node:fs" { function watch(path: string): void; }'
    write(tree.root, {"node_modules/@types/node/fs.d.ts": declared})
    found = pack('#- app.ts\nimport fs from "fs";\nfunction ru$0n() { fs.watch("."); }')
    assert of_libraries(found) == ["@types/node/fs.d.ts:watch"]


def test_a_callback_gets_its_type_through_a_library(tree, pack):
    declared = "export function each<T>(all: T[], visit: (one: T) => void): Promise<T>;"
    write(tree.root, {"node_modules/util-belt/index.d.ts": declared})
    found = pack("""
        #- app.ts
        import { each } from "util-belt";
        class Item { price() {} tax() {} }
        class Decoy { price() {} tax() {} }
        async function ru$0n(items: Item[]) { (await each(items, (one) => one.price())).tax(); }
        """)
    used = {f"{i.metadata.owner}.{i.metadata.name}" for i in found.items if i.role == "uses"}
    assert used == {".Item", "Item.price", "Item.tax"}


def test_a_qualified_name_is_a_target(tree, pack):
    write(tree.root, {"node_modules/orm/index.d.ts": TYPES})
    found = pack(APP, "orm.connect")
    assert [(i.role, i.metadata.name) for i in found.items[:2]] == [
        ("focus", "connect"),
        ("caller", "run"),
    ]


def test_a_dependency_that_is_not_installed_is_named(tree, pack):
    write(tree.root, {"package.json": manifest(dependencies={"orm": "2"})})
    assert "not found among the installed packages: `orm`." in pack(APP).text


def test_a_function_keeps_its_namespace_and_its_type_arguments(tree, pack):
    declared = """
        declare function web(): web.Client;
        declare namespace web {
            interface Reply<T> { data: T }
            interface Client { get<T, R = Reply<T>>(url: string): Promise<R> }
            function reset(): void;
        }
        export = web;
        """
    write(tree.root, {"node_modules/web/index.d.ts": declared})
    found = pack("""
        #- app.ts
        import web from "web";
        class Item { price() {} }
        async function ru$0n() { web.reset(); (await web().get<Item>("/")).data.price(); }
        """)
    assert {i.metadata.name for i in found.items if i.role == "uses"} == {"Item", "price"}
    assert {i.metadata.name for i in found.items if i.role == "library"} == {
        "web",
        "reset",
        "get",
        "data",
    }


def test_plug_n_play_is_said_not_to_be_read(tree, pack):
    write(tree.root, {".pnp.cjs": "", "package.json": '{"dependencies": {"web": "1"}}'})
    found = pack('#- src/app.ts\nimport { get } from "web";\nfunction ru$0n() { get(); }')
    assert "`web`. Packages of Yarn's Plug'n'Play are not read" in found.text


def test_a_package_that_is_installed_later_shows_at_once(tree, cli):
    tree.write("app.ts", 'import { pad } from "pad";\nexport function run() { pad(); }\n')
    tree.write("node_modules/other/index.d.ts", "export {};\n")
    tree.write("package.json", manifest(dependencies={"pad": "1"}))
    cli("index", "--graph")
    for _ in range(2):  # the second answer is from what the first has kept
        assert "not found among the installed" in cli("context", "run").stdout
    tree.write("node_modules/pad/index.d.ts", "export declare function pad(): string;\n")
    assert "declare function pad" in cli("context", "run").stdout
