"""Go, Rust, Java, Kotlin, PHP, Ruby and C: each laid out as its own tools do it."""

import json
import shutil
import zipfile
from collections.abc import Callable
from typing import NamedTuple

import msgspec
import pytest

from ctxd.explain.prompt import items_for_model
from tests.libraries.conftest import of_libraries, write

KEY = "AKIA" + "Q3ZR7TPL5MWX2KDN"
DOC = f"Opens the vault with {KEY}."
MAVEN = ".m2/repository/org/acme"
GRADLE = ".gradle/caches/modules-2/files-2.1/org.acme"
CRATES = ".cargo/registry/src/index-1949"
COMMIT = "5e1f" * 10

GO = "#- go.mod\nmodule app\nrequire acme.org/Vault v1.2.0\n"
GO_APP = """#- app.go
package app
import vault "acme.org/Vault"
func ru$0n() { vault.New().Unlock() }
"""
RUST = """#- Cargo.toml
[package]
name = "app"
[dependencies]
safe = { package = "acme-vault", version = "1" }
#- Cargo.lock
[[package]]
name = "app"
version = "0.1.0"
dependencies = [
 "acme-vault 1.2.0",
]
[[package]]
name = "acme-vault"
version = "0.9.0"
source = "registry+index"
[[package]]
name = "acme-vault"
version = "1.2.0"
source = "registry+index"
#- src/main.rs
fn ru$0n(vault: safe::Vault) { vault.unlock(); }
"""
JAVA_APP = """#- src/App.java
import org.acme.Vault;
class App { void ru$0n(Vault vault) { vault.unlock(); } }
"""
KOTLIN_APP = "#- src/App.kt\nimport org.acme.*\nfun ru$0n() { vault().unlock() }\n"
PHP = """#- composer.json
{}
#- app.php
<?php
use Acme\\Vault;
function ru$0n(Vault $vault) { $vault->unlock(); }
"""
RUBY = """#- Gemfile
#- Gemfile.lock
GEM
  specs:
    acme_vault (1.2.0)
#- app.rb
def ru$0n
  AcmeVault::Door.new.unlock
end
"""
C = """#- app.h
#include <vault/vault.h>
#- app.c
#include "app.h"
void ru$0n(void) { unlock(1); }
"""


def pom(name, body="", version="1.2.0"):
    head = f"<groupId>org.acme</groupId><artifactId>{name}</artifactId><version>{version}</version>"
    return f'<project xmlns="http://maven.apache.org/POM/4.0.0">{head}{body}</project>'


def uses(name, more=""):
    named = f"<groupId>org.acme</groupId><artifactId>{name}</artifactId>{more}"
    return f"<dependencies><dependency>{named}</dependency></dependencies>"


def jar(path, files):
    path.parent.mkdir(parents=True, exist_ok=True)
    with zipfile.ZipFile(path, "w") as archive:
        for name, text in files.items():
            archive.writestr(name, text)


def go_module(folder, doc):
    unlock = f"package vault\n// {doc}\nfunc (v *Vault) Unlock() {{}}\n"
    made = "package vault\ntype (\n\tVault struct{}\n)\nfunc New() *Vault { return nil }\n"
    write(folder, {"vault.go": made, "unlock.go": unlock})


def crate(folder, doc):
    files = {
        "Cargo.toml": '[package]\nname = "acme-vault"\nversion = "1.2.0"\n',
        "src/lib.rs": "mod door;\nmod unlock;\npub use door::Vault;\n",
        "src/door.rs": "pub struct Vault;\n",
        "src/unlock.rs": f"impl crate::Vault {{\n/// {doc}\npub fn unlock(&self) {{}}\n}}\n",
    }
    write(folder, files)


def workspace(folder, doc):
    write(folder, {"Cargo.toml": "[workspace]\n"})
    crate(folder / "crates/vault", doc)


def java_jar(folder, doc):
    text = f"package org.acme;\npublic class Vault {{\n/** {doc} */\npublic void unlock() {{}}\n}}"
    jar(folder / f"vault-{folder.name}-sources.jar", {"org/acme/Vault.java": text})


def kotlin_jar(folder, doc):
    text = f"package org.acme\nclass Vault {{\n/** {doc} */\nfun unlock() {{}}\n}}\n"
    files = {
        "jvmMain/doors/Doors.kt": "package org.acme\nfun vault(): Vault = Vault()\n",
        "commonMain/doors/Doors.kt": text,
    }
    jar(folder / f"5e1f/vault-{folder.name}-sources.jar", files)


def php_package(folder, doc):
    text = f"<?php\nnamespace Acme;\nclass Vault {{\n/** {doc} */\nfunction unlock() {{}}\n}}"
    write(folder, {"src/Vault.php": text})


def installed_json(autoload):
    package = {"name": "acme/vault", "version": "1.2.0", "autoload": autoload}
    return f"#- vendor/composer/installed.json\n{json.dumps({'packages': [package]})}\n"


def gem(folder, doc):
    text = f"module AcmeVault\n  class Door\n    # {doc}\n    def unlock; end\n  end\nend\n"
    write(folder, {"lib/acme_vault.rb": "module AcmeVault; end\n", "lib/acme_vault/doors.rb": text})


def headers(folder, doc):
    door = f"/** {doc} */\nextern int unlock(int door) __THROW;\n"
    write(folder, {"vault.h": '#include "door.h"\n', "door.h": door})
    write(folder.parent.parent, {"lib/pkgconfig/libvault.pc": "Version: 1.2.0\n"})


class Case(NamedTuple):
    project: str
    install: Callable
    folder: str  # below the home folder if it starts with "~/"
    shown: str
    name: str = ""  # the qualified one


CASES = {
    "go": Case(
        GO + GO_APP,
        go_module,
        "~/go/pkg/mod/acme.org/!vault@v1.2.0",
        "acme.org/!vault@v1.2.0/unlock.go",
        "acme.org/Vault.Vault.Unlock",
    ),
    "go-vendor": Case(
        GO + "#- vendor/modules.txt\n# acme.org/Vault v1.2.0\n" + GO_APP,
        go_module,
        "vendor/acme.org/Vault",
        "acme.org/Vault/unlock.go",
    ),
    "rust": Case(
        RUST,
        crate,
        f"~/{CRATES}/acme-vault-1.2.0",
        "acme-vault-1.2.0/src/unlock.rs",
        "safe::Vault::unlock",
    ),
    "rust-vendor": Case(RUST, crate, "vendor/acme-vault", "acme-vault/src/unlock.rs"),
    "rust-git": Case(
        RUST.replace('1.2.0"\nsource = "registry+index', f'1.2.0"\nsource = "git+ssh://x#{COMMIT}'),
        workspace,
        f"~/.cargo/git/checkouts/vault-1.2.0/{COMMIT[:7]}",
        f"vault-1.2.0/{COMMIT[:7]}/crates/vault/src/unlock.rs",
    ),
    "maven": Case(
        f"#- pom.xml\n{pom('app', uses('vault', '<version>1.2.0</version>'))}\n{JAVA_APP}",
        java_jar,
        f"~/{MAVEN}/vault/1.2.0",
        "org/acme/Vault.java",
        "org.acme.Vault.unlock",
    ),
    "gradle": Case(
        f'#- build.gradle.kts\nval v = "1.2.0"\napi("org.acme:vault:$v")\n{KOTLIN_APP}',
        kotlin_jar,
        f"~/{GRADLE}/vault/1.2.0",
        "org/acme/commonMain.Doors.kt",
        "org.acme.Vault.unlock",
    ),
    "php": Case(
        installed_json({"psr-4": {"Acme\\": "src/"}}) + PHP,
        php_package,
        "vendor/acme/vault",
        "acme/vault/src/Vault.php",
        "Acme\\Vault::unlock",
    ),
    "php-classmap": Case(
        installed_json({"classmap": ["src/"]}) + PHP,
        php_package,
        "vendor/acme/vault",
        "acme/vault/src/Vault.php",
    ),
    "ruby": Case(
        RUBY,
        gem,
        "~/.rbenv/versions/3.3.0/lib/ruby/gems/3.3.0/gems/acme_vault-1.2.0",
        "acme_vault-1.2.0/lib/acme_vault/doors.rb",
        "AcmeVault::Door#unlock",
    ),
    "ruby-vendor": Case(
        RUBY,
        gem,
        "vendor/bundle/ruby/3.3.0/gems/acme_vault-1.2.0",
        "acme_vault-1.2.0/lib/acme_vault/doors.rb",
    ),
    "ruby-git": Case(
        RUBY.replace("GEM\n", f"GIT\n  revision: {COMMIT}\n"),
        gem,
        f"~/.gem/ruby/3.3.0/bundler/gems/acme-{COMMIT[:12]}/acme_vault",
        f"acme-{COMMIT[:12]}/acme_vault/lib/acme_vault/doors.rb",
    ),
    "c": Case(C, headers, "~/opt/include/vault", "vault/door.h", "unlock"),
}
IN_PROJECT = [name for name, case in CASES.items() if not case.folder.startswith("~")]


@pytest.fixture
def install(tree, home, monkeypatch):
    monkeypatch.setenv("CPATH", str(home / "opt/include"))

    def install_(case, doc=DOC, version="1.2.0"):
        written = case.folder.replace("1.2.0", version)
        if version != "1.2.0":
            written = written.replace(COMMIT[:7], version.replace(".", "a") + "00")
        folder = home / written[2:] if written.startswith("~") else tree.root / written
        case.install(folder, doc)
        for listed in tree.root.glob("vendor/composer/installed.json"):
            listed.touch()  # as Composer does
        return folder

    return install_


def unlock_in(pack):
    found = [item for item in pack.items if item.metadata.name.lower() == "unlock"]
    return found[0].metadata if found else None


@pytest.mark.parametrize("case", CASES.values(), ids=CASES)
def test_the_installed_version_is_shown_redacted_and_without_the_home_folder(case, install, pack):
    for other in ("0.9.0", "2.0.0"):
        install(case, "Another version.", other)
    install(case)
    found = pack(case.project)
    unlock = unlock_in(found)
    assert (unlock.path, unlock.version.lstrip("v")) == (case.shown, "1.2.0")
    sent = found.text + msgspec.json.encode(items_for_model(found)).decode()
    assert "Opens the vault" in sent
    assert KEY not in sent
    assert "ada-lovelace" not in sent
    for target in filter(None, [case.name, f"{unlock.path}:{unlock.line}"]):
        names = [item.metadata.name.lower() for item in pack(target=target).items]
        assert (names[0], "run" in names) == ("unlock", True)


@pytest.mark.parametrize("setting", ["libraries = false", "exclude = ['*ault*', '**/acme/**']"])
@pytest.mark.parametrize("case", CASES.values(), ids=CASES)
def test_what_is_ruled_out_is_not_quoted(case, setting, install, pack):
    install(case)
    assert of_libraries(pack(f"#- .mcpconfig\n{setting}\n{case.project}")) == []


@pytest.mark.parametrize("case", CASES.values(), ids=CASES)
def test_a_package_is_noticed_when_it_comes_and_when_it_changes(case, install, pack):
    assert of_libraries(pack(case.project)) == []
    install(case)
    assert "Opens the vault" in pack().text
    install(case, "Opens it anew.")
    assert "Opens it anew" in pack().text


@pytest.mark.parametrize("linked", ["vendor", "package", "files"])
@pytest.mark.parametrize("name", IN_PROJECT)
def test_no_link_in_vendor_leads_to_private_code(name, linked, install, tree, home, pack):
    tree.add(CASES[name].project)
    package = install(CASES[name], "The private plan.")
    sources = [path for path in package.rglob("*") if path.is_file()]
    moved = {"vendor": [tree.root / "vendor"], "package": [package], "files": sources}[linked]
    for number, path in enumerate(moved):
        path.symlink_to(shutil.move(path, home / f"private{number}{path.suffix}"))
    assert "private plan" not in pack().text


def steering(private):
    """Manifests that point at a folder outside, by its whole path and by going up."""
    for way in (str(private), "../" * 12 + str(private)[1:]):
        yield GO + f"replace acme.org/Vault => {way}\n" + GO_APP
        yield GO + f"replace acme.org/Vault => x@v1/{way} v1.2.0\n" + GO_APP
        yield GO + f"#- vendor/modules.txt\n# {way} v1\n" + GO_APP.replace("acme.org/Vault", way)
        yield RUST.replace('version = "1" ', f'path = "{way}"')
        yield RUST.replace('"acme-vault"', f'"{way}"')
        manifest = f'[package]\nversion = "1.2.0"\n[lib]\npath = "{way}/src/lib.rs"\n'
        yield f"#- vendor/acme-vault/Cargo.toml\n{manifest}{RUST}"
        system = f"<version>1.2.0</version><systemPath>{way}/vault-1.2.0-sources.jar</systemPath>"
        yield f"#- pom.xml\n{pom('app', uses('vault', system))}\n{JAVA_APP}"
        yield f"#- pom.xml\n{pom('app', uses('vault', f'<version>{way}</version>'))}\n{JAVA_APP}"
        yield installed_json({"psr-4": {"Acme\\": f"{way}/src"}, "classmap": [way]}) + PHP
        yield RUBY.replace("GEM", f"PATH\n  remote: {way}")
        yield f"#- .bundle/config\nBUNDLE_PATH: {way}\n{RUBY}"
        yield C.replace("vault/vault.h", f"{way}/vault.h")
        commands = json.dumps([{"command": f"cc -I{way} app.c"}])
        yield f"#- compile_commands.json\n{commands}\n{C.replace('vault/', '')}"


def test_no_manifest_leads_to_private_code(install, tree, home, pack):
    private = home / "work/1.2.0"
    for lay_out in (go_module, crate, java_jar, php_package, gem, headers):
        lay_out(private, "The private plan.")
    gem(private / "ruby/3.3.0/gems/acme_vault-1.2.0", "The private plan.")
    for store in ("go/pkg/mod/x@v1", CRATES, f"{MAVEN}/vault", "opt/include"):
        (home / store).mkdir(parents=True)
    cursors = []
    for number, project in enumerate(steering(private)):
        is_at_root = "compile_commands" in project
        tree.add(project if is_at_root else project.replace("#- ", f"#- app{number}/"))
        cursors.append(tree.cursor)
    for cursor in cursors:
        assert "private plan" not in pack(target=f"{cursor.path}:{cursor.line}").text


def test_maven_takes_versions_from_parents_and_platforms(install, home, pack):
    def managed(body):
        return f"<dependencyManagement>{body}</dependencyManagement>"

    platform = managed(uses("bom", "<version>1.2.0</version><scope>import</scope>"))
    bom = "<properties><v>${project.version}</v></properties>"
    poms = {
        "parent": platform,
        "bom": bom + managed(uses("vault", "<version>${v}</version>")) + platform,
        "starter": uses("vault", "<version>0.9.0</version>"),
    }
    write(home / MAVEN, {f"{n}/1.2.0/{n}-1.2.0.pom": pom(n, body) for n, body in poms.items()})
    install(CASES["maven"], version="0.9.0")
    install(CASES["maven"])
    parent = pom("parent").replace("project", "parent")
    own = pom("app", parent + uses("starter", "<version>1.2.0</version>"))
    assert unlock_in(pack(f"#- pom.xml\n{own}\n{JAVA_APP}")).version == "1.2.0"


def test_gradles_catalog_names_a_version(install, pack):
    install(CASES["gradle"])
    catalog = '[versions]\nv = "1.2.0"\n[libraries]\nx = {module="org.acme:vault", version.ref="v"}'
    project = f"#- build.gradle\n#- gradle/libs.versions.toml\n{catalog}\n{KOTLIN_APP}"
    assert unlock_in(pack(project)).package == "org.acme:vault"


def test_a_damaged_jar_is_passed_over(install, pack):
    next(install(CASES["maven"]).iterdir()).write_bytes(b"PK\3\4 cut short")
    assert of_libraries(pack(CASES["maven"].project)) == []


def test_the_jdk_is_read_without_its_built_ins(home, monkeypatch, pack):
    sources = {
        "java.base/java/time/Clock.java": "package java.time; public class Clock { long ms() {} }",
        "java.base/java/util/List.java": "package java.util; public interface List { int size(); }",
    }
    jar(home / "jdk/lib/src.zip", sources)
    monkeypatch.setenv("JAVA_HOME", str(home / "jdk"))
    found = pack("""
        #- pom.xml
        #- App.java
        import java.time.Clock; import java.util.List;
        class App { void ru$0n(Clock clock, List list) { clock.ms(); list.size(); } }
    """)
    assert of_libraries(found) == ["java/time/Clock.java:ms", "java/time/Clock.java:Clock"]


def test_gos_standard_library_is_read_and_a_missing_module_is_named(home, monkeypatch, pack):
    files = {"VERSION": "go1.22.1\n", "src/builtin/builtin.go": ""}
    write(home / "sdk", files | {"src/time/time.go": "package time\nfunc Now() {}\n"})
    monkeypatch.setenv("GOROOT", str(home / "sdk"))
    found = pack(GO + GO_APP.replace("func", 'import "time"\nfunc').replace("{ ", "{ time.Now(); "))
    assert of_libraries(found) == ["time/time.go:Now"]
    assert "not found among the installed packages: `acme.org/Vault`" in found.text


def test_a_librarys_namespace_spans_the_headers_that_are_included(install, home, pack):
    declared = {f"{name}.hpp": f"namespace acme {{ void {name}(); }}" for name in ("a", "b", "c")}
    write(home / "opt/include", declared)
    source = "#include <a.hpp>\n#include <b.hpp>\nvoid ru$0n() { acme::b(); acme::c(); }"
    assert of_libraries(pack(f"#- app.cpp\n{source}")) == ["b.hpp:b"]


def test_a_framework_still_knows_its_records_when_it_is_installed(tree, pack):
    eloquent = "<?php namespace Illuminate\\Database\\Eloquent;\n"
    source = {
        "Model.php": eloquent + "class Model {}",
        "Builder.php": eloquent + "/** @template T */\nclass Builder { function sole() {} }",
    }
    write(tree.root / "vendor/acme/vault/Database/Eloquent", source)
    found = pack(
        installed_json({"psr-4": {"Illuminate\\": ""}})
        + "#- composer.json\n#- app.php\n"
        + "<?php use Illuminate\\Database\\Eloquent\\{Builder, Model};\n"
        + "class Post extends Model { function close() {} }\nclass Door { function close() {} }\n"
        + "/** @param Builder<Post> $posts */\nfunction ru$0n($posts) { $posts->sole()->close(); }"
    )
    closes = [item.metadata for item in found.items if item.metadata.name == "close"]
    assert [(close.owner, close.link != "name") for close in closes] == [("Post", True)]
    assert "acme/vault/Database/Eloquent/Builder.php:sole" in of_libraries(found)


def test_homebrews_links_lead_into_its_cellar(install, home, pack):
    headers(real := home / "opt/Cellar/vault/1.2.0/include/vault", DOC)
    (home / "opt/include").mkdir()
    (home / "opt/include/vault").symlink_to(real)
    unlock = unlock_in(pack(C))
    assert (unlock.package, unlock.version) == ("vault", "1.2.0")


def test_no_link_in_vcpkgs_folder_leads_to_private_code(tree, home, pack):
    headers(home / "work/include/vault", "The private plan.")
    (include := tree.root / "vcpkg_installed/x64-linux/include").mkdir(parents=True)
    (include / "vault").symlink_to(home / "work/include/vault")
    assert "private plan" not in pack(f"#- .gitignore\nvcpkg_installed/\n{C}").text
    (include / "vault").unlink()
    headers(include / "vault", DOC)
    assert "Opens the vault" in pack().text


@pytest.mark.parametrize(
    ("name", "project", "note"),
    [
        ("rust", RUST, "`acme-vault`."),
        ("maven", CASES["maven"].project, "`org.acme`. Only source jars are read"),
        ("gradle", CASES["gradle"].project.replace("*", "vault"), "`org.acme`."),
        ("php", CASES["php"].project, "`Acme`."),
        ("ruby", RUBY.replace("Gemfile\n", "Gemfile\ngem 'acme_vault'\n"), "`acme_vault`."),
        ("c", C.replace("unlock(1)", "vault_open(1)"), "`vault/vault.h`."),
    ],
    ids=lambda value: value[:6],
)
def test_what_is_missing_is_named_until_it_is_installed(name, project, note, install, pack):
    assert f"not found among the installed packages: {note}" in pack(project).text
    install(CASES[name])
    assert "not found" not in pack().text


def test_rusts_standard_library_is_that_of_the_projects_toolchain(home, monkeypatch, pack):
    for variable in ("RUSTUP_HOME", "RUSTUP_TOOLCHAIN", "RUST_SRC_PATH"):
        monkeypatch.delenv(variable, raising=False)
    monkeypatch.setattr(shutil, "which", lambda _: None)
    write(home, {".rustup/settings.toml": 'version = "12"\ndefault_toolchain = "stable-x86"\n'})
    for toolchain in ("stable", "1.80.0"):
        files = {
            "Cargo.toml": '[package]\nname = "std"\n',
            "src/fs.rs": f"/// Of {toolchain}.\npub fn read() {{}}\n",
            "src/sync.rs": "pub struct Mutex<T>(T);\n",
        }
        write(home / f".rustup/toolchains/{toolchain}-x86/lib/rustlib/src/rust/library/std", files)
    code = "fn ru$0n(held: std::sync::Mutex<u8>) { std::fs::read(); }"
    pinned = '#- rust-toolchain.toml\n[toolchain]\nchannel = "1.80.0"\n'
    found = pack(pinned + RUST.rpartition("fn ")[0] + code)
    assert of_libraries(found) == ["std/src/fs.rs:read"]
    assert "Of 1.80.0." in found.text
    assert pack(target="std::fs::read").items[0].metadata.version == "1.80.0"


VERSION = "<version>1.2.0</version>"
PARENT = "<parent><groupId>org.acme</groupId><artifactId>all</artifactId></parent>"
SIBLINGS = {
    "maven": f"""
#- pom.xml
{pom("all", "<modules><module>web</module><module>lib/core</module></modules>")}
#- lib/core/pom.xml
{pom("core", PARENT + uses("vault", "<version>${project.version}</version>"))}
#- web/pom.xml
{pom("web", PARENT + uses("core", VERSION))}
""",
    "gradle": """
#- settings.gradle
include ':web', ':lib:core'
#- lib/core/build.gradle
api 'org.acme:vault:1.2.0'
#- web/build.gradle
implementation project(':lib:core')
""",
}


@pytest.mark.parametrize("build", SIBLINGS.values(), ids=SIBLINGS)
def test_a_module_gets_what_its_sibling_depends_on(build, install, pack):
    install(CASES["maven"])
    assert unlock_in(pack(build + JAVA_APP.replace("src/", "web/src/")))


def test_a_namespace_that_a_macro_opens_is_named_like_its_folder(install, home, pack):
    files = {
        "safe.hpp": '#include "safe_fwd.hpp"\nBEGIN\nclass basic_safe { void unlock(); };\nEND\n',
        "safe_fwd.hpp": "class basic_safe;\nusing safe = basic_safe;\n",
    }
    write(home / "opt/include/acme", files)
    assert unlock_in(
        pack("#- a.cpp\n#include <acme/safe.hpp>\nvoid ru$0n(acme::safe s) { s.unlock(); }")
    )
    assert pack(target="acme::basic_safe::unlock").items[0].metadata.path == "acme/safe.hpp"


def test_a_model_is_still_known_by_its_variable_when_its_base_is_installed(install, pack):
    install(CASES["ruby"])
    model = "class Hat < AcmeVault::Door\n  def label; end\nend\n"
    code = "def ru$0n(hat)\n  hat.a_column\n  hat.label\nend\n"
    found = pack(f"{RUBY.partition('#- app.rb')[0]}#- hat.rb\n{model}#- app.rb\n{code}")
    assert [item.metadata.name for item in found.items if item.role == "uses"] == ["label"]
