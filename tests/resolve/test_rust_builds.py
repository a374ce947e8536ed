"""What Cargo's manifests and `cfg` decide."""

import pytest

from ctxd.resolve import Resolver

WORKSPACE = """
#- Cargo.toml
[workspace]
members = ["crates/*"]
[workspace.dependencies]
shared = { path = "crates/b", package = "real-b" }
[patch.crates-io]
real-b = { path = "crates/b" }
#- crates/a/Cargo.toml
[package]
name = "real-a"
[lib]
name = "alpha"
path = "code/start.rs"
#- crates/a/code/start.rs
mod inner;
pub use inner::*;
pub struct Made;
#- crates/a/code/inner.rs
pub fn make() -> crate::Made { crate::Made }
impl crate::Made { pub fn run(&self) {} }
#- crates/b/Cargo.toml
[package]
name = "real-b"
#- crates/b/src/lib.rs
pub fn make() {}
#- crates/log/Cargo.toml
[package]
name = "not-log"
#- crates/log/src/lib.rs
pub fn make() {}
"""
A = "crates/a/code/inner.rs:make crates/a/code/inner.rs:Made.run"
B = "crates/b/src/lib.rs:make"


@pytest.mark.parametrize(
    ("dependency", "crate", "expect"),
    [
        ('[dependencies]\nreal-a = { path = "../a" }', "alpha", A),
        ('[dev-dependencies.my-a]\npath = "../a"\npackage = "real-a"', "my_a", A),
        ("[target.'cfg(unix)'.dependencies]\nshared.workspace = true", "shared", B),
        ('[dependencies]\nreal-b = "1"', "real_b", B),
        ('[dependencies]\nlog = "0.4"', "log", ""),
        ("dependencies = 3\nbin = [1]\nlib = []", "log", ""),
    ],
)
def test_a_crate_is_named_by_the_manifests(check_uses, dependency, crate, expect):
    check_uses(
        f"""{WORKSPACE}
#- crates/cli/Cargo.toml
[package]
name = "cli"
{dependency}
#- crates/cli/src/main.rs
extern crate {crate} as used;
fn ma$0in() {{ used::make().run(); }}
""",
        expect,
    )


def test_a_broken_manifest_is_named(ask):
    def stops(resolver, focus):
        resolver.uses(focus)
        return resolver.stops

    [stop] = ask("#- Cargo.toml\n[package\n#- src/lib.rs\nfn r$0un() { other::go() }", stops)
    assert stop.startswith("Cargo.toml is not valid TOML")


@pytest.mark.parametrize("folder", ["tests", "examples", "src/bin"])
def test_a_target_is_a_crate_of_its_own(check_uses, folder):
    check_uses(
        f"""
        #- Cargo.toml
        [package]
        name = "my-shop"
        #- src/lib.rs
        pub fn open() {{}}
        pub fn setup() {{}}
        #- {folder}/another.rs
        fn setup() {{}}
        #- {folder}/buy.rs
        mod common;
        fn setup() {{}}
        #- {folder}/common/mod.rs
        fn st$0art() {{ crate::setup(); my_shop::open(); }}
        """,
        f"{folder}/buy.rs:setup src/lib.rs:open",
    )


TWINS = """
    #- Cargo.toml
    [package]
    name = "twins"
    [features]
    default = ["full"]
    full = ["fast"]
    fast = []
    rare = []
    #- src/lib.rs
    #[cfg(unix)] #[path = "posix.rs"] mod sys;
    #[cfg(windows)] #[path = "win.rs"] mod sys;
    #[cfg(not(feature = "fast"))] mod slow;
    #[cfg(all(feature = "fast", not(any(feature = "rare", target_os = "macos"))))] mod quick;
    #[cfg(not(feature = "fast"))] use slow::*;
    #[cfg(feature = "fast")] use quick::*;
    #[cfg(feature = "fast")] use quick::named;
    #[cfg(feature = "rare")] use slow::named;
    pub struct Job;
    fn %s(job: Job) { sys::open(); starred(); named(); job.work(); }
    #- src/posix.rs
    pub fn open() {}
    #- src/win.rs
    pub fn %s() {}
    #- src/quick.rs
    pub fn starred() {}
    pub fn named() {}
    impl crate::Job { fn work(&self) {} }
    #- src/slow.rs
    pub fn starred() {}
    pub fn named() {}
    impl crate::Job { fn %s(&self) {} }
"""


def test_of_twins_the_default_build_has_one(check_uses):
    check_uses(
        TWINS % ("r$0un", "open", "work"),
        "src/lib.rs:Job src/posix.rs:open src/quick.rs:starred src/quick.rs:named "
        "src/quick.rs:Job.work",
    )


@pytest.mark.parametrize("names", [("op$0en", "work"), ("open", "wo$0rk")])
def test_the_other_twin_keeps_its_references(ask, names):
    found = ask(TWINS % ("run", *names), Resolver.references)
    assert [(reference.path, reference.line) for reference in found] == [("src/lib.rs", 10)]


@pytest.mark.parametrize(
    ("condition", "expect"),
    [
        ("windows", True),
        ("all(test, fuzzing)", True),
        ("test", False),
        ("not(test)", False),
        ('any(windows, feature = "rare")', False),
    ],
)
def test_what_needs_another_build(ask, condition, expect):
    files = f"#- lib.rs\n#[cfg({condition})]\nmod inner {{\n fn r$0un() {{}}\n}}"
    assert ask(files, lambda _, focus: focus.file.rules.needs_other_build(focus)) == expect
