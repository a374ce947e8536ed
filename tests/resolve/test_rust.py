import pytest

from ctxd.resolve import Resolver


def test_modules_traits_patterns_and_macros(check_uses):
    check_uses(
        """
        #- src/lib.rs
        mod net;
        mod store;
        pub use store::Store;
        #- src/store/mod.rs
        pub struct Store { pub slots: Vec<Slot> }
        pub enum Slot { Full(Item), Empty }
        pub struct Item;
        pub trait Weigh { fn weight(&self) -> u8 { 1 } }
        impl Weigh for Item {}
        impl Store { pub fn open() -> Result<Box<Self>, ()> { todo!() } }
        mod names;
        #- src/store/names.rs
        impl super::Item { pub fn name(&self) {} }
        #- src/net.rs
        use crate::{store::Slot, Store};
        fn ru$0n() -> Result<(), ()> {
            for slot in Store::open()?.slots.iter() {
                if let Slot::Full(item) = slot { println!("{} {}", item.weight(), item.name()); }
            }
        }
        """,
        "src/store/mod.rs:Store src/store/mod.rs:Store.open src/store/mod.rs:Slot "
        "src/store/mod.rs:Weigh.weight src/store/names.rs:Item.name",
    )


def test_bounds_and_deref_lend_their_methods(check_uses):
    check_uses(
        """
        #- lib.rs
        trait Send { fn send(&self); }
        struct Stream;
        impl Stream { fn close(&self) {} }
        struct Ptr;
        impl std::ops::Deref for Ptr { type Target = Stream; }
        fn ru$0n<S>(sink: S, ptr: Option<Ptr>) where S: Send {
            sink.send();
            ptr.map(|stream| stream.close());
        }
        """,
        "lib.rs:Send lib.rs:Send.send lib.rs:Ptr lib.rs:Stream.close",
    )


def test_callers_in_another_crate_of_the_workspace(check_callers):
    check_callers(
        """
        #- crates/tax-core/src/lib.rs
        pub fn ra$0te() {}
        #[cfg(test)]
        mod tests {
            use super::*;
            fn rounds() { assert_eq!(rate(), 1); }
        }
        #- crates/app/src/main.rs
        use tax_core::rate as vat;
        fn main() { vat(); }
        """,
        "crates/tax-core/src/lib.rs:rounds crates/app/src/main.rs:main",
    )


def test_a_field_takes_its_bounds_from_the_impl(check_uses):
    check_uses(
        """
        #- lib.rs
        trait Format { fn begin(&self); }
        struct Writer<'a, F> { format: &'a F }
        struct Keys<'a, F> { writer: Writer<'a, F> }
        impl<'a, F: Format> Keys<'a, F> {
            fn ru$0n(&self) { self.writer.format.begin(); }
        }
        """,
        "lib.rs:Format.begin",
    )


def test_a_folder_may_belong_to_an_inline_module(check_uses):
    check_uses(
        """
        #- lib.rs
        #[path = "wire_v2.rs"]
        mod wire;
        pub mod client {
            mod hello;
            fn retry() {}
        }
        #- wire_v2.rs
        pub fn send() {}
        #- client/hello.rs
        fn gre$0et() { crate::wire::send(); super::retry(); }
        """,
        "wire_v2.rs:send lib.rs:retry",
    )


@pytest.mark.parametrize(("header", "expect"), [("", "http.rs:get"), ("use crate::x;", "")])
def test_paths_start_at_the_root_only_in_the_2015_edition(check_uses, header, expect):
    files = "#- lib.rs\nmod app;\nmod http;\n#- http.rs\npub fn get() {}\n"
    check_uses(f"{files}#- app.rs\n{header}\nuse http::get;\nfn ru$0n() {{ get(); }}\n", expect)


def test_modules_may_import_each_other_through_their_parent(check_callers):
    check_callers(
        """
        #- lib.rs
        mod a; mod b; mod rate;
        pub use self::{a::*, b::*, rate::*};
        #- a.rs
        use crate::vat;
        fn first() { vat(); }
        #- b.rs
        use crate::vat;
        fn second() { vat(); }
        #- rate.rs
        pub fn v$0at() {}
        """,
        "a.rs:first b.rs:second",
    )


@pytest.mark.parametrize(
    "code",
    [
        "() { let _: Size = Default::default(); }",
        "() -> Size { Default::default() }",
        "() -> Size { return Default::default(); }",
        "() { Size { ..Default::default() }; }",
        "() { Frame { size: Default::default() }; }",
        "(frame: Frame) { frame.size = Default::default(); }",
        "() { draw(1, Default::default()); }",
    ],
)
def test_default_is_that_of_the_expected_type(check_callers, code):
    check_callers(
        f"""
        #- lib.rs
        struct Size {{ width: u8 }}
        struct Frame {{ size: Size }}
        impl Default for Size {{ fn def$0ault() -> Self {{ todo!() }} }}
        impl Default for Frame {{ fn default() -> Self {{ todo!() }} }}
        fn draw(depth: u8, size: Size) {{}}
        fn decoy() -> Frame {{ Default::default() }}
        fn user{code}
        """,
        "lib.rs:user",
    )


def test_deref_lends_neither_static_nor_hidden_methods(check_uses):
    check_uses(
        """
        #- lib.rs
        struct Inner;
        impl Inner { fn show(&self) {} fn lent(&self) {} }
        impl Default for Inner { fn default() -> Self { Inner } }
        #[derive(Default)]
        struct Outer(Inner);
        impl Outer { fn show(&self) {} }
        impl std::ops::Deref for Outer { type Target = Inner; }
        fn ru$0n() { let outer = Outer::default(); outer.show(); outer.lent(); }
        """,
        "lib.rs:Outer lib.rs:Outer.show lib.rs:Inner.lent",
    )


@pytest.mark.parametrize(
    "body",
    [
        "for (_, item) in by_name { item.weigh(); }",
        "for item in &items[1..] { item.weigh(); }",
        "if let Parsed::Ok(item) = parsed { item.weigh(); }",
        "if let Parsed::Named { item } = parsed { item.weigh(); }",
        "let mut all = Vec::new(); all.push(Item); for item in all { item.weigh(); }",
        "let mut all = HashMap::new(); all.insert(1, Item); all[&1].weigh();",
        "let mut best = None; best = Some(Item); best.unwrap().weigh();",
        "let all: Vec<_> = items.iter().collect(); all[0].weigh();",
        "for (_, item) in by_name.keys().zip(items) { item.weigh(); }",
        "let all: Items; all.filter(|_| true).for_each(|item| item.weigh());",
        "let shared: Arc<Mutex<Item>>; shared.lock().weigh();",
        "let shared: Arc<Mutex<Item>>; shared.lock().await.weigh();",
        "let shared: RwLock<Vec<Item>>; shared.read().unwrap()[0].weigh();",
        "let Json(item): Json<Item> = body(); item.weigh();",
        "let grid: Grid; grid[Line][0].weigh();",
        "let grid = Grid::default(); grid.clone()[Spot].weigh();",
        "let pair: Pair; pair.first.weigh();",
        "let all: HashMap<u8, Item, Hasher>; all.get(&1)?.weigh();",
        "let item; item = items[0]; item.weigh();",
    ],
)
def test_values_come_out_of_containers(check_callers, body):
    check_callers(
        f"""
        #- lib.rs
        struct Item;
        impl Item {{ fn we$0igh(&self) {{}} }}
        struct Pair<T = Item> {{ first: T }}
        struct Line; struct Spot;
        #[derive(Clone, Default)] struct Grid;
        impl Index<Line> for Grid {{
            type Output = Vec<Item>;
            fn index(&self, at: Line) -> &Self::Output {{}}
        }}
        impl Index<Spot> for Grid {{
            type Output = Item;
            fn index(&self, at: Spot) -> &Self::Output {{}}
        }}
        struct Items;
        impl Iterator for Items {{ fn next(&mut self) -> Option<Item> {{ None }} }}
        enum Parsed<T> {{ Ok(T), Named {{ item: T }} }}
        fn user(items: Vec<Item>, by_name: HashMap<u8, Item>, parsed: Parsed<Item>) {{
            {body}
        }}
        """,
        "lib.rs:user",
    )


def test_a_trait_gives_methods_to_library_types(check_uses):
    check_uses(
        """
        #- lib.rs
        trait Shout { fn shout(&self); fn twice(&self) {} }
        impl Shout for str { fn shout(&self) {} }
        impl Shout for u8 { fn shout(&self) {} }
        fn ru$0n(name: String) { "a".shout(); name.twice(); }
        """,
        "lib.rs:str.shout lib.rs:Shout.twice",
    )


def test_references_in_macros_are_listed_and_a_librarys_are_not(ask):
    found = ask(
        """
        #- lib.rs
        #[derive(Clone)] struct Queue;
        impl Drop for Queue {}
        impl Queue { fn cl$0ear(&self) {} }
        macro_rules! reset { ($q:expr) => { $q.clear(); $crate::Queue::clear($q) } }
        fn wait(queue: Queue) { select! { a = queue.clear() => {}, b = next() => b.clear() } }
        fn wrapped(state: State<Queue>) { state.clear(); }
        fn others(all: Vec<Queue>, name: String) { all.clear(); name.clear(); std::env::clear(); }
        """,
        Resolver.references,
    )
    assert [reference.line for reference in found] == [4, 4, 5, 5, 6]
